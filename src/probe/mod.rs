//! Ranked moves and best lines.

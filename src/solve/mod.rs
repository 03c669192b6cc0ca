//! The retrograde engine.

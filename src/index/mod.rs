//! Numbering positions.

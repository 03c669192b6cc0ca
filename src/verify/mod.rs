//! The plain second opinion.

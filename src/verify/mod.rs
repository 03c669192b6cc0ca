//! The plain second opinion.

pub(crate) mod published;

//! The commands that answer for positions and games, or look for some.

pub(crate) mod annotate;
pub(crate) mod certificate;
pub(crate) mod find;
pub(crate) mod openings;
pub(crate) mod probe;
pub(crate) mod questions;
pub(crate) mod report;
pub(crate) mod sample;
pub(crate) mod solve;

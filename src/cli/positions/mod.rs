//! The commands that answer for positions and games, or look for some.

pub(super) mod annotate;
pub(super) mod certificate;
pub(super) mod find;
pub(super) mod fit;
pub(super) mod openings;
mod pipeline;
pub(super) mod probe;
mod report;
pub(super) mod sample;
pub(super) mod solve;

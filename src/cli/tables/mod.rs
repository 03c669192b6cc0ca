//! The commands that make, check and describe tables.

pub(super) mod generate;
mod log;
pub(super) mod manifest;
pub(super) mod plan;
pub(super) mod shrink;
pub(super) mod state;
pub(super) mod stats;
mod summary;
pub(super) mod verify;
mod work;

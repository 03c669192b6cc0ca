//! The commands that make, check and describe tables.

pub(crate) mod generate;
pub(crate) mod log;
pub(crate) mod manifest;
pub(crate) mod plan;
pub(crate) mod shrink;
pub(crate) mod state;
pub(crate) mod stats;
pub(crate) mod summary;
pub(crate) mod verify;
pub(crate) mod work;

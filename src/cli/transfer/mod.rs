//! The commands that move tables between people and disks.

pub(super) mod fetch;
pub(super) mod prune;
pub(super) mod publish;

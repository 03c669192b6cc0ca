//! Alpha-beta search, which proves what it can on the way.

pub(crate) mod heuristic;
pub(crate) mod key;
pub(crate) mod mate;
pub(crate) mod ordering;
pub(crate) mod proved;
pub(crate) mod score;
pub(crate) mod search;
pub(crate) mod tables;
pub(crate) mod threads;
pub(crate) mod timer;
pub(crate) mod transposition;

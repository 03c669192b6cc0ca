//! What is done to each slice, in this order: index, seed, start, relax, write.

mod buffer;
mod count;
mod dense;
mod gather;
mod index;
mod relax;
mod seed;
mod sparse;
mod start;
mod state;
mod tasks;
mod write;

pub(super) use count::Counts;
pub(super) use index::index;
pub(super) use relax::relax;
pub(super) use seed::{PlaneSupplier, TileWindow, seed};
pub(super) use start::start;
pub(super) use tasks::PlaneWorker;
pub(super) use write::{PlaneTarget, write};

//! What is done to each slice, in this order: index, seed, relax, write.

mod index;
mod relax;
mod seed;
mod visit;
mod worker;
mod write;

pub(crate) use index::index;
pub(crate) use relax::{SideRows, one_round, relax};
pub(crate) use seed::{Subtable, Subtables, Supplier, seed};
pub(crate) use worker::Worker;
pub(crate) use write::{SideWriter, load};

//! The threads and the memory that a batch is solved with.

mod bunch;
mod footprint;
mod memory;
mod tally;
mod workers;

pub(crate) use bunch::Bunch;
pub(crate) use footprint::{Footprint, WINDOW};
pub(crate) use memory::{SharedArray, SpareArrays};
pub(crate) use tally::Tally;
pub(crate) use workers::{Worker, Workers};

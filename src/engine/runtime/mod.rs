//! The threads and the memory that a batch is solved with.

mod counters;
mod footprint;
mod memory;
mod vector_group;
mod workers;

pub(crate) use counters::Counters;
pub(crate) use footprint::{Footprint, WINDOW};
pub(crate) use memory::{SharedArray, SpareArrays};
pub(crate) use vector_group::VectorGroup;
pub(crate) use workers::{Worker, Workers};

//! The threads and the memory that a batch is solved with.

mod batch_size;
mod byte_footprint;
mod counters;
mod footprint;
mod legal_share;
mod memory;
mod plane_footprint;
mod workers;

pub(crate) use batch_size::BatchSize;
pub(crate) use byte_footprint::{
    ByteFootprint, LARGEST_OWN_BUFFER, SHEAF_BYTES, SideSize, WINDOW, most_changes,
};
pub(crate) use counters::Counters;
pub(crate) use footprint::{Footprint, Method, RowSizes};
pub(crate) use memory::{Arena, SpareArrays};
pub(crate) use plane_footprint::{MOST_SHUFFLE_BYTES, PlaneFootprint, PlaneSize, most_decided};
pub(crate) use workers::Workers;

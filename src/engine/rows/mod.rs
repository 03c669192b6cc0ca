//! From the rows of a file to the lanes of a block, and back.
//!
//! A file has a row for each label of the mover that gives no check. A block has all labels, in an
//! order of its own, and may have the other side's as its rows. One of three [`method`]s moves the
//! bytes, by the vector.

mod gather;
mod king_gather;
mod method;
mod scatter;
mod shuffles;

#[cfg(test)]
mod tests;

pub(crate) use gather::Gather;
pub(crate) use king_gather::KingGather;
pub(crate) use scatter::Scatter;

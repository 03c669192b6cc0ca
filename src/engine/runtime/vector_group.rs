//! The unit of a sweep's work.

use crate::engine::layout::Spot;

/// A few vectors of one block that are visited together.
#[derive(Clone, Copy, Default)]
pub(crate) struct VectorGroup {
    /// By its number in the task.
    pub(crate) block: u32,
    /// How many of the spots count.
    pub(crate) size: u32,
    pub(crate) spots: [Spot; VectorGroup::MOST],
}

impl VectorGroup {
    /// What the registers of every kernel hold.
    pub(crate) const MOST: usize = 4;
}

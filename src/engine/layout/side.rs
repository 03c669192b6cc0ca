//! The arrays that a slice is solved in.

use memmap2::MmapMut;

use super::flags::Flag;

/// A slice with one side to move.
pub(crate) struct Side {
    /// For each lane, a bound on what a move can still gain: 255 less the byte of its best exit, or of its
    /// fastest win so far. It is zero once the lane is final, or if it is illegal. In the order of this
    /// side's sweeps.
    pub(crate) bounds: MmapMut,
    /// In the order of the other side's sweeps, which read them.
    pub(crate) values: MmapMut,
    /// The vectors that have a bound above zero. The bounds of the others mean nothing.
    pub(crate) live: Vec<Flag>,
}

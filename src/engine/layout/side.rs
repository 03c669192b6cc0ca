//! The arrays that a slice is solved in.

use memmap2::MmapMut;

use super::flags::Flag;

/// A slice with one side to move.
pub(crate) struct Side {
    /// How far each lane is from the best that a move can do: 255 less the byte of its best exit, or of its
    /// fastest win so far. It is zero once the lane is final, or if it is illegal. In the order of this
    /// side's sweeps.
    pub(crate) hope: MmapMut,
    /// In the order of the other side's sweeps, which read them.
    pub(crate) values: MmapMut,
    /// The vectors with any hope. That of the others means nothing.
    pub(crate) live: Vec<Flag>,
}

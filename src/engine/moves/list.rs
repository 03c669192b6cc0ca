//! The quiet moves of the blocks of one task, in one array.

use crate::engine::kernel::{LANES, prefetch};

/// About the bytes of both sides' lists for a block, on a board with so many squares.
pub(crate) fn listed_a_block(squares: usize) -> u128 {
    (2 * (size_of::<Span>() + squares.clamp(16, 40) * 7 / 8 * size_of::<QuietMove>())) as u128
}

/// The byte offset of a child in the other side's values, and the handle of the move, whose meaning
/// [`MoveSort`] gives.
#[derive(Clone, Copy, Default)]
pub(crate) struct QuietMove(u64);

impl QuietMove {
    /// Compiled moves start afresh long before they have so many of anything.
    pub(super) const HANDLE_BITS: u32 = 26;
    /// No slice may have more bytes.
    pub(crate) const MOST_BYTES: u128 = 1 << (64 - QuietMove::HANDLE_BITS);

    #[inline(always)]
    pub(super) fn new(child: usize, handle: u32) -> QuietMove {
        QuietMove((child as u64) << QuietMove::HANDLE_BITS | u64::from(handle))
    }

    #[inline(always)]
    pub(crate) fn child(self) -> usize {
        (self.0 >> QuietMove::HANDLE_BITS) as usize
    }

    #[inline(always)]
    pub(super) fn handle(self) -> usize {
        (self.0 % (1 << QuietMove::HANDLE_BITS)) as usize
    }
}

/// What a move does to the lanes, which decides what its [`QuietMove::handle`] is.
///
/// With king lanes every move picks rows, and then has a mask if it is `Picking` and a shuffle if it is `InPlace`.
/// [`KingRows`](super::king_rows::KingRows) gives the handles of both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveSort {
    /// It only picks another row, or the same. The handle is where its rows begin.
    Picking,
    /// It shuffles each vector within itself. The handle is its first shuffle.
    InPlace,
    /// Any other has the number of its route.
    Routed,
}

impl MoveSort {
    /// With king lanes no move is routed, and this place has the further ways to turn the board after a move
    /// of White's king. They lead to the same position, so only marks need them.
    pub(super) const REPEATED: MoveSort = MoveSort::Routed;
}

/// The moves of a block, by their [`MoveSort`].
#[derive(Clone, Copy)]
pub(crate) struct BlockMoves<'a> {
    pub(super) picking: &'a [QuietMove],
    pub(super) in_place: &'a [QuietMove],
    pub(super) routed: &'a [QuietMove],
}

impl BlockMoves<'_> {
    /// With king lanes: the children of the moves of White's king, and perhaps of a few others.
    #[inline(always)]
    pub(crate) fn children_by_king(self) -> impl Iterator<Item = usize> {
        self.picking.iter().take(8).chain(self.in_place).map(|played| played.child())
    }
}

/// One side's moves from some or all blocks of a task, which count from its first.
#[derive(Default)]
pub(crate) struct MoveList {
    pub(super) spans: Vec<Span>,
    /// So many of the moves count. The rest are room for more.
    pub(super) length: usize,
    pub(super) moves: Vec<QuietMove>,
}

/// Where the moves of a block are.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    /// The block's place in the order of the other side, from the low end. So a span takes 16 bytes.
    pub(super) twin: [u16; 3],
    pub(super) start: u32,
    /// How many there are of each [`MoveSort`].
    pub(super) counts: [u16; 3],
}

impl MoveList {
    /// The moves of a block that was listed.
    #[inline(always)]
    pub(crate) fn of(&self, block: usize) -> BlockMoves<'_> {
        let Span { start, counts: [picking, in_place, routed], .. } = self.spans[block];
        let (picking, rest) = self.moves[start as usize..].split_at(picking.into());
        let (in_place, rest) = rest.split_at(in_place.into());
        BlockMoves { picking, in_place, routed: &rest[..routed.into()] }
    }

    /// The same for a block of one vector, which with label lanes has moves of only one sort.
    #[inline(always)]
    pub(crate) fn in_place(&self, block: usize) -> BlockMoves<'_> {
        let Span { start, counts, .. } = self.spans[block];
        BlockMoves { picking: &[], in_place: &self.moves[start as usize..][..counts[1].into()], routed: &[] }
    }

    /// The same with king lanes, with the [`MoveSort::REPEATED`] or without.
    #[inline(always)]
    pub(crate) fn of_king_lanes(&self, block: usize, repeats: bool) -> BlockMoves<'_> {
        let Span { start, counts: [masked, shuffled, repeated], .. } = self.spans[block];
        let (picking, rest) = self.moves[start as usize..].split_at(masked.into());
        BlockMoves {
            picking,
            in_place: &rest[..usize::from(shuffled + u16::from(repeats) * repeated)],
            routed: &[],
        }
    }

    /// The place of a block that was listed in the order of the other side, where its values are.
    #[inline(always)]
    pub(crate) fn twin(&self, block: usize) -> usize {
        self.spans[block].twin.into_iter().rev().fold(0, |twin, part| twin << 16 | usize::from(part))
    }

    #[inline(always)]
    pub(crate) fn prefetch_span(&self, block: usize) {
        prefetch(self.spans.as_ptr().cast(), block * size_of::<Span>());
    }

    /// Asks for as many moves as most blocks have.
    #[inline(always)]
    pub(crate) fn prefetch_moves(&self, block: usize) {
        let start = self.spans[block].start as usize * size_of::<QuietMove>();
        (0..3).for_each(|line| prefetch(self.moves.as_ptr().cast(), start + line * LANES));
    }

    /// Becomes a copy of another list, in the memory that it has if that is enough.
    pub(crate) fn copy(&mut self, other: &MoveList) {
        self.spans.clone_from(&other.spans);
        self.moves.clear();
        self.moves.reserve_exact(other.length);
        self.moves.extend_from_slice(&other.moves[..other.length]);
        self.length = other.length;
    }

    pub(crate) fn bytes(&self) -> usize {
        self.spans.capacity() * size_of::<Span>() + self.moves.capacity() * size_of::<QuietMove>()
    }
}

//! Making the officers' quiet moves from one set of squares, for every square of the mover's king at once.
//!
//! The buffer has the rows for all those squares side by side, as one *strip*. So a move is the maximum of two
//! strips, but for the rows in which the king stands in its way.

use fearless_simd::{SimdBase, u8x16, u8x32, u8x64};

use super::gather::BufferShape;
use crate::chess::{Square, SquareSet};
use crate::engine::kernel::{Bytes, Kernel, LINE, load, store};
use crate::engine::layout::{Group, MoveCode, SlotMoves, Stage};
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::index::MoveKind;
use crate::index::subsets::{below, ones, rank};

/// The moves of one set of officers.
pub(super) struct OfficerMoves<'a, S> {
    pub(super) stage: &'a Stage<'a, S>,
    pub(super) group: &'a Group,
    pub(super) buffer: &'a [u8],
    pub(super) shape: BufferShape,
    /// Their squares, and the places of those among the open ones.
    pub(super) officers: SquareSet,
    pub(super) places: u64,
    /// The set of the slots that have a row with any king.
    pub(super) slots: &'a [u64],
}

/// One of them, for whichever types can make it.
#[derive(Clone, Copy)]
struct OfficerMove<'a> {
    code: MoveCode,
    to: Square,
    /// The squares on which the king would stand in its way.
    passed: SquareSet,
    /// The strips of the set that it leads to.
    children: &'a [u8],
}

impl<S: Kernel> OfficerMoves<'_, S> {
    /// Fills `best`, which has a strip for each slot, given that a row has one or more times `N` bytes. `mask` is
    /// a strip of all ones, and is left so.
    #[inline(always)]
    pub(super) fn make<const N: usize>(&self, best: &mut [u8], mask: &mut [u8]) {
        let (kings, strip) = (self.group.kings, self.shape.strip);
        best.fill(0);
        self.each_move(
            #[inline(always)]
            |played| {
                if N == LINE {
                    return self.raise_rows(played, best);
                }
                let set_rows = |mask: &mut [u8], byte: u8| {
                    for king in played.passed.iter() {
                        mask.as_chunks_mut().0[kings.below(king)] = [byte; N];
                    }
                };
                set_rows(mask, 0);
                match strip {
                    16 if N < 16 => self.raise_strips::<u8x16<S>, 16>(played, 1, mask, best),
                    32 if N < 16 => self.raise_strips::<u8x32<S>, 32>(played, 1, mask, best),
                    LINE if N < 16 => self.raise_strips::<u8x64<S>, LINE>(played, 1, mask, best),
                    _ => self.raise_strips::<u8x64<S>, LINE>(played, strip / LINE, mask, best),
                }
                set_rows(mask, u8::MAX);
            },
        );
    }

    #[inline(always)]
    fn each_move(&self, mut visit: impl FnMut(OfficerMove)) {
        let (&OfficerMoves { stage, group, .. }, mover) = (self, self.stage.side.mover);
        let empty = group.open - self.officers;
        for (place, (from, bit)) in self.officers.iter().zip(ones(self.places)).enumerate() {
            let (by_kind, staying) = (stage.engine.attacks.by_kind(from, !empty), self.places ^ 1 << bit);
            let reach = mover.reach(by_kind) & empty;
            #[cfg(test)]
            let reach = if Sabotage::MissingMove.is_active() { reach - Square(0) } else { reach };
            for to in reach.iter() {
                let bit = group.open.below(to);
                visit(OfficerMove {
                    code: mover.code(place, below(staying, bit), MoveKind::to(by_kind, to)),
                    to,
                    passed: stage.engine.between(from, to) & group.kings,
                    children: &self.buffer[rank(staying | 1 << bit) as usize * self.shape.set..],
                });
            }
        }
    }

    /// Calls `visit` with each slot that makes a move, and with the slot after it.
    #[inline(always)]
    fn each_slot(&self, code: MoveCode, mut visit: impl FnMut(usize, usize)) {
        for (word, &slots) in self.slots.iter().enumerate() {
            let SlotMoves { able, after } = self.stage.side.mover.moves(code, word);
            for bit in ones(slots & able) {
                visit(64 * word + bit, after[bit] as usize);
            }
        }
    }

    /// Makes a move in strips of so many vectors.
    #[inline(always)]
    fn raise_strips<V: Bytes<S>, const N: usize>(
        &self,
        played: OfficerMove,
        vectors: usize,
        mask: &[u8],
        best: &mut [u8],
    ) {
        let (simd, mask) = (self.stage.simd, &mask.as_chunks::<N>().0[..vectors]);
        let (best, children) = (best.as_chunks_mut::<N>().0, played.children.as_chunks::<N>().0);
        self.each_slot(
            played.code,
            #[inline(always)]
            |slot, after| {
                let (best, child) =
                    (&mut best[slot * vectors..][..vectors], &children[after * vectors..][..vectors]);
                for part in 0..vectors {
                    let child = load::<S, V, N>(simd, &child[part]) & load::<S, V, N>(simd, &mask[part]);
                    let raised = child.max(load::<S, V, N>(simd, &best[part]));
                    store(&mut best[part], raised);
                    if vectors > 1 {
                        // The loop is short, and would be slower unrolled.
                        std::hint::black_box(());
                    }
                }
            },
        );
    }

    /// Wide rows are worth leaving out where the king stands on an officer.
    #[inline(always)]
    fn raise_rows(&self, played: OfficerMove, best: &mut [u8]) {
        let (simd, kings) = (self.stage.simd, self.group.kings);
        let (parts, strip) = (self.stage.side.waiter.stride / LINE, self.shape.strip / LINE);
        let (best, children) = (best.as_chunks_mut::<LINE>().0, played.children.as_chunks::<LINE>().0);
        let standing = kings - self.officers - played.passed - played.to;
        self.each_slot(
            played.code,
            #[inline(always)]
            |slot, after| {
                let (best, child) = (&mut best[slot * strip..][..strip], &children[after * strip..][..strip]);
                for part in 0..parts {
                    for at in standing.iter().map(|king| kings.below(king) * parts + part) {
                        let raised = u8x64::load_array_ref(simd, &best[at]).max(child[at]);
                        store(&mut best[at], raised);
                    }
                }
            },
        );
    }
}

//! Making the officers' quiet moves from one set of squares, for every square of the mover's king at once.
//!
//! The buffer has the rows for all those squares side by side, as one *strip*. So a move is the maximum of two
//! strips, unless it passes a square on which the king can stand in its way.

use fearless_simd::{u8x16, u8x64};

use super::gather::BufferShape;
use crate::chess::SquareSet;
use crate::engine::kernel::{Bytes, Kernel, LINE, load, store};
use crate::engine::layout::{Group, Stage};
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
}

impl<S: Kernel> OfficerMoves<'_, S> {
    /// Fills `best`, which has a strip for each slot, for those in a set.
    #[inline(always)]
    pub(super) fn make<V: Bytes<S>, const N: usize>(&self, slots: &[u64], best: &mut [u8]) {
        let (&OfficerMoves { stage, group, shape, .. }, mover) = (self, self.stage.side.mover);
        let (simd, empty, strip) = (stage.simd, group.open - self.officers, shape.strip);
        let stride = if N < LINE { N } else { stage.side.waiter.stride };
        let rows_of = |kings: SquareSet| (kings & group.kings).places_among(group.kings);
        let standing = !rows_of(self.officers) & u64::MAX >> (64 - group.kings.len());
        best.fill(0);
        for (place, (from, bit)) in self.officers.iter().zip(ones(self.places)).enumerate() {
            let (by_kind, staying) = (stage.engine.attacks.by_kind(from, !empty), self.places ^ 1 << bit);
            let reach = mover.reach(by_kind) & empty;
            #[cfg(test)]
            let reach = if Sabotage::MissingMove.is_active() { reach - crate::Square(0) } else { reach };
            for to in reach.iter() {
                let (bit, passed) = (group.open.below(to), stage.engine.between(from, to));
                let code = mover.code(place, below(staying, bit), MoveKind::to(by_kind, to));
                let children = &self.buffer[rank(staying | 1 << bit) as usize * shape.set..];
                // Wide rows are worth leaving out where the king stands on an officer.
                let is_by_rows = N == LINE || passed.intersects(group.kings);
                let rows = if is_by_rows { standing & !rows_of(passed | to) } else { 0 };
                for (word, &slots) in slots.iter().enumerate() {
                    for slot in ones(slots & mover.able(code, word)).map(|bit| 64 * word + bit) {
                        let child = &children[mover.after(slot)[code.index()] as usize * strip..][..strip];
                        let best = &mut best[slot * strip..][..strip];
                        match (is_by_rows, N) {
                            (false, ..=4) => raise::<S, u8x16<S>, 16>(simd, best, child),
                            (false, _) => raise::<S, u8x64<S>, LINE>(simd, best, child),
                            _ => {
                                for at in ones(rows).map(|row| row * stride) {
                                    raise::<S, V, N>(simd, &mut best[at..][..stride], &child[at..][..stride]);
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn raise<S: Kernel, V: Bytes<S>, const N: usize>(simd: S, best: &mut [u8], child: &[u8]) {
    for (best, child) in best.as_chunks_mut::<N>().0.iter_mut().zip(child.as_chunks().0) {
        store(best, load::<S, V, N>(simd, best).max(load::<S, V, N>(simd, child)));
        // The loop is short, and would be slower unrolled.
        std::hint::black_box(());
    }
}

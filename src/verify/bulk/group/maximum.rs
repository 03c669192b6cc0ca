//! The best move in every lane of a vector, and the value that follows from it.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::super::move_shuffles::MoveShuffle;
use super::super::shape::RowMove;
use crate::Metric;
use crate::format::code::DRAW;

/// So many squares of the king share one pass over a row's moves, whose end no processor can predict.
const KINGS_AT_ONCE: usize = 4;

/// The officers' moves from a row.
pub(super) struct RowMoves<'a> {
    pub(super) by_officers: &'a [RowMove],
    /// The squares of the king on which the row is legal, and what each square adds to the place of a row.
    pub(super) kings: u64,
    pub(super) offsets: &'a [usize; 64],
    /// For each square, so many bytes with the row's values if there is no move.
    pub(super) ended: &'a [u8],
    pub(super) step: usize,
}

/// Works out a group's values from the positions that its moves reach.
pub(super) struct Maximum<'a, S> {
    simd: S,
    /// Begins with a row of zeros.
    reached: &'a [u8],
    values: &'a mut [u8],
    /// 1 if the bytes count plies, and 0 if they count moves.
    counts_plies: u8,
}

impl<'a, S: Simd> Maximum<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, metric: Metric, reached: &'a [u8], values: &'a mut [u8]) -> Self {
        Maximum { simd, reached, values, counts_plies: u8::from(metric != Metric::Dtm) }
    }

    /// Raises so many values from `own` on, a multiple of 16, to those from `after` on.
    #[inline(always)]
    pub(super) fn raise(&mut self, own: usize, after: usize, length: usize) {
        let (simd, values, reached) =
            (self.simd, &mut self.values[own..own + length], &self.reached[after..after + length]);
        let long = length / 64 * 64;
        for at in (0..long / 64).map(|piece| 64 * piece) {
            let best = load::<S, u8x64<S>>(simd, values, at).max(load::<S, u8x64<S>>(simd, reached, at));
            best.store_slice(&mut values[at..at + 64]);
        }
        for at in (long / 16..length / 16).map(|piece| 16 * piece) {
            let best = load::<S, u8x16<S>>(simd, values, at).max(load::<S, u8x16<S>>(simd, reached, at));
            best.store_slice(&mut values[at..at + 16]);
        }
    }

    /// Raises the block of narrow rows at `own` to what one move makes of that at `after`.
    #[inline(always)]
    pub(super) fn raise_shuffled<V>(&mut self, own: usize, after: usize, shuffles: &[MoveShuffle])
    where
        V: SimdInt<S, Element = u8, ByteVector = V>,
    {
        let (simd, values, reached) = (self.simd, &mut self.values[own..], &self.reached[after..]);
        for shuffle in shuffles {
            let moved = load::<S, V>(simd, reached, shuffle.after).swizzle_dyn_precise(load::<S, V>(
                simd,
                &shuffle.picks,
                0,
            ));
            moved
                .max(load::<S, V>(simd, values, shuffle.own))
                .store_slice(&mut values[shuffle.own..][..V::LEN]);
        }
    }

    /// Sets a block of narrow rows, once it has been raised to all its moves.
    #[inline(always)]
    pub(super) fn across_rows<V: SimdInt<S, Element = u8>>(&mut self, block: Range<usize>, ended: &[u8]) {
        let ended = load(self.simd, ended, 0);
        for own in (0..block.len() / V::LEN).map(|piece| block.start + piece * V::LEN) {
            let values: V = self.own_values(load(self.simd, self.values, own), ended);
            values.store_slice(&mut self.values[own..own + V::LEN]);
        }
    }

    /// Sets the row at `own` for each square of the king.
    #[inline(always)]
    pub(super) fn across_columns<V: SimdInt<S, Element = u8>>(&mut self, row: &RowMoves, own: usize) {
        let (simd, reached, mut left) = (self.simd, self.reached, row.kings);
        while left != 0 {
            // If fewer are left, the first is done again.
            let mut kings = [left.trailing_zeros() as usize % 64; KINGS_AT_ONCE];
            for king in &mut kings {
                *king = select_unpredictable(left == 0, *king, left.trailing_zeros() as usize % 64);
                left &= left.wrapping_sub(1);
            }
            for column in (0..row.step / V::LEN).map(|piece| piece * V::LEN) {
                let (mut offsets, mut best) = ([0; KINGS_AT_ONCE], [V::splat(simd, 0); KINGS_AT_ONCE]);
                for place in 0..KINGS_AT_ONCE {
                    offsets[place] = row.offsets[kings[place]] + column;
                    best[place] = load(simd, self.values, own + offsets[place]);
                }
                for &RowMove { start, blocked_by } in row.by_officers {
                    for place in 0..KINGS_AT_ONCE {
                        let at = select_unpredictable(
                            blocked_by >> kings[place] & 1 == 0,
                            start + offsets[place],
                            0,
                        );
                        best[place] = best[place].max(load::<S, V>(simd, reached, at));
                    }
                }
                for place in 0..KINGS_AT_ONCE {
                    let values =
                        self.own_values(best[place], load(simd, row.ended, kings[place] * row.step + column));
                    values.store_slice(&mut self.values[own + offsets[place]..][..V::LEN]);
                }
            }
        }
    }

    /// Sets the row at `own`, in which each column has a vector.
    #[inline(always)]
    pub(super) fn across_kings(&mut self, moves: &[RowMove], ended: &[u8], own: usize) {
        let (simd, zeros) = (self.simd, u8x64::splat(self.simd, 0));
        for (piece, ended) in ended.chunks_exact(64).enumerate() {
            let (column, own) = (piece * 64, own + piece * 64);
            let mut best: u8x64<S> = load(simd, self.values, own);
            for &RowMove { start, blocked_by } in moves {
                let is_blocked = <u8x64<S> as SimdBase<S>>::Mask::from_bitmask(simd, blocked_by);
                best = best.max(is_blocked.select(zeros, load(simd, self.reached, start + column)));
            }
            self.own_values(best, u8x64::from_slice(simd, ended))
                .store_slice(&mut self.values[own..own + 64]);
        }
    }

    /// The bytes of some positions, given the best ones after a move.
    #[inline(always)]
    fn own_values<V: SimdInt<S, Element = u8>>(&self, best: V, ended: V) -> V {
        let (simd, draw) = (self.simd, V::splat(self.simd, DRAW));
        // If the opponent mates in n moves (byte n), we are mated after n (255 - n). If he is mated after n
        // (255 - n), we mate in n + 1. The other metrics count plies, a win in n + 1 of those has the byte n + 2,
        // and their longest distances stand for all longer ones too.
        let opposite = V::splat(simd, u8::MAX) - best;
        let win = (opposite + V::splat(simd, 1 + self.counts_plies)).min(V::splat(simd, DRAW - 1));
        let loss = opposite.max(V::splat(simd, DRAW + self.counts_plies));
        let value = best.simd_lt(draw).select(loss, best.simd_eq(draw).select(draw, win));
        best.simd_eq(V::splat(simd, 0)).select(ended, value)
    }
}

/// The vector that begins at an offset.
#[inline(always)]
pub(in crate::verify::bulk) fn load<S: Simd, V: SimdInt<S, Element = u8>>(
    simd: S,
    bytes: &[u8],
    at: usize,
) -> V {
    V::from_slice(simd, &bytes[at..at + V::LEN])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::processor::{Processor, vectorised};

    #[test]
    fn only_distances_in_plies_saturate() {
        let own = |metric, best: u8| {
            vectorised!(Processor::chosen(), |simd| {
                let [best, ended] = [best, 0].map(|byte| u8x16::splat(simd, byte));
                Maximum::new(simd, metric, &[], &mut []).own_values(best, ended)[0]
            })
        };
        let best = [1, 125, 126, 127, 128, 129, 130, 131, 255];
        assert_eq!(best.map(|best| own(Metric::Dtz, best)), [254, 130, 129, 129, 128, 127, 127, 126, 2]);
        assert_eq!(best.map(|best| own(Metric::Dtm, best)), [254, 130, 129, 128, 128, 127, 126, 125, 1]);
    }
}

//! The best move in every lane of a vector, and the value that follows from it.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::super::shape::RowMove;
use crate::Metric;
use crate::format::code::DRAW;

/// The officers' moves from a row with the king on one square.
pub(super) struct KingRow<'a> {
    pub(super) king: usize,
    /// What that square adds to the place of a row.
    pub(super) offset: usize,
    pub(super) by_officers: &'a [RowMove],
    /// Its values if there is no move.
    pub(super) ended: &'a [u8],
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

    /// Sets the row at `own`, keeping `N` lanes of each vector.
    #[inline(always)]
    pub(super) fn across_columns<V, const N: usize>(&mut self, row: &KingRow, own: usize)
    where
        V: SimdInt<S, Element = u8>,
    {
        for (piece, ended) in row.ended.chunks_exact(V::LEN).enumerate() {
            let (column, own) = (piece * V::LEN, own + piece * V::LEN);
            let mut best: V = load(self.simd, self.values, own);
            for &RowMove { start, blocked_by } in row.by_officers {
                let is_free = blocked_by >> row.king & 1 == 0;
                let start = std::hint::select_unpredictable(is_free, start + row.offset, 0);
                best = best.max(load::<S, V>(self.simd, self.reached, start + column));
            }
            let values = self.own_values(best, V::from_slice(self.simd, ended));
            self.values[own..own + N].copy_from_slice(&values.as_slice()[..N]);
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

#[inline(always)]
fn load<S: Simd, V: SimdInt<S, Element = u8>>(simd: S, bytes: &[u8], at: usize) -> V {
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

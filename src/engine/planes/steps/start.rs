//! The third step: finding the positions without a move, and giving every position its first [`state`].

use fearless_simd::{Select, u8x64};

use super::buffer::ChildBands;
use super::count::Mirrors;
use super::state;
use super::tasks::{PlaneWorker, each_tile};
use crate::Result;
use crate::engine::kernel::{Bytes, Kernel};
use crate::engine::layout::Band;
use crate::engine::planes::layout::{PlaneSide, Tile, WantedGroups};
use crate::engine::runtime::Workers;
use crate::format::planes::runs::{
    by_rows, load_runs, packing, picked, rows_with_any, spreading, store_runs, widened, zeros,
};
use crate::format::planes::{FEW_RUNS, RUNS};

/// Turns the best exits of a side into its first states, and counts its checkmates and stalemates if it `is_counted`.
pub(crate) fn start<S: Kernel>(
    simd: S,
    workers: &Workers<PlaneWorker>,
    (side, bytes): (&PlaneSide, &mut [u8]),
    is_counted: bool,
) -> Result<()> {
    let start = Start { simd, side, is_counted };
    each_tile(workers, side, bytes, |worker, tile, bytes| match side.runs() {
        FEW_RUNS => start.tile::<FEW_RUNS, { FEW_RUNS / 2 }>(tile, bytes, worker),
        _ => start.tile::<RUNS, { RUNS / 2 }>(tile, bytes, worker),
    })
}

struct Start<'a, S> {
    simd: S,
    side: &'a PlaneSide<'a>,
    is_counted: bool,
}

impl<S: Kernel> Start<'_, S> {
    /// The buffer gets one plane, of the children that are legal. That takes `HALF` of a band's `N` runs.
    fn tile<const N: usize, const HALF: usize>(
        &self,
        number: usize,
        bytes: &mut [u8],
        worker: &mut PlaneWorker,
    ) -> Result<()> {
        let (&Start { simd, side, .. }, words) = (self, self.side.mover.words);
        let PlaneWorker { tile, band: movers, rectangles, gatherer, buffer, counts, .. } = worker;
        side.enter(tile, number);
        side.movers.find(
            0..side.movers.groups.len(),
            WantedGroups::fitting(side.kings_after_moves(tile), tile.taken),
            &mut gatherer.groups,
        );
        let (mut children, mirrors) =
            (buffer.start::<HALF>(side, gatherer.groups.len())?, Mirrors::new(side, tile));
        let tally = &mut counts[side.turn as usize].ends;
        simd.vectorize(
            #[inline(always)]
            || {
                for group in gatherer.groups.iter().map(|&group| group as usize) {
                    // Whether the mover is in check does not depend on his labels, so one band serves for all.
                    movers.enter((side.mover, side.movers), group, 0);
                    rectangles.set_checked(side, movers, tile);
                    if rectangles.rows != u64::MAX {
                        let legal = rectangles.complement::<S, N>(simd);
                        children.add(simd, group * words, *legal.first_chunk().expect("it has enough"));
                        children.repeat(group * words..(group + 1) * words);
                    }
                }
                for (group, word, band) in side.blocks[tile.group].bands(0..side.movers.groups.len()) {
                    movers.enter((side.mover, side.movers), group, word);
                    rectangles.set_illegal(side, movers, tile);
                    let (legal, rows) = (rectangles.complement::<S, N>(simd), band.legal.count_ones());
                    let band = (group, word, band);
                    let ends = by_rows!(
                        S,
                        rows,
                        self.band::<{ N }, { HALF }>(tile, band, &legal, bytes, &mut children)
                    );
                    if self.is_counted {
                        tally.add(simd, side, [movers, tile], &mirrors, &ends);
                    }
                }
            },
        );
        Ok(())
    }

    /// Starts one band of a tile, given its legal positions. Gives its checkmates and its stalemates, spread like those.
    #[inline(always)]
    fn band<V: Bytes<S>, const N: usize, const HALF: usize>(
        &self,
        tile: &Tile,
        (group, word, band): (usize, usize, Band),
        spread_legal: &[u8x64<S>; RUNS / 2],
        bytes: &mut [u8],
        children: &mut ChildBands<HALF>,
    ) -> [u8x64<S>; N] {
        let (&Start { simd, side, .. }, zero) = (self, V::splat(self.simd, 0));
        let (bytes, rows) = (&mut bytes[band.first_row as usize * N..], band.legal.count_ones());
        let mut runs = load_runs::<S, V, N>(simd, bytes, rows);
        let (spread, pack) = (spreading(simd, band.legal), packing::<S, V>(simd, band.legal));
        let (mut legal, mut stuck, mut any) = ([zero; HALF], [zero; HALF], zero);
        for byte in 0..HALF {
            legal[byte] = picked(simd, &spread_legal[byte], pack);
            stuck[byte] = legal[byte] & !(runs[2 * byte] | runs[2 * byte + 1]);
            any |= stuck[byte];
        }
        let wanted = rows_with_any(widened(simd, any, &spread));
        let moving = children.after_moves::<S, V, 1>(simd, (side, tile), (group, word), (wanted, pack));
        let (unchecked, mut ends) = (children.get(simd, group * side.mover.words + word), zeros(simd));
        let own = pack.simd_ne(u8::MAX);
        for byte in 0..HALF {
            let (stuck, unchecked) = (stuck[byte] & !moving[byte], picked(simd, &unchecked[byte], pack));
            let packed = [stuck & !unchecked, stuck & unchecked];
            [ends[2 * byte], ends[2 * byte + 1]] =
                [widened(simd, packed[0], &spread), widened(simd, packed[1], &spread)];
            let [high, low] = state::first(legal[byte], [runs[2 * byte], runs[2 * byte + 1]], packed);
            [runs[2 * byte], runs[2 * byte + 1]] =
                [own.select(high, runs[2 * byte]), own.select(low, runs[2 * byte + 1])];
        }
        store_runs(&runs, bytes, rows);
        ends
    }
}

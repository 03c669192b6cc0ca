//! Working out every undecided band of a tile again.
//!
//! Its children are turned over into a buffer, and each of a band's transfers is a shuffle of one of those.

use fearless_simd::{Select, SimdBase, u8x64};

use super::buffer::ChildBands;
use super::gather::{Capture, ChildLookup, ChildTiles, Gatherer};
use super::sparse::{Changes, Decided};
use super::state;
use super::tasks::PlaneWorker;
use crate::Result;
use crate::chess::SquareSet;
use crate::engine::kernel::{Bytes, Kernel, pick_rows, turn_bits};
use crate::engine::layout::Band;
use crate::engine::planes::layout::{PlaneStage, Shuffles, Tile, Transfers, WantedGroups};
use crate::format::planes::LANES;
use crate::format::planes::runs::{
    by_rows, load_runs, packing, rows_with_any, spreading, store_runs, widened, zeros,
};
use crate::index::subsets::ones;

/// A band of children is asked for so many bands before it is turned over.
const AHEAD: usize = 6;

/// A dense round.
pub(super) struct DenseRound<'a, S> {
    pub(super) stage: PlaneStage<'a, S>,
    pub(super) children: &'a ChildTiles<'a>,
    /// In a symmetric slice, where the tiles of the children go with each symmetry.
    pub(super) images: &'a [Transfers],
    pub(super) shuffles: &'a Shuffles,
    pub(super) changes: &'a Changes,
}

impl<S: Kernel> DenseRound<'_, S> {
    /// Visits one tile, given its bytes.
    pub(super) fn visit<const N: usize>(
        &self,
        number: usize,
        bytes: &mut [u8],
        worker: &mut PlaneWorker,
    ) -> Result<()> {
        let (PlaneStage { simd, side, .. }, PlaneWorker { tile, gatherer, buffer, decided, .. }) =
            (self.stage, worker);
        let kings = simd.vectorize(
            #[inline(always)]
            || {
                side.enter(tile, number);
                let kings = if side.has_room() { side.kings_after_moves(tile) } else { SquareSet::EMPTY };
                let wanted = WantedGroups::fitting(kings, tile.taken);
                side.movers.find(0..side.movers.groups.len(), wanted, &mut gatherer.groups);
                kings
            },
        );
        let mut children = buffer.start::<N>(side, gatherer.groups.len())?;
        simd.vectorize(
            #[inline(always)]
            || match side.slice.is_symmetric() {
                true => self.look_up((tile, kings), gatherer, &mut children),
                false => self.turn_over(tile, &mut gatherer.groups, &mut children),
            },
        );
        simd.vectorize(
            #[inline(always)]
            || {
                for band @ (_, _, Band { legal, .. }) in
                    side.blocks[tile.group].bands(0..side.movers.groups.len())
                {
                    by_rows!(
                        S,
                        legal.count_ones(),
                        self.settle::<{ N }>(tile, band, bytes, &mut children, decided)
                    );
                }
            },
        );
        self.changes.post(decided);
        Ok(())
    }

    /// Without symmetries, a band of ours has the lanes and the rows of one band of the children.
    #[inline(always)]
    fn turn_over<const N: usize>(&self, tile: &Tile, groups: &mut [u32], children: &mut ChildBands<N>) {
        let (PlaneStage { simd, side, twin }, mut count) = (self.stage, 0);
        let (words, runs, tiles) = (side.mover.words, twin.runs(), self.children.tiles);
        for place in 0..groups.len() {
            let (group, blocks) = (groups[place], &twin.blocks[groups[place] as usize]);
            let place = blocks.place(tile.group);
            blocks.prefetch_band(place.unwrap_or(0) + tile.word);
            groups[count] = group;
            count += usize::from(place.is_some());
        }
        let groups = &groups[..count];
        for (place, group) in groups.iter().map(|&group| group as usize).enumerate() {
            let later = groups[(count - 1).min(place + AHEAD.div_ceil(words))] as usize;
            let (band, next) = (
                twin.blocks[group].find(tile.group, tile.word),
                twin.blocks[later].find(tile.group, tile.word),
            );
            for word in (0..words).filter(|_| band.legal != 0) {
                tiles[later * words + word].prefetch(next, runs);
                let (bytes, mut spread) =
                    (&tiles[group * words + word].bytes[band.first_row as usize * runs..], zeros(simd));
                pick_rows(
                    simd,
                    (bytes, runs),
                    band.legal.count_ones(),
                    spreading(simd, band.legal),
                    &mut spread,
                );
                children.add(simd, group * words + word, sorted(turn_bits(simd, &spread)));
            }
        }
    }

    #[inline(always)]
    fn look_up<const N: usize>(
        &self,
        (tile, kings): (&Tile, SquareSet),
        gatherer: &mut Gatherer,
        buffer: &mut ChildBands<N>,
    ) {
        let (PlaneStage { simd, side, .. }, children) = (self.stage, self.children);
        for (symmetry, transfers) in side.slice.symmetries().zip(self.images) {
            let (capture, arrives, leaves) =
                (Capture::None(SquareSet::EMPTY), side.board().full(), SquareSet::EMPTY);
            ChildLookup { simd, side, tile, kings, children, symmetry, transfers, capture, arrives, leaves }
                .run::<N>(
                    gatherer,
                    #[inline(always)]
                    |transfer| {
                        let has_room = side.movers.groups[transfer.group()].fits(kings, tile.taken);
                        Band { legal: u64::from(has_room).wrapping_neg(), first_row: 0 }
                    },
                    #[inline(always)]
                    |transfer, _, turned| {
                        let (picks, mut picked) =
                            (u8x64::load_array_ref(simd, self.shuffles.picks(transfer)), *turned);
                        for run in 0..N {
                            picked[run] = turned[run].swizzle_dyn_precise(picks);
                        }
                        buffer.add(simd, transfer.band as usize, sorted(picked));
                    },
                );
        }
    }

    #[inline(always)]
    fn settle<V: Bytes<S>, const N: usize>(
        &self,
        tile: &Tile,
        (group, word, band): (usize, usize, Band),
        bytes: &mut [u8],
        children: &mut ChildBands<N>,
        decided: &mut Vec<Decided>,
    ) {
        let (PlaneStage { simd, side, .. }, rows) = (self.stage, band.legal.count_ones());
        let (bytes, mut undecided) = (&mut bytes[band.first_row as usize * N..], V::splat(simd, 0));
        let runs = load_runs::<S, V, N>(simd, bytes, rows);
        for byte in 0..N / 2 {
            undecided |= state::undecided([runs[2 * byte], runs[2 * byte + 1]]);
        }
        if rows_with_any(undecided).trailing_zeros() >= rows {
            return;
        }
        let wanted = rows_with_any(widened(simd, undecided, &spreading(simd, band.legal)));
        let pack: V = packing(simd, band.legal);
        let moves = children.after_moves::<S, V, 2>(simd, (side, tile), (group, word), (wanted, pack));
        let before = load_runs::<S, V, N>(simd, bytes, rows);
        let (mut after, mut changed) = (before, V::splat(simd, 0));
        // What comes after the rows is held by a move, and so stays as it is.
        let beyond = pack.simd_eq(u8::MAX).select(pack, V::splat(simd, 0));
        for byte in 0..N / 2 {
            let (holds, wins) = (moves[2 * byte] | beyond, moves[2 * byte + 1]);
            [after[2 * byte], after[2 * byte + 1]] =
                state::settled([before[2 * byte], before[2 * byte + 1]], [holds, wins]);
            changed |= (before[2 * byte] ^ after[2 * byte]) | (before[2 * byte + 1] ^ after[2 * byte + 1]);
        }
        let changed = rows_with_any(changed);
        if changed == 0 {
            return;
        }
        if self.changes.is_open() {
            let (mut new, mut lost) = ([[0; LANES]; 8], [[0; LANES]; 8]);
            for byte in 0..N / 2 {
                let (before, after) =
                    ([before[2 * byte], before[2 * byte + 1]], [after[2 * byte], after[2 * byte + 1]]);
                (state::undecided(before) & !state::undecided(after)).store_slice(&mut new[byte][..V::LEN]);
                after[0].store_slice(&mut lost[byte][..V::LEN]);
            }
            for place in ones(changed) {
                let lanes = |plane: &[[u8; LANES]; 8]| {
                    (0..N / 2).map(|byte| u64::from(plane[byte][place]) << (8 * byte)).sum::<u64>()
                };
                let (groups, row) =
                    ([group as u32, tile.group as u32], (LANES * word) as u32 + u32::from(pack[place]));
                decided.push(Decided {
                    groups,
                    row,
                    word: tile.word as u32,
                    lanes: lanes(&new),
                    lost: lanes(&lost),
                });
            }
            if decided.len() >= Changes::AT_A_TIME {
                self.changes.post(decided);
            }
        }
        store_runs(&after, bytes, rows);
    }
}

#[inline(always)]
fn sorted<S: Kernel, const N: usize>(mut band: [u8x64<S>; N]) -> [u8x64<S>; N] {
    for byte in 0..N / 2 {
        [band[2 * byte], band[2 * byte + 1]] = state::sorted([band[2 * byte], band[2 * byte + 1]]);
    }
    band
}

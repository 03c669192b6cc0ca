//! Pushing the values of some pages of a subtable back to their parents.

use std::ops::Range;

use parking_lot::Mutex;

use super::parents::{FoundParents, Parent, Reached};
use super::routes::Route;
use super::subtable::{DecodedPages, LaneBlock, PageRun};
use crate::Result;
use crate::chess::Symmetry;
use crate::engine::kernel::{Bytes, Kernel, LINE, RowShuffle, by_width, prefetch};
use crate::engine::layout::{Band, EnPassant, LabelMaps, Stage};
use crate::engine::runtime::Arena;
use crate::format::Layout;
use crate::index::Checks;
use crate::index::subsets::ones;

/// So many rows of a parent are asked for, this many parents before they are raised. Its band is earlier.
const ROWS_AHEAD: usize = 5;
const PARENTS_AHEAD: usize = 12;
/// A side with no more bytes than this stays in the cache by itself.
const NEAR: usize = 1 << 20;

/// What the pages of one route are pushed with.
pub(super) struct Seeding<'a, 'b, S> {
    pub(super) stage: Stage<'a, S>,
    pub(super) route: &'a Route<'a>,
    /// Those of the side that waits.
    pub(super) en_passant: EnPassant<'a>,
    /// The exits of each group, and the address of them all.
    pub(super) groups: &'a [Mutex<&'b mut [u8]>],
    pub(super) start: usize,
}

#[derive(Default)]
pub(crate) struct SeedScratch {
    /// For each block of the pages that are read.
    pub(super) blocks: Vec<Checks>,
    pub(super) found: FoundParents,
    decoded: DecodedPages,
    /// The latest block, with a row for each label of our mover.
    turned: Arena,
}

impl<S: Kernel> Seeding<'_, '_, S> {
    /// Pushes the blocks at some offsets, which are whole pages. No king of the waiter is in the lanes.
    pub(super) fn push_pages(
        &self,
        offsets: Range<usize>,
        maps: &mut LabelMaps,
        scratch: &mut SeedScratch,
    ) -> Result<()> {
        maps.trim();
        self.stage.simd.vectorize(
            #[inline(always)]
            || self.find_in_pages(offsets.clone(), maps, scratch),
        );
        if scratch.found.reached.is_empty() {
            return Ok(());
        }
        self.decode(&[PageRun { offsets, blocks: 0..scratch.blocks.len() }], scratch)?;
        self.push_reached(maps, scratch)
    }

    #[inline(always)]
    fn find_in_pages(&self, offsets: Range<usize>, maps: &mut LabelMaps, scratch: &mut SeedScratch) {
        let (SeedScratch { blocks, found, .. }, subtable) = (scratch, self.route.subtable);
        let (mut finder, turn) = (found.start(self.stage, self.route, maps), subtable.numbering.turn);
        blocks.clear();
        subtable.numbering.walk(
            self.route.pawns,
            offsets,
            #[inline(always)]
            |block| {
                // The subtable has the other side to move.
                let [waiter, mover] = block.lineups(turn);
                if self.route.may_lead_to(mover) && subtable.non_checking.any(block.checks) {
                    finder.add(
                        mover,
                        waiter,
                        std::iter::once(LaneBlock { first_column: 0, block: blocks.len() }),
                    );
                }
                blocks.push(block.checks);
            },
        );
    }

    /// Reads the values of some of the blocks.
    pub(super) fn decode(&self, runs: &[PageRun], scratch: &mut SeedScratch) -> Result<()> {
        let (Stage { simd, engine, .. }, route) = (self.stage, self.route);
        let amend = |layout: &Layout, page, values: &mut [u8]| self.add_en_passant(layout, page, values);
        route.subtable.decode(
            simd,
            (route.placement, runs),
            &scratch.blocks,
            &amend,
            &mut scratch.decoded,
        )?;
        if engine.metric.ends_with(route.change.effect()) {
            simd.vectorize(
                #[inline(always)]
                || scratch.decoded.forget_distances(engine.rules.limit()),
            );
        }
        Ok(())
    }

    /// Gives the positions of a page the right to take en passant, if the route's double steps allow that.
    fn add_en_passant(&self, layout: &Layout, page: usize, values: &mut [u8]) -> Result<()> {
        let Some(passed) = self.route.passed.first().filter(|_| self.route.can_be_taken) else {
            return Ok(());
        };
        let (numbering, mut values, mut outcome) = (&layout.numbering, values.iter_mut(), Ok(()));
        let passed = numbering.board.image(Symmetry::upright(numbering.turn), passed);
        layout.walk(page, |block| {
            layout.non_checking.for_each(block.checks, |mover| {
                for (&other, byte) in layout.others.all().iter().zip(&mut values) {
                    let entry = numbering.entry(block, [layout.movers.all()[mover], other]);
                    match self.en_passant.byte(
                        &numbering.position(self.en_passant.rules(), &entry),
                        passed,
                        *byte,
                    ) {
                        Ok(amended) => *byte = amended,
                        Err(error) => outcome = Err(error),
                    }
                }
            });
        });
        outcome
    }

    /// Raises the parents that have been found.
    pub(super) fn push_reached(&self, maps: &LabelMaps, scratch: &mut SeedScratch) -> Result<()> {
        by_width!(self.stage.side.waiter.stride, self.push_blocks(maps, scratch))
    }

    fn push_blocks<V: Bytes<S>, const N: usize>(
        &self,
        maps: &LabelMaps,
        SeedScratch { blocks, found, decoded, turned }: &mut SeedScratch,
    ) -> Result<()> {
        let (parents, subtable) = (&found.parents, self.route.subtable);
        let (simd, turned) = (self.stage.simd, turned.take(subtable.others.len() * subtable.width + LINE)?);
        let is_far = self.stage.side.rows * self.stage.side.waiter.stride > NEAR;
        simd.vectorize(
            #[inline(always)]
            || {
                for Reached { blocks: own, arrivals } in &found.reached {
                    subtable.turn_over(simd, (blocks, &found.blocks[own.clone()]), decoded, turned);
                    for arrival in &found.arrivals[arrivals.clone()] {
                        let exits = &mut self.groups[arrival.group].lock()[..];
                        let columns = RowShuffle::<V, N>::new(simd, maps.shuffles(arrival.columns));
                        for number in arrival.parents.clone() {
                            if is_far && let Some(later) = parents.get(number + 3 * PARENTS_AHEAD) {
                                self.stage.side.prefetch_found(later.block);
                            }
                            if is_far && let Some(later) = parents.get(number + PARENTS_AHEAD) {
                                self.prefetch(later, maps);
                            }
                            self.push(&parents[number], columns, maps, turned, exits);
                        }
                    }
                }
            },
        );
        Ok(())
    }

    #[inline(always)]
    fn prefetch(&self, parent: &Parent, maps: &LabelMaps) {
        let (side, first) = (self.stage.side, std::ptr::without_provenance(self.start + parent.start));
        let band = side.band_of(parent.block, 0);
        // Nearly every line of narrow rows has one that makes the move, and so has a block of very few.
        if side.waiter.stride < LINE || side.mover.labels.len() <= 2 {
            return side.prefetch_rows(first, [band; 2]);
        }
        let (mut slots, mut bit) = (self.movers(parent, band, 0, maps), 0);
        for _ in 0..ROWS_AHEAD.min(side.mover.labels.len()) {
            bit = std::hint::select_unpredictable(slots == 0, bit, slots.trailing_zeros() as usize);
            prefetch(first, band.row(bit) * side.waiter.stride);
            slots &= slots.wrapping_sub(1);
        }
    }

    /// The slots of one of a parent's bands whose move leads into the subtable. An army has all its orders there
    /// or none, so what is found after a move is found before.
    #[inline(always)]
    fn movers(&self, parent: &Parent, band: Band, word: usize, maps: &LabelMaps) -> u64 {
        band.legal & self.stage.side.mover.moves(parent.code, word).able & maps.found(parent.rows, word)
    }

    /// Raises the exits of a parent, which are among those of its group, to a block that has been turned over.
    #[inline(always)]
    fn push<V: Bytes<S>, const N: usize>(
        &self,
        parent: &Parent,
        columns: RowShuffle<V, N>,
        maps: &LabelMaps,
        turned: &[u8],
        exits: &mut [u8],
    ) {
        let (Stage { simd, side, .. }, width) = (self.stage, self.route.subtable.width);
        let (places, stride) = (maps.places(parent.rows, side.mover.labels.len()), side.waiter.stride);
        for word in 0..side.mover.words {
            let (band, after) =
                (side.band_of(parent.block, word), &side.mover.moves(parent.code, word).after);
            for bit in ones(self.movers(parent, band, word, maps)) {
                let child = places[after[bit] as usize] as usize * width;
                columns.raise(simd, (exits, band.row(bit) * stride), (turned, child));
            }
        }
    }
}

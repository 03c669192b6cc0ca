//! Working out every row of a group again, from its buffer.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::gather::BufferShape;
use super::mail::Mailboxes;
use super::officer_moves::OfficerMoves;
use super::settle::{LaneSet, Settling};
use super::stalemates::count_stalemate;
use crate::Result;
use crate::chess::{Square, SquareSet};
use crate::engine::kernel::{Bytes, Kernel, LINE, by_width, load, prefetch_lines, store};
use crate::engine::layout::{Group, Lane, Stage};
use crate::engine::runtime::{Arena, Counters};
use crate::index::Lineup;
use crate::index::subsets::{below, ones};

/// Rows are settled in runs of about this many bytes, which stay in the nearest cache.
const RUN: usize = 4 << 10;
/// On a crowded board the king seldom has more squares to go to.
const FEW_STEPS: usize = 3;

/// A dense visit to one group.
pub(crate) struct DenseVisit<'a, S> {
    pub(crate) stage: Stage<'a, S>,
    pub(crate) group: &'a Group,
    /// A side's first round finds the positions that have no move.
    pub(crate) is_first: bool,
    pub(crate) counts_stalemates: bool,
    pub(crate) buffer: &'a [u8],
    pub(crate) shape: BufferShape,
    /// Those of the whole side.
    pub(crate) exits: &'a [u8],
    /// That of the other side.
    pub(crate) mail: &'a Mailboxes,
}

#[derive(Default)]
pub(crate) struct DenseScratch {
    /// The slots that the current set has with any king.
    slots: Vec<u64>,
    /// Room for a [`RunRows`].
    rows: Arena,
    blocks: Vec<Lineup>,
    origins: Vec<RowOrigin>,
    changes: Vec<LaneSet>,
    stalemates: Vec<LaneSet>,
}

/// Where a row of a run comes from: the place of its block in the run, and its slot.
#[derive(Clone, Copy, Default)]
struct RowOrigin {
    block: u32,
    slot: u32,
}

/// What is worked out for a run of sets.
struct RunRows<'a> {
    /// For each slot of the current set, the strip of its officers' best moves.
    by_officers: &'a mut [u8],
    /// A strip of all ones.
    mask: &'a mut [u8],
    /// For each row, its best quiet moves, and its values with the other side to move.
    quiet: &'a mut [u8],
    twins: &'a mut [u8],
    /// For each vector of those, its row.
    origins: &'a mut [RowOrigin],
    blocks: &'a mut Vec<Lineup>,
    /// How many vectors there are so far.
    length: usize,
}

impl<S: Kernel> DenseVisit<'_, S> {
    /// Visits some sets of the group, given their values, and tells how many of those have changed.
    pub(crate) fn run(
        &self,
        mut sets: Range<usize>,
        mut values: &mut [u8],
        scratch: &mut DenseScratch,
        counters: &mut Counters,
    ) -> Result<usize> {
        let (Stage { simd, engine, side, .. }, group) = (self.stage, self.group);
        let DenseScratch { slots, rows, blocks, origins, changes, stalemates } = scratch;
        let room = (RUN + self.shape.set).next_multiple_of(LINE) + LINE;
        let (quiet, rest) = rows.take(2 * room + self.shape.set + self.shape.strip)?.split_at_mut(room);
        let (twins, rest) = rest.split_at_mut(room);
        let (by_officers, mask) = rest.split_at_mut(self.shape.set);
        mask.fill(u8::MAX);
        let (mut first_row, mut changed) = (side.rows_of(group, &sets).start, 0);
        origins.resize(origins.len().max(room / side.waiter.stride.min(LINE)), RowOrigin::default());
        slots.resize(side.mover.words, 0);
        while !sets.is_empty() {
            let exits = &self.exits[group.start + first_row * side.waiter.stride..];
            blocks.clear();
            let mut run = RunRows { by_officers, mask, quiet, twins, origins, blocks, length: 0 };
            let bytes =
                by_width!(side.waiter.stride, self.find_moves(&mut sets, [values, exits], &mut run, slots));
            let values = values.split_off_mut(..bytes).expect("the group has its rows");
            let settling = Settling {
                simd,
                own_byte: engine.own_byte,
                exits,
                quiet,
                twins: self.is_first.then_some(twins),
            };
            simd.vectorize(
                #[inline(always)]
                || {
                    settling.run(values, changes, stalemates);
                    changed += changes.iter().map(|lanes| lanes.set.count_ones() as usize).sum::<usize>();
                    if self.counts_stalemates {
                        self.each_lane(stalemates, blocks, origins, |lane, _| {
                            count_stalemate(&self.stage, lane, counters)
                        });
                    }
                    if self.mail.is_open() {
                        self.each_lane(changes, blocks, origins, |lane, at| {
                            self.mail.post(&self.stage, lane, values[at])
                        });
                    }
                },
            );
            first_row += bytes / side.waiter.stride;
        }
        Ok(changed)
    }

    /// Takes a run from the start of some sets, and tells the bytes of its rows. Meanwhile it asks for those
    /// bytes of the `arrays`.
    fn find_moves<V: Bytes<S>, const N: usize>(
        &self,
        sets: &mut Range<usize>,
        arrays: [&[u8]; 2],
        run: &mut RunRows,
        slots: &mut [u64],
    ) -> usize {
        let (&DenseVisit { ref stage, group, buffer, shape, .. }, side) = (self, self.stage.side);
        let (squares, bands_a_set) = (group.open.listed(), group.kings.len() * slots.len());
        stage.simd.vectorize(
            #[inline(always)]
            || {
                while run.length * N < RUN
                    && let Some(set) = sets.next()
                {
                    let bands = &side.bands[group.first_band + set * bands_a_set..][..bands_a_set];
                    let mut rows = 0;
                    slots.fill(0);
                    for block in bands.chunks_exact(slots.len()) {
                        for (slots, band) in slots.iter_mut().zip(block) {
                            (*slots, rows) = (*slots | band.legal, rows + band.legal.count_ones() as usize);
                        }
                    }
                    if rows == 0 {
                        continue;
                    }
                    let bytes = run.length * N..run.length * N + rows * side.waiter.stride;
                    for array in arrays {
                        prefetch_lines(array.as_ptr(), bytes.clone(), bytes.len().div_ceil(LINE).min(48));
                    }
                    let (officers, places) = (squares.select(side.sets[set]), side.sets[set]);
                    OfficerMoves { stage, group, buffer, shape, officers, places, slots }
                        .make::<N>(run.by_officers, run.mask);
                    self.add_rows::<V, N>(set, officers, run);
                }
            },
        );
        run.length * N
    }

    /// Adds the legal rows of a set to the run, with the king's moves.
    #[inline(always)]
    fn add_rows<V: Bytes<S>, const N: usize>(&self, set: usize, officers: SquareSet, run: &mut RunRows) {
        let kings = self.group.kings - officers;
        for king in kings.iter() {
            let around = kings & self.stage.engine.attacks.king(king);
            if around.len() <= FEW_STEPS {
                self.add_block::<V, N, FEW_STEPS>(set, king, around, run);
            } else {
                self.add_block::<V, N, 8>(set, king, around, run);
            }
            run.blocks.push(Lineup { officers, king });
        }
    }

    /// Adds the rows of a block in which the king can go to at most `STEPS` squares. Each row takes that many
    /// steps, because a loop that ends with the squares would be mispredicted.
    #[inline(always)]
    fn add_block<V: Bytes<S>, const N: usize, const STEPS: usize>(
        &self,
        set: usize,
        king: Square,
        around: SquareSet,
        run: &mut RunRows,
    ) {
        let (Stage { simd, side, .. }, kings) = (self.stage, self.group.kings);
        let (parts, strip) = (if N < LINE { 1 } else { side.waiter.stride / N }, self.shape.strip / N);
        // Each of these begins with the row of the first slot, and ends with that of the last.
        let span = (side.mover.labels.len() - 1) * strip + parts;
        let children = self.buffer[set * self.shape.set..].as_chunks::<N>().0;
        let by_officers = &run.by_officers.as_chunks::<N>().0[kings.below(king) * parts..][..span];
        let unmoved = &children[kings.below(king) * parts..][..span];
        let (mut steps, mut around) = ([by_officers; STEPS], around.bits());
        for step in &mut steps {
            let row = below(kings.bits(), (around.trailing_zeros() % 64) as usize);
            let first = select_unpredictable(around == 0, by_officers, &children[row * parts..]);
            (*step, around) = (&first[..span], around & around.wrapping_sub(1));
        }

        let (quiet, twins) = (run.quiet.as_chunks_mut::<N>().0, run.twins.as_chunks_mut::<N>().0);
        let (origins, block) = (&mut *run.origins, run.blocks.len() as u32);
        let (mut length, is_first) = (run.length, self.is_first);
        for (word, band) in
            side.bands[side.band(self.group, set, king)..][..side.mover.words].iter().enumerate()
        {
            for slot in ones(band.legal).map(|bit| 64 * word + bit) {
                let first = slot * strip;
                for part in 0..parts {
                    let mut best = load::<S, V, N>(simd, &by_officers[first + part]);
                    for step in steps {
                        best = best.max(load::<S, V, N>(simd, &step[first + part]));
                    }
                    store(&mut quiet[length], best);
                    origins[length] = RowOrigin { block, slot: slot as u32 };
                    if is_first {
                        twins[length] = unmoved[first + part];
                    }
                    length += 1;
                }
            }
        }
        run.length = length;
    }

    /// Calls `visit` with some lanes of a run, and with the offset of each in the run.
    #[inline(always)]
    fn each_lane(
        &self,
        lanes: &[LaneSet],
        blocks: &[Lineup],
        origins: &[RowOrigin],
        mut visit: impl FnMut(Lane, usize),
    ) {
        let stride = self.stage.side.waiter.stride;
        for lanes in lanes {
            for at in ones(lanes.set).map(|lane| lanes.at + lane) {
                let RowOrigin { block, slot } = origins[at >> stride.min(LINE).ilog2()];
                let (mover, column) = (blocks[block as usize], (at as u32 % stride as u32) as usize);
                visit(Lane { group: self.group, mover, slot: slot as usize, column }, at);
            }
        }
    }
}

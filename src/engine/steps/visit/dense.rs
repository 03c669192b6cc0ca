//! Working out every row of a group again, from its buffer.

use std::ops::Range;

use super::gather::BufferShape;
use super::mail::Mailboxes;
use super::officer_moves::OfficerMoves;
use super::settle::{LaneSet, Settling};
use super::stalemates::count_stalemate;
use crate::Result;
use crate::chess::SquareSet;
use crate::engine::kernel::{Bytes, Kernel, LINE, by_width, load, prefetch_lines, store};
use crate::engine::layout::{Group, Lane, Placement, Stage};
use crate::engine::runtime::{Arena, Counters};
use crate::index::subsets::ones;

/// Rows are settled in runs of about this many bytes, which stay in the nearest cache.
const RUN: usize = 4 << 10;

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
    /// The blocks of the run, each with its first band.
    blocks: Vec<(Placement, usize)>,
    changes: Vec<LaneSet>,
    stalemates: Vec<LaneSet>,
}

/// What is worked out for a run of sets.
struct RunRows<'a> {
    /// For each slot of the current set, the strip of its officers' best moves.
    by_officers: &'a mut [u8],
    /// For each row, its best quiet moves, and its values with the other side to move.
    quiet: &'a mut [u8],
    twins: &'a mut [u8],
    /// How many vectors those have so far.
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
        let DenseScratch { slots, rows, blocks, changes, stalemates } = scratch;
        let room = (RUN + self.shape.set).next_multiple_of(LINE) + LINE;
        let (quiet, rest) = rows.take(2 * room + self.shape.set)?.split_at_mut(room);
        let (twins, by_officers) = rest.split_at_mut(room);
        let (mut first_row, mut changed) = (side.rows_of(group, &sets).start, 0);
        slots.resize(side.mover.words, 0);
        while !sets.is_empty() {
            let exits = &self.exits[group.start + first_row * side.waiter.stride..];
            let mut run = RunRows { by_officers, quiet, twins, length: 0 };
            blocks.clear();
            let bytes = by_width!(
                side.waiter.stride,
                self.find_moves(&mut sets, [values, exits], &mut run, slots, blocks)
            );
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
                        self.each_lane(stalemates, blocks, first_row, |lane, _| {
                            count_stalemate(&self.stage, lane, counters)
                        });
                    }
                    if self.mail.is_open() {
                        self.each_lane(changes, blocks, first_row, |lane, at| {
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
        blocks: &mut Vec<(Placement, usize)>,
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
                    OfficerMoves { stage, group, buffer, shape, officers, places }
                        .make::<V, N>(slots, run.by_officers);
                    self.add_rows::<V, N>(set, officers, run, blocks);
                }
            },
        );
        run.length * N
    }

    /// Adds the legal rows of a set to the run, with the king's moves.
    #[inline(always)]
    fn add_rows<V: Bytes<S>, const N: usize>(
        &self,
        set: usize,
        officers: SquareSet,
        run: &mut RunRows,
        blocks: &mut Vec<(Placement, usize)>,
    ) {
        let (Stage { simd, engine, side, .. }, group) = (self.stage, self.group);
        let (parts, strip) = (if N < LINE { 1 } else { side.waiter.stride / N }, self.shape.strip / N);
        let (children, by_officers) =
            (self.buffer[set * self.shape.set..].as_chunks::<N>().0, run.by_officers.as_chunks::<N>().0);
        let (quiet, twins) = (run.quiet.as_chunks_mut::<N>().0, run.twins.as_chunks_mut::<N>().0);
        let (kings, mut length) = (group.kings - officers, run.length);
        for king in kings.iter() {
            let (own, first_band) = (group.kings.below(king) * parts, side.band(group, set, king));
            let (around, mut steps) = (kings & engine.attacks.king(king), [0; 8]);
            for (step, to) in steps.iter_mut().zip(around.iter()) {
                *step = group.kings.below(to) * parts;
            }
            blocks.push((Placement { officers, king }, first_band));
            for (word, band) in side.bands[first_band..][..side.mover.words].iter().enumerate() {
                for slot in ones(band.legal).map(|bit| 64 * word + bit) {
                    for at in slot * strip..slot * strip + parts {
                        let mut best = load::<S, V, N>(simd, &by_officers[at + own]);
                        for &step in &steps[..around.len()] {
                            best = best.max(load::<S, V, N>(simd, &children[at + step]));
                        }
                        store(&mut quiet[length], best);
                        if self.is_first {
                            twins[length] = children[at + own];
                        }
                        length += 1;
                    }
                }
            }
        }
        run.length = length;
    }

    /// Calls `visit` with some lanes of a run that begins at a row, and with the offset of each in the run.
    #[inline(always)]
    fn each_lane(
        &self,
        lanes: &[LaneSet],
        blocks: &[(Placement, usize)],
        first_row: usize,
        mut visit: impl FnMut(Lane, usize),
    ) {
        let (side, stride) = (self.stage.side, self.stage.side.waiter.stride as u32);
        let (mut block, mut word) = (0, 0);
        for at in lanes.iter().flat_map(|lanes| ones(lanes.set).map(|lane| lanes.at + lane)) {
            let (row, column) = (first_row + (at as u32 / stride) as usize, (at as u32 % stride) as usize);
            while side.bands[blocks[block].1 + word].end() <= row {
                (block, word) = if word + 1 == side.mover.words { (block + 1, 0) } else { (block, word + 1) };
            }
            let (mover, band) = (blocks[block].0, side.bands[blocks[block].1 + word]);
            let bit = ones(band.legal).nth(row - band.first_row as usize).expect("the band has the row");
            visit(Lane { group: self.group, mover, slot: 64 * word + bit, column }, at);
        }
    }
}

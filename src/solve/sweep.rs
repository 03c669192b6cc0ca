//! One pass over one side of a slice.
//!
//! A sweep writes one side's values and reads only the other's, so threads never race. It visits
//! the lines that are *dirty*, because a child has changed, and *live*, because they still can.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::crew::Worker;
use super::kept::Kept;
use super::kernel::{Kernel, LANES, NARROW, prefetch};
use super::lists::{List, RUN_WORDS};
use super::marks::Marks;
use super::plans::Plans;
use super::pull::{line_in, window};
use super::slice::{Member, Slice};
use super::tally::Tally;
use crate::Color;
use crate::index::subsets::ones;
use crate::index::{Block, Checks};
use crate::store::code::{CHECKMATED, DRAW, ILLEGAL};

/// A large slice is far larger than the caches, so what a visit reads is asked for this many visits
/// before.
const AHEAD: usize = 6;

/// What every thread reads in a sweep.
pub(super) struct Sweep<'a, K: Kernel> {
    pub(super) engine: &'a Engine<'a, K>,
    pub(super) slice: &'a Slice,
    pub(super) kept: &'a Kept<K>,
    /// How many sweeps went before, of both sides.
    pub(super) number: usize,
    /// Whether to visit every live line, because the sweep before has marked none.
    pub(super) visits_all: bool,
    /// Whether to mark the parents of what changes.
    pub(super) marks: bool,
    pub(super) turn: Color,
    pub(super) base: &'a [u8],
    /// The other side's values.
    pub(super) children: &'a [u8],
}

/// Some lines of a sweep.
pub(super) struct Task<'a> {
    pub(super) first_line: usize,
    pub(super) dirty: &'a [u64],
    pub(super) live: &'a mut [AtomicU64],
    pub(super) values: &'a mut [u8],
}

impl<K: Kernel> Sweep<'_, K> {
    /// Whether this is the side's first sweep.
    #[inline(always)]
    fn is_first(&self) -> bool {
        self.number < 2
    }

    #[inline(always)]
    pub(super) fn to_do(&self, task: &Task, word: usize) -> u64 {
        task.live[word].load(Relaxed) & if self.visits_all { u64::MAX } else { task.dirty[word] }
    }

    #[inline(always)]
    pub(super) fn run(&self, worker: &mut Worker<K>, mut task: Task) {
        let (first_line, turn) = (task.first_line, self.turn);
        let mut lines = [0; RUN_WORDS];
        (0..task.dirty.len()).for_each(|word| lines[word] = self.to_do(&task, word));
        let kept = self.kept.of(first_line / (64 * RUN_WORDS));
        worker.bound_plans();
        let Worker { lister, plans, tallies, marks, changes, .. } = worker;

        // The mover's moves lead to the children, and then the other side's to the parents.
        for side in [turn, !turn].into_iter().take(1 + usize::from(self.marks)) {
            let (lists, plans) = match kept {
                Some(kept) => kept,
                None => {
                    lister.list((self.engine, self.slice, plans), &[side], first_line, &lines);
                    (&lister.lists, &*plans)
                }
            };
            let moves = (&lists[side as usize], plans);
            if side == turn {
                lines = self.visit(&mut task, &lines, moves, &mut tallies[turn as usize]);
                *changes += lines.iter().map(|word| word.count_ones() as usize).sum::<usize>();
            } else {
                self.mark(first_line, &lines, moves, marks);
            }
        }
    }

    /// Recomputes some of a task's lines, and gives those that have changed.
    #[inline(always)]
    fn visit(
        &self,
        task: &mut Task,
        lines: &[u64; RUN_WORDS],
        (list, plans): (&List, &Plans<K>),
        tally: &mut Tally,
    ) -> [u64; RUN_WORDS] {
        let (k, dimensions) = (self.engine.kernel, self.engine.grid.dimensions);
        let (mut changed, width) = ([0; RUN_WORDS], dimensions.width);
        // A block of one line has neither tiles nor rows to look up.
        if dimensions.lines() == 1 {
            for (word, &bits) in lines.iter().enumerate() {
                for bit in ones(bits) {
                    let line = task.first_line + 64 * word + bit;
                    let mut best = k.load(window(self.base, line * width));
                    for pull in list.all(line) {
                        let (child, shuffle) =
                            (window(self.children, pull.child), &plans.shuffles[pull.columns as usize]);
                        best = if width <= NARROW {
                            k.pull_narrow(best, child, shuffle)
                        } else {
                            k.pull(best, child, shuffle)
                        };
                    }
                    changed[word] |= self.settle(task, (word, bit), best, tally);
                }
            }
            return changed;
        }
        let mut visits = Vec::with_capacity(64 * RUN_WORDS);
        for (block, word, bits) in dimensions.blocks_among(task.first_line, lines) {
            let first = task.first_line + 64 * word;
            visits.extend(ones(bits).map(|bit| {
                (block, first + bit, dimensions.tile_and_row(first + bit - block * dimensions.lines()))
            }));
        }
        for (number, &(block, line, place)) in visits.iter().enumerate() {
            if let Some(&(block, line, place)) = visits.get(number + AHEAD) {
                prefetch(self.base, line * LANES);
                prefetch(task.values, (line - task.first_line) * LANES);
                for pull in list.all(block) {
                    pull.reads(
                        plans,
                        place,
                        #[inline(always)]
                        |at, _| prefetch(self.children, pull.child + at.max(0) as usize),
                    );
                }
            }
            // Values fall as well as rise, so every visit starts again from the base.
            let base = k.load(window(self.base, line * LANES));
            let best = list.of(block).best(
                (k, plans),
                place,
                base,
                #[inline(always)]
                |child, at| line_in(self.children, child, at),
            );
            let (word, bit) = ((line - task.first_line) / 64, line % 64);
            changed[word] |= self.settle(task, (word, bit), best, tally);
        }
        changed
    }

    /// Marks the other side's lines that read some of a task's.
    #[inline(always)]
    fn mark(&self, first_line: usize, lines: &[u64], (list, plans): (&List, &Plans<K>), marks: &mut Marks) {
        let dimensions = self.engine.grid.dimensions;
        for (block, word, bits) in dimensions.blocks_among(first_line, lines) {
            if dimensions.lines() == 1 {
                for pull in list.all(block) {
                    marks.set_if(pull.child >> dimensions.width.ilog2(), true);
                }
                continue;
            }
            for bit in ones(bits) {
                let place =
                    dimensions.tile_and_row(first_line + 64 * word + bit - block * dimensions.lines());
                for pull in list.all(block) {
                    pull.reads(
                        plans,
                        place,
                        #[inline(always)]
                        |at, _| marks.set_if((pull.child + at.max(0) as usize) / LANES, at >= 0),
                    );
                }
            }
        }
    }

    /// Stores the values of one of a task's lines, given the best of its children, and gives its
    /// bit if they have changed.
    #[inline(always)]
    fn settle(
        &self,
        task: &mut Task,
        (word, bit): (usize, usize),
        best: K::Vector,
        tally: &mut Tally,
    ) -> u64 {
        let (k, width) = (self.engine.kernel, self.engine.grid.dimensions.width);
        let (values, nothing) = (&mut task.values[(64 * word + bit) * width..][..width], k.splat(ILLEGAL));
        let offset = (task.first_line + 64 * word + bit) * width;
        let old = k.load_part(values);
        let (is_illegal, has_no_move) = (k.equal(old, nothing), k.equal(best, nothing));
        let mut ended = old;
        if self.is_first() {
            // The mover is in check just where it would be illegal for the other side to move.
            let in_check = k.equal(k.load(window(self.children, offset)), nothing);
            ended = k.select(in_check, k.splat(CHECKMATED), k.splat(DRAW));
            let stalemates = k.bits(has_no_move) & !k.bits(is_illegal) & !k.bits(in_check);
            if stalemates != 0 {
                self.count_stalemates(tally, offset, stalemates);
            }
        }
        let new = k.select(is_illegal, nothing, k.select(has_no_move, ended, k.step(best)));
        k.store_part(values, new);

        // A distance is never too short, and by now all up to `number` plies are exact. So one of up
        // to two plies more, which has nothing shorter of its parity left to become, is final too.
        let plies = self.number.min(200) as u8 + 2;
        let (longest_win, longest_loss) = (k.splat(plies.div_ceil(2)), k.splat(CHECKMATED - plies / 2));
        let is_short = k.bits(k.equal(k.max(new, longest_win), longest_win))
            | k.bits(k.equal(k.max(new, longest_loss), new));
        *task.live[word].get_mut() &= !(u64::from(is_short | k.bits(has_no_move) == u64::MAX) << bit);
        u64::from(k.bits(k.equal(old, new)) != u64::MAX) << bit
    }

    /// A stalemate has the byte of any other draw, so this is the only moment to count it.
    #[inline(never)]
    fn count_stalemates(&self, tally: &mut Tally, offset: usize, lanes: u64) {
        let engine = self.engine;
        let (size, layout) = (engine.grid.dimensions.size(), &engine.layouts[self.turn as usize]);
        let Member { frame, free, .. } = self.slice.frames[offset / size / engine.per_frame];
        let (cell, colouring) = engine.split_block(offset / size % engine.per_frame);
        let (occupied, colouring) =
            (engine.kernel.deposit(engine.cells[cell], free), engine.colourings[colouring]);
        let block = Block { offset: 0, frame, occupied, colouring, checks: Checks(0) };
        let share = layout.numbering.share(&block);
        for lane in ones(lanes) {
            let places = engine.grid.labels_at(offset % size + lane);
            let (mover, other) = (places[self.turn as usize], places[!self.turn as usize]);
            let labels = [layout.movers.all()[mover], layout.others.all()[other]];
            if layout.numbering.counts(share, &block, labels) {
                tally.add_stalemate(layout, mover, other);
            }
        }
    }
}

//! Recomputing positions from their quiet moves until nothing changes.
//!
//! A sweep writes one side's values and reads only the other's, so threads never race. It visits
//! the lines that are *dirty*, because a child has changed, and *live*, because they still can.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::crew::{Crew, Worker};
use super::hops::Hops;
use super::kernel::{Kernel, LANES};
use super::marks::Marks;
use super::pull::{Pulls, window};
use super::slice::Slice;
use super::tally::Tally;
use super::{Engine, Side};
use crate::index::subsets::ones;
use crate::index::{Block, Checks};
use crate::store::code::{CHECKMATED, DRAW, ILLEGAL};
use crate::{Color, Result};

/// While each side's sweeps change more than one in this many of all lines, nearly every line would
/// be marked, and it is cheaper not to mark.
const BUSY_SHARE: usize = 6;
/// The words of marks that a task covers.
const TASK_WORDS: usize = 32;

/// What every thread reads in a sweep.
struct Sweep<'a, K> {
    engine: &'a Engine<'a, K>,
    slice: &'a Slice,
    /// How many sweeps went before, of both sides.
    number: usize,
    /// Whether to visit every live line, because the sweep before has marked none.
    visits_all: bool,
    /// Whether to mark the parents of what changes.
    marks: bool,
    turn: Color,
    base: &'a [u8],
    /// The other side's values.
    children: &'a [u8],
}

/// Some lines of a sweep.
struct Task<'a> {
    first_line: usize,
    dirty: &'a [u64],
    live: &'a mut [AtomicU64],
    values: &'a mut [u8],
}

/// What visits have found among the 64 lines of a word.
#[derive(Default)]
struct Found {
    changed: u64,
    /// The lines in which no lane can change again.
    settled: u64,
}

/// Takes both sides' values from their start to the fixed point, which is exact.
pub(super) fn relax<K: Kernel>(
    engine: &Engine<K>,
    crew: &mut Crew<K>,
    slice: &Slice,
    sides: &mut [Side; 2],
) -> Result<()> {
    let dimensions = engine.grid.dimensions;
    let mut dirty = Marks::new(slice.frames.len() * engine.per_frame * dimensions.lines());
    let sides_live = sides[0].live.count() + sides[1].live.count();
    let [mut side, mut other] = sides.each_mut();
    let (mut turn, mut visits_all) = (Color::White, true);
    let (many, mut changes) = (sides_live / BUSY_SHARE, [usize::MAX; 2]);
    for number in 0.. {
        // The other side's first sweep must visit every line, to find its checkmates.
        let marks = number > 0 && (number < 2 || changes.iter().any(|&changes| changes <= many));
        let sweep = Sweep {
            engine,
            slice,
            number,
            visits_all,
            marks,
            turn,
            base: &side.base,
            children: &other.values,
        };
        let words = dirty.words().chunks(TASK_WORDS).zip(side.live.words().chunks_mut(TASK_WORDS));
        let parts = words.zip(side.values.chunks_mut(TASK_WORDS * 64 * dimensions.width));
        let tasks = (0..).step_by(TASK_WORDS * 64).zip(parts);
        let mut tasks = tasks
            .map(|(first_line, ((dirty, live), values))| Task { first_line, dirty, live, values })
            .filter(|task| (0..task.dirty.len()).any(|word| sweep.to_do(task, word) != 0))
            .peekable();
        if tasks.peek().is_none() && number > 0 {
            break;
        }
        crew.each(tasks, |worker, task| {
            engine.kernel.run(
                #[inline(always)]
                || sweep.run(worker, task),
            );
            Ok(())
        })?;
        changes[turn as usize] = crew.collect_marks(&mut dirty);
        visits_all = !marks;
        (side, other, turn) = (other, side, !turn);
    }
    Ok(())
}

/// What a thread has in hand while it goes through a task.
struct Hand<'a> {
    hops: Hops,
    /// The moves from one block, and the moves back from it.
    pulls: [Pulls<'a>; 2],
    /// The blocks that those are for.
    blocks: [Option<usize>; 2],
}

impl<'a, K: Kernel> Sweep<'a, K> {
    /// Whether this is the side's first sweep.
    #[inline(always)]
    fn is_first(&self) -> bool {
        self.number < 2
    }

    #[inline(always)]
    fn to_do(&self, task: &Task, word: usize) -> u64 {
        task.live[word].load(Relaxed) & if self.visits_all { u64::MAX } else { task.dirty[word] }
    }

    #[inline(always)]
    fn run(&self, worker: &mut Worker<K>, task: Task) {
        let dimensions = self.engine.grid.dimensions;
        let mut hand =
            Hand { hops: std::mem::take(&mut worker.hops), pulls: Default::default(), blocks: [None; 2] };
        hand.hops.blocks = 0..0;
        for word in 0..task.dirty.len() {
            let (mut lines, first_line) = (self.to_do(&task, word), task.first_line + 64 * word);
            let (values, mut found) = (&mut task.values[64 * word * dimensions.width..], Found::default());
            while lines != 0 {
                let bit = lines.trailing_zeros() as usize;
                if dimensions.lines() == 1 {
                    self.visit_block(worker, &mut hand.hops, (first_line, bit), values, &mut found);
                    lines &= lines - 1;
                } else {
                    lines ^= self.visit_lines(worker, &mut hand, (first_line, lines), values, &mut found);
                }
            }
            *task.live[word].get_mut() &= !found.settled;
            worker.changes += found.changed.count_ones() as usize;
        }
        worker.hops = hand.hops;
    }

    /// Goes to the cell of a block, and gives the men of one side there.
    #[inline(always)]
    fn men(&self, worker: &mut Worker<K>, hops: &mut Hops, block: usize, side: Color) -> u64 {
        if block >= hops.blocks.end {
            worker.bound_plans();
            hops.enter(self.engine, self.slice, block);
        }
        hops.men(self.engine, self.slice, &mut worker.plans, side, block)
    }

    /// Visits a block of one line, where a list of pulls would be used only once.
    #[inline(always)]
    fn visit_block(
        &self,
        worker: &mut Worker<K>,
        hops: &mut Hops,
        (first_line, bit): (usize, usize),
        values: &mut [u8],
        found: &mut Found,
    ) {
        let (k, size, block) = (self.engine.kernel, self.engine.grid.dimensions.width, first_line + bit);
        let men = self.men(worker, hops, block, self.turn);
        let (colouring, mut best) = (block - hops.blocks.start, k.load(window(self.base, block * size)));
        for man in ones(men) {
            for hop in hops.of(man) {
                let route = worker.plans.routes[hop.routes as usize + colouring];
                let child = window(self.children, (hop.first + route.colouring as usize) * size);
                best = k.pull(best, child, &worker.plans.shuffles[route.columns.first as usize]);
            }
        }
        self.settle(&mut worker.tallies, hops, (first_line, bit), best, values, found);
        if found.changed >> bit != 0 && self.marks {
            for man in ones(self.men(worker, hops, block, !self.turn)) {
                for hop in hops.of(man) {
                    let route = worker.plans.routes[hop.routes as usize + colouring];
                    worker.marks.set_if(hop.first + route.colouring as usize, route.columns.first != 0);
                }
            }
        }
    }

    /// Visits those of a word's lines that are in the same block as the first, and gives them.
    #[inline(always)]
    fn visit_lines(
        &self,
        worker: &mut Worker<K>,
        hand: &mut Hand<'a>,
        (first_line, lines): (usize, u64),
        values: &mut [u8],
        found: &mut Found,
    ) -> u64 {
        let (k, dimensions) = (self.engine.kernel, self.engine.grid.dimensions);
        let block = (first_line + lines.trailing_zeros() as usize) / dimensions.lines();
        let (start, end) = (block * dimensions.lines(), (block + 1) * dimensions.lines());
        let lines = lines & u64::MAX >> (64 - (end - first_line).min(64));

        self.list(worker, hand, block, self.turn);
        for bit in ones(lines) {
            // Values fall as well as rise, so every visit starts again from the base.
            let base = k.load(window(self.base, (first_line + bit) * LANES));
            let best =
                hand.pulls[0].best(k, &worker.plans, dimensions.tile_and_row(first_line + bit - start), base);
            self.settle(&mut worker.tallies, &hand.hops, (first_line, bit), best, values, found);
        }
        if found.changed & lines != 0 && self.marks {
            self.list(worker, hand, block, !self.turn);
            for bit in ones(found.changed & lines) {
                let line = dimensions.tile_and_row(first_line + bit - start);
                hand.pulls[1].children(&worker.plans, line, self.children.len(), |offset, is_move| {
                    worker.marks.set_if(offset / LANES, is_move);
                });
            }
        }
        lines
    }

    /// Has one side's moves from a block in hand. The other side's lead to the parents.
    #[inline(always)]
    fn list(&self, worker: &mut Worker<K>, hand: &mut Hand<'a>, block: usize, side: Color) {
        let (size, which) = (self.engine.grid.dimensions.size(), usize::from(side != self.turn));
        if hand.blocks[which].replace(block) != Some(block) {
            let men = self.men(worker, &mut hand.hops, block, side);
            hand.hops.pulls(&worker.plans, men, block, (self.children, size), &mut hand.pulls[which]);
        }
    }

    /// Stores the values of one of a word's lines, given the best of its children.
    #[inline(always)]
    fn settle(
        &self,
        tallies: &mut [Tally; 2],
        hops: &Hops,
        (first_line, bit): (usize, usize),
        best: K::Vector,
        values: &mut [u8],
        found: &mut Found,
    ) {
        let (k, width) = (self.engine.kernel, self.engine.grid.dimensions.width);
        let (values, nothing) = (&mut values[bit * width..][..width], k.splat(ILLEGAL));
        let old = k.load_part(values);
        let (is_illegal, has_no_move) = (k.equal(old, nothing), k.equal(best, nothing));
        let mut ended = old;
        if self.is_first() {
            // The mover is in check just where it would be illegal for the other side to move.
            let in_check = k.equal(k.load(window(self.children, (first_line + bit) * width)), nothing);
            ended = k.select(in_check, k.splat(CHECKMATED), k.splat(DRAW));
            let stalemates = k.bits(has_no_move) & !k.bits(is_illegal) & !k.bits(in_check);
            if stalemates != 0 {
                self.count_stalemates(
                    &mut tallies[self.turn as usize],
                    hops,
                    (first_line + bit) * width,
                    stalemates,
                );
            }
        }
        let new = k.select(is_illegal, nothing, k.select(has_no_move, ended, k.step(best)));
        k.store_part(values, new);
        found.changed |= u64::from(k.bits(k.equal(old, new)) != u64::MAX) << bit;

        // A distance is never too short, and by now all up to `number` plies are exact. So one of up
        // to two plies more, which has nothing shorter of its parity left to become, is final too.
        let plies = self.number.min(200) as u8 + 2;
        let (longest_win, longest_loss) = (k.splat(plies.div_ceil(2)), k.splat(CHECKMATED - plies / 2));
        let is_short = k.bits(k.equal(k.max(new, longest_win), longest_win))
            | k.bits(k.equal(k.max(new, longest_loss), new));
        found.settled |= u64::from(is_short | k.bits(has_no_move) == u64::MAX) << bit;
    }

    /// A stalemate has the byte of any other draw, so this is the only moment to count it.
    #[inline(never)]
    fn count_stalemates(&self, tally: &mut Tally, hops: &Hops, offset: usize, lanes: u64) {
        let (size, layout) = (self.engine.grid.dimensions.size(), &self.engine.layouts[self.turn as usize]);
        let (frame, colouring) = (
            self.slice.frames[hops.frame()].frame,
            self.engine.colourings[offset / size - hops.blocks.start],
        );
        let block = Block { offset: 0, frame, occupied: hops.occupied, colouring, checks: Checks(0) };
        let share = layout.numbering.share(&block);
        for lane in ones(lanes) {
            let places = self.engine.grid.labels_at(offset % size + lane);
            let (mover, other) = (places[self.turn as usize], places[!self.turn as usize]);
            if layout.numbering.counts(
                share,
                &block,
                [layout.movers.all()[mover], layout.others.all()[other]],
            ) {
                tally.add_stalemate(layout, mover, other);
            }
        }
    }
}

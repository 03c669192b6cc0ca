//! Recomputing positions from their quiet moves until nothing changes.
//!
//! A sweep writes one side's values and reads only the other's, so threads never race. It visits
//! the rows that are *dirty*, because a child has changed, and *live*, because they still can.

use std::ops::Range;

use super::crew::{Crew, Worker};
use super::hops::Hops;
use super::kernel::{Kernel, LANES};
use super::marks::Marks;
use super::pull::{Child, Line, window};
use super::slice::Slice;
use super::{Engine, Side};
use crate::index::subsets::ones;
use crate::index::{Block, Checks};
use crate::store::code::{CHECKMATED, DRAW, ILLEGAL};
use crate::{Color, Result};

/// What every thread reads in a sweep.
struct Sweep<'a, K> {
    engine: &'a Engine<'a, K>,
    slice: &'a Slice,
    turn: Color,
    base: &'a [u8],
    todo: &'a Marks,
    live: &'a Marks,
    /// The other side's values.
    children: &'a [u8],
    /// The other side's dirty rows, unless it has yet to visit them all anyway.
    parents: Option<&'a Marks>,
}

/// What a visit found in one vector.
struct Found {
    has_changed: bool,
    /// Whether any lane may still change.
    is_live: bool,
}

/// Takes both sides' values from their start to the fixed point, which is exact.
pub(super) fn relax<K: Kernel>(
    engine: &Engine<K>,
    crew: &Crew<K>,
    slice: &Slice,
    sides: &mut [Side; 2],
) -> Result<()> {
    let (blocks, size) = (slice.frames.len() * engine.per_frame, engine.grid.dimensions.size());
    let [mut side, mut other] = sides.each_mut();
    let mut turn = Color::White;
    for number in 0.. {
        let is_first = number < 2;
        let todo = if is_first { &side.live } else { &side.dirty };
        if !is_first && todo.first_with(&side.live, 0..blocks).is_none() {
            side.dirty.fill(false);
            break;
        }
        let parents = (number > 0).then_some(&other.dirty);
        let sweep = Sweep {
            engine,
            slice,
            turn,
            base: &side.base,
            todo,
            live: &side.live,
            children: &other.values,
            parents,
        };
        let per_task = engine.blocks_per_task();
        let tasks = (0..).step_by(per_task).zip(side.values[..blocks * size].chunks_mut(per_task * size));
        let tasks = tasks.map(|(start, values)| (start..start + values.len() / size, values));
        let tasks = tasks.filter(|(blocks, _)| todo.first_with(sweep.live, blocks.clone()).is_some());
        crew.each(tasks, |worker, (blocks, values)| {
            if is_first {
                engine.kernel.run(
                    #[inline(always)]
                    || sweep.run::<true>(worker, blocks, values),
                );
            } else {
                engine.kernel.run(
                    #[inline(always)]
                    || sweep.run::<false>(worker, blocks, values),
                );
            }
            Ok(())
        })?;
        side.dirty.fill(false);
        (side, other, turn) = (other, side, !turn);
    }
    Ok(())
}

impl<K: Kernel> Sweep<'_, K> {
    /// Visits the dirty ones of some blocks, whose values are given.
    #[inline(always)]
    fn run<const FIRST: bool>(&self, worker: &mut Worker<K>, blocks: Range<usize>, values: &mut [u8]) {
        let (mut hops, size) = (std::mem::take(&mut worker.hops), self.engine.grid.dimensions.size());
        hops.blocks = 0..0;
        let mut next = blocks.start;
        while let Some(block) = self.todo.first_with(self.live, next..blocks.end) {
            if block >= hops.blocks.end {
                worker.bound_plans();
                hops.enter(self.engine, self.slice, block);
            }
            let values = &mut values[(block - blocks.start) * size..][..size];
            if size <= LANES {
                self.visit_vector::<FIRST>(worker, &mut hops, block, values);
            } else {
                self.visit_rows::<FIRST>(worker, &mut hops, block, values);
            }
            next = block + 1;
        }
        worker.hops = hops;
    }

    /// Visits a block of one vector, whose best bytes can stay in a register.
    #[inline(always)]
    fn visit_vector<const FIRST: bool>(
        &self,
        worker: &mut Worker<K>,
        hops: &mut Hops,
        block: usize,
        values: &mut [u8],
    ) {
        let (k, size, colouring) = (self.engine.kernel, values.len(), block - hops.blocks.start);
        let mut best = k.load(window(self.base, block * size));
        for man in ones(hops.men(self.engine, self.slice, &mut worker.plans, self.turn, block)) {
            for hop in hops.of(man) {
                let route = worker.plans.routes[hop.routes as usize + colouring];
                let child = window(self.children, (hop.first + route.colouring as usize) * size);
                best = k.pull(best, child, &worker.plans.shuffles[route.columns.first as usize]);
            }
        }
        let found = self.settle::<FIRST>(worker, hops, (block, 0), best, values);
        if FIRST && !found.is_live {
            self.live.keep(block, 0, 0);
        }
        if found.has_changed {
            self.mark_parents(worker, hops, block, (0, 1));
        }
    }

    #[inline(always)]
    fn visit_rows<const FIRST: bool>(
        &self,
        worker: &mut Worker<K>,
        hops: &mut Hops,
        block: usize,
        values: &mut [u8],
    ) {
        let (k, dimensions, colouring) =
            (self.engine.kernel, self.engine.grid.dimensions, block - hops.blocks.start);
        let (size, strip) = (dimensions.size(), dimensions.strip);
        let men = hops.men(self.engine, self.slice, &mut worker.plans, self.turn, block);
        for band in 0..dimensions.bands() {
            let rows = self.todo.get(block, band) & self.live.get(block, band);
            if rows == 0 {
                continue;
            }
            // Values fall as well as rise, so every visit starts again from the base.
            for row in ones(rows) {
                let base = self.base[block * size + (64 * band + row) * strip..][..strip].as_chunks().0;
                for (Line(best), base) in worker.best.row(row).iter_mut().zip(base) {
                    k.store(best, k.load(base));
                }
            }
            for man in ones(men) {
                for hop in hops.of(man) {
                    let route = worker.plans.routes[hop.routes as usize + colouring];
                    let child = Child {
                        bytes: &self.children[(hop.first + route.colouring as usize) * size..],
                        strip,
                    };
                    worker.best.pull(k, &worker.plans, route, child, (band, rows));
                }
            }
            let (mut changed, mut live) = (0, 0);
            for row in ones(rows) {
                for vector in 0..dimensions.vectors() {
                    let (best, at) =
                        (k.load(&worker.best.row(row)[vector].0), (64 * band + row) * strip + vector * LANES);
                    let found =
                        self.settle::<FIRST>(worker, hops, (block, at), best, &mut values[at..at + LANES]);
                    changed |= u64::from(found.has_changed) << row;
                    live |= u64::from(found.is_live) << row;
                }
            }
            if FIRST {
                self.live.keep(block, band, live);
            }
            if changed != 0 {
                self.mark_parents(worker, hops, block, (band, changed));
            }
        }
    }

    /// Stores the values of the vector at an offset of a block, given the best of its children.
    #[inline(always)]
    fn settle<const FIRST: bool>(
        &self,
        worker: &mut Worker<K>,
        hops: &Hops,
        (block, at): (usize, usize),
        best: K::Vector,
        values: &mut [u8],
    ) -> Found {
        let (k, nothing) = (self.engine.kernel, self.engine.kernel.splat(ILLEGAL));
        let old = k.load_part(values);
        let (is_illegal, has_no_move) = (k.equal(old, nothing), k.equal(best, nothing));
        let (mut ended, mut is_live) = (old, true);
        if FIRST {
            // The mover is in check just where it would be illegal for the other side to move.
            let passed = k.load(window(self.children, block * self.engine.grid.dimensions.size() + at));
            let in_check = k.equal(passed, nothing);
            ended = k.select(in_check, k.splat(CHECKMATED), k.splat(DRAW));
            let stalemates = k.bits(has_no_move) & !k.bits(is_illegal) & !k.bits(in_check);
            if stalemates != 0 {
                self.count_stalemates(worker, hops, (block, at), stalemates);
            }
            let mates_at_once = k.equal(best, k.splat(CHECKMATED));
            is_live = k.bits(is_illegal) | k.bits(has_no_move) | k.bits(mates_at_once) != u64::MAX;
        }
        let new = k.select(is_illegal, nothing, k.select(has_no_move, ended, k.step(best)));
        k.store_part(values, new);
        Found { has_changed: k.bits(k.equal(old, new)) != u64::MAX, is_live }
    }

    /// Marks the rows that have a move to these rows of a band.
    #[inline(always)]
    fn mark_parents(
        &self,
        worker: &mut Worker<K>,
        hops: &mut Hops,
        block: usize,
        (band, rows): (usize, u64),
    ) {
        let Some(parents) = self.parents else { return };
        let (colouring, is_flat) =
            (block - hops.blocks.start, self.engine.grid.dimensions.row_side.is_none());
        for man in ones(hops.men(self.engine, self.slice, &mut worker.plans, !self.turn, block)) {
            for hop in hops.of(man) {
                let route = worker.plans.routes[hop.routes as usize + colouring];
                let parent = hop.first + route.colouring as usize;
                if is_flat {
                    parents.set(parent, 0, u64::from(route.columns.first != 0));
                    continue;
                }
                let map = &worker.plans.row_maps[route.rows as usize];
                if map.is_straight {
                    parents.set(parent, band, rows);
                    continue;
                }
                let (to, mut touched) = (&map.to.as_chunks::<64>().0[band], 0);
                for row in ones(rows & map.possible[band]) {
                    let row = to[row % 64] as usize;
                    worker.bands[row / 64] |= 1 << (row % 64);
                    touched |= 1 << (row / 64 % 64);
                }
                for first in ones(touched) {
                    for band in (first..worker.bands.len()).step_by(64) {
                        parents.set(parent, band, std::mem::take(&mut worker.bands[band]));
                    }
                }
            }
        }
    }

    /// A stalemate has the byte of any other draw, so this is the only moment to count it.
    #[inline(never)]
    fn count_stalemates(&self, worker: &mut Worker<K>, hops: &Hops, (block, at): (usize, usize), lanes: u64) {
        let (frame, colouring) =
            (self.slice.frames[hops.frame()].frame, self.engine.colourings[block - hops.blocks.start]);
        let block = Block { offset: 0, frame, occupied: hops.occupied, colouring, checks: Checks(0) };
        let layout = &self.engine.layouts[self.turn as usize];
        let share = layout.numbering.share(&block);
        for lane in ones(lanes) {
            let places = self.engine.grid.labels_at(at + lane);
            let (mover, other) = (places[self.turn as usize], places[!self.turn as usize]);
            if layout.numbering.counts(
                share,
                &block,
                [layout.movers.all()[mover], layout.others.all()[other]],
            ) {
                worker.tallies[self.turn as usize].add_stalemate(layout, mover, other);
            }
        }
    }
}

//! One pass over one side of a slice.
//!
//! A sweep writes one side's values and reads only the other's, so threads never race. It visits
//! the vectors that are *dirty*, because a child's change can affect them, and *live*, because they can still change.

use super::own_byte::own_byte;
use super::stalemates::count_stalemates;
use super::worklist::{Reads, Visitor, Worklist};
use crate::engine::kernel::{Kernel, LANES, prefetch};
use crate::engine::layout::{Dimensions, Flag};
use crate::engine::moves::{ListCache, window};
use crate::engine::runtime::{Counters, SharedArray, Worker};
use crate::engine::shared::Stage;
use crate::format::code::{self, CHECKMATED, DRAW, ILLEGAL};
use crate::{Color, Metric, Value};

/// So many new vectors are held back before they are stored.
const HELD: usize = 32;

/// What every thread reads in a sweep.
pub(crate) struct Sweep<'a, K: Kernel> {
    pub(crate) stage: Stage<'a, K>,
    pub(crate) list_cache: &'a ListCache<K>,
    /// How many sweeps went before, of both sides.
    pub(crate) number: usize,
    pub(crate) turn: Color,
    /// Whether to visit every live vector, because none has been marked.
    pub(crate) visits_all: bool,
    pub(crate) counts_stalemates: bool,
    pub(crate) values: SharedArray<'a>,
    /// The other side's values.
    pub(crate) children: &'a [u8],
    /// For each vector of the values, whether this sweep has changed it.
    pub(crate) changed: &'a [Flag],
}

/// One task's part of a side.
pub(crate) struct SweepTask<'a> {
    pub(crate) number: usize,
    pub(crate) bounds: &'a mut [u8],
    pub(crate) live: &'a mut [Flag],
    pub(crate) dirty: &'a mut [Flag],
}

/// What a task has done to how many vectors.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) visited: usize,
    /// Those that are no longer live.
    pub(crate) settled: usize,
    pub(crate) changed: usize,
}

/// A task at work.
struct Visits<'a, K: Kernel> {
    sweep: &'a Sweep<'a, K>,
    /// The number of its first vector.
    first: usize,
    bounds: &'a mut [u8],
    live: &'a [Flag],
    counters: &'a mut Counters,
    /// The bytes up to the one and from the other on are final.
    short: [K::Vector; 2],
    /// The changes that are yet to be stored, each with its vector's number among the values and its lanes. Whether a
    /// vector changes is as good as random, and this way it takes no branch to leave the others alone.
    held: [(usize, u64, K::Vector); HELD],
    holding: usize,
    outcome: Outcome,
}

impl<K: Kernel> Sweep<'_, K> {
    /// Does one task, and clears its dirty flags.
    #[inline(always)]
    pub(crate) fn run(
        &self,
        worker: &mut Worker<K>,
        SweepTask { number, bounds, live, dirty }: SweepTask,
    ) -> Outcome {
        let (k, mut words) = (self.stage.engine.kernel, std::mem::take(&mut worker.words));
        words.clear();
        for (live, dirty) in live.chunks_mut(LANES).zip(dirty.chunks_mut(LANES)) {
            let marked = if self.visits_all { u64::MAX } else { Flag::bits(k, dirty) };
            words.push(if marked == 0 { 0 } else { marked & Flag::bits(k, live) });
            if marked != 0 {
                Flag::clear(dirty);
            }
        }
        let outcome = match Worklist::new((self.stage, self.turn), self.list_cache, worker, number, &words) {
            Some((worklist, counters)) => self.visit(&worklist, bounds, live, counters),
            None => Outcome::default(),
        };
        worker.words = words;
        outcome
    }

    #[inline(always)]
    fn visit(
        &self,
        worklist: &Worklist<K>,
        bounds: &mut [u8],
        live: &[Flag],
        counters: &mut Counters,
    ) -> Outcome {
        let k = self.stage.engine.kernel;
        let (metric, plies) = (self.stage.engine.metric, self.final_plies());
        let mut visits = Visits {
            sweep: self,
            first: worklist.first,
            bounds,
            live,
            counters,
            short: [Value::Win(plies), Value::Loss(plies)].map(|value| k.splat(code::byte(metric, value))),
            held: [(0, 0, k.splat(0)); HELD],
            holding: 0,
            outcome: Outcome { visited: worklist.count, ..Outcome::default() },
        };
        worklist.visit(self.children, &mut visits);
        visits.store(self.stage.engine.dimensions.width);
        visits.outcome
    }

    /// The longest distance that is final. None is ever too short, and by now all up to `number` plies are
    /// exact, so one ply more has nothing left to become. In DTM neither have two, because of their parity.
    #[inline(always)]
    fn final_plies(&self) -> u16 {
        match self.stage.engine.metric {
            Metric::Dtm => self.number.min(200) as u16 + 2,
            _ => self.number.min(100) as u16 + 1,
        }
    }
}

impl<K: Kernel> Visitor<K> for Visits<'_, K> {
    const REACHES_ALL: bool = false;

    #[inline(always)]
    fn prepare(&self, worklist: &Worklist<K>, dimensions: Dimensions, block: usize, vector: usize) {
        let offset = |block: usize| (block * dimensions.vectors() + vector) * dimensions.width;
        prefetch(self.bounds.as_ptr(), offset(block));
        self.sweep.values.prefetch(offset(worklist.list.twin(block)));
    }

    #[inline(always)]
    fn visit<const N: usize>(&mut self, worklist: &Worklist<K>, block: usize, reads: Reads<K, N>) {
        let (k, dimensions) = (self.sweep.stage.engine.kernel, reads.dimensions);
        let mut best = [k.splat(ILLEGAL); N];
        reads.each(
            #[inline(always)]
            |number, child| best[number] = child.raise(k, dimensions.width, best[number]),
        );
        let [own, twin] = [block * dimensions.vectors(), worklist.list.twin(block) * dimensions.vectors()];
        for (number, &best) in best.iter().enumerate() {
            let vector = dimensions.vector(reads.spots[number]);
            self.settle(own + vector, twin + vector, dimensions.width, best);
        }
    }
}

impl<K: Kernel> Visits<'_, K> {
    /// Takes the best of the quiet children of a vector, which is given by its number in the task and
    /// by that among the values.
    #[inline(always)]
    fn settle(&mut self, vector: usize, twin: usize, width: usize, best: K::Vector) {
        let (sweep, [longest_win, longest_loss]) = (self.sweep, self.short);
        let (k, stored) = (sweep.stage.engine.kernel, &mut self.bounds[vector * width..][..width]);
        let (bounds, nothing) = (k.load_part(stored), k.splat(0));
        let old = sweep.values.with(
            twin * width,
            width,
            #[inline(always)]
            |values| k.load_part(values),
        );
        // Children fall as well as rise, so what an earlier visit found counts only if it wins.
        let best = k.max(best, k.not(bounds));
        let mut new = k.select(k.equal(bounds, nothing), old, own_byte(k, sweep.stage.engine.metric, best));
        let mut bounds = k.select(k.equal(k.max(best, k.splat(DRAW + 1)), best), k.not(best), bounds);
        if sweep.number < 2 {
            // The mover is in check just where it would be illegal for the other side to move.
            let offset = (self.first + vector) * width;
            let (has_no_move, in_check) =
                (k.equal(best, nothing), k.equal(k.load(window(sweep.children, offset)), nothing));
            new = k.select(has_no_move, k.select(in_check, k.splat(CHECKMATED), k.splat(DRAW)), new);
            bounds = k.select(has_no_move, nothing, bounds);
            let stalemates = k.bits(has_no_move) & !k.bits(in_check);
            if stalemates != 0 && sweep.counts_stalemates {
                count_stalemates(sweep.stage, sweep.turn, self.counters, offset, stalemates);
            }
        }
        let bounds = k.select(k.equal(k.max(new, longest_win), longest_win), nothing, bounds);
        let bounds = k.select(k.equal(k.max(new, longest_loss), new), nothing, bounds);
        k.store_part(stored, bounds);
        let is_live = k.differ(bounds, nothing);
        self.live[vector].set(is_live);
        self.outcome.settled += usize::from(!is_live);

        let changed = !k.bits(k.equal(old, new));
        self.held[self.holding % HELD] = (twin, changed, new);
        self.holding += usize::from(changed != 0);
        if self.holding == HELD {
            self.store(width);
        }
    }

    #[inline(always)]
    fn store(&mut self, width: usize) {
        let Sweep { stage, ref values, changed, .. } = *self.sweep;
        let k = stage.engine.kernel;
        for &(twin, lanes, new) in &self.held[..self.holding] {
            values.with(
                twin * width,
                width,
                #[inline(always)]
                |values| k.store_part(values, new),
            );
            changed[twin].set_for(lanes);
        }
        self.outcome.changed += std::mem::take(&mut self.holding);
    }
}

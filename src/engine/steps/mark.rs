//! Before a sweep: turning the children that have changed into the vectors that this can change.
//!
//! Most changes do not affect most parents. A child that is now lost helps only a parent without a win
//! as fast, and one that is now won harms only a parent without an exit that holds. The parent's
//! [`Side::bounds`](crate::engine::layout::Side::bounds) tells both, in one comparison.

use super::worklist::{Reads, Visitor, Worklist};
use crate::engine::kernel::{Kernel, LANES, prefetch};
use crate::engine::layout::{Dimensions, Flag};
use crate::engine::moves::{ListCache, window};
use crate::engine::runtime::Worker;
use crate::engine::shared::Stage;
use crate::format::code::{self, DRAW};
use crate::{Color, Metric, Value};

/// The byte of the shortest win that can be new to a sweep after so many others. Every shorter one was
/// exact two sweeps before the last.
pub(super) fn shortest_new_win(metric: Metric, sweeps: usize) -> u8 {
    let plies = if metric == Metric::Wdl { 1 } else { sweeps.clamp(3, code::longest(metric).into()) - 2 };
    code::byte(metric, Value::Win(plies as u16))
}

/// What every thread reads.
pub(crate) struct Marking<'a, K: Kernel> {
    pub(crate) stage: Stage<'a, K>,
    pub(crate) list_cache: &'a ListCache<K>,
    /// The side that is about to sweep.
    pub(crate) turn: Color,
    /// See [`shortest_new_win`].
    pub(crate) shortest: u8,
    pub(crate) bounds: &'a [u8],
    pub(crate) children: &'a [u8],
    pub(crate) dirty: &'a [Flag],
}

/// A task at work.
struct Marker<'a, K: Kernel> {
    marking: &'a Marking<'a, K>,
    changed: &'a mut [Flag],
}

impl<K: Kernel> Marking<'_, K> {
    /// Does one task, and clears its changes. A quiet move can be taken back, so the parents of a child are
    /// where the moves of its twin lead.
    #[inline(always)]
    pub(crate) fn run(&self, worker: &mut Worker<K>, task: usize, changed: &mut [Flag]) {
        let k = self.stage.engine.kernel;
        let mut words = std::mem::take(&mut worker.words);
        words.clear();
        for flags in changed.chunks_mut(LANES) {
            words.push(Flag::bits(k, flags));
        }
        if let Some((worklist, _)) =
            Worklist::new((self.stage, self.turn), self.list_cache, worker, task, &words)
        {
            worklist.visit(self.bounds, &mut Marker { marking: self, changed });
        }
        worker.words = words;
    }

    /// For each lane of a child: the highest bound that a parent can have without being affected.
    #[inline(always)]
    fn threshold(&self, offset: usize, changed: u64) -> K::Vector {
        let k = self.stage.engine.kernel;
        let child = k.load(window(self.children, offset));
        let is_long = k.equal(k.max(child, k.splat(self.shortest)), child);
        let change = k.select(k.mask(changed), k.max(child, k.splat(DRAW)), k.splat(0));
        let is_draw = k.equal(child, k.splat(DRAW));
        k.not(k.select(is_draw, k.splat(0), k.select(is_long, change, k.splat(0))))
    }
}

impl<K: Kernel> Visitor<K> for Marker<'_, K> {
    const REACHES_ALL: bool = true;

    #[inline(always)]
    fn prepare(&self, worklist: &Worklist<K>, dimensions: Dimensions, block: usize, vector: usize) {
        let own = worklist.first + block * dimensions.vectors() + vector;
        prefetch(self.marking.children.as_ptr(), own * dimensions.width);
    }

    #[inline(always)]
    fn visit<const N: usize>(&mut self, worklist: &Worklist<K>, block: usize, reads: Reads<K, N>) {
        let (&Marking { stage, dirty, .. }, dimensions) = (self.marking, reads.dimensions);
        let (k, width, unused) = (stage.engine.kernel, dimensions.width, Flag::default());
        let mut thresholds = [k.splat(0); N];
        for (threshold, spot) in thresholds.iter_mut().zip(reads.spots) {
            let vector = block * dimensions.vectors() + dimensions.vector(spot);
            *threshold =
                self.marking.threshold((worklist.first + vector) * width, self.changed[vector].take());
        }
        let (shift, last) = (width.ilog2(), dirty.len() - 1);
        reads.each(
            #[inline(always)]
            |number, parent| {
                let is_affected = k.differ(parent.raise(k, width, thresholds[number]), thresholds[number]);
                let flag = &dirty[(parent.offset >> shift).min(last)];
                std::hint::select_unpredictable(is_affected, flag, &unused).set(true);
            },
        );
    }
}

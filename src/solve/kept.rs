//! Keeping a slice's lists of moves, as far as the memory for them goes.
//!
//! In a small block, working the moves out takes longer than making them, and a block is visited
//! several times. A run whose lists are not kept has them made again for each visit.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::crew::Crew;
use super::grid::COLORS;
use super::kernel::Kernel;
use super::lists::{List, RUN_WORDS};
use super::plans::Plans;
use super::slice::Slice;
use super::{Engine, Side};
use crate::Result;

/// The lists that are kept for a slice.
pub(super) struct Kept<K: Kernel> {
    /// For each run, both sides' lists and the thread whose plans they refer to.
    runs: Vec<Option<([List; 2], usize)>>,
    /// By thread. They serve from one slice to the next.
    plans: Vec<Plans<K>>,
    most_bytes: usize,
}

impl<K: Kernel> Kept<K> {
    pub(super) fn new(crew: &Crew<K>, tiles: usize, most_bytes: usize) -> Kept<K> {
        Kept { runs: Vec::new(), plans: (0..crew.size()).map(|_| Plans::new(tiles)).collect(), most_bytes }
    }

    /// The lists of a run by colour, with their plans.
    #[inline(always)]
    pub(super) fn of(&self, run: usize) -> Option<(&[List; 2], &Plans<K>)> {
        self.runs.get(run)?.as_ref().map(|(lists, thread)| (lists, &self.plans[*thread]))
    }

    /// Lists the blocks that are live for either side, until the memory is used up.
    pub(super) fn fill(
        &mut self,
        engine: &Engine<K>,
        crew: &Crew<K>,
        slice: &Slice,
        sides: &mut [Side; 2],
    ) -> Result<()> {
        let [white, black] = sides.each_mut().map(|side| side.live.words().chunks(RUN_WORDS));
        let bytes = AtomicUsize::new(self.plans.iter().map(Plans::bytes).sum());
        let plans: Vec<_> = self.plans.iter_mut().map(Mutex::new).collect();
        self.runs.clear();
        self.runs.resize_with(white.len().min(self.most_bytes / size_of::<[List; 2]>()), || None);
        let runs = self.runs.iter_mut().zip(white.zip(black)).enumerate();
        let runs = runs.take_while(|_| bytes.load(Relaxed) < self.most_bytes);
        crew.each(runs, |worker, (run, (kept, (white, black)))| {
            let live: Vec<u64> =
                white.iter().zip(black).map(|(a, b)| a.load(Relaxed) | b.load(Relaxed)).collect();
            let (lister, mut plans) = (&mut worker.lister, plans[worker.thread].lock());
            let before = plans.bytes();
            engine.kernel.run(
                #[inline(always)]
                || lister.list((engine, slice, &mut plans), &COLORS, 64 * RUN_WORDS * run, &live),
            );
            let listed: usize = lister.lists.iter().map(List::bytes).sum();
            bytes.fetch_add(listed + plans.bytes() - before, Relaxed);
            *kept = Some((lister.lists.clone(), worker.thread));
            Ok(())
        })
    }
}

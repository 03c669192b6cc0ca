//! Sharing a batch's work among threads, each with scratch space of its own.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::hops::Hops;
use super::kernel::Kernel;
use super::marks::Marks;
use super::plans::Plans;
use super::tally::Tally;
use crate::{Error, Result};

/// What one thread keeps between tasks.
pub(super) struct Worker<K: Kernel> {
    pub(super) plans: Plans<K>,
    pub(super) hops: Hops,
    /// The other side's lines that this thread has made dirty in the current sweep.
    pub(super) marks: Marks,
    /// How many lines it has changed in that sweep.
    pub(super) changes: usize,
    /// By the colour to move.
    pub(super) tallies: [Tally; 2],
    tiles: usize,
    most_plan_bytes: usize,
}

impl<K: Kernel> Worker<K> {
    /// Starts the plans afresh if they have outgrown their share of memory.
    #[inline(always)]
    pub(super) fn bound_plans(&mut self) {
        if self.plans.bytes() > self.most_plan_bytes {
            self.plans = Plans::new(self.tiles);
        }
    }
}

/// The threads that work on one batch.
pub(super) struct Crew<'a, K: Kernel> {
    /// One for each thread of the pool, made when the thread first takes a task.
    workers: Vec<Mutex<Option<Worker<K>>>>,
    lines: usize,
    tables: usize,
    tiles: usize,
    most_plan_bytes: usize,
    /// Waking other threads costs more than a small slice does.
    is_parallel: bool,
    stop: &'a AtomicBool,
}

impl<'a, K: Kernel> Crew<'a, K> {
    pub(super) fn new(size: &super::batch::Size, stop: &'a AtomicBool) -> Self {
        Crew {
            workers: (0..rayon::current_num_threads()).map(|_| Mutex::new(None)).collect(),
            lines: size.lines() as usize,
            tables: size.tables,
            tiles: size.dimensions.tiles,
            most_plan_bytes: size.plan_bytes() as usize,
            is_parallel: size.is_parallel(),
            stop,
        }
    }

    /// Does the tasks on all threads, handing them out in their order.
    pub(super) fn each<T: Send>(
        &self,
        mut tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker<K>, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let run = |task| {
            if self.stop.load(Ordering::Relaxed) {
                return Err(Error::Stopped);
            }
            let thread = rayon::current_thread_index().filter(|_| self.is_parallel).unwrap_or(0);
            work(self.workers[thread].lock().get_or_insert_with(|| self.worker()), task)
        };
        if self.is_parallel { tasks.par_bridge().try_for_each(run) } else { tasks.try_for_each(run) }
    }

    /// Ends a sweep: moves every thread's marks into `dirty`, and gives the number of changed lines.
    pub(super) fn collect_marks(&mut self, dirty: &mut Marks) -> usize {
        let workers = self.workers.iter_mut().filter_map(|worker| worker.get_mut().as_mut());
        let (marks, changes): (Vec<_>, Vec<_>) =
            workers.map(|worker| (&mut worker.marks, std::mem::take(&mut worker.changes))).unzip();
        dirty.replace_with(marks);
        changes.into_iter().sum()
    }

    /// Every thread's counts.
    pub(super) fn into_tallies(self) -> Vec<[Tally; 2]> {
        self.workers.into_iter().filter_map(Mutex::into_inner).map(|worker| worker.tallies).collect()
    }

    fn worker(&self) -> Worker<K> {
        Worker {
            plans: Plans::new(self.tiles),
            changes: 0,
            tiles: self.tiles,
            hops: Hops::default(),
            marks: Marks::new(self.lines),
            tallies: [Tally::new(self.tables), Tally::new(self.tables)],
            most_plan_bytes: self.most_plan_bytes,
        }
    }
}

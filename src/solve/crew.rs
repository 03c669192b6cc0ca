//! Sharing a batch's work among threads, each with scratch space of its own.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{Mutex, RwLock};

use super::kernel::Kernel;
use super::lists::Lister;
use super::marks::Marks;
use super::plans::Plans;
use super::tally::Tally;
use crate::{Error, Result};

/// What one thread keeps between tasks.
pub(super) struct Worker<K: Kernel> {
    /// Its place in the crew.
    pub(super) thread: usize,
    pub(super) plans: Plans<K>,
    pub(super) lister: Lister,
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
    /// One for each thread that may take part, made when that many first do.
    workers: Vec<Mutex<Option<Worker<K>>>>,
    lines: usize,
    tables: usize,
    tiles: usize,
    most_plan_bytes: usize,
    stop: &'a AtomicBool,
}

impl<'a, K: Kernel> Crew<'a, K> {
    pub(super) fn new(size: &super::batch::Size, stop: &'a AtomicBool) -> Self {
        Crew {
            workers: (0..size.threads(rayon::current_num_threads())).map(|_| Mutex::new(None)).collect(),
            lines: size.lines() as usize,
            tables: size.tables,
            tiles: size.dimensions.tiles,
            most_plan_bytes: size.plan_bytes() as usize,
            stop,
        }
    }

    /// How many threads may take part.
    pub(super) fn size(&self) -> usize {
        self.workers.len()
    }

    /// Does the tasks, in their order, on this thread and on any that has nothing else to do.
    pub(super) fn each<T: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker<K>, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (tasks, outcome) = (Mutex::new(Some(tasks.fuse())), Mutex::new(Ok(())));
        let next = || tasks.lock().as_mut()?.next();
        let take_part = |thread: usize| {
            while let Some(task) = next() {
                let done = match self.stop.load(Ordering::Relaxed) {
                    true => Err(Error::Stopped),
                    false => {
                        work(self.workers[thread].lock().get_or_insert_with(|| self.worker(thread)), task)
                    }
                };
                if done.is_err() && tasks.lock().take().is_some() {
                    *outcome.lock() = done;
                }
            }
        };
        let helping = RwLock::new(());
        rayon::in_place_scope(|scope| {
            for thread in 1..self.size() {
                let (helping, take_part) = (&helping, &take_part);
                scope.spawn(move |_| {
                    let _helping = helping.read();
                    take_part(thread);
                });
            }
            take_part(0);
            // While it waits at the end of a scope, a thread may start another job, and this one
            // would stand still until that is done.
            drop(helping.write());
        });
        outcome.into_inner()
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

    fn worker(&self, thread: usize) -> Worker<K> {
        Worker {
            plans: Plans::new(self.tiles),
            changes: 0,
            tiles: self.tiles,
            lister: Lister::default(),
            thread,
            marks: Marks::new(self.lines),
            tallies: [Tally::new(self.tables), Tally::new(self.tables)],
            most_plan_bytes: self.most_plan_bytes,
        }
    }
}

//! Sharing a batch's work among threads, each with scratch space of its own.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::counters::Counters;
use super::footprint::Footprint;
use super::vector_group::VectorGroup;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{Dimensions, Spot};
use crate::engine::moves::{CompiledMoves, Lister};
use crate::machine::with_idle_threads;
use crate::observer::go_on;
use crate::{Observer, Result};

/// What one thread keeps between tasks.
pub(crate) struct Worker<K: Kernel> {
    /// Its place among the workers.
    pub(crate) thread: usize,
    pub(crate) compiled: CompiledMoves<K>,
    pub(crate) lister: Lister,
    /// Scratch space: the vectors that a task works on, in three forms, and the rows of a page.
    pub(crate) words: Vec<u64>,
    pub(crate) vector_groups: Vec<VectorGroup>,
    pub(crate) spots: Vec<Spot>,
    pub(crate) rows: Vec<u8>,
    /// By the colour to move.
    pub(crate) counters: [Counters; 2],
    dimensions: Dimensions,
    pub(crate) most_compiled_bytes: usize,
}

impl<K: Kernel> Worker<K> {
    /// Starts the compiled moves afresh if they have outgrown their share of memory.
    #[inline(always)]
    pub(crate) fn bound_compiled(&mut self) {
        if self.compiled.bytes() > self.most_compiled_bytes {
            self.compiled = CompiledMoves::new(self.dimensions);
        }
    }
}

/// The workers of one batch.
pub(crate) struct Workers<'a, K: Kernel> {
    /// One for each thread that may take part, made when it is first needed.
    workers: Vec<Mutex<Option<Worker<K>>>>,
    tables: usize,
    dimensions: Dimensions,
    most_compiled_bytes: usize,
    observer: &'a dyn Observer,
}

impl<'a, K: Kernel> Workers<'a, K> {
    pub(crate) fn new(footprint: &Footprint, threads: usize, observer: &'a dyn Observer) -> Self {
        Workers {
            workers: (0..threads).map(|_| Mutex::new(None)).collect(),
            tables: footprint.tables,
            dimensions: footprint.label_dimensions,
            most_compiled_bytes: footprint.compiled_bytes() as usize,
            observer,
        }
    }

    /// How many threads may take part.
    pub(crate) fn size(&self) -> usize {
        self.workers.len()
    }

    /// Does the tasks, in their order, on this thread and on any that has nothing else to do.
    pub(crate) fn each<T: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut Worker<K>, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let (tasks, arrived) = (Mutex::new(Some(tasks.fuse())), AtomicUsize::new(0));
        let next = || tasks.lock().as_mut()?.next();
        let take_part = || {
            let thread = arrived.fetch_add(1, Relaxed);
            while let Some(task) = next() {
                let done = go_on(self.observer).and_then(|()| {
                    work(self.workers[thread].lock().get_or_insert_with(|| self.worker(thread)), task)
                });
                // The first failure ends the work, and is the one that is reported.
                if done.is_err() && tasks.lock().take().is_some() {
                    return done;
                }
            }
            Ok(())
        };
        with_idle_threads(self.size(), take_part).into_iter().collect()
    }

    /// Every thread's counts.
    pub(crate) fn into_counters(self) -> Vec<[Counters; 2]> {
        self.workers.into_iter().filter_map(Mutex::into_inner).map(|worker| worker.counters).collect()
    }

    fn worker(&self, thread: usize) -> Worker<K> {
        Worker {
            compiled: CompiledMoves::new(self.dimensions),
            dimensions: self.dimensions,
            lister: Lister::default(),
            thread,
            words: Vec::new(),
            vector_groups: Vec::new(),
            spots: Vec::new(),
            rows: Vec::new(),
            counters: [Counters::new(self.tables), Counters::new(self.tables)],
            most_compiled_bytes: self.most_compiled_bytes,
        }
    }
}

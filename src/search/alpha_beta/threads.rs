//! The threads of a search, which share their memory and a timer.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, MutexGuard};

use super::tables::SearchTables;
use super::thread::{SearchMemory, SearchThread};
use super::timer::{Halt, Halting, Timer, in_time};
use crate::machine::with_idle_threads;

/// Work of fewer positions than this is done before a second thread has woken.
const POSITIONS_ALONE: u64 = 2000;

pub(crate) struct SearchThreads<'a> {
    pub(crate) all: Vec<Mutex<SearchThread<'a>>>,
    pub(crate) timer: &'a Timer<'a>,
}

impl<'a> SearchThreads<'a> {
    pub(crate) fn new(
        count: usize,
        tables: &SearchTables,
        memory: &'a SearchMemory,
        timer: &'a Timer,
    ) -> Self {
        let thread = |id| Mutex::new(SearchThread::new(tables.clone(), memory, timer, id));
        SearchThreads { all: (0..count as u64).map(thread).collect(), timer }
    }

    /// The positions that all have visited.
    pub(crate) fn visited(&self) -> u64 {
        self.all.iter().map(|thread| thread.lock().visited).sum()
    }

    /// One of them, for work that is not shared.
    pub(crate) fn main(&self) -> MutexGuard<'_, SearchThread<'a>> {
        self.all[0].lock()
    }

    /// Gives all the same work, and takes the first answer. Each takes another way, and so helps the others.
    pub(crate) fn race<T: Send>(&self, work: impl Fn(&mut SearchThread) -> Halting<T> + Sync) -> Halting<T> {
        let joined = AtomicUsize::new(0);
        let count = if self.visited() < POSITIONS_ALONE { 1 } else { self.all.len() };
        let outcomes = with_idle_threads(count, || {
            let outcome = work(&mut self.all[joined.fetch_add(1, Ordering::Relaxed)].lock());
            self.timer.set_answered(true);
            outcome
        });
        self.timer.set_answered(false);
        let answers = outcomes.into_iter().map(in_time).collect::<crate::Result<Vec<_>>>()?;
        answers.into_iter().flatten().next().ok_or(Halt::Over)
    }
}

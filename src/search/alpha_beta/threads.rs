//! The threads of a search, which share a transposition table and a timer.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, MutexGuard};

use super::search::SearchThread;
use super::tables::SearchTables;
use super::timer::{Halt, Halting, Timer, in_time};
use super::transposition::TranspositionTable;
use crate::Color;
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
        hash: &'a TranspositionTable,
        timer: &'a Timer,
    ) -> Self {
        let thread = |id| Mutex::new(SearchThread::new(tables.clone(), hash, timer, id));
        SearchThreads { all: (0..count as u64).map(thread).collect(), timer }
    }

    /// The positions that all have visited.
    pub(crate) fn visited(&self) -> u64 {
        self.all.iter().map(|thread| thread.lock().visited).sum()
    }

    /// How many threads take part now.
    pub(crate) fn size(&self) -> usize {
        if self.visited() < POSITIONS_ALONE { 1 } else { self.all.len() }
    }

    /// One of them, for work that is not shared.
    pub(crate) fn main(&self) -> MutexGuard<'_, SearchThread<'a>> {
        self.all[0].lock()
    }

    /// Gives all the same work, and takes the first answer.
    pub(crate) fn race<T: Send + Sync>(
        &self,
        defender: Option<Color>,
        work: impl Fn(&mut SearchThread) -> Halting<T> + Sync,
    ) -> Halting<T> {
        Ok(self.share(defender, &[()], |thread, ()| work(thread))?.swap_remove(0))
    }

    /// The answer to each task. A thread that finds no new one does an unfinished one again: it takes
    /// another way, and so helps through the transposition table.
    pub(crate) fn share<I: Sync, T: Send + Sync>(
        &self,
        defender: Option<Color>,
        tasks: &[I],
        work: impl Fn(&mut SearchThread, &I) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let answers: Vec<OnceLock<T>> = tasks.iter().map(|_| OnceLock::new()).collect();
        let (joined, taken) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let next = || {
            let first = taken.fetch_add(1, Ordering::Relaxed);
            (first..first + tasks.len())
                .map(|task| task % tasks.len())
                .find(|&task| answers[task].get().is_none())
        };
        let outcomes = with_idle_threads(self.size(), || {
            let thread = &mut *self.all[joined.fetch_add(1, Ordering::Relaxed)].lock();
            thread.defender = defender;
            let answer = |task: usize| work(thread, &tasks[task]).map(|answer| _ = answers[task].set(answer));
            let outcome = std::iter::from_fn(next).try_for_each(answer);
            self.timer.set_answered(true);
            outcome
        });
        self.timer.set_answered(false);
        outcomes.into_iter().try_for_each(|outcome| in_time(outcome).map(drop))?;
        answers.into_iter().map(|answer| answer.into_inner().ok_or(Halt::Over)).collect()
    }
}

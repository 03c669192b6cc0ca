//! The threads of a search, each with a lookahead of its own.

use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, MutexGuard};

use super::lookahead::Lookahead;
use super::timer::{Halt, Halting, Timer};
use crate::Color;
use crate::machine::with_idle_threads;

/// Work of fewer positions than this is done before a second thread has woken.
const POSITIONS_ALONE: u64 = 2000;

pub(super) struct Team<'a> {
    pub(super) members: Vec<Mutex<Lookahead<'a>>>,
    pub(super) timer: &'a Timer<'a>,
}

impl<'a> Team<'a> {
    /// The positions that all have visited.
    pub(super) fn visited(&self) -> u64 {
        self.members.iter().map(|member| member.lock().visited).sum()
    }

    /// How many threads take part now.
    pub(super) fn size(&self) -> usize {
        if self.visited() < POSITIONS_ALONE { 1 } else { self.members.len() }
    }

    /// One of them, for work that is not shared.
    pub(super) fn leader(&self) -> MutexGuard<'_, Lookahead<'a>> {
        self.members[0].lock()
    }

    /// Gives all the same work, and takes the first answer. They help each other through the notes.
    pub(super) fn race<T: Send>(
        &self,
        defender: Option<Color>,
        work: impl Fn(&mut Lookahead) -> Halting<T> + Sync,
    ) -> Halting<T> {
        let outcomes = self.each(defender, |member| {
            let outcome = work(member);
            self.timer.set_overtaken(true);
            outcome
        });
        self.timer.set_overtaken(false);
        outcomes.into_iter().find(|outcome| !matches!(outcome, Err(Halt::Over))).unwrap_or(Err(Halt::Over))
    }

    /// Does each task once, on whichever thread is free. The answers come in any order.
    pub(super) fn share<I: Sync, T: Send>(
        &self,
        defender: Color,
        tasks: &[I],
        work: impl Fn(&mut Lookahead, &I) -> Halting<T> + Sync,
    ) -> Halting<Vec<T>> {
        let taken = AtomicUsize::new(0);
        let outcomes = self.each(Some(defender), |member| {
            let next = || tasks.get(taken.fetch_add(1, Ordering::Relaxed));
            std::iter::from_fn(next).map(|task| work(member, task)).collect::<Halting<Vec<T>>>()
        });
        Ok(outcomes.into_iter().collect::<Halting<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn each<T: Send>(&self, defender: Option<Color>, work: impl Fn(&mut Lookahead) -> T + Sync) -> Vec<T> {
        let joined = AtomicUsize::new(0);
        with_idle_threads(self.size(), || {
            let mut member = self.members[joined.fetch_add(1, Ordering::Relaxed)].lock();
            member.defender = defender;
            work(&mut member)
        })
    }
}

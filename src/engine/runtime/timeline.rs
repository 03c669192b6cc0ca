//! How long each task of a batch took, so that a run can be replayed for any number of threads.

use std::time::Duration;

use parking_lot::Mutex;

use crate::machine::thread_time;

/// The seconds of some tasks that any threads may share. They are taken in this order, and the next
/// round waits for the last of them. Work that one thread does alone is a round of one task.
pub(crate) type Round = Vec<f32>;

/// The rounds of a batch so far, and the clock of its own thread when the last one ended. Times are
/// those of the threads' clocks, so that other load does not count.
pub(crate) struct Timeline(Mutex<(Vec<Round>, Duration)>);

impl Timeline {
    pub(crate) fn start() -> Timeline {
        Timeline(Mutex::new((Vec::new(), thread_time())))
    }

    /// Begins a round. The time since the last one was a single thread's.
    pub(super) fn begin_round(&self) {
        let (rounds, since) = &mut *self.0.lock();
        rounds.extend([vec![thread_time().saturating_sub(*since).as_secs_f32()], Vec::new()]);
    }

    /// Does a task of the round, on any thread.
    pub(super) fn time<T>(&self, task: impl FnOnce() -> T) -> T {
        let (began, outcome) = (thread_time(), task());
        let seconds = thread_time().saturating_sub(began).as_secs_f32();
        self.0.lock().0.last_mut().expect("a round has begun").push(seconds);
        outcome
    }

    pub(super) fn end_round(&self) {
        self.0.lock().1 = thread_time();
    }

    pub(crate) fn finish(self) -> Vec<Round> {
        self.begin_round();
        let mut rounds = self.0.into_inner().0;
        rounds.retain(|round| !round.is_empty());
        rounds
    }
}

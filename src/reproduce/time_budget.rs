//! Deciding what still fits in the time.

use std::time::{Duration, Instant};

use super::outcome::OurFigure;
use crate::{Observer, text};

/// The share of the time left that one piece of work may be expected to take.
const MARGIN: f64 = 0.7;

/// The time left, and how fast this machine has been so far.
pub(crate) struct TimeBudget<'a> {
    /// Can end the work early.
    pub(super) observer: &'a dyn Observer,
    started: Instant,
    allowed: Duration,
    /// Seconds of one core that the finished work was expected to take, and seconds that it took.
    expected: f64,
    taken: f64,
}

impl<'a> TimeBudget<'a> {
    pub(crate) fn start(allowed: Duration, observer: &'a dyn Observer) -> TimeBudget<'a> {
        // Until work has been timed, assume that all cores help.
        let taken = 1.0 / rayon::current_num_threads() as f64;
        TimeBudget { observer, started: Instant::now(), allowed, expected: 1.0, taken }
    }

    /// How much of one core's expected time can still be spent.
    pub(super) fn affordable(&self) -> Duration {
        if self.observer.is_cancelled() {
            return Duration::ZERO;
        }
        let seconds =
            self.allowed.saturating_sub(self.started.elapsed()).as_secs_f64() * MARGIN * self.expected
                / self.taken;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    /// Does work that is expected to take this much of one core, and learns from how long it takes.
    pub(super) fn time<T>(&mut self, cost: Duration, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let done = work();
        self.expected += cost.as_secs_f64();
        self.taken += started.elapsed().as_secs_f64();
        done
    }

    /// The outcome for a figure that would take too long.
    pub(super) fn too_long(&self, cost: Duration) -> OurFigure {
        let wall = cost.as_secs_f64() * self.taken / self.expected;
        OurFigure::NotComputed(format!("needs about {} more; allow more time", text::time(wall)))
    }
}

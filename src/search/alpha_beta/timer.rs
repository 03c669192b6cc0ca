//! When a search must end, and how far it has come.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::observer::Meter;
use crate::{Error, Observer};

/// Why a search has ended before it had its answer.
pub(crate) enum Halt {
    /// The time or the budget is used up, or another thread has the answer.
    Over,
    Failed(Box<Error>),
}

pub(crate) type Halting<T> = Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(Box::new(error))
    }
}

/// What some work gives, or `None` if its time ran out.
pub(crate) fn in_time<T>(outcome: Halting<T>) -> crate::Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(Halt::Over) => Ok(None),
        Err(Halt::Failed(error)) => Err(*error),
    }
}

/// The clock that all threads of a search look at.
pub(crate) struct Timer<'a> {
    meter: Meter<'a>,
    /// When it was last looked at, and the time that was left then.
    left: Mutex<(Instant, Duration)>,
    time: Duration,
    /// How many positions are left of the budget.
    budget: AtomicI64,
    is_answered: AtomicBool,
}

impl<'a> Timer<'a> {
    pub(crate) fn start(time: Duration, observer: &'a dyn Observer) -> Timer<'a> {
        let (meter, left) = (Meter::new(observer, 0, "positions"), Mutex::new((Instant::now(), time)));
        Timer { meter, left, time, budget: AtomicI64::new(i64::MAX), is_answered: AtomicBool::new(false) }
    }

    /// The time that it began with.
    pub(crate) fn time(&self) -> Duration {
        self.time
    }

    /// Does not count the time since it was last looked at, and fails only if the work is cancelled.
    pub(crate) fn stand_still(&self) -> crate::Result<()> {
        self.left.lock().0 = Instant::now();
        self.meter.go_on()
    }

    /// Gives the work that follows a time of its own.
    pub(crate) fn allow(&self, time: Duration) {
        *self.left.lock() = (Instant::now(), time);
    }

    /// Lets some work visit about this many positions, and halts it if it has not ended by then.
    pub(crate) fn with_budget(&self, positions: u64, work: impl FnOnce() -> Halting<()>) -> Halting<()> {
        self.budget.store(positions as i64, Ordering::Relaxed);
        let outcome = work();
        self.budget.store(i64::MAX, Ordering::Relaxed);
        in_time(outcome)?;
        self.count(0)
    }

    pub(crate) fn stage(&self, name: String) {
        self.meter.stage(name);
    }

    /// While this is set, one thread has the answer and the others give their work up.
    pub(crate) fn set_answered(&self, is_answered: bool) {
        self.is_answered.store(is_answered, Ordering::Relaxed);
    }

    pub(crate) fn is_answered(&self) -> bool {
        self.is_answered.load(Ordering::Relaxed)
    }

    /// Counts some positions as visited, and tells whether to go on.
    pub(crate) fn count(&self, positions: u64) -> Halting<()> {
        let (looked, left) = &mut *self.left.lock();
        let now = Instant::now();
        let passed = now - std::mem::replace(looked, now);
        *left = left.saturating_sub(passed);
        self.meter.advance_unevenly(positions, passed.div_duration_f64(self.time));
        self.meter.go_on()?;
        let budget = self.budget.fetch_sub(positions as i64, Ordering::Relaxed);
        if left.is_zero() || budget <= positions as i64 { Err(Halt::Over) } else { Ok(()) }
    }
}

//! Watching long work, and cancelling it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

use crate::{Error, Result};

/// Is told how long work goes, and can end it. Its methods are called from any thread, and often.
///
/// `()` sees nothing and never cancels, and an [`AtomicBool`] cancels once it is set.
///
/// ```
/// struct Log;
///
/// impl minitb::Observer for Log {
///     fn progress(&self, progress: &minitb::Progress) {
///         eprintln!("{}: {} of {} {}", progress.stage, progress.done, progress.total, progress.unit);
///     }
/// }
/// ```
pub trait Observer: Sync {
    /// The work has come this far. Reports of one stretch of work come one at a time, in order.
    fn progress(&self, _progress: &Progress) {}

    /// Something has happened that a person should hear of, such as the removal of a damaged file.
    fn notice(&self, _text: &str) {}

    /// Whether the work should end now, with [`Error::Stopped`]. What is finished is kept.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

impl Observer for AtomicBool {
    fn is_cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

/// How far a stretch of work has come. One call may go through several, each counted from zero.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being worked on, for people: `5 men`. It may be empty.
    pub stage: String,
    /// What is counted, as a plural: `positions`.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, or 0 if only time limits the work.
    pub total: u64,
    /// The part of the expected time that is over, from 0 to 1. Some of what is counted may take
    /// longer than the rest.
    pub part: f64,
    /// The time since this stretch began.
    pub elapsed: Duration,
    /// Whether this is the stretch's last report, finished or not.
    pub is_last: bool,
}

impl Progress {
    /// The time that the rest of the stretch is expected to take, once anything is done. It goes by
    /// the mean pace since the start, because work arrives in large, uneven steps.
    pub fn time_left(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.elapsed.as_secs_f64() * (1.0 - self.part) / self.part).ok()
    }
}

/// Fails with [`Error::Stopped`] once the observer has cancelled.
pub(crate) fn go_on(observer: &dyn Observer) -> Result<()> {
    if observer.is_cancelled() { Err(Error::Stopped) } else { Ok(()) }
}

/// Counts one stretch of work for an observer.
pub(crate) struct Meter<'a> {
    observer: &'a dyn Observer,
    start: Instant,
    progress: Mutex<Progress>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(observer: &'a dyn Observer, total: u64, unit: &'static str) -> Meter<'a> {
        let progress = Progress {
            stage: String::new(),
            unit,
            done: 0,
            total,
            part: 0.0,
            elapsed: Duration::ZERO,
            is_last: false,
        };
        Meter { observer, start: Instant::now(), progress: Mutex::new(progress) }
    }

    /// Names what is being worked on.
    pub(crate) fn stage(&self, name: impl Into<String>) {
        self.report(|progress| progress.stage = name.into());
    }

    /// Counts things as done.
    pub(crate) fn advance(&self, done: u64) {
        self.report(|progress| {
            progress.done = progress.done.saturating_add(done);
            progress.part = progress.done as f64 / progress.total.max(progress.done).max(1) as f64;
        });
    }

    /// The same, for things that take this part of the expected time.
    pub(crate) fn advance_unevenly(&self, done: u64, part: f64) {
        self.report(|progress| {
            progress.done = progress.done.saturating_add(done);
            progress.part = (progress.part + part).min(1.0);
        });
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// See [`go_on`].
    pub(crate) fn go_on(&self) -> Result<()> {
        go_on(self.observer)
    }

    fn report(&self, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock();
        change(&mut progress);
        progress.elapsed = self.elapsed();
        self.observer.progress(&progress);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.report(|progress| progress.is_last = true);
    }
}

//! Telling an observer how far a run has come, by the expected time of all its jobs.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::agenda::QueuedJob;
use super::journal::JobKind;
use crate::generate::plan::job::Job;
use crate::observer::Meter;
use crate::{Observer, Progress};

/// The progress of a whole agenda.
pub(super) struct RunMeter<'a> {
    meter: Meter<'a>,
    observer: &'a dyn Observer,
    seconds: f64,
    /// How many jobs are left to solve of each number of men, and under `None` of those that come early.
    unsolved: Mutex<BTreeMap<Option<usize>, usize>>,
}

impl<'a> RunMeter<'a> {
    pub(super) fn new(observer: &'a dyn Observer, agenda: &[QueuedJob]) -> RunMeter<'a> {
        let positions = agenda.iter().map(|job| job.positions).sum::<u128>();
        let mut unsolved = BTreeMap::new();
        agenda.iter().flat_map(milestones).for_each(|milestone| *unsolved.entry(milestone).or_default() += 1);
        RunMeter {
            meter: Meter::new(observer, positions.try_into().unwrap_or(u64::MAX), "positions"),
            observer,
            seconds: agenda.iter().map(|job| job.seconds).sum::<f64>().max(f64::MIN_POSITIVE),
            unsolved: Mutex::new(unsolved),
        }
    }

    pub(super) fn begin<'b>(&'b self, job: &QueuedJob) -> JobMeter<'b> {
        let doing = match job.kind {
            JobKind::Solve => Some(""),
            JobKind::Prove => Some("proving "),
            JobKind::Shrink => Some("shrinking "),
            // It is over at once, and its name would stay over the jobs that go on.
            JobKind::Discard => None,
        };
        doing.inspect(|doing| self.meter.stage(format!("{doing}{} men", job.tables.class().men())));
        let (positions, share) = (job.positions as f64, job.seconds / self.seconds);
        JobMeter { meter: &self.meter, positions, share, done: Mutex::new(0.0) }
    }

    /// Tells of each milestone that a job was the last of.
    pub(super) fn end(&self, job: &QueuedJob) {
        for milestone in milestones(job) {
            if *self.unsolved.lock().entry(milestone).and_modify(|left| *left -= 1).or_default() == 0 {
                let what = milestone.map_or("the early tables".into(), |men| format!("{men} men"));
                self.observer.notice(&format!("{what} done after {:.1?}", self.meter.elapsed()));
            }
        }
    }
}

fn milestones(queued: &QueuedJob) -> impl Iterator<Item = Option<usize>> {
    let of_job = |job: &Job| std::iter::once(Some(job.men())).chain(job.is_early.then_some(None));
    queued.job.into_iter().flat_map(of_job)
}

/// One job's part of a [`RunMeter`]. As an observer it takes any stretch of work for the whole job.
pub(super) struct JobMeter<'a> {
    meter: &'a Meter<'a>,
    positions: f64,
    /// Its part of the run's expected time.
    share: f64,
    done: Mutex<f64>,
}

impl JobMeter<'_> {
    /// This part of the job is done.
    pub(super) fn report(&self, part: f64) {
        let mut done = self.done.lock();
        let part = part.clamp(*done, 1.0);
        let [before, now] = [*done, part].map(|part| (part * self.positions) as u64);
        self.meter.advance_unevenly(now - before, (part - *done) * self.share);
        *done = part;
    }
}

impl Observer for JobMeter<'_> {
    fn progress(&self, progress: &Progress) {
        self.report(progress.part);
    }

    fn is_cancelled(&self) -> bool {
        self.meter.go_on().is_err()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Last(Mutex<Option<Progress>>);

    impl Observer for Last {
        fn progress(&self, progress: &Progress) {
            *self.0.lock() = Some(progress.clone());
        }
    }

    #[test]
    fn the_time_left_goes_by_the_expected_times_and_not_by_the_positions() {
        let agenda =
            [1.0, 3.0].map(|seconds| QueuedJob { positions: 100, seconds, ..QueuedJob::bare_kings() });
        let last = Last(Mutex::new(None));
        let meter = RunMeter::new(&last, &agenda);
        meter.begin(&agenda[0]).report(1.0);
        let progress = last.0.lock().take().unwrap();
        assert_eq!((progress.done, progress.total, progress.part), (100, 200, 0.25));
        let elapsed = std::time::Duration::from_secs(10);
        assert_eq!(Progress { elapsed, ..progress }.time_left(), Some(3 * elapsed));
    }
}

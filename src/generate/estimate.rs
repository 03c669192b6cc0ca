//! What jobs are expected to cost. The constants are fitted to the runs in docs/results.md.

use std::collections::BTreeMap;
use std::time::Instant;

use super::{Depth, Job, Jobs, Run};
use crate::{Board, Error, Result, Selection};

/// How long this machine's cores take, as a multiple of what the reference machine's do.
#[derive(Clone, Copy)]
pub(crate) struct Pace(f64);

impl Pace {
    /// The machine of docs/performance.md.
    pub(crate) const REFERENCE: Pace = Pace(1.0);
    /// The part of its expected time that a job takes there if it fits in the processor's caches.
    const IN_CACHE: f64 = 0.8;

    /// Times one core on a small job, in a temporary folder.
    pub(crate) fn measure() -> Result<Pace> {
        let folder = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
        let selection = Selection { pawns: Some(0), ..Selection::through(Board::new(3, 4)?, 6) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|cause| Error::Limit(format!("cannot start a thread: {cause}")))?.install(|| {
            let run = Run::new(&selection, vec![folder.path().to_owned()])?;
            let (mut taken, mut expected) = (0.0, 0.0);
            for job in run.plan()?.all() {
                let start = Instant::now();
                let files = run.solve(job, &|_| {})?;
                (taken, expected) =
                    (taken + start.elapsed().as_secs_f64(), expected + Pace::REFERENCE.seconds(job));
                files.into_iter().try_for_each(|file| file.publish())?;
            }
            Ok(Pace(taken / (Pace::IN_CACHE * expected)))
        })
    }

    /// One core's time for a job. Empty squares mean more moves and longer mates, and a lack of them
    /// more illegal lanes.
    pub(crate) fn seconds(self, job: &Job) -> f64 {
        let (empty, repeats) = (job.empty_squares() as f64, if job.batch.is_even() { 1.7 } else { 1.0 });
        let nanoseconds = job.positions as f64 * repeats * (16.0 + 2.7 * empty).max(30.0 - 3.0 * empty)
            + job.geometries as f64 * (200.0 + 45.0 * empty);
        self.0 * (0.0005 + nanoseconds / 1e9)
    }
}

impl Job {
    fn empty_squares(&self) -> usize {
        self.batch.lead.board.area() - self.batch.lead.class().men()
    }

    /// The size of the job's files. Crowded boards have more checkmates and shorter mates.
    pub(crate) fn disk(&self, shrinks: Option<Depth>) -> u128 {
        let bits = (1.7 + 0.3 * self.empty_squares() as f64).min(3.2);
        let derives =
            Depth::derives(self.batch.lead.class()) || Depth::derives(self.batch.lead.class().twin());
        let stored = if shrinks.is_some() && derives { 0.42 } else { 1.0 };
        let recoded = if shrinks == Some(Depth::Full) { 0.55 } else { 1.0 };
        (self.positions as f64 * bits * stored * recoded / 8.0) as u128 + 400
    }
}

impl Jobs {
    /// The most that the new files take at one time. A level stays whole while the next is solved.
    pub(crate) fn peak_disk(&self, shrinks: Option<Depth>) -> u128 {
        let mut savings: BTreeMap<usize, u128> = BTreeMap::new();
        for job in self.to_do() {
            let saving = savings.entry(job.batch.lead.class().men()).or_default();
            *saving = saving.saturating_add(job.disk(None) - job.disk(shrinks));
        }
        let at_the_end = self.to_do().map(|job| job.disk(shrinks)).fold(0, u128::saturating_add);
        at_the_end.saturating_add(savings.into_values().rev().skip(1).max().unwrap_or(0))
    }
}

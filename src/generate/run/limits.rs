//! How much may go on at once, for some threads, a budget and a number of file descriptors.

use super::budget::Budget;
use crate::generate::plan::jobs::Jobs;

/// Jobs run side by side only to fill the cores, and fresh memory takes time. A job with this much times
/// the square of the threads fills them alone: it has the more serial work for them to wait on, the more they are.
const MEMORY_TO_FILL: u128 = 160 << 20;
/// Any run may count on this many descriptors. Of more it takes half, and leaves the rest to its caller.
const LEAST_DESCRIPTORS: usize = 64;
/// Those of the standard streams, a log and the like.
const OTHER_DESCRIPTORS: usize = 8;
/// A job writes two files, and opens a third to publish them.
const DESCRIPTORS_A_JOB: usize = 3;

/// What a run keeps to. A job that is past them alone still runs, alone.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// The jobs that work at once.
    pub(crate) working: usize,
    /// The same, with those whose files are being published.
    pub(crate) unfinished: usize,
    /// The bytes of the jobs that work.
    pub(crate) memory: u128,
    /// The same, with the arrays that jobs have left for the next.
    pub(crate) with_spares: u128,
    /// The packs that are kept open for reading.
    pub(crate) open_files: usize,
}

impl Limits {
    pub(crate) fn new(budget: Budget, descriptors: usize) -> Limits {
        let (threads, ours) = (budget.threads, descriptors.min(LEAST_DESCRIPTORS).max(descriptors / 2));
        // Each thread may hold one more for a moment, though not all do at the same one.
        let spare = ours.saturating_sub(OTHER_DESCRIPTORS + threads.min(ours / 2));
        let open_files = (spare / 3).clamp(1, 12 * threads);
        let unfinished = (spare.saturating_sub(open_files) / DESCRIPTORS_A_JOB).clamp(1, 2 * threads + 4);
        Limits {
            working: threads.min(unfinished),
            unfinished,
            memory: budget.for_jobs().min(MEMORY_TO_FILL * (threads as u128).pow(2)),
            with_spares: budget.for_jobs(),
            open_files,
        }
    }

    /// A bound on what the jobs of a run take at one time, if no proof or shrinking takes more than `other`.
    pub(crate) fn peak_memory(self, jobs: &Jobs, other: u128) -> u128 {
        let side_by_side = |each: u128| each.max(each.saturating_mul(self.working as u128).min(self.memory));
        let solving = side_by_side(jobs.to_do().map(|job| job.memory).max().unwrap_or(0));
        // The arrays of a job that has ended stay for the next, while other work goes on.
        solving.max(other).max(solving.saturating_add(side_by_side(other)).min(self.with_spares))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_grow_with_the_machine_and_keep_to_the_descriptors() {
        let limits =
            |threads, gibibytes: u64, files| Limits::new(Budget::new(gibibytes << 30, threads), files);
        let (small, large) = (limits(2, 12, 1024), limits(64, 96, 1024));
        assert_eq!((small.working, small.memory), (2, 640 << 20));
        assert!(large.working == 64 && (95 << 30..96 << 30).contains(&large.memory));
        for threads in 1..=32 {
            let Limits { unfinished, open_files, .. } = limits(threads, 96, 64);
            assert!(OTHER_DESCRIPTORS + threads + open_files + DESCRIPTORS_A_JOB * unfinished <= 64);
        }
        assert_eq!(limits(1024, 96, 0).working, 1);
    }
}

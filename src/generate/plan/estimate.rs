//! What jobs are expected to cost.

use std::collections::BTreeMap;

use super::fitted::{self, Rate, at};
use super::job::{Job, Workload};
use super::jobs::Jobs;
use crate::Metric;
use crate::format::Codec;
use crate::generate::options::Shrink;
use crate::generate::run::budget::Budget;
use crate::index::Class;

/// How long this machine's cores take, as a multiple of what the nominal one does.
#[derive(Clone, Copy)]
pub(crate) struct Pace(f64);

impl Pace {
    /// The nominal core.
    pub(crate) const REFERENCE: Pace = Pace(1.0);

    /// That of a core which took this long for some jobs that fit in its caches.
    pub(crate) fn of_small_jobs(jobs: &[Job], seconds: f64) -> Pace {
        Pace(
            seconds / (fitted::SMALL_JOBS * jobs.iter().map(|job| Pace::REFERENCE.seconds(job)).sum::<f64>()),
        )
    }

    /// One core's time for solving a job.
    pub(crate) fn seconds(self, job: &Job) -> f64 {
        let repeats = if job.counts.len() == 1 { fitted::ONE_SIDE_STORED } else { 1.0 };
        self.0 * job.effort.seconds(job.load.positions as f64 * repeats)
    }

    /// One core's time for proving a pack.
    pub(crate) fn seconds_to_prove(self, pack: Workload) -> f64 {
        self.at_rate(fitted::PROVING, pack)
    }

    /// One core's time for shrinking a pack that shrinking changes.
    pub(crate) fn seconds_to_shrink(self, class: Class, pack: Workload) -> f64 {
        self.at_rate(if Codec::derives(class) { fitted::DERIVING } else { fitted::RECODING }, pack)
    }

    fn at_rate(self, rate: Rate, pack: Workload) -> f64 {
        self.0 * rate.seconds(pack.positions as f64, pack.geometries as f64, pack.empty_squares)
    }
}

/// The bits of a position in the fast form. Crowded boards have more checkmates and shorter mates.
pub(crate) fn bits_a_position(metric: Metric, empty_squares: usize) -> f64 {
    at(fitted::BITS, empty_squares).min(fitted::MOST_BITS) * fitted::BITS_BY_METRIC[metric as usize]
}

impl Workload {
    /// The memory that the proof of a pack is given. It can do with less, and takes longer then.
    pub(crate) fn memory_to_prove(self, budget: Budget) -> u128 {
        let threads = (1 + (self.entries >> 16)).min(budget.threads() as u128);
        let cache = fitted::PROOF_CACHE.max(self.slice_bytes.saturating_mul(2));
        let cache = cache.min(self.entries.saturating_mul(16));
        cache.saturating_add(threads * fitted::PROOF_A_THREAD).min(budget.for_jobs())
    }

    /// The memory that shrinking a pack takes, as far as the budget has it.
    pub(crate) fn memory_to_shrink(self, class: Class, budget: Budget) -> u128 {
        let most = fitted::RECODING_SAMPLE + budget.threads() as u128 * fitted::RECODING_A_THREAD;
        let entries = if Codec::derives(class) { 0 } else { self.entries };
        entries.saturating_mul(64).saturating_add(fitted::RECODING_A_THREAD).min(most).min(budget.for_jobs())
    }
}

impl Job {
    /// The size of the job's files.
    pub(crate) fn disk(&self, shrink: Option<Shrink>) -> u128 {
        let (bits, class) =
            (bits_a_position(self.batch.lead.metric, self.load.empty_squares), self.batch.lead.class());
        let derives = Codec::derives(class) || Codec::derives(class.twin());
        let stored = if shrink.is_some() && derives { fitted::LEFT_BY_DERIVING } else { 1.0 };
        let recoded = if shrink == Some(Shrink::Full) { fitted::LEFT_BY_RECODING } else { 1.0 };
        (self.load.positions as f64 * bits * stored * recoded / 8.0) as u128 + 400
    }
}

impl Jobs {
    /// The most that the new files take at one time. A level stays whole while the next is solved,
    /// and every level that comes early stays whole until the rest has read it.
    pub(crate) fn peak_disk(&self, shrink: Option<Shrink>) -> u128 {
        let (mut savings, mut at_the_end) = (BTreeMap::<usize, u128>::new(), 0u128);
        for job in self.to_do() {
            let size = job.disk(shrink.filter(|_| !job.is_early));
            let saving = savings.entry(job.men()).or_default();
            *saving = saving.saturating_add(job.disk(None) - size);
            at_the_end = at_the_end.saturating_add(size);
        }
        at_the_end.saturating_add(savings.into_values().rev().skip(1).max().unwrap_or(0))
    }
}

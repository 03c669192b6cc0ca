//! All that a run does: solving batches, and proving and shrinking the packs that last.

use rustc_hash::FxHashMap;

use super::journal::JobKind;
use crate::format::{Codec, TableSet};
use crate::generate::options::Settings;
use crate::generate::plan::cost::Workload;
use crate::generate::plan::job::Job;
use crate::generate::plan::jobs::Jobs;
use crate::generate::plan::needs::{Access, KnownPack, needs};
use crate::index::Class;

/// A pack with some of the tables of a run.
pub(crate) struct ListedPack {
    pub(crate) tables: TableSet,
    /// The place of the job that solves it, unless it is there when the run starts.
    pub(crate) solver: Option<usize>,
    pub(crate) load: Workload,
    pub(crate) codec: Codec,
    /// Whether a run may change it.
    pub(crate) is_home: bool,
    /// Whether its proof is expected to be found in the records.
    pub(crate) is_recorded: bool,
}

impl ListedPack {
    pub(crate) fn is_to_shrink(&self, settings: Settings) -> bool {
        self.is_home && settings.shrink.is_some_and(|shrink| shrink.changes(self.tables.class(), self.codec))
    }

    /// The memory and the seconds of proving or shrinking it, if the run is to do that.
    fn cost(&self, kind: JobKind, settings: Settings) -> Option<(u128, f64)> {
        let (class, load, budget) = (self.tables.class(), self.load, settings.budget);
        match kind {
            JobKind::Prove if settings.verifies => Some((
                load.memory_to_prove(budget),
                if self.is_recorded { 0.0 } else { load.seconds_to_prove() },
            )),
            JobKind::Shrink if self.is_to_shrink(settings) => {
                Some((load.memory_to_shrink(class, budget), load.seconds_to_shrink(class)))
            }
            _ => None,
        }
    }
}

/// A job as it is scheduled.
pub(super) struct QueuedJob<'a> {
    pub(super) kind: JobKind,
    /// The pack that it proves or shrinks, or the lead of the batch that it solves.
    pub(super) tables: TableSet,
    /// What it solves.
    pub(super) job: Option<&'a Job>,
    pub(super) positions: u128,
    pub(super) memory: u128,
    /// One core's expected time.
    pub(super) seconds: f64,
    /// Whether it comes after the early part of the run, and its level in the run's order.
    pub(super) rank: (bool, [usize; 2]),
    /// The places of the jobs that it waits for, which are all before its own.
    pub(super) needs: Vec<usize>,
}

/// The jobs to do, then the proofs and then the shrinking, as far as the settings ask for those.
/// The `old` packs are there when the run starts.
pub(super) fn agenda<'a>(jobs: &'a Jobs, old: Vec<ListedPack>, settings: Settings) -> Vec<QueuedJob<'a>> {
    let (mut packs, mut queued, mut writes) = (old, Vec::new(), Vec::new());
    let level = |tables: &TableSet| settings.order.level(tables.class());
    for job in jobs.to_do() {
        let (solver, codec) = (Some(queued.len()), Codec::Fast);
        writes.push(Vec::from_iter((packs.len()..).take(job.counts.len())));
        for (tables, load) in job.packs() {
            packs.push(ListedPack { tables, solver, load, codec, is_home: true, is_recorded: false });
        }
        queued.push(QueuedJob {
            kind: JobKind::Solve,
            tables: job.batch.lead.clone(),
            job: Some(job),
            positions: job.load.positions,
            memory: job.memory,
            seconds: job.seconds(),
            rank: (!job.is_early, level(&job.batch.lead)),
            needs: Vec::new(),
        });
    }

    let lasting = lasting(&packs);
    for kind in [JobKind::Prove, JobKind::Shrink] {
        for &place in &lasting {
            let pack = &packs[place];
            let Some((memory, seconds)) = pack.cost(kind, settings) else { continue };
            let rank = (pack.solver.is_none_or(|solver| queued[solver].rank.0), level(&pack.tables));
            let (tables, positions, needs) = (pack.tables.clone(), pack.load.positions, Vec::new());
            queued.push(QueuedJob { kind, tables, job: None, positions, memory, seconds, rank, needs });
            writes.push(Vec::from_iter((kind == JobKind::Shrink).then_some(place)));
        }
    }

    let accesses =
        queued.iter().zip(writes).map(|(job, writes)| Access { kind: job.kind, tables: &job.tables, writes });
    let known = packs.iter().map(|pack| KnownPack {
        tables: &pack.tables,
        solver: pack.solver,
        is_derived: pack.codec == Codec::Derived,
    });
    let needs = needs(&Vec::from_iter(accesses), &Vec::from_iter(known), TableSet::overlaps);
    queued.iter_mut().zip(needs).for_each(|(job, needs)| job.needs = needs);
    queued
}

/// The places of the packs that no later job replaces. Of copies in several folders, the first counts.
fn lasting(packs: &[ListedPack]) -> Vec<usize> {
    let mut by_class: FxHashMap<Class, Vec<usize>> = FxHashMap::default();
    (0..packs.len()).for_each(|place| by_class.entry(packs[place].tables.class()).or_default().push(place));
    let lasts = |&place: &usize| {
        let ListedPack { tables, solver, is_home, .. } = &packs[place];
        by_class[&tables.class()].iter().all(|&other| match packs[other].solver {
            Some(_) => other <= place || !is_home || !packs[other].tables.covers(tables),
            None => other >= place || solver.is_some() || packs[other].tables != *tables,
        })
    };
    (0..packs.len()).filter(lasts).collect()
}

#[cfg(test)]
impl QueuedJob<'_> {
    /// A job that takes nothing and waits for nothing.
    pub(super) fn bare_kings() -> QueuedJob<'static> {
        let tables = crate::engine::Batch::parse("KvK", &crate::Selection::default()).unwrap().lead;
        let (kind, rank, needs) = (JobKind::Solve, (true, [0, 2]), Vec::new());
        QueuedJob { kind, tables, job: None, positions: 0, memory: 0, seconds: 0.0, rank, needs }
    }
}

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
    let to_do = Vec::from_iter(jobs.to_do());
    let (mut packs, mut solvers) = (old, Vec::new());
    solvers.resize(packs.len(), None);
    let mut listed = Vec::new();
    for (place, &job) in to_do.iter().enumerate() {
        listed.push((solving(job, settings), Vec::from_iter((packs.len()..).take(job.counts.len()))));
        for (tables, load) in job.packs() {
            packs.push(ListedPack { tables, load, codec: Codec::Fast, is_home: true, is_recorded: false });
            solvers.push(Some(place));
        }
    }

    let lasting = lasting(&packs, &solvers);
    for kind in [JobKind::Prove, JobKind::Shrink] {
        for &place in &lasting {
            let is_early = solvers[place].is_some_and(|solver| to_do[solver].is_early);
            let writes = Vec::from_iter((kind == JobKind::Shrink).then_some(place));
            listed.extend(follow_up(kind, &packs[place], is_early, settings).map(|job| (job, writes)));
        }
    }

    let (mut queued, writes): (Vec<_>, Vec<_>) = listed.into_iter().unzip();
    let accesses =
        queued.iter().zip(writes).map(|(job, writes)| Access { kind: job.kind, tables: &job.tables, writes });
    let known = packs.iter().zip(solvers).map(|(pack, solver)| KnownPack {
        tables: &pack.tables,
        solver,
        is_derived: pack.codec == Codec::Derived,
    });
    let needs = needs(&Vec::from_iter(accesses), &Vec::from_iter(known), TableSet::overlaps);
    queued.iter_mut().zip(needs).for_each(|(job, needs)| job.needs = needs);
    queued
}

/// The places of the packs that no later job replaces. Of copies in several folders, the first counts.
fn lasting(packs: &[ListedPack], solvers: &[Option<usize>]) -> Vec<usize> {
    let mut by_class: FxHashMap<Class, Vec<usize>> = FxHashMap::default();
    (0..packs.len()).for_each(|place| by_class.entry(packs[place].tables.class()).or_default().push(place));
    let lasts = |&place: &usize| {
        let ListedPack { tables, is_home, .. } = &packs[place];
        by_class[&tables.class()].iter().all(|&other| match solvers[other] {
            Some(_) => other <= place || !is_home || !packs[other].tables.covers(tables),
            None => other >= place || solvers[place].is_some() || packs[other].tables != *tables,
        })
    };
    (0..packs.len()).filter(lasts).collect()
}

fn solving(job: &Job, settings: Settings) -> QueuedJob<'_> {
    QueuedJob {
        kind: JobKind::Solve,
        tables: job.batch.lead.clone(),
        job: Some(job),
        positions: job.load.positions,
        memory: job.memory,
        seconds: job.seconds(),
        rank: (!job.is_early, settings.order.level(job.batch.lead.class())),
        needs: Vec::new(),
    }
}

/// The job that proves or shrinks a pack, if it is to have one.
fn follow_up<'a>(
    kind: JobKind,
    pack: &ListedPack,
    is_early: bool,
    settings: Settings,
) -> Option<QueuedJob<'a>> {
    let (class, load, budget) = (pack.tables.class(), pack.load, settings.budget);
    let (memory, seconds) = match kind {
        JobKind::Prove if settings.verifies => {
            (load.memory_to_prove(budget), if pack.is_recorded { 0.0 } else { load.seconds_to_prove() })
        }
        JobKind::Shrink if pack.is_to_shrink(settings) => {
            (load.memory_to_shrink(class, budget), load.seconds_to_shrink(class))
        }
        _ => return None,
    };
    let (tables, rank) = (pack.tables.clone(), (!is_early, settings.order.level(class)));
    Some(QueuedJob {
        kind,
        tables,
        job: None,
        positions: load.positions,
        memory,
        seconds,
        rank,
        needs: Vec::new(),
    })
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

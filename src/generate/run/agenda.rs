//! All that a run does: solving batches, and proving, shrinking and discarding the packs that none replaces.

use rustc_hash::{FxHashMap, FxHashSet};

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
    /// Whether the run is to discard it.
    pub(crate) is_passing: bool,
    /// Its size, or the one that it is expected to have.
    pub(crate) bytes: u128,
}

impl ListedPack {
    pub(crate) fn is_to_shrink(&self, settings: Settings) -> bool {
        let class = self.tables.class();
        self.is_home && settings.shrink_of(class).is_some_and(|shrink| shrink.changes(class, self.codec))
    }

    /// The memory and the seconds of proving, shrinking or discarding it, if the run is to do that.
    fn cost(&self, kind: JobKind, settings: Settings) -> Option<(u128, f64)> {
        let (class, load, budget) = (self.tables.class(), self.load, settings.budget);
        match kind {
            JobKind::Prove if settings.verifies => Some((
                load.memory_to_prove(budget),
                if self.is_recorded { 0.0 } else { load.seconds_to_prove },
            )),
            JobKind::Shrink if self.is_to_shrink(settings) => {
                Some((load.memory_to_shrink(class, budget), load.seconds_to_shrink(class)))
            }
            JobKind::Discard if self.is_passing => Some((0, 0.0)),
            _ => None,
        }
    }
}

/// A job as it is scheduled.
pub(crate) struct QueuedJob<'a> {
    pub(crate) kind: JobKind,
    /// The lead of the batch that it solves, or else the pack that it works on.
    pub(crate) tables: TableSet,
    /// What it solves.
    pub(crate) job: Option<&'a Job>,
    pub(crate) positions: u128,
    pub(crate) memory: u128,
    /// One core's expected time.
    pub(crate) seconds: f64,
    /// Whether it comes after the early part of the run, and its level in the run's order.
    pub(crate) rank: (bool, [usize; 2]),
    /// The places of the jobs that it waits for, which are all before its own.
    pub(crate) needs: Vec<usize>,
    /// Its place among the jobs that solve a level which is discarded.
    pub(crate) turn: Option<usize>,
    /// The bytes of the packs that it solves, or of the one that it works on.
    pub(crate) disk: u128,
    /// Whether it proves a pack that is to be discarded.
    pub(crate) summarises: bool,
    /// Whether its pack is there when the run starts.
    pub(crate) is_old: bool,
}

/// The jobs to do, then the proofs, the shrinking and the discarding, as far as the settings ask for those.
/// The `old` packs are there when the run starts.
pub(super) fn agenda<'a>(jobs: &'a Jobs, old: Vec<ListedPack>, settings: Settings) -> Vec<QueuedJob<'a>> {
    let (mut packs, mut queued, mut writes) = (old, Vec::new(), Vec::new());
    let level = |tables: &TableSet| settings.order.level(tables.class());
    let kept = packs.iter().filter(|pack| pack.is_home && !pack.is_passing);
    let kept = FxHashSet::from_iter(kept.map(|pack| pack.tables.path()));
    for job in jobs.to_do() {
        let (solver, codec) = (Some(queued.len()), Codec::solved(job.batch.lead.metric));
        writes.push(Vec::from_iter((packs.len()..).take(job.counts.len())));
        let mut disk = 0u128;
        for (tables, load) in job.packs() {
            // A pack that takes the place of one of the user's is the user's too.
            let is_passing = settings.discards(tables.class()) && !kept.contains(&tables.path());
            let bytes = load.disk(&tables, None);
            disk = disk.saturating_add(bytes);
            packs.push(ListedPack {
                tables,
                solver,
                load,
                codec,
                is_home: true,
                is_recorded: false,
                is_passing,
                bytes,
            });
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
            turn: None,
            disk,
            summarises: false,
            is_old: false,
        });
    }

    let lasting = lasting(&packs, settings);
    for kind in [JobKind::Prove, JobKind::Shrink, JobKind::Discard] {
        for &place in &lasting {
            let pack = &packs[place];
            let Some((memory, seconds)) = pack.cost(kind, settings) else { continue };
            let rank = (pack.solver.is_none_or(|solver| queued[solver].rank.0), level(&pack.tables));
            let (tables, needs) = (pack.tables.clone(), Vec::new());
            let positions = if kind == JobKind::Discard { 0 } else { pack.load.positions };
            queued.push(QueuedJob {
                kind,
                tables,
                job: None,
                positions,
                memory,
                seconds,
                rank,
                needs,
                turn: None,
                disk: pack.bytes,
                summarises: kind == JobKind::Prove && pack.is_passing,
                is_old: pack.solver.is_none(),
            });
            writes.push(Vec::from_iter((kind != JobKind::Prove).then_some(place)));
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
fn lasting(packs: &[ListedPack], settings: Settings) -> Vec<usize> {
    let mut by_class: FxHashMap<Class, Vec<usize>> = FxHashMap::default();
    (0..packs.len()).for_each(|place| by_class.entry(packs[place].tables.class()).or_default().push(place));
    let lasts = |&place: &usize| {
        let ListedPack { tables, solver, is_home, .. } = &packs[place];
        let is_replaced_by =
            |new: &TableSet| if settings.discards(new.class()) { new == tables } else { new.covers(tables) };
        by_class[&tables.class()].iter().all(|&other| match packs[other].solver {
            Some(_) => other <= place || !is_home || !is_replaced_by(&packs[other].tables),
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
        QueuedJob {
            kind,
            tables,
            job: None,
            positions: 0,
            memory: 0,
            seconds: 0.0,
            rank,
            needs,
            turn: None,
            disk: 0,
            summarises: false,
            is_old: false,
        }
    }
}

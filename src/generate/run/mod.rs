//! Doing the jobs of a plan on one machine. [`Run`] holds what all parts share.
//!
//! | File | Job |
//! |---|---|
//! | [`make`] | What a run can be asked for, each from start to end |
//! | [`inspect`] | Finding and checking what is there |
//! | [`agenda`] | Its jobs, with the proofs, the shrinking and the discarding |
//! | [`budget`], [`limits`] | The memory and the open files that it may use |
//! | [`queue`] | The rules for what starts when |
//! | [`schedule`], [`execute`] | Following those rules on threads |
//! | [`progress`], [`journal`] | Telling how far it has come |
//! | [`compare`] | The last checks, against counts and shipped fingerprints |

pub(super) mod agenda;
pub(super) mod budget;
mod compare;
mod execute;
mod inspect;
pub(super) mod journal;
pub(super) mod limits;
mod make;
mod progress;
mod queue;
mod schedule;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::discard::room::DiskRoom;
use super::discard::turns::give_turns;
use super::options::Settings;
use super::plan::batches::{batch_of, largest_batches};
use super::plan::cost::{Workload, by_speed};
use super::plan::job::Job;
use super::plan::jobs::Jobs;
use super::plan::share::WorkShare;
use crate::engine::{Batch, Solution, Solver, SpareArrays};
use crate::machine::Threads;
use crate::processor::Processor;
use crate::store::{Catalog, Disks, Pack};
use crate::verify::{IsWanted, Ledger};
use crate::{Error, Observer, PawnRanks, Pieces, Result, Selection, Tablebase, observer};
use agenda::{ListedPack, QueuedJob, agenda};
use journal::Journal;
use limits::Limits;

/// A selection to make, and the means to do it.
pub(super) struct Run<'a> {
    pub(super) selection: Selection,
    /// The part of it that the order puts first.
    pub(super) early: Option<Selection>,
    /// The part of its last level that is this run's, unless all is.
    pub(super) share: Option<WorkShare>,
    /// Subtables are read from any of its folders.
    pub(super) tablebase: Tablebase,
    /// Where new tables go.
    pub(super) disks: Disks,
    pub(super) settings: Settings,
    pub(super) limits: Limits,
    /// The installation's folder, unless that is the usual one.
    pub(super) state: Option<&'a Path>,
    pub(super) observer: &'a dyn Observer,
    pub(super) journal: &'a dyn Journal,
    pub(super) threads: Threads,
    pub(super) processor: Processor,
    pub(super) spares: SpareArrays,
}

impl Run<'_> {
    pub(super) fn catalog(&self) -> &Catalog {
        self.tablebase.catalog()
    }

    /// What is known now of the checks of the folders' files.
    pub(super) fn ledger(&self) -> Ledger {
        Ledger::open(self.tablebase.folders(), self.state)
    }

    /// The largest batches of the early part, and those of the whole selection.
    pub(super) fn batches(&self) -> Result<[Vec<Batch>; 2]> {
        Ok([self.early.as_ref().map_or(Ok(Vec::new()), largest_batches)?, largest_batches(&self.selection)?])
    }

    /// The jobs, with those marked as done whose files open. Nothing is changed.
    pub(super) fn jobs(&self) -> Result<Jobs> {
        let [early, all] = self.batches()?;
        Jobs::new(&early, &all, &self.survey_headers(&all)?, self.settings)
    }

    /// Those of some packs that have a wanted table, if the run may have to prove or shrink them.
    pub(super) fn list(&self, packs: &[Arc<Pack>], is_wanted: &IsWanted) -> Result<Vec<ListedPack>> {
        let Settings { verifies, shrink, .. } = self.settings;
        let ledger = self.ledger();
        let listed = |pack: &Arc<Pack>| {
            let (tables, batch) = (pack.contents().clone(), batch_of(pack.contents()));
            let wanted = tables.tables().zip(pack.stats()?).filter(|&(table, _)| is_wanted(table));
            let positions = wanted.map(|(_, stats)| u128::from(stats.legal())).sum();
            let load = Workload::new(&tables, &by_speed(&batch)[0]);
            let is_passing = self.settings.discards(tables.class())
                && pack.codec().is_fast()
                && tables.tables().all(is_wanted)
                && self.catalog().is_marked(pack.path());
            Ok(ListedPack {
                tables,
                bytes: pack.bytes().into(),
                is_passing,
                solver: None,
                load: Workload { positions, ..load },
                codec: pack.codec(),
                is_home: self.catalog().is_home(pack.path()),
                is_recorded: verifies && ledger.check_of(pack.path()).is_some(),
            })
        };
        let matters =
            |pack: &&Arc<Pack>| (verifies || shrink.is_some()) && pack.contents().tables().any(is_wanted);
        // A pack that another run has replaced meanwhile is that run's business.
        let is_there = |pack: &Result<_>| !pack.as_ref().is_err_and(Error::is_not_found);
        packs.par_iter().filter(matters).map(listed).filter(is_there).collect()
    }

    /// The most that the packs which are to be discarded add to the disk at one time, if these are there.
    pub(super) fn passing_disk(&self, jobs: &Jobs, packs: &[Arc<Pack>]) -> Result<u128> {
        if self.settings.discarded_men.is_none() {
            return Ok(0);
        }
        let tables = jobs.tables();
        Ok(self.agenda(jobs, packs, &|table| tables.contains(&table))?.1.growth())
    }

    /// All that is to be done for some jobs and for the wanted tables of some `old` packs, and the disk that
    /// a discarded level may take.
    fn agenda<'j>(
        &self,
        jobs: &'j Jobs,
        old: &[Arc<Pack>],
        is_wanted: &IsWanted,
    ) -> Result<(Vec<QueuedJob<'j>>, DiskRoom)> {
        let mut agenda = agenda(jobs, self.list(old, is_wanted)?, self.settings);
        let room = give_turns(&mut agenda, self.settings);
        Ok((agenda, room))
    }

    /// Makes the files of one job, whose subtables are among the `inputs`, and tells `report` the part that is done.
    pub(super) fn solve(
        &self,
        job: &Job,
        inputs: &Catalog,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<Solution> {
        let outputs = job.batch.outputs();
        let is_there = |home: &Path| outputs.iter().any(|tables| home.join(tables.path()).exists());
        self.disks.write(job.disk(None), is_there, |folder| {
            let convert =
                || outputs.iter().map(|tables| self.convert(tables, folder)).collect::<Result<Option<_>>>();
            match job.converts.then(convert) {
                Some(Ok(Some(files))) => Ok(Solution { files, fingerprint: None }),
                // The other metric's files need not be sound, nor stay.
                Some(Err(fault)) if !matches!(fault, Error::Damaged { .. }) && !fault.is_not_found() => {
                    Err(fault)
                }
                _ => self.solver(job, (inputs, folder), report).solve(self.processor),
            }
        })
    }

    /// The engine for a job, given what it reads and where it writes.
    pub(super) fn solver<'s>(
        &'s self,
        job: &'s Job,
        (catalog, folder): (&'s Catalog, &'s Path),
        report: &'s (dyn Fn(f64) + Sync),
    ) -> Solver<'s> {
        Solver {
            batch: &job.batch,
            catalog,
            folder,
            method: job.method,
            threads: job.threads,
            takes_fingerprint: self.takes_fingerprint(job),
            spares: &self.spares,
            observer: self.observer,
            report,
        }
    }

    /// Whether the engine is to give a job's fingerprint: if the run may make whole levels of the
    /// standard game, and no proof will give it.
    fn takes_fingerprint(&self, job: &Job) -> bool {
        let Selection { pieces, pawn_ranks, named, .. } = &self.selection;
        named.is_empty()
            && *pieces == Pieces::ALL
            && [*pawn_ranks, job.batch.lead.pawn_ranks] == [PawnRanks::All; 2]
            && !self.settings.verifies
    }

    pub(super) fn go_on(&self) -> Result<()> {
        observer::go_on(self.observer)
    }
}

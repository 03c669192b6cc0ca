//! Doing one job of an agenda: its work on the run's threads, and then the publishing of its files.

use std::time::Instant;

use super::agenda::QueuedJob;
use super::compare::SolvedTables;
use super::journal::{JobKind, JobTimes};
use super::progress::RunMeter;
use super::run::Run;
use crate::engine::{Round, Solution};
use crate::store::Staged;
use crate::verify::{IsWanted, Ledger, PassedPack, Prover, SeenPack};
use crate::{Fingerprint, Result};

/// What a job's work leaves to be published.
#[derive(Default)]
pub(super) struct Unpublished {
    files: Vec<Staged>,
    /// The pack whose record goes to the file that is its smaller form.
    replaced: Option<SeenPack>,
    fingerprint: Fingerprint,
    passed: Vec<PassedPack>,
    rounds: Vec<Round>,
}

/// The means to do the jobs of one agenda.
pub(super) struct Performer<'a> {
    run: &'a Run<'a>,
    prover: Prover<'a>,
    meter: RunMeter<'a>,
    /// Tells which of a pack's tables are to be proved.
    is_wanted: &'a IsWanted<'a>,
}

impl<'a> Performer<'a> {
    pub(super) fn new(
        run: &'a Run,
        ledger: &'a Ledger,
        agenda: &[QueuedJob],
        is_wanted: &'a IsWanted,
    ) -> Performer<'a> {
        let prover = Prover::new(&run.tablebase, ledger, true, run.observer);
        Performer { run, prover, meter: RunMeter::new(run.observer, agenda), is_wanted }
    }

    /// The part that needs cores and memory.
    pub(super) fn work(&self, queued: &QueuedJob) -> Result<Unpublished> {
        let (run, began) = (self.run, Instant::now());
        run.go_on()?;
        run.journal.begun(queued.label());
        let meter = self.meter.begin(queued);
        let work = match (queued.job, queued.kind) {
            (Some(job), _) => {
                let Solution { files, fingerprint, rounds } = run.solve(job, &|part| meter.report(part))?;
                Unpublished { files, fingerprint, rounds, ..Unpublished::default() }
            }
            (None, JobKind::Prove) => {
                let (passed, rounds) = run.prove(&self.prover, queued, self.is_wanted, &meter)?;
                Unpublished { passed, rounds, ..Unpublished::default() }
            }
            (None, _) => {
                let (file, replaced) =
                    run.shrink(self.prover.ledger, &queued.tables, |part| meter.report(part))?.unzip();
                Unpublished {
                    files: Vec::from_iter(file),
                    replaced: replaced.flatten(),
                    rounds: vec![vec![began.elapsed().as_secs_f32()]],
                    ..Unpublished::default()
                }
            }
        };
        meter.report(1.0);
        Ok(work)
    }

    /// The part that waits for the disk. It gives the tables that the job has solved.
    pub(super) fn publish(&self, queued: &QueuedJob, work: Unpublished) -> Result<Option<SolvedTables>> {
        let (run, catalog, began) = (self.run, self.run.catalog(), Instant::now());
        work.passed.into_iter().try_for_each(|pack| self.prover.record(pack))?;
        for file in work.files {
            match &work.replaced {
                Some(old) => self.prover.ledger.replace(old, file, catalog)?,
                None => catalog.publish(file)?,
            }
        }
        for contents in queued.job.iter().flat_map(|job| job.batch.outputs()) {
            catalog.remove_covered_by(&contents, run.observer)?;
        }
        let rounds = if run.journal.times_tasks() { work.rounds } else { Vec::new() };
        let times = JobTimes { rounds, publishing: began.elapsed().as_secs_f32() };
        run.journal.ended(queued.label(), queued.positions, times);
        self.meter.end(queued);
        Ok(queued.job.map(|job| SolvedTables {
            batch: job.batch.clone(),
            positions: queued.positions,
            fingerprint: run.takes_fingerprint(job).then_some(work.fingerprint),
        }))
    }
}

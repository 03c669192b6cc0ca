//! Doing one job of an agenda: its work on the run's threads, and then the publishing of its files.

use std::time::Instant;

use super::Run;
use super::agenda::QueuedJob;
use super::compare::SolvedTables;
use super::journal::JobKind;
use super::progress::RunMeter;
use crate::engine::Solution;
use crate::observer::Meter;
use crate::store::Staged;
use crate::verify::{IsWanted, Ledger, PassedPack, Prover, SeenPack};
use crate::{Error, Fingerprint, Observer, Result};

/// What a job's work leaves to be published.
#[derive(Default)]
pub(super) struct Unpublished {
    files: Vec<Staged>,
    /// The pack whose record goes to the file that is its smaller form.
    replaced: Option<SeenPack>,
    fingerprint: Fingerprint,
    passed: Vec<PassedPack>,
}

/// The means to do the jobs of one agenda.
pub(super) struct Executor<'a> {
    run: &'a Run<'a>,
    prover: Prover<'a>,
    meter: RunMeter<'a>,
    /// Tells which of a pack's tables are to be proved.
    is_wanted: &'a IsWanted<'a>,
}

impl<'a> Executor<'a> {
    pub(super) fn new(
        run: &'a Run,
        ledger: &'a Ledger,
        agenda: &[QueuedJob],
        is_wanted: &'a IsWanted,
    ) -> Executor<'a> {
        let prover = Prover::new(&run.tablebase, ledger, true, run.observer);
        Executor { run, prover, meter: RunMeter::new(run.observer, agenda), is_wanted }
    }

    /// The part that needs cores and memory.
    pub(super) fn work(&self, queued: &QueuedJob) -> Result<Unpublished> {
        let (run, mut work) = (self.run, Unpublished::default());
        run.go_on()?;
        run.journal.begun(queued.kind, &queued.tables);
        let meter = self.meter.begin(queued);
        match (queued.job, queued.kind) {
            (Some(job), _) => {
                Solution { files: work.files, fingerprint: work.fingerprint } =
                    run.solve(job, &|part| meter.report(part))?;
            }
            (None, JobKind::Prove) => work.passed = self.prove(queued, &meter)?,
            (None, _) => {
                let shrunk = run.shrink(self.prover.ledger, &queued.tables, |part| meter.report(part))?;
                if let Some((file, replaced)) = shrunk {
                    (work.files, work.replaced) = (vec![file], replaced);
                }
            }
        }
        meter.report(1.0);
        Ok(work)
    }

    /// Proves the wanted tables of a job's pack, in every folder that has it, unless they are recorded
    /// as checked. It gives what is to be recorded.
    fn prove(&self, job: &QueuedJob, observer: &dyn Observer) -> Result<Vec<PassedPack>> {
        let (tables, memory) = (&job.tables, job.memory.try_into().unwrap_or(u64::MAX));
        let mut packs = self.run.catalog().of_class(tables.board, tables.class())?.packs;
        packs.retain(|pack| pack.contents() == tables);
        if let Some(absent) = tables.tables().find(|&table| packs.is_empty() && (self.is_wanted)(table)) {
            return Err(Error::missing(tables.collection(), absent));
        }
        let meter = Meter::new(observer, job.positions.try_into().unwrap_or(u64::MAX), "positions");
        let mut passed = Vec::new();
        for pack in packs {
            let (result, to_record) = self.prover.examine(&pack, self.is_wanted, memory, &meter)?;
            result.problems.into_iter().next().map_or(Ok(()), Err)?;
            passed.extend(to_record);
        }
        Ok(passed)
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
        run.journal.ended(queued.kind, &queued.tables, queued.positions, began.elapsed().as_secs_f32());
        self.meter.end(queued);
        Ok(queued.job.map(|job| SolvedTables {
            batch: job.batch.clone(),
            positions: queued.positions,
            fingerprint: run.takes_fingerprint(job).then_some(work.fingerprint),
        }))
    }
}

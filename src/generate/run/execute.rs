//! Doing one job of an agenda: its work on the run's threads, and then the publishing of its files.

use std::time::Instant;

use super::Run;
use super::agenda::QueuedJob;
use super::compare::SolvedTables;
use super::journal::JobKind;
use super::progress::{JobMeter, RunMeter};
use crate::engine::Solution;
use crate::generate::discard::longest::longest_wins;
use crate::generate::plan::job::Job;
use crate::observer::Meter;
use crate::store::{Catalog, Pack, PackSummary};
use crate::verify::{IsWanted, Prover};
use crate::{Configuration, Error, Fingerprint, Result};

/// The part of a job that waits for the disk. It gives the tables that the job has solved.
pub(super) type Publishing<'a> = Box<dyn FnOnce() -> Result<Option<SolvedTables>> + Send + 'a>;

/// The means to do the jobs of one agenda.
pub(super) struct Executor<'a> {
    pub(super) run: &'a Run<'a>,
    /// Where the engine finds its subtables.
    pub(super) inputs: &'a Catalog,
    pub(super) prover: Prover<'a>,
    pub(super) meter: RunMeter<'a>,
    /// Tells which of a pack's tables are to be proved.
    pub(super) is_wanted: &'a IsWanted<'a>,
}

impl Executor<'_> {
    /// The part of a job that needs cores and memory.
    pub(super) fn work<'s>(&'s self, queued: &'s QueuedJob) -> Result<Publishing<'s>> {
        self.run.go_on()?;
        self.run.journal.begun(queued.kind, &queued.tables);
        let meter = self.meter.begin(queued);
        let publish = match (queued.job, queued.kind) {
            (Some(job), _) => self.solve(job, &meter),
            (None, JobKind::Prove) => self.prove(queued, &meter),
            (None, JobKind::Discard) => Ok(self.discard(queued)),
            (None, _) => self.shrink(queued, &meter),
        }?;
        meter.report(1.0);
        Ok(Box::new(move || {
            let began = Instant::now();
            let solved = publish()?;
            self.run.journal.ended(
                queued.kind,
                &queued.tables,
                queued.positions,
                began.elapsed().as_secs_f32(),
            );
            self.meter.end(queued);
            Ok(solved)
        }))
    }

    fn solve<'s>(&'s self, job: &'s Job, meter: &JobMeter) -> Result<Publishing<'s>> {
        let (run, catalog) = (self.run, self.run.catalog());
        let Solution { files, fingerprint } = run.solve(job, self.inputs, &|part| meter.report(part))?;
        Ok(Box::new(move || {
            let discards = run.settings.discards(job.batch.lead.class());
            let paths = Vec::from_iter(files.iter().map(|file| file.destination().to_owned()));
            for file in files {
                if discards { catalog.mark(file.destination()) } else { catalog.unmark(file.destination()) }?;
                catalog.publish(file)?;
            }
            // A pack that will go makes no other needless.
            for (path, contents) in paths.iter().zip(job.batch.outputs()).filter(|_| !discards) {
                catalog.remove_covered_by(path, &contents, run.observer)?;
            }
            Ok(Some(SolvedTables { batch: job.batch.clone(), positions: job.load.positions, fingerprint }))
        }))
    }

    /// Proves the wanted tables of a job's pack, in every folder that has it, unless they are recorded
    /// as checked. A pack that is to be discarded also gets its summary, while all that it leads to is there.
    fn prove(&self, job: &QueuedJob, meter: &JobMeter) -> Result<Publishing<'_>> {
        let (tables, memory) = (&job.tables, job.memory.try_into().unwrap_or(u64::MAX));
        let ledger = self.prover.ledger;
        let mut packs = self.run.catalog().of_class(tables.board, tables.class())?.packs;
        packs.retain(|pack| pack.contents() == tables);
        if let Some(absent) = tables.tables().find(|&table| packs.is_empty() && (self.is_wanted)(table)) {
            return Err(Error::missing(tables.collection(), absent));
        }
        let meter = Meter::new(meter, job.positions.try_into().unwrap_or(u64::MAX), "positions");
        let (mut passed, mut summary) = (Vec::new(), None);
        for pack in packs {
            let result = self.prover.check(&pack, self.is_wanted, memory, &meter)?;
            result.problems.into_iter().next().map_or(Ok(()), Err)?;
            passed.extend(result.passed);
            if job.summarises && self.run.catalog().is_home(pack.path()) && !ledger.is_summarised(pack.path())
            {
                summary = Some((ledger.see(&pack)?, self.summary(&pack, result.fingerprints)?));
            }
        }
        Ok(Box::new(move || {
            passed.into_iter().try_for_each(|pack| self.prover.record(pack))?;
            summary
                .map(|(pack, summary)| ledger.summarise(&pack, &summary, self.run.catalog()))
                .transpose()?;
            Ok(None)
        }))
    }

    /// What is to stay of a pack, all of whose tables have passed with these fingerprints.
    fn summary(
        &self,
        pack: &Pack,
        mut fingerprints: Vec<(Configuration, Fingerprint)>,
    ) -> Result<PackSummary> {
        let (contents, stats) = (pack.contents(), pack.stats()?);
        fingerprints.sort_by_key(|&(table, _)| contents.place(table));
        assert!(fingerprints.iter().map(|&(table, _)| table).eq(contents.tables()), "a pack is proved whole");
        let longest = longest_wins(&self.run.tablebase, pack, &stats, || self.run.go_on())?;
        let rest = fingerprints.into_iter().map(|(_, fingerprint)| fingerprint).zip(longest);
        Ok(PackSummary::new(pack.path(), contents.clone(), pack.bytes(), stats, rest))
    }

    /// Removes a pack, if what is on the disk at that moment allows it. Another run may have asked to keep it.
    fn discard(&self, job: &QueuedJob) -> Publishing<'_> {
        let catalog = self.run.catalog();
        let packs = Vec::from_iter(catalog.homes().map(|home| home.join(job.tables.path())));
        Box::new(move || {
            for pack in packs.iter().filter(|pack| catalog.is_marked(pack)) {
                if self.prover.ledger.is_summarised(pack) {
                    catalog.remove_marked(pack)?;
                } else {
                    self.run.observer.notice(&format!(
                        "note: keeping {}, since its proof is not on record",
                        pack.display()
                    ));
                }
            }
            Ok(None)
        })
    }

    /// The smaller form of a pack takes over its record.
    fn shrink(&self, job: &QueuedJob, meter: &JobMeter) -> Result<Publishing<'_>> {
        let (ledger, catalog) = (self.prover.ledger, self.run.catalog());
        let shrunk = self.run.shrink(ledger, &job.tables, |part| meter.report(part))?;
        Ok(Box::new(move || match shrunk {
            Some((file, Some(old))) => ledger.replace(&old, file, catalog).map(|()| None),
            Some((file, None)) => catalog.publish(file).map(|()| None),
            None => Ok(None),
        }))
    }
}

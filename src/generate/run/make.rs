//! The things that a run can be asked for, each from its survey of the folder to its last check.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Run;
use super::compare::SolvedTables;
use super::schedule;
use crate::engine::Batch;
use crate::generate::plan::jobs::Jobs;
use crate::generate::plan::survey::FolderSurvey;
use crate::generate::reuse::restore::Restorable;
use crate::probe::packs_with;
use crate::store::Pack;
use crate::text::counted;
use crate::verify::IsWanted;
use crate::{Configuration, Error, Result, TableInfo};

/// A run starts over as long as another program changes the folder under it, and this often when
/// no change can be seen.
const ATTEMPTS: usize = 4;
/// What only reads the folder is tried this often.
const READINGS: usize = 16;

impl Run<'_> {
    /// Makes what is missing of the selection, and gives its tables.
    pub(crate) fn make_selection(&self) -> Result<Vec<TableInfo>> {
        let ([early, all], mut attempts, mut last) = (self.batches()?, 1..ATTEMPTS, None);
        let deal = self.share.map(|share| share.deal(&all));
        let (solved, waiting) = loop {
            let survey = self.threads.install(|| again_if_replaced(|| self.survey(&all)))?;
            let (own, waiting) =
                deal.as_ref().map_or((all.clone(), None), |it| it.possible(&survey.held, &self.selection));
            let outcome = self.make(&early, &own, &survey);
            let seen = (survey.held, survey.stored);
            let has_changed = last.is_some_and(|last| last != seen);
            match outcome {
                Err(error) if is_stale(&error) && (has_changed || attempts.next().is_some()) => {
                    last = Some(seen)
                }
                outcome => break (outcome?, waiting),
            }
        };
        self.spares.free();
        // The survey has told of any file that is in the wrong place.
        let (board, men) = (self.selection.board, self.selection.most_men());
        let (ledger, is_selected) = (&self.ledger(), |table| self.selection.contains(table));
        let all = match self.settings.discarded_men {
            Some(_) => ledger.inventory(&self.tablebase, board, men, is_selected)?,
            None => self.catalog().inventory(board, men, is_selected)?,
        };
        let (counts, fingerprints) = self.threads.install(|| {
            let compare = || again_if_replaced(|| self.compare_with_shipped(ledger, &all, &solved));
            rayon::join(|| self.compare_legal_counts(ledger, &all.tables), compare)
        });
        counts.and(fingerprints)?;
        self.refuse_failed(ledger, &all.tables)?;
        waiting.map_or(Ok(all.tables), |waiting| Err(waiting.into()))
    }

    /// Solves one batch, whose subtables are there.
    pub(crate) fn make_batch(&self, batch: Batch) -> Result<()> {
        let mut survey = self.threads.install(|| again_if_replaced(|| self.survey_own(&batch)))?;
        // The plan asked for this job, perhaps because another needs its values stored again.
        survey.held = survey.stored.clone();
        let outcome = self.make(&[], std::slice::from_ref(&batch), &survey);
        outcome.map(drop).map_err(|error| error.needing(|| batch.lead.selection()))
    }

    /// Proves or shrinks the tables of one batch, which are there.
    pub(crate) fn prove_or_shrink(&self, batch: &Batch) -> Result<()> {
        let (board, tables) = (self.selection.board, FxHashSet::from_iter(batch.tables_written()));
        let packs = packs_with(&self.tablebase, board, &tables)?;
        let held: FxHashSet<Configuration> = packs.iter().flat_map(|pack| pack.contents().tables()).collect();
        if let Some(&absent) = tables.difference(&held).min() {
            return Err(Error::missing(self.selection.collection(), absent));
        }
        if self.settings.shrink.is_some() {
            self.threads.install(|| self.check_sources(&packs))?;
        }
        self.carry_out(&Jobs::default(), &packs, &|table| tables.contains(&table)).map(drop)
    }

    /// Shrinks each pack in the home folders that has a selected table.
    pub(crate) fn shrink_selection(&self) -> Result<()> {
        let (board, mut packs) = (self.selection.board, Vec::new());
        for men in 2..=self.selection.most_men() {
            self.remove_orphans(men);
            // Values are dropped on the strength of other files, so those must be sound.
            let found = self.catalog().of_men(board, men, |_| true)?;
            let found = self.threads.install(|| found.checked_nearby(self.observer));
            packs.extend(found.sound(self.catalog().source())?.packs);
        }
        self.carry_out(&Jobs::default(), &packs, &|table| self.selection.contains(table)).map(drop)
    }

    /// Solves what a survey found missing of some batches, unless it cannot fit.
    fn make(&self, early: &[Batch], all: &[Batch], survey: &FolderSurvey) -> Result<Vec<SolvedTables>> {
        let budget = self.settings.budget;
        budget.refuse_too_large(all, &survey.held)?;
        let jobs = self.threads.install(|| Jobs::new(early, all, survey, self.settings))?;
        if let Some(job) = jobs.to_do().find(|job| !job.fits) {
            return Err(budget.refusal(&job.batch, job.memory));
        }
        let taken = jobs.to_do().filter(|job| job.converts).map(|job| job.distinct.0 as u64).sum::<u64>();
        if taken > 0 {
            self.observer.notice(&format!(
                "taking the results of {} from another metric",
                counted(taken, "table", "tables")
            ));
        }
        let tables = jobs.tables();
        self.carry_out(&jobs, &survey.packs, &|table| tables.contains(&table))
    }

    /// Does some jobs, and proves and shrinks the wanted tables of theirs and of some `old` packs.
    fn carry_out(&self, jobs: &Jobs, old: &[Arc<Pack>], is_wanted: &IsWanted) -> Result<Vec<SolvedTables>> {
        let (agenda, room) = self.threads.install(|| self.agenda(jobs, old, is_wanted))?;
        let shrunk = self.threads.install(|| self.shrunk_inputs(jobs))?;
        let needed = [jobs.peak_disk(self.settings), room.growth(), Restorable::disk(&shrunk)];
        self.disks.refuse_more_than_free(needed.into_iter().fold(0, u128::saturating_add))?;
        self.keep(old, is_wanted)?;
        let inputs = self.threads.install(|| self.restore(&shrunk))?;
        schedule::run(self, &agenda, (room, &inputs.catalog), is_wanted)
    }

    /// Sees to it that no later run discards the packs that this one is asked to keep, and tells of those that
    /// it keeps although it discards their level.
    fn keep(&self, packs: &[Arc<Pack>], is_wanted: &IsWanted) -> Result<()> {
        let (catalog, mut kept) = (self.catalog(), 0u64);
        for pack in packs.iter().filter(|pack| pack.contents().tables().any(is_wanted)) {
            if !self.settings.discards(pack.contents().class()) {
                catalog.unmark(pack.path())?;
            } else if catalog.is_home(pack.path()) && !catalog.is_marked(pack.path()) {
                kept += 1;
            }
        }
        if kept > 0 {
            let files = counted(kept, "file", "files");
            self.observer.notice(&format!(
                "note: keeping {files} of the last level, which no run made to be discarded"
            ));
        }
        Ok(())
    }
}

/// Repeats some reading of the folder if another program has replaced a file under it, as `shrink` does.
fn again_if_replaced<T>(read: impl Fn() -> Result<T>) -> Result<T> {
    let mut tries = std::iter::repeat_with(&read).take(READINGS - 1);
    tries.find(|outcome| !outcome.as_ref().is_err_and(Error::is_not_found)).unwrap_or_else(&read)
}

/// Whether an error may come from a file that has changed since it was checked.
fn is_stale(error: &Error) -> bool {
    matches!(error, Error::Missing { .. } | Error::Damaged { proper: None, .. }) || error.is_not_found()
}

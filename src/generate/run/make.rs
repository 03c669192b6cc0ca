//! The things that a run can be asked for, each from its survey of the folder to its last check.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Run;
use super::agenda::agenda;
use super::budget::refuse_full_disk;
use super::compare::SolvedTables;
use super::schedule;
use crate::engine::Batch;
use crate::generate::plan::jobs::Jobs;
use crate::generate::plan::survey::Survey;
use crate::probe::packs_with;
use crate::store::Pack;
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
        let solved = loop {
            let survey = self.threads.install(|| again_if_replaced(|| self.survey(&all)))?;
            let outcome = self.make(&early, &all, &survey);
            let seen = (survey.held, survey.stored);
            let has_changed = last.is_some_and(|last| last != seen);
            match outcome {
                Err(error) if is_stale(&error) && (has_changed || attempts.next().is_some()) => {
                    last = Some(seen)
                }
                outcome => break outcome?,
            }
        };
        self.spares.free();
        // The survey has told of any file that is in the wrong place.
        let (board, men) = (self.selection.board, self.selection.most_men());
        let tables = self.catalog().inventory(board, men, |table| self.selection.contains(table))?.tables;
        let ledger = &self.ledger();
        let (counts, fingerprints) = self.threads.install(|| {
            let compare = || again_if_replaced(|| self.compare_with_shipped(ledger, &tables, &solved));
            rayon::join(|| self.compare_legal_counts(ledger, &tables), compare)
        });
        counts.and(fingerprints)?;
        self.refuse_failed(ledger, &tables).map(|()| tables)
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

    /// Shrinks each pack in the home folder that has a selected table.
    pub(crate) fn shrink_selection(&self) -> Result<()> {
        let (board, mut packs) = (self.selection.board, Vec::new());
        for men in 2..=self.selection.most_men() {
            self.remove_orphans(men);
            // Values are dropped on the strength of other files, so those must be sound.
            let found = self.catalog().of_men(board, men, |_| true)?;
            let found =
                self.threads.install(|| found.checked(|pack| self.go_on().and_then(|()| pack.check())));
            packs.extend(found.sound(self.catalog().source())?.packs);
        }
        self.carry_out(&Jobs::default(), &packs, &|table| self.selection.contains(table)).map(drop)
    }

    /// Solves what a survey found missing of some batches, unless it cannot fit.
    fn make(&self, early: &[Batch], all: &[Batch], survey: &Survey) -> Result<Vec<SolvedTables>> {
        let budget = self.settings.budget;
        budget.refuse_too_large(all, &survey.held)?;
        let jobs = self.threads.install(|| Jobs::new(early, all, survey, self.settings))?;
        if let Some(job) = jobs.to_do().find(|job| !job.fits) {
            return Err(budget.refusal(&job.batch, job.memory));
        }
        refuse_full_disk(self.catalog().home(), jobs.peak_disk(self.settings.shrink))?;
        let tables = FxHashSet::from_iter(jobs.all().iter().flat_map(|job| job.batch.tables_written()));
        self.carry_out(&jobs, &survey.packs, &|table| tables.contains(&table))
    }

    /// Does some jobs, and proves and shrinks the wanted tables of theirs and of some `old` packs.
    fn carry_out(&self, jobs: &Jobs, old: &[Arc<Pack>], is_wanted: &IsWanted) -> Result<Vec<SolvedTables>> {
        let agenda =
            self.threads.install(|| self.list(old, is_wanted).map(|old| agenda(jobs, old, self.settings)))?;
        schedule::run(self, &agenda, is_wanted)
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

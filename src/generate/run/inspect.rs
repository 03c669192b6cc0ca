//! Looking through the folders for a run's survey.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Run;
use crate::engine::Batch;
use crate::generate::plan::survey::FolderSurvey;
use crate::generate::reuse::restore::Restorable;
use crate::index::Class;
use crate::store::Found;
use crate::{Error, PawnRanks, Result};

impl Run<'_> {
    /// The packs of the batches' classes, going by their headers alone.
    pub(crate) fn survey_headers(&self, batches: &[Batch]) -> Result<FolderSurvey> {
        self.completed(FolderSurvey::of(self.open(batches)?.packs), batches)
    }

    /// Checks every checksum of the batches' classes, and discards damaged packs and orphaned temporary files.
    pub(crate) fn survey(&self, batches: &[Batch]) -> Result<FolderSurvey> {
        if !batches.is_empty() {
            (2..=self.selection.board.area()).for_each(|men| self.remove_orphans(men));
        }
        let survey = self.survey_found(self.open(batches)?)?;
        self.tidy_summaries()?;
        self.completed(survey, batches)
    }

    /// A survey of some batches, with what can be had of them other than by solving.
    fn completed(&self, mut survey: FolderSurvey, batches: &[Batch]) -> Result<FolderSurvey> {
        for Restorable { pack, .. } in Restorable::among(&survey.packs, self.settings) {
            survey.stored.add(pack.contents().tables(), pack.contents().pawn_ranks);
        }
        self.with_discarded(FolderSurvey { convertible: self.convertible(batches)?, ..survey })
    }

    /// If the run discards, removes the damaged summaries of that level, and the marks that outlived their packs.
    fn tidy_summaries(&self) -> Result<()> {
        let (Some(men), catalog) = (self.settings.discarded_men, self.catalog()) else { return Ok(()) };
        let (summaries, faults) = catalog.summaries(self.selection.board, men, |_| true)?;
        summaries.iter().try_for_each(|summary| catalog.unmark(&summary.pack))?;
        faults.into_iter().try_for_each(|(_, fault)| match fault {
            Error::Damaged { path, .. } => catalog.set_aside(&path, self.observer),
            fault => Err(fault),
        })
    }

    /// If the run discards, adds the tables that it need not solve again: those that were proved here before
    /// they went.
    fn with_discarded(&self, mut survey: FolderSurvey) -> Result<FolderSurvey> {
        let (Some(men), ledger) = (self.settings.discarded_men, self.ledger()) else { return Ok(survey) };
        let (summaries, _) = self.catalog().summaries(self.selection.board, men, |_| true)?;
        let (proved, others): (Vec<_>, Vec<_>) =
            summaries.into_iter().partition(|summary| ledger.check_of(&summary.pack).is_some());
        proved.iter().for_each(|summary| survey.add_discarded(&summary.contents));
        let is_open = |table| self.selection.contains(table) && !survey.held.has(table, PawnRanks::Middle);
        if others.iter().any(|summary| summary.contents.tables().any(is_open)) {
            self.observer
                .notice("note: some discarded tables are not proved here, so they must be solved again");
        }
        let level = survey.packs.iter().filter(|pack| pack.contents().class().men() == men);
        let unproved = level.filter(|pack| ledger.check_of(pack.path()).is_none());
        survey.unproved = unproved.flat_map(|pack| pack.contents().tables()).collect();
        Ok(survey)
    }

    /// The same for just the packs that have a table of one batch. A class may fill many disks.
    pub(crate) fn survey_own(&self, batch: &Batch) -> Result<FolderSurvey> {
        self.remove_orphans(batch.lead.class().men());
        let (mut found, outputs) = (self.open(std::slice::from_ref(batch))?, batch.outputs());
        found.packs.retain(|pack| outputs.iter().any(|own| own.overlaps(pack.contents())));
        found.faults.retain(|fault| {
            fault.file().is_none_or(|file| outputs.iter().any(|own| file.ends_with(own.path())))
        });
        Ok(FolderSurvey {
            convertible: self.convertible(std::slice::from_ref(batch))?,
            ..self.survey_found(found)?
        })
    }

    pub(crate) fn remove_orphans(&self, men: usize) {
        self.catalog().remove_orphans(self.selection.board, men, self.observer);
    }

    fn survey_found(&self, found: Found) -> Result<FolderSurvey> {
        let (catalog, ledger, observer) = (self.catalog(), self.ledger(), self.observer);
        let Found { packs, mut faults } = found.checked_nearby(observer);
        // A file that cannot be read, or that a later release wrote, may be sound: leave it alone.
        if let Some(place) = faults.iter().position(|fault| !matches!(fault, Error::Damaged { .. })) {
            return Err(faults.swap_remove(place));
        }
        for fault in faults {
            match &fault {
                Error::Damaged { path, proper: None, .. } => {
                    catalog.discard(path, observer)?;
                    ledger.note_damage(&fault)?;
                }
                misplaced => observer.notice(&format!("{misplaced}; it is left alone")),
            }
        }
        Ok(FolderSurvey::of(packs))
    }

    /// The packs of the batches' classes, and an error for each that does not open.
    pub(crate) fn open(&self, batches: &[Batch]) -> Result<Found> {
        let classes: FxHashSet<Class> = batches.iter().map(|batch| batch.lead.class()).collect();
        let levels: BTreeSet<_> =
            batches.iter().map(|Batch { lead }| (lead.board, lead.class().men())).collect();
        let of_level =
            |(board, men)| self.catalog().of_men(board, men, |class| classes.contains(&class.lead()));
        let mut all = Found::default();
        for found in levels.into_par_iter().map(of_level).collect::<Result<Vec<_>>>()? {
            all.packs.extend(found.packs);
            all.faults.extend(found.faults);
        }
        Ok(all)
    }
}

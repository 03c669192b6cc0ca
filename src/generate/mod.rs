//! Choosing, ordering and running the jobs that make a selection's tables.

mod budget;
mod estimate;
mod jobs;
mod order;
mod schedule;
mod shrink;
mod survey;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use budget::{Budget, bytes};
pub(crate) use estimate::Pace;
pub(crate) use jobs::{Job, Jobs};
pub(crate) use order::Order;
pub(crate) use shrink::Depth;

use self::survey::Survey;
use crate::progress::Progress;
use crate::solve::{Batch, Choice, Solver, Spares};
use crate::store::{Access, Catalog, Staged};
use crate::{Error, Result, Selection, TableInfo};

/// Solves a selection of configurations, and all that they depend on, into a folder of tables.
///
/// Tables that are already there are checked and kept, so a call that was cut short can simply be
/// repeated. It works on rayon's current thread pool and prints nothing.
///
/// # Errors
/// [`Error::Limit`] at once if the work cannot fit in the machine's memory or disk, and
/// [`Error::Io`] if a file cannot be written.
pub fn generate(selection: &Selection, folder: impl AsRef<Path>) -> Result<()> {
    Run::new(selection, vec![folder.as_ref().to_owned()])?.generate()
}

/// A selection to make, and how.
pub(crate) struct Run<'a> {
    pub(crate) selection: &'a Selection,
    pub(crate) catalog: Catalog,
    pub(crate) budget: Budget,
    pub(crate) order: Order,
    /// How far to shrink each table once no job needs it.
    pub(crate) shrinks: Option<Depth>,
    pub(crate) shows_progress: bool,
    /// Ends the run with [`Error::Stopped`] when it is set.
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) kernel: Choice,
    pub(crate) spares: Spares,
}

impl<'a> Run<'a> {
    /// How often a run starts over because another program has changed the folder under it.
    const ATTEMPTS: usize = 4;

    /// Subtables are read from any of the folders, and new tables go to the first.
    pub(crate) fn new(selection: &'a Selection, folders: Vec<std::path::PathBuf>) -> Result<Run<'a>> {
        selection.check()?;
        Ok(Run {
            selection,
            catalog: Catalog::new(folders, selection.pieces, Access::Read),
            budget: Budget::new(None)?,
            order: Order::Men,
            shrinks: None,
            shows_progress: false,
            stop: Arc::default(),
            kernel: Choice::from_environment()?,
            spares: Spares::default(),
        })
    }

    /// The jobs, with those marked as done whose files open. Nothing is changed.
    pub(crate) fn plan(&self) -> Result<Jobs> {
        let batches = jobs::rectangles(self.selection)?;
        Jobs::new(batches.clone(), &Survey::glance(&self.catalog, &batches)?, self.budget, self.order)
    }

    pub(crate) fn generate(&self) -> Result<()> {
        let batches = jobs::rectangles(self.selection)?;
        let mut attempts = 1..;
        loop {
            let survey = Survey::inspect(&self.catalog, &batches, self.shows_progress, &self.stop)?;
            self.budget.refuse_too_large(&batches, &survey)?;
            match self.work(&Jobs::new(batches.clone(), &survey, self.budget, self.order)?) {
                Err(error) if is_stale(&error) && attempts.next() < Some(Run::ATTEMPTS) => {}
                outcome => return outcome,
            }
        }
    }

    /// Does one job of a plan, whose subtables must be there.
    pub(crate) fn generate_only(&self, batch: &Batch) -> Result<()> {
        let batches = [batch.clone()];
        let mut survey = Survey::inspect(&self.catalog, &batches, false, &self.stop)?;
        // The plan asked for this job, perhaps because another needs its values stored again.
        survey.forget_derived();
        self.budget.refuse_too_large(&batches, &survey)?;
        self.work(&Jobs::new(batches.into(), &survey, self.budget, self.order)?)
    }

    /// The selected tables that are there.
    pub(crate) fn tables(&self) -> Result<Vec<TableInfo>> {
        let mut tables = Vec::new();
        for men in 2..=self.selection.most_men() {
            tables.extend(
                self.catalog
                    .of_men(self.selection.board, men, |_| true)?
                    .tables(|table| self.selection.contains(table))?,
            );
        }
        Ok(tables)
    }

    fn work(&self, jobs: &Jobs) -> Result<()> {
        if let Some(job) = jobs.to_do().find(|job| !job.fits) {
            return Err(self.budget.refusal(&job.batch, job.memory));
        }
        budget::refuse_full_disk(self.catalog.home(), jobs.peak_disk(self.shrinks))?;
        let positions = jobs.to_do().map(|job| job.positions).sum::<u128>();
        schedule::run(self, jobs, &self.progress(positions))
    }

    /// Solves one job, and tells `report` the part that is done.
    fn solve(&self, job: &Job, report: &(dyn Fn(f64) + Sync)) -> Result<Vec<Staged>> {
        self.go_on()?;
        let (cache, lists, Run { catalog, spares, stop, .. }) =
            (job.cache as usize, job.lists as usize, self);
        Solver { batch: &job.batch, catalog, cache, lists, spares, stop, report }.solve(self.kernel)
    }

    fn go_on(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
    }

    fn progress(&self, positions: u128) -> Progress {
        if self.shows_progress {
            Progress::new(positions.try_into().unwrap_or(u64::MAX), "positions")
        } else {
            Progress::hidden()
        }
    }
}

/// Whether an error may come from a file that has changed since it was checked.
fn is_stale(error: &Error) -> bool {
    matches!(error, Error::Missing { .. } | Error::Damaged { .. }) || error.is_not_found()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    /// The files of 3x4 through five men, with this much memory for lists of moves.
    fn files_with_lists_of(lists: u128) -> Result<Vec<Vec<u8>>> {
        let (selection, folder) = (Selection::through(Board::new(3, 4)?, 5), tempfile::tempdir().unwrap());
        let (run, mut files) = (Run::new(&selection, vec![folder.path().to_owned()])?, Vec::new());
        for job in run.plan()?.all() {
            for file in run.solve(&Job { batch: job.batch.clone(), lists, ..*job }, &|_| {})? {
                let path = file.destination().to_owned();
                file.publish()?;
                files.push(std::fs::read(path).unwrap());
            }
        }
        Ok(files)
    }

    #[test]
    fn the_files_are_the_same_whether_all_lists_are_kept_or_some_or_none() -> Result<()> {
        let all = files_with_lists_of(1 << 30)?;
        assert!(all.len() > 20);
        assert!(files_with_lists_of(100 << 10)? == all);
        assert!(files_with_lists_of(0)? == all);
        Ok(())
    }
}

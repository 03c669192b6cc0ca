//! Making tables, for users of the library.

use std::path::Path;

use super::options::{Order, Settings, Shrink};
use super::plan::Plan;
use super::plan::cost::calibration::time_factor;
use super::plan::cost::selection::Cost;
use super::plan::share::WorkShare;
use super::run::Run;
use super::run::budget::Budget;
use super::run::journal::Journal;
use super::run::limits::Limits;
#[cfg(doc)]
use crate::Error;
use crate::engine::{Batch, KingLanes, SpareArrays};
use crate::error::Usage;
use crate::machine::{Threads, descriptors, memory_budget_on, threads_and_observer};
use crate::processor::Processor;
use crate::{Observer, Result, Selection, TableInfo, Tablebase};

/// Solves a selection of configurations, and all that they depend on, into a folder of tables.
///
/// This is a [`Generator`] with no options. Tables that are already there are checked and kept, so a
/// call that was cut short can simply be repeated.
///
/// # Errors
/// Those of [`Generator::run`].
pub fn generate(selection: &Selection, folder: impl AsRef<Path>) -> Result<()> {
    Generator::new(&Tablebase::open_all([folder], selection.pieces), selection).run().map(drop)
}

/// Makes the tables of a selection, and all that they depend on.
///
/// New tables go to the tablebase's first folder, or [its first few](Tablebase::writing_to). Those in any of its folders are checked and kept,
/// so a run that was cancelled or killed goes on when it is repeated.
///
/// ```
/// use minitb::{Generator, Selection, Shrink, Tablebase};
///
/// let folder = tempfile::tempdir()?;
/// let (tablebase, selection) = (Tablebase::open(&folder), Selection::through("3x4".parse()?, 3));
/// let generator = Generator::new(&tablebase, &selection).threads(2).memory(1 << 30).shrink(Shrink::Full);
/// assert!(generator.plan()?.jobs().all(|job| job.fits() && !job.is_done()));
/// assert_eq!(generator.run()?.len(), 11);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Generator<'a> {
    tablebase: &'a Tablebase,
    selection: &'a Selection,
    threads: Option<usize>,
    memory: Option<u64>,
    order: Order,
    shrink: Option<Shrink>,
    verifies: bool,
    discards: bool,
    share: Option<WorkShare>,
    state: Option<&'a Path>,
    observer: &'a dyn Observer,
    journal: &'a dyn Journal,
}

impl<'a> Generator<'a> {
    /// A generator that works on rayon's current thread pool, in three quarters of the machine's
    /// memory, and leaves tables in the form that is fastest to read.
    pub fn new(tablebase: &'a Tablebase, selection: &'a Selection) -> Generator<'a> {
        Generator {
            tablebase,
            selection,
            threads: None,
            memory: None,
            order: Order::Men,
            shrink: None,
            verifies: false,
            discards: false,
            share: None,
            state: None,
            observer: &(),
            journal: &(),
        }
    }

    threads_and_observer!('a);

    /// Stays within this many bytes. Less means smaller jobs and more time, never other values.
    pub fn memory(self, bytes: u64) -> Generator<'a> {
        Generator { memory: Some(bytes), ..self }
    }

    /// Chooses what is finished first. The values are the same in every order, and so are the
    /// files, but for [`Order::Possible`].
    pub fn order(self, order: Order) -> Generator<'a> {
        Generator { order, ..self }
    }

    /// Shrinks each table as soon as no job needs it.
    pub fn shrink(self, shrink: Shrink) -> Generator<'a> {
        Generator { shrink: Some(shrink), ..self }
    }

    /// Proves each table as a [`Verifier`](crate::Verifier) does, before any shrinking, and records
    /// that. Tables that have passed here before, and not failed since, are passed over.
    pub fn verify(self) -> Generator<'a> {
        Generator { verifies: true, ..self }
    }

    /// Proves each table, and removes each new one with the selection's most men as soon as no job needs it,
    /// in an order that keeps few on the disk. Its figures, fingerprint and longest wins stay, for
    /// [`Generator::run`], [`Verifier::manifest`](crate::Verifier::manifest) and
    /// [`Finder::longest`](crate::Finder::longest). A run that does not discard solves it again.
    ///
    /// Tables that another kind of run has made or asked for are never removed, and none with the most men is
    /// shrunk. It cannot go with another [order](Generator::order), or with [`Generator::run_job`].
    ///
    /// ```
    /// use minitb::{Generator, Selection, Tablebase};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let (tablebase, selection) = (Tablebase::open(&folder), Selection::through("3x4".parse()?, 3));
    /// assert_eq!(Generator::new(&tablebase, &selection).discard().run()?.len(), 11);
    /// assert_eq!(tablebase.tables(selection.board)?.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn discard(self) -> Generator<'a> {
        Generator { verifies: true, discards: true, ..self }
    }

    /// Makes only one share of the tables with the most men, of so many that take about equally long. Shares count
    /// from 1, and depend only on the selection and the release. It cannot go with discarding or another order.
    ///
    /// Promotions lead to other shares. So a run does what it can, and then fails with
    /// [`Failure::Waiting`](crate::error::Failure::Waiting) until their tables are in one of the folders.
    pub fn share(self, number: usize, of: usize) -> Generator<'a> {
        Generator { share: Some(WorkShare { number, of }), ..self }
    }

    /// The same as [`Verifier::state`](crate::Verifier::state).
    pub fn state(self, folder: &'a Path) -> Generator<'a> {
        Generator { state: Some(folder), ..self }
    }

    /// Tells a journal of each job.
    #[cfg(feature = "cli")]
    pub(crate) fn journal(self, journal: &'a dyn Journal) -> Generator<'a> {
        Generator { journal, ..self }
    }

    /// Makes what is missing, and gives the selected tables by rising number of men.
    ///
    /// # Errors
    /// At once: [`Error::Memory`] or [`Error::Disk`] if the work does not fit, and [`Error::Limit`]
    /// or [`Error::Usage`] for a selection or an option that makes no sense. Later: [`Error::Io`] if
    /// a file cannot be written, [`Error::Failed`] if a table fails its proof or a level differs from
    /// its shipped fingerprint, and [`Error::Stopped`].
    pub fn run(&self) -> Result<Vec<TableInfo>> {
        self.start()?.make_selection()
    }

    /// Does the one job that has this [name](crate::PlannedJob::name) in a plan, as a worker of a
    /// cluster does. Of the selection only the board, the game and the pawn ranks count. It reads
    /// no table that the job does not need.
    ///
    /// With [`Generator::verify`] it does the [proof](crate::PlannedJob::is_proof) of that name instead.
    /// With [`Generator::shrink`] it shrinks the job's files, which no job that solves can then read.
    ///
    /// # Errors
    /// Those of [`Generator::run`], and [`Error::Missing`] unless the job's subtables are there.
    pub fn run_job(&self, name: &str) -> Result<()> {
        if self.discards {
            return Err(Usage::DiscardingJob.into());
        }
        let run = self.clone().order(Order::default()).start()?;
        let batch = Batch::parse(name, self.selection)?;
        if self.verifies || self.shrink.is_some() {
            run.prove_or_shrink(&batch)
        } else {
            run.make_batch(batch)
        }
    }

    /// Shrinks each file of the first folder that has a selected table, and solves nothing. It goes
    /// as far as [`Generator::shrink`] says, or else all the way.
    ///
    /// # Errors
    /// [`Error::Damaged`] or [`Error::Io`] if a file cannot be read or written, and [`Error::Stopped`].
    pub fn shrink_existing(&self) -> Result<()> {
        let shrink = self.shrink.or(Some(Shrink::Full));
        Generator { shrink, verifies: false, discards: false, order: Order::default(), ..self.clone() }
            .start()?
            .shrink_selection()
    }

    /// What [`Generator::run`] would do, and at what cost. Nothing is changed, and the threads and
    /// the memory may be those of another machine. It times a small job to gauge this one's cores.
    ///
    /// # Errors
    /// [`Error::Limit`] or [`Error::Usage`] for a selection that makes no sense, or that no disk could hold.
    pub fn plan(&self) -> Result<Plan> {
        let run = self.prepare_plan()?;
        Cost::refuse_absurd(&run.selection)?;
        Plan::new(&run, time_factor()?)
    }

    /// The same, for the cores of the machine that the cost model is fitted to.
    pub(crate) fn rough_plan(&self) -> Result<Plan> {
        Plan::new(&self.prepare_plan()?, 1.0)
    }

    /// A plan may be for more memory than this machine has.
    fn prepare_plan(&self) -> Result<Run<'a>> {
        self.prepare(self.memory.map_or_else(|| memory_budget_on(Threads::count(self.threads)?, None), Ok)?)
    }

    /// A run on the current threads, within this many bytes.
    pub(super) fn prepare(&self, memory: u64) -> Result<Run<'a>> {
        let Generator { tablebase, selection, order, shrink, verifies, state, observer, journal, .. } = *self;
        let budget = Budget::new(memory, Threads::count(self.threads)?);
        tablebase.accept(selection)?;
        if self.discards && order != Order::default() {
            return Err(Usage::DiscardingInOrder.into());
        }
        if self.share.is_some() && (self.discards || order != Order::default()) {
            return Err(Usage::ShareInOrder.into());
        }
        self.share.map(WorkShare::check).transpose()?;
        let discarded_men = self.discards.then(|| selection.most_men());
        let settings = Settings {
            budget,
            order,
            shrink,
            verifies,
            discarded_men,
            lanes: KingLanes::from_environment()?,
        };
        tablebase.catalog().close_files();
        let (early, selection) = order.split(selection)?;
        let limits = Limits::new(budget, descriptors());
        let homes = tablebase.catalog().home_count;
        let tablebase =
            Tablebase::new(tablebase.folders(), selection.pieces, limits.open_files, 0).writing_to(homes);
        Ok(Run {
            disks: tablebase.catalog().disks()?,
            share: self.share,
            tablebase: tablebase.of_collection(selection.collection()),
            selection,
            early,
            settings,
            limits,
            state,
            observer,
            journal,
            threads: Threads::CURRENT,
            processor: Processor::from_environment()?,
            spares: SpareArrays::default(),
        })
    }

    fn start(&self) -> Result<Run<'a>> {
        let run = self.prepare(memory_budget_on(Threads::count(self.threads)?, self.memory)?)?;
        Ok(Run { threads: Threads::start(self.threads)?, ..run })
    }
}

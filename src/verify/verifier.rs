//! Checking a selection's tables, for users of the library.

use std::path::Path;

use super::inspection::{Depth, Inspection};
use super::manifest::ManifestEntry;
use super::prover::Prover;
use super::report::Report;
use super::trust::Ledger;
use crate::machine::{Threads, memory_budget, threads_and_observer};
use crate::{Configuration, Fingerprint, Observer, Result, Selection, Tablebase};

/// The most that a full check spends on the models of shrunk files, and on its sample.
const FULL_CACHE: u64 = 64 << 20;

/// Checks tables by a second method, which shares no rules with the engine that made them.
///
/// ```
/// use minitb::{Selection, Tablebase, Verifier};
///
/// let (folder, selection) = (tempfile::tempdir()?, Selection::through("4x4".parse()?, 3));
/// minitb::generate(&selection, &folder)?;
/// let report = Verifier::new(&Tablebase::open(&folder), &selection).run()?;
/// assert!(report.is_ok());
/// assert_eq!(report.positions(), 21 + 3_378);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Verifier<'a> {
    tablebase: &'a Tablebase,
    selection: &'a Selection,
    depth: Depth,
    resumes: bool,
    expected: &'a [(Configuration, Fingerprint)],
    threads: Option<usize>,
    memory: Option<u64>,
    state: Option<&'a Path>,
    observer: &'a dyn Observer,
}

impl<'a> Verifier<'a> {
    /// A full check on rayon's current thread pool, in three quarters of the machine's memory.
    /// Tables that are selected by name or by their number of men must be there.
    pub fn new(tablebase: &'a Tablebase, selection: &'a Selection) -> Verifier<'a> {
        Verifier {
            tablebase,
            selection,
            depth: Depth::Full,
            resumes: false,
            expected: &[],
            threads: None,
            memory: None,
            state: None,
            observer: &(),
        }
    }

    /// Checks fewer values, or by the plain method.
    pub fn depth(self, depth: Depth) -> Verifier<'a> {
        Verifier { depth, ..self }
    }

    /// Passes over the values of the files that have passed here before, and not failed since. Every checksum
    /// is checked either way.
    pub fn resume(self) -> Verifier<'a> {
        Verifier { resumes: true, ..self }
    }

    /// Also reports each of these tables that is selected, and is missing or has another fingerprint.
    pub fn expect(self, manifest: &'a [(Configuration, Fingerprint)]) -> Verifier<'a> {
        Verifier { expected: manifest, ..self }
    }

    threads_and_observer!('a);

    /// Stays within this many bytes.
    pub fn memory(self, bytes: u64) -> Verifier<'a> {
        Verifier { memory: Some(bytes), ..self }
    }

    /// Keeps [what makes a record one's own](crate::Standing) in this folder, instead of `MINITB_STATE` or the
    /// system's place for state.
    pub fn state(self, folder: &'a Path) -> Verifier<'a> {
        Verifier { state: Some(folder), ..self }
    }

    /// Makes the checks. What is wrong with the tables is in the report. A full check records each
    /// file that passes, and any check records each that fails.
    ///
    /// # Errors
    /// [`Error::NoTables`](crate::Error::NoTables) or [`Error::Missing`](crate::Error::Missing) if there is
    /// nothing to check or too little, and [`Error::Stopped`](crate::Error::Stopped) if it is cancelled
    /// before it has found anything wrong.
    pub fn run(&self) -> Result<Report> {
        // Only a full check records files, so only that needs to hash them.
        self.inspect(self.resumes || self.depth != Depth::Full, |inspection| {
            inspection.run(self.depth, self.expected)
        })
    }

    /// The fingerprint of each selected table, and whether it is proved. Nothing is checked: both are
    /// taken from this installation's records, and a table without one is read.
    ///
    /// # Errors
    /// Those of [`Verifier::run`], and [`Error::Damaged`](crate::Error::Damaged).
    pub fn manifest(&self) -> Result<Vec<ManifestEntry>> {
        self.clone().resume().inspect(true, |inspection| inspection.manifest())
    }

    fn inspect<T: Send>(
        &self,
        trusts_stamps: bool,
        work: impl FnOnce(&Inspection) -> Result<T> + Send,
    ) -> Result<T> {
        let tablebase = self.tablebase.accept(self.selection)?;
        let memory = memory_budget(self.memory)?;
        // The plain method reads everything through the tablebase's cache, and the bulk method little.
        let cache = if self.depth == Depth::Full { (memory / 16).min(FULL_CACHE) } else { memory / 2 };
        let tablebase = &tablebase.with_cache(cache);
        let Verifier { selection, resumes, observer, .. } = *self;
        let ledger = Ledger::open(tablebase.folders(), self.state);
        let ledger = if trusts_stamps { ledger } else { ledger.hashing_every_file() };
        let prover = Prover::new(tablebase, &ledger, resumes, observer);
        let inspection = Inspection { tablebase, selection, prover, memory: memory - cache, observer };
        Threads::start(self.threads)?.install(|| work(&inspection))
    }
}

//! The checks of one verification, in their order: the files, their [`figures`], their [`values`] and their
//! [`fingerprints`].

pub(super) mod figures;
mod fingerprints;
mod values;

use rustc_hash::FxHashSet;

use super::prover::Prover;
use super::report::Report;
use super::trust::Standing;
use crate::error::Failure;
use crate::probe::{check_files, packs_with, selected_tables};
use crate::text::counted;
use crate::{Configuration, Error, Fingerprint, Observer, Result, Selection, TableInfo, Tablebase};

/// What the process takes before it checks anything, and for each table that it lists.
const RESERVE: u64 = 12 << 20;
const RESERVE_A_TABLE: u64 = 1024;

/// Which values are checked, besides the checksums and counts that always are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// None.
    Quick,
    /// Some random positions of each table.
    Sample {
        /// How many, unless the table has no more.
        size: u64,
        /// Which; the same seed gives the same positions.
        seed: u64,
    },
    /// All, one position at a time and read as a probe does. It takes many times as long as a full
    /// check, and leaves no record.
    Plain,
    /// All, in bulk, which proves them.
    #[default]
    Full,
}

/// A verification under way.
pub(super) struct Inspection<'a> {
    pub(super) tablebase: &'a Tablebase,
    pub(super) selection: &'a Selection,
    pub(super) prover: Prover<'a>,
    /// The bytes that it may take beside the tablebase's cache.
    pub(super) memory: u64,
    pub(super) observer: &'a dyn Observer,
}

impl Inspection<'_> {
    pub(super) fn run(&self, depth: Depth, expected: &[(Configuration, Fingerprint)]) -> Result<Report> {
        let (board, mut report) = (self.selection.board, Report::default());
        let tables = match selected_tables(self.tablebase, self.selection) {
            // The manifest is to name every table that is missing, and not just the first.
            Err(missing @ Error::Missing { .. }) if !expected.is_empty() => {
                report.problems.push(missing);
                let is_selected = |table: &TableInfo| self.selection.contains(table.configuration);
                self.tablebase.tables(board).map(|all| all.into_iter().filter(is_selected).collect())
            }
            tables => tables,
        };
        let bad_files = self.bad_files(tables.as_deref().ok(), &mut report)?;
        if !bad_files.is_empty() {
            // Values read from or around a bad file would only report the same fault again.
            return Ok(Report { problems: bad_files, ..Report::default() });
        }
        let tables = tables?;
        self.note_discarded(&mut report)?;
        let packs = packs_with(self.tablebase, board, &names(&tables))?;
        self.check_figures(&tables, depth, &mut report)?;
        // The values may take hours, and the run may be killed in them.
        self.prover.ledger.blame(self.tablebase, board, &report.suspects)?;
        self.compare_with_published(&tables, &mut report);

        report.tables = tables.iter().map(|table| (table.clone(), 0)).collect();
        let checked = match depth {
            Depth::Full => self.check_in_bulk(&packs, &mut report),
            _ => self.check_plainly(depth, &mut report).and_then(|()| {
                let wanted = if depth == Depth::Plain {
                    names(&tables)
                } else {
                    expected.iter().map(|&(table, _)| table).collect()
                };
                self.read_fingerprints(&packs, wanted)
            }),
        };
        match checked {
            Ok(found) => self.compare_fingerprints(&tables, &found, expected, &mut report),
            Err(Error::Stopped) if report.is_ok() => return Err(Error::Stopped),
            Err(Error::Stopped) => report.notes.push("the check was stopped before the end".into()),
            // Another run that keeps changing the files says nothing against them.
            Err(error) if error.is_not_found() && report.is_ok() => return Err(error),
            Err(problem) => report.problems.push(problem),
        }
        self.conclude(&tables, depth, &mut report)?;
        let mut seen = FxHashSet::default();
        report.problems.retain(|problem| seen.insert(problem.to_string()));
        Ok(report)
    }

    /// Records what has failed, and finds how the tables stand now. A failure that was seen earlier still counts.
    fn conclude(&self, tables: &[TableInfo], depth: Depth, report: &mut Report) -> Result<()> {
        let (board, ledger) = (self.selection.board, self.prover.ledger);
        let noted = report.problems.iter().try_for_each(|problem| ledger.note_damage(problem));
        report.problems.extend(noted.and(ledger.blame(self.tablebase, board, &report.suspects)).err());
        let standings = ledger.standings(self.tablebase, board, names(tables))?;
        report.standings = tables.iter().map(|table| standings[&table.configuration]).collect();
        let failed = report.standings.iter().filter(|&&standing| standing == Standing::Failed).count();
        if failed > 0 && report.is_ok() {
            let earlier = Failure::EarlierTables(failed as u64);
            match depth {
                Depth::Full => report.fail([], earlier),
                _ => report.notes.push(earlier.to_string()),
            }
        }
        Ok(())
    }

    /// Says so if selected tables have only a summary, which has no values to check.
    fn note_discarded(&self, report: &mut Report) -> Result<()> {
        let (board, mut gone) = (self.selection.board, FxHashSet::default());
        for men in 2..=self.selection.most_men() {
            let (summaries, _) = self.tablebase.catalog().summaries(board, men, |_| true)?;
            gone.extend(summaries.iter().flat_map(|summary| summary.contents.tables()));
        }
        gone.retain(|&table| self.selection.contains(table));
        for pack in packs_with(self.tablebase, board, &gone)? {
            pack.contents().tables().for_each(|table| _ = gone.remove(&table));
        }
        if !gone.is_empty() {
            let tables = counted(gone.len() as u64, "table was", "tables were");
            report.notes.push(format!("{tables} discarded, and this check leaves those out"));
        }
        Ok(())
    }

    fn selects_everything(&self) -> bool {
        *self.selection == self.selection.unlimited()
    }

    /// Checks every checksum of the files that have these tables, or else of all the board's.
    /// A damaged copy of a sound file is only noted, and then passed over.
    fn bad_files(&self, tables: Option<&[TableInfo]>, report: &mut Report) -> Result<Vec<Error>> {
        let tables = tables.filter(|_| !self.selects_everything()).map(names);
        let [mut faults, spares] =
            check_files(self.tablebase, self.selection.board, tables.as_ref(), self.observer)?;
        faults.extend(
            faults.iter().chain(&spares).try_for_each(|fault| self.prover.ledger.note_damage(fault)).err(),
        );
        for spare in spares {
            spare.file().inspect(|file| self.tablebase.catalog().pass_over(file));
            report.notes.push(format!("{spare}; a sound copy serves, so this one can be removed"));
        }
        Ok(faults)
    }

    fn memory_beside(&self, tables: usize) -> u64 {
        self.memory.saturating_sub(RESERVE + RESERVE_A_TABLE * tables as u64)
    }
}

fn names(tables: &[TableInfo]) -> FxHashSet<Configuration> {
    tables.iter().map(|table| table.configuration).collect()
}

fn positions<'a>(tables: impl Iterator<Item = &'a TableInfo>) -> u64 {
    tables.map(|table| table.stats.legal()).fold(0, u64::saturating_add)
}

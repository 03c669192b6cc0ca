//! The plain second opinion: its own rules, its own list of positions, one position at a time.

mod figures;
mod grid;
mod placements;
pub(crate) mod published;
mod shelf;
#[cfg(test)]
mod tests;
mod values;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::chess::counted;
use crate::progress::Progress;
use crate::{Board, Configuration, Error, Result, Selection, TableInfo, Tablebase};
use placements::Placements;
use published::{Comparison, Verdict};
use shelf::Shelf;
use values::Findings;

/// Which values are checked, besides the checksums and counts that always are.
#[derive(Clone, Copy)]
pub(crate) enum Depth {
    /// None.
    Quick,
    /// This many random positions of each table, or all if it has no more.
    Sample { size: u64, seed: u64 },
    /// All, with about this many bytes of tables decoded at a time.
    Full { memory: u64 },
}

/// What a verification found.
#[derive(Default)]
pub(crate) struct Report {
    /// Each table, with the number of its positions that were checked.
    pub(crate) tables: Vec<(TableInfo, u64)>,
    pub(crate) comparisons: Vec<Comparison>,
    /// Checks that could not be made.
    pub(crate) notes: Vec<String>,
    /// Empty if all is well.
    pub(crate) problems: Vec<String>,
}

/// Checks the selected tables. `progress` is given the number of positions to check.
pub(crate) fn verify(
    tablebase: &Tablebase,
    selection: &Selection,
    depth: Depth,
    progress: impl FnOnce(u64) -> Progress,
) -> Result<Report> {
    let board = selection.board;
    let mut report = Report::default();
    let everything = *selection == Selection { board, pieces: selection.pieces, ..Selection::default() };
    let tables = tablebase.selected(selection);
    let names = tables.as_deref().ok().filter(|_| !everything).map(names);
    let bad_files = tablebase.check_files(board, names.as_deref())?;
    if !bad_files.is_empty() {
        // Values read from or around a bad file would only repeat the news.
        report.problems = bad_files.iter().map(Error::to_string).collect();
        return Ok(report);
    }
    let tables = tables?;

    if everything {
        report.problems.extend(gaps(selection, &tables).map(|gap| gap.to_string()));
    }
    figures::compare_counts(board, &tables, &mut report)?;
    report.comparisons = figures::comparisons(board, selection.pieces, &tables);
    for Comparison { figure, ours, .. } in
        report.comparisons.iter().filter(|row| row.verdict == Verdict::Differs)
    {
        let right = figure.right.map_or(figure.value.to_owned(), |right| right.to_string());
        report
            .problems
            .push(format!("{} ({}) is {ours} here, but {right} is right", figure.name, figure.scope));
    }

    let progress = progress(tables.iter().map(|table| depth.positions(table)).sum());
    let findings = check_values(tablebase, board, &tables, depth, &progress);
    for (table, findings) in tables.into_iter().zip(findings) {
        let checked = findings.stats.legal();
        report.problems.extend(problem(&table, findings, depth));
        report.tables.push((table, checked));
    }
    let mut seen = FxHashSet::default();
    report.problems.retain(|problem| seen.insert(problem.clone()));
    Ok(report)
}

impl Depth {
    fn positions(self, table: &TableInfo) -> u64 {
        match self {
            Depth::Quick => 0,
            Depth::Sample { size, .. } => size.min(table.stats.legal()),
            Depth::Full { .. } => table.stats.legal(),
        }
    }

    fn covers(self, table: &TableInfo) -> bool {
        !matches!(self, Depth::Quick) && self.positions(table) == table.stats.legal()
    }
}

fn names(tables: &[TableInfo]) -> Vec<Configuration> {
    tables.iter().map(|table| table.configuration).collect()
}

/// An error for each table that is missing although a move leads to it from one that is there.
fn gaps(selection: &Selection, tables: &[TableInfo]) -> impl Iterator<Item = Error> {
    let mut known: FxHashSet<Configuration> = names(tables).into_iter().collect();
    let needed = tables.iter().flat_map(|table| table.configuration.successors(selection.pieces));
    needed
        .filter(move |&table| known.insert(table))
        .map(|table| Error::missing(selection.board, table, selection.pieces))
}

fn check_values(
    tablebase: &Tablebase,
    board: Board,
    tables: &[TableInfo],
    depth: Depth,
    progress: &Progress,
) -> Vec<Findings> {
    let (names, mut shelf, mut findings) = (names(tables), Shelf::empty(tablebase), Vec::new());
    while findings.len() < tables.len() {
        let done = findings.len();
        let ready = match depth {
            Depth::Full { memory } => shelf.stock(board, &names[done..], memory),
            _ => tables.len(),
        };
        findings.par_extend(tables[done..done + ready].par_iter().map(|info| {
            let table = Placements { board, configuration: info.configuration, pawn_ranks: info.pawn_ranks };
            match depth {
                _ if depth.covers(info) => values::check_all(&shelf, table, progress),
                Depth::Sample { size, seed } => values::check_sample(&shelf, table, size, seed, progress),
                _ => Findings::default(),
            }
        }));
    }
    findings
}

fn problem(table: &TableInfo, findings: Findings, depth: Depth) -> Option<String> {
    let name = table.configuration;
    if let Some(example) = findings.example {
        let wrong = counted(findings.wrong, "value that does", "values that do");
        Some(format!("{name} has {wrong} not follow from the moves: {example}"))
    } else if let Some(error) = findings.error {
        Some(error.to_string())
    } else if depth.covers(table) {
        figures::difference(&table.stats, &findings.stats).map(|difference| format!("{name} {difference}"))
    } else {
        None
    }
}

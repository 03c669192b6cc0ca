//! `minitb verify`

use std::num::NonZeroU64;

use bytesize::ByteSize;

use super::args::{Folders, Select, Threads};
use super::output::{self, Cell, Format, grouped};
use crate::chess::counted;
use crate::progress::Progress;
use crate::verify::published::Comparison;
use crate::verify::{Depth, Report, verify};
use crate::{Error, Result, TableInfo};

/// One wrong table can upset thousands that depend on it. The smallest come first.
const MOST_PROBLEMS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    select: Select,
    /// Check only checksums and counts
    #[arg(long, conflicts_with = "sample")]
    quick: bool,
    /// Check checksums, counts and this many random positions of each table
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroU64>,
    /// Which random positions
    #[arg(long, default_value_t = 0, requires = "sample", value_name = "S")]
    seed: u64,
    /// Room for decoded tables in a full check; tables that do not fit are read more slowly
    #[arg(long, default_value = "512MiB", value_name = "SIZE")]
    memory: ByteSize,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(args: Args) -> Result<()> {
    let selection = args.select.selection()?;
    args.threads.install()?;
    let depth = match args.sample {
        Some(size) => Depth::Sample { size: size.get(), seed: args.seed },
        None if args.quick => Depth::Quick,
        None => Depth::Full { memory: args.memory.as_u64() },
    };
    let tablebase = args.folders.open(selection.pieces);
    let report = verify(&tablebase, &selection, depth, |total| Progress::new(total, "positions"))?;

    let shown = show(&report);
    if report.problems.is_empty() {
        let tables = counted(report.tables.len() as u64, "table", "tables");
        let positions = grouped(report.tables.iter().map(|(_, checked)| checked).sum::<u64>());
        let checks = match depth {
            Depth::Quick => "checksums and counts; no values".into(),
            Depth::Sample { seed, .. } => {
                format!("checksums, counts and {positions} positions (seed {seed})")
            }
            Depth::Full { .. } => format!("checksums, counts and all {positions} positions"),
        };
        shown?;
        return output::line(format_args!("\nOK: {tables} of {}. Checked {checks}.", selection.board));
    }
    // A closed pipe must not turn a failed check into a success, so `shown` is dropped.
    report.problems.iter().take(MOST_PROBLEMS_SHOWN).for_each(output::warn);
    Err(Error::Failed(format!(
        "verification failed with {}; do not rely on these tables",
        counted(report.problems.len() as u64, "problem", "problems")
    )))
}

fn show(report: &Report) -> Result<()> {
    report.notes.iter().for_each(|note| output::warn(format_args!("note: {note}")));
    if report.tables.iter().any(|(table, _)| table.is_partial()) {
        output::warn("note: some tables cover only pawns on the middle ranks, and so does this check");
    }
    let levels = report.tables.chunk_by(|(a, _), (b, _)| a.configuration.men() == b.configuration.men());
    let row = |level: &[(TableInfo, u64)]| {
        let legal = level.iter().map(|(table, _)| table.stats.legal()).sum();
        let checked = level.iter().map(|(_, checked)| checked).sum();
        [level[0].0.configuration.men() as u64, level.len() as u64, legal, checked].map(Cell::count).to_vec()
    };
    if !report.tables.is_empty() {
        output::table(
            Format::Text,
            &["men", "tables", "legal", "checked"],
            &levels.map(row).collect::<Vec<_>>(),
        )?;
    }
    if !report.comparisons.is_empty() {
        let rows: Vec<_> = report.comparisons.iter().map(comparison_row).collect();
        output::line("")?;
        output::table(Format::Text, &["figure", "of", "ours", "published", "source", "verdict"], &rows)?;
    }
    Ok(())
}

fn comparison_row(&Comparison { figure, ours, verdict }: &Comparison) -> Vec<Cell> {
    vec![
        Cell::text(figure.name),
        Cell::text(figure.scope),
        Cell::count(ours),
        figure.value.parse().map_or(Cell::text(figure.value), Cell::Count),
        Cell::text(figure.source),
        Cell::text(verdict),
    ]
}

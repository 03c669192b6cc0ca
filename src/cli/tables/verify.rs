//! `minitb verify`

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use super::manifest;
use crate::cli::args::{Resources, TableFlags, duration};
use crate::cli::console::Console;
use crate::cli::output::{self, Cell, Format};
use crate::cli::positions::certificate;
use crate::cli::{remedy, trust};
use crate::error::command::{CommandError, CommandResult, Failed};
use crate::text::{counted, grouped};
use crate::verify::published::Comparison;
use crate::{Depth, Error, Report, TableInfo};

/// One wrong table can upset thousands that depend on it. The smallest come first.
const MOST_PROBLEMS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(crate) struct VerifyArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// Check only checksums and counts
    #[arg(long, conflicts_with = "sample")]
    quick: bool,
    /// Check checksums, counts and this many random positions of each table
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroU64>,
    /// Which random positions
    #[arg(long, default_value_t = 0, requires = "sample", value_name = "S")]
    seed: u64,
    /// Check every position one at a time, as a probe reads it; slow, and not recorded
    #[arg(long, conflicts_with_all = ["quick", "sample"])]
    plain: bool,
    /// Pass over the files that have passed here before; every checksum is still checked
    #[arg(long, conflicts_with_all = ["quick", "sample", "plain"])]
    resume: bool,
    /// Stop cleanly after this long, such as 8h; --resume goes on from there
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Also name each table of this output of `minitb manifest` that is missing or differs
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Check this certificate of `minitb solve`, instead of tables
    #[arg(long, value_name = "FILE", conflicts_with_all = ["named", "men", "game", "metric", "quick", "sample", "plain", "resume", "manifest"])]
    proof: Option<PathBuf>,
    #[command(flatten)]
    resources: Resources,
}

pub(crate) fn run(args: &VerifyArgs) -> CommandResult<()> {
    if let Some(path) = &args.proof {
        return certificate::check(path, &args.tables.folders, args.time, args.resources.memory);
    }
    let (selection, tablebase) = args.tables.open_checking_ranks()?;
    let depth = match args.sample {
        Some(size) => Depth::Sample { size: size.get(), seed: args.seed },
        None if args.quick => Depth::Quick,
        None if args.plain => Depth::Plain,
        None => Depth::Full,
    };
    let expected = args.manifest.as_deref().map(manifest::read).transpose()?.unwrap_or_default();
    let console = Console::stopping(args.time)?;
    let verifier = args.resources.verifier(&tablebase, &selection)?;
    let verifier = verifier.depth(depth).expect(&expected).observer(&console);
    let report = match if args.resume { verifier.resume().run() } else { verifier.run() } {
        Err(Error::Stopped) => return Err(unfinished(depth, console.is_signalled())),
        report => report?,
    };

    let shown = show(&report);
    if report.is_ok() {
        let tables = counted(report.tables.len() as u64, "table", "tables");
        let positions = grouped(report.positions());
        let checks = match depth {
            Depth::Quick => "checksums and counts; no values".into(),
            Depth::Sample { seed, .. } => {
                format!("checksums, counts and {positions} positions (seed {seed})")
            }
            Depth::Full if report.resumed > 0 => format!(
                "checksums, counts and all {positions} positions, {} of them in earlier runs",
                grouped(report.resumed)
            ),
            Depth::Full | Depth::Plain => format!("checksums, counts and all {positions} positions"),
        };
        shown?;
        let agreed = if expected.is_empty() { "" } else { " They agree with the manifest." };
        output::line(format_args!(
            "\nOK: {tables} of {}. Checked {checks}.{agreed}",
            selection.collection()
        ))?;
        let shortfall =
            trust::shortfall(&report.standings, &selection, &tablebase).filter(|_| depth == Depth::Full);
        return shortfall.map_or(Ok(()), output::line);
    }
    // A closed pipe must not turn a failed check into a success, so `shown` is dropped.
    let (count, needed) = (report.problems.len() as u64, remedy::needed_by(&selection, report.problems()));
    // Whoever compares a copy with its manifest wants to hear of every table.
    let most = if expected.is_empty() { MOST_PROBLEMS_SHOWN } else { usize::MAX };
    for (place, problem) in report.problems.into_iter().take(most).enumerate() {
        if place >= MOST_PROBLEMS_SHOWN {
            output::warn(problem);
            continue;
        }
        output::warn(remedy::explain(&problem.needing(|| needed.clone()), tablebase.folders()));
    }
    Err(Failed(format!(
        "verification failed with {}; do not rely on these tables",
        counted(count, "problem", "problems")
    )))
}

/// A check that was cut short has not passed, whatever the reason.
fn unfinished(depth: Depth, is_signalled: bool) -> CommandError {
    let cause = if is_signalled { "stopped" } else { "the time is up" };
    let remedy = if depth == Depth::Full { "; go on with the same command and --resume" } else { "" };
    Failed(format!("{cause} before every table was checked{remedy}"))
}

fn show(report: &Report) -> CommandResult<()> {
    report.notes.iter().for_each(output::note);
    if report.tables.iter().any(|(table, _)| table.is_partial()) {
        output::note("some tables cover only pawns on the middle ranks, and so does this check");
    }
    let levels = report.tables.chunk_by(|(a, _), (b, _)| a.configuration.men() == b.configuration.men());
    let row = |level: &[(TableInfo, u64)]| {
        let legal = level.iter().map(|(table, _)| table.stats.legal()).sum();
        let checked = level.iter().map(|(_, checked)| checked).sum();
        let men = level[0].0.configuration.men();
        let mut cells = [men as u64, level.len() as u64, legal, checked].map(Cell::count).to_vec();
        if let Some(level) = report.levels.iter().find(|level| level.men == men) {
            let verdict = level
                .shipped
                .map_or("none", |shipped| if shipped == level.ours { "agrees" } else { "differs" });
            cells.extend([Cell::text(level.ours), Cell::text(verdict)]);
        }
        cells
    };
    if !report.tables.is_empty() {
        let header = ["men", "tables", "legal", "checked", "fingerprint", "shipped"];
        let header = &header[..if report.levels.is_empty() { 4 } else { 6 }];
        output::table(Format::Text, header, &levels.map(row).collect::<Vec<_>>())?;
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
        Cell::count_or_text(figure.value),
        Cell::text(figure.source),
        Cell::text(verdict),
    ]
}

//! `minitb reproduce`

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::args::{Folders, Threads};
use super::output::{self, Cell, Format};
use super::work;
use crate::reproduce::{self, Clock, Line, Ours};
use crate::verify::published::{self, PUBLISHED, Verdict};
use crate::{Error, Result};

const HEADER: [&str; 8] = ["figure", "board", "scope", "source", "published", "ours", "verdict", "reason"];
const VERDICTS: [&str; 5] = ["agrees", "known erratum", "differs", "for comparison", "not computed"];

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    folders: Folders,
    /// How long it may take, such as 10min or 8h; tables that are not in --dir are made in the
    /// system's temporary folder if they fit in this time
    #[arg(long, default_value = "1min", value_parser = work::duration)]
    time: Duration,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(args: Args) -> Result<()> {
    args.threads.install()?;
    let figures: Vec<_> = published::figures(PUBLISHED).collect();
    // Stopping by a flag lets the temporary tables be removed, and the margin leaves time for that.
    let (stop, time) = (Arc::default(), args.time - (args.time / 10).min(Duration::from_secs(6)));
    work::stop_on_signals(&stop)?;
    let time_is_up = work::stop_after(time, &stop);
    let lines = reproduce::reproduce(&figures, &args.folders.list(), Clock::start(time, Arc::clone(&stop)))?;
    if stop.load(Ordering::SeqCst) && !time_is_up.load(Ordering::SeqCst) {
        return Err(Error::Failed("stopped before the report was complete".into()));
    }

    // People get the totals of the large table of configurations, and any cell that differs.
    let is_detail = |line: &Line<'_>| {
        let scope = line.figure.scope;
        scope.contains("men=") && scope.contains("per-side=") && line.verdict() == Some(Verdict::Agrees)
    };
    let shown: Vec<_> =
        lines.iter().filter(|line| args.format != Format::Text || !is_detail(line)).map(row).collect();
    output::table(args.format, &HEADER, &shown)?;
    if args.format == Format::Text {
        let tally = |word| format!("{word}: {}", lines.iter().filter(|line| verdict(line) == word).count());
        output::line(format_args!(
            "\n{} figures; {}.\n{} agreeing counts of configurations by men and by side are shown only with --format tsv or json.",
            lines.len(),
            VERDICTS.map(tally).join(", "),
            lines.len() - shown.len()
        ))?;
    }
    reproduce::check(&lines)
}

fn verdict(line: &Line<'_>) -> String {
    match (line.verdict(), &line.ours) {
        (Some(verdict), _) => verdict.to_string(),
        (None, Ours::Missing(_)) => "not computed".into(),
        (None, _) => "for comparison".into(),
    }
}

fn row(line: &Line<'_>) -> Vec<Cell> {
    let Line { figure, ours } = line;
    let reason = match (ours, line.verdict(), figure.right) {
        (Ours::Missing(reason), ..) => reason.clone(),
        (_, Some(Verdict::Differs), Some(right)) => format!("the right figure is known to be {right}"),
        _ => figure.note.into(),
    };
    let ours = match ours {
        Ours::Exact(ours) | Ours::Unlike(ours) => Cell::Count(*ours),
        Ours::Text(ours) => Cell::text(ours),
        Ours::Missing(_) => Cell::Empty,
    };
    let published = figure.value.parse().map_or(Cell::text(figure.value), Cell::Count);
    let labels = [figure.name, &figure.board.to_string(), figure.scope, figure.source].map(Cell::text);
    labels.into_iter().chain([published, ours, Cell::Text(verdict(line)), Cell::Text(reason)]).collect()
}

//! `minitb reproduce`

use std::time::Duration;

use crate::cli::args::{Cores, duration};
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::output::{self, Cell, Format};
use crate::error::command::{CommandResult, Failed, Library};
use crate::reproduce::{self, OurFigure, Reproduced, TimeBudget};
use crate::verify::published::{self, PUBLISHED, Verdict};

const HEADER: [&str; 8] = ["figure", "board", "scope", "source", "published", "ours", "verdict", "reason"];
const VERDICTS: [&str; 5] = ["agrees", "known erratum", "differs", "for comparison", "not computed"];

#[derive(clap::Args)]
pub(crate) struct ReproduceArgs {
    #[command(flatten)]
    pub(crate) folders: Folders,
    /// How long it may take, such as 10min or 8h; tables that are not in --dir are made in the
    /// system's temporary folder if they fit in this time
    #[arg(long, default_value = "1min", value_parser = duration)]
    time: Duration,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    threads: Cores,
}

pub(crate) fn run(args: &ReproduceArgs) -> CommandResult<()> {
    args.threads.install()?;
    let figures: Vec<_> = published::figures(PUBLISHED).collect();
    // Stopping by a flag lets the temporary tables be removed, and the margin leaves time for that.
    let time = args.time - (args.time / 10).min(Duration::from_secs(6));
    let console = Console::stopping(Some(time))?.quiet();
    let (rows, faults) =
        reproduce::reproduce(&figures, &args.folders.list(), TimeBudget::start(time, &console))?;
    if console.is_signalled() {
        return Err(Failed("stopped before the report was complete".into()));
    }

    // People get the totals of the large table of configurations, and any cell that differs.
    let is_detail = |row: &Reproduced<'_>| {
        let scope = row.figure.scope;
        scope.contains("men=") && scope.contains("per-side=") && row.verdict() == Some(Verdict::Agrees)
    };
    let shown: Vec<_> =
        rows.iter().filter(|row| args.format != Format::Text || !is_detail(row)).map(cells).collect();
    output::table(args.format, &HEADER, &shown)?;
    if args.format == Format::Text {
        let tally = |word| format!("{word}: {}", rows.iter().filter(|row| verdict(row) == word).count());
        output::line(format_args!(
            "\n{} figures; {}.\n{} agreeing counts of configurations by men and by side are shown only with --format tsv or json.",
            rows.len(),
            VERDICTS.map(tally).join(", "),
            rows.len() - shown.len()
        ))?;
    }
    let mut errors = Vec::from_iter(faults.into_iter().map(Library).chain(reproduce::check(&rows).err()));
    let last = errors.pop();
    errors.iter().for_each(|error| output::warn(format_args!("error: {error}")));
    last.map_or(Ok(()), Err)
}

fn verdict(row: &Reproduced<'_>) -> String {
    match (row.verdict(), &row.ours) {
        (Some(verdict), _) => verdict.to_string(),
        (None, OurFigure::NotComputed(_)) => "not computed".into(),
        (None, _) => "for comparison".into(),
    }
}

fn cells(row: &Reproduced<'_>) -> Vec<Cell> {
    let Reproduced { figure, ours } = row;
    let reason = match (ours, row.verdict(), figure.right) {
        (OurFigure::NotComputed(reason), ..) => reason.clone(),
        (_, Some(Verdict::Differs), Some(right)) => format!("the right figure is known to be {right}"),
        _ => figure.note.into(),
    };
    let ours = match ours {
        OurFigure::Exact(ours) | OurFigure::Incomparable(ours) => Cell::count(*ours),
        OurFigure::Text(ours) => Cell::text(ours),
        OurFigure::NotComputed(_) => Cell::Empty,
    };
    let published = Cell::count_or_text(figure.value);
    let labels = [figure.name, &figure.board.to_string(), figure.scope, figure.source].map(Cell::text);
    labels.into_iter().chain([published, ours, Cell::Text(verdict(row)), Cell::Text(reason)]).collect()
}

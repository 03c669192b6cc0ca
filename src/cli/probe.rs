//! `minitb probe`

mod prober;

use std::path::PathBuf;
use std::time::Duration;

use super::args::{Folders, Game, duration};
use super::questions::Respondent;
use crate::{Metric, Result};
use prober::{ProbeFormat, Prober};

#[derive(clap::Args)]
pub(super) struct ProbeArgs {
    /// The position, as FEN or EPD, such as 'k3/4/1K2/3R w'; it gives the board too
    #[arg(required_unless_present = "file", conflicts_with = "file", value_name = "FEN")]
    fen: Vec<String>,
    /// A file with one position a line; - is standard input
    #[arg(long)]
    file: Option<PathBuf>,
    /// How to print the answer [default: text, or tsv for a file]
    #[arg(long, value_enum)]
    format: Option<ProbeFormat>,
    /// Print the best line as a game; short for --format pgn
    #[arg(long, conflicts_with = "format")]
    pgn: bool,
    /// Read only the tables of this metric [default: for each position the first there is of dtm, dtz, dtc and wdl]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "search")]
    metric: Option<Metric>,
    /// Make any table that is missing, and go on
    #[arg(long)]
    generate: bool,
    /// Where a table is missing, try to prove the result by search
    #[arg(long, conflicts_with = "generate")]
    search: bool,
    /// The time for each search, such as 500ms or 8h
    #[arg(long, requires = "search", default_value = "10s", value_parser = duration)]
    time: Duration,
    #[command(flatten)]
    pub(super) folders: Folders,
    #[command(flatten)]
    game: Game,
}

pub(super) fn run(args: &ProbeArgs) -> Result<()> {
    let implied = match (args.pgn, &args.file) {
        (true, _) => ProbeFormat::Pgn,
        (false, Some(_)) => ProbeFormat::Tsv,
        (false, None) => ProbeFormat::Text,
    };
    let format = args.format.unwrap_or(implied);
    let (tablebase, search_time) = (args.folders.open(args.game.pieces), args.search.then_some(args.time));
    let tablebase = args.metric.into_iter().fold(tablebase, |tablebase, metric| tablebase.only(metric));
    let prober = Prober { tablebase, format, generates: args.generate, search_time };
    let respondent = Respondent {
        tablebase: &prober.tablebase,
        format: format.shared(),
        columns: &["fen", "result", "plies"],
        render: &|position, turn_assumed| prober.complete(position, turn_assumed),
    };
    match &args.file {
        Some(path) => respondent.answer_file(path),
        None => respondent.answer_text(&args.fen.join(" ")),
    }
}

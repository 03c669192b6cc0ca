//! `minitb probe`

mod fallback;
mod renderer;

use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use super::pipeline::{Emit, InputChunk, Printer, Rendered, answer_file, answer_text};
use crate::cli::args::{Cores, duration};
use crate::cli::folders::Folders;
use crate::cli::game_flags::GameFlags;
use crate::error::command::{CommandResult, Library, Refused};
use crate::explore::check_mate_metric;
use crate::generate::TemporaryTables;
use crate::probe::Probe;
use crate::{Error, Metric};
use renderer::{ProbeFormat, Renderer};

#[derive(clap::Args)]
pub(crate) struct ProbeArgs {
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
    /// Print the whole solution of a mate; short for --format tree
    #[arg(long, conflicts_with_all = ["format", "pgn"])]
    tree: bool,
    /// Draw a picture with Black at the bottom
    #[arg(long)]
    flip: bool,
    /// Add the best moves: to TSV as a column, and to a picture as arrows with the result
    #[arg(long, visible_alias = "best")]
    best_moves: bool,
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
    pub(crate) folders: Folders,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    threads: Cores,
}

pub(crate) fn run(args: &ProbeArgs) -> CommandResult<()> {
    let format = args.format.unwrap_or(match args {
        ProbeArgs { pgn: true, .. } => ProbeFormat::Pgn,
        ProbeArgs { tree: true, .. } => ProbeFormat::Tree,
        ProbeArgs { file: Some(_), .. } => ProbeFormat::Tsv,
        _ => ProbeFormat::Text,
    });
    if format == ProbeFormat::Tree {
        check_mate_metric(args.metric.unwrap_or_default())?;
        if args.search {
            return Err(Refused("a tree needs the tables; use --generate in place of --search".into()));
        }
    }
    args.threads.install()?;
    let tablebase = args.folders.open(args.game.pieces);
    let tablebase = &args.metric.into_iter().fold(tablebase, |tablebase, metric| tablebase.only(metric));
    let renderer =
        Renderer { args, tablebase, distances: TemporaryTables::for_lines(tablebase.pieces()), format };
    let game = args.game.game()?;
    let printer = Printer::new(tablebase, game.as_ref(), format.shared(), renderer.columns());
    let render = |chunk: &InputChunk, emit: &mut Emit| render_all(&renderer, chunk, emit);
    match &args.file {
        Some(path) => answer_file(path, printer, &render),
        None => answer_text(&args.fen.join(" "), printer, &render),
    }
}

fn render_all(renderer: &Renderer, chunk: &InputChunk, emit: &mut Emit) -> CommandResult<()> {
    let InputChunk { positions, turns_assumed } = chunk;
    let probes = renderer.prober().map(|prober| prober.run(positions)).transpose()?;
    let probe = |place| match &probes {
        Some(probes) => probes.probe(place),
        None => Probe::new(renderer.tablebase, &positions[place]),
    };
    let at_once = renderer.format.buffered_per_thread() * rayon::current_num_threads();
    for start in (0..positions.len()).step_by(at_once) {
        let places = start..positions.len().min(start + at_once);
        let render = |place| renderer.render(probe(place), turns_assumed[place]);
        let outcomes: Vec<_> = places.clone().into_par_iter().map(render).collect();
        if !(renderer.args.search || renderer.args.generate) {
            emit(outcomes)?;
            continue;
        }
        // Each of these may take long, so none waits for the next to be printed.
        for (place, outcome) in places.zip(outcomes) {
            emit(vec![match outcome {
                Ok(
                    rendered @ Rendered {
                        shortfall: Some(Library(Error::Missing { .. } | Error::Castling { .. })),
                        ..
                    },
                ) => {
                    let probe = Probe::new(renderer.tablebase, &positions[place]);
                    fallback::complete(renderer, probe, turns_assumed[place], rendered)
                }
                outcome => outcome,
            }])?;
        }
    }
    Ok(())
}

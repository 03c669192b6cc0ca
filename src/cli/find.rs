//! `minitb find`

use rayon::prelude::*;

use super::args::{Folders, Select, Threads};
use super::output;
use crate::chess::counted;
use crate::explore::{Find, Search};
use crate::{Error, Move, Position, Result, Tablebase, Value, probe};

/// A best line takes many probes, so this many finds are written out on all cores together.
const WRITTEN_AT_ONCE: usize = 1024;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    select: Select,
    /// Stop after this many positions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How each position is written
    #[arg(long, value_enum, default_value_t)]
    format: Notation,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten, next_help_heading = "Conditions")]
    search: Search,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Notation {
    /// The position alone
    #[default]
    Fen,
    /// With the moves to mate (dm), the best moves (bm) and the best line (pv)
    Epd,
    /// The best line as a game
    Pgn,
}

pub(super) fn run(args: Args) -> Result<()> {
    let selection = args.select.selection()?;
    args.threads.install()?;
    let tablebase = args.folders.open(selection.pieces);
    let mut found = 0_u64;
    let write = |Find { fen, value, .. }: &Find| match args.format {
        Notation::Fen => Ok(fen.clone()),
        Notation::Epd => epd(&tablebase, &fen.parse()?, *value),
        Notation::Pgn => pgn(&tablebase, &fen.parse()?, *value),
    };
    args.search.run(&tablebase, &selection, args.limit.unwrap_or(usize::MAX), |finds| {
        found += finds.len() as u64;
        finds.chunks(WRITTEN_AT_ONCE).try_for_each(|chunk| {
            output::line(chunk.par_iter().map(write).collect::<Result<Vec<_>>>()?.join("\n"))
        })
    })?;
    output::warn(format_args!("Found {}.", counted(found, "position", "positions")));
    Ok(())
}

fn epd(tablebase: &Tablebase, position: &Position, value: Value) -> Result<String> {
    let analysis = tablebase.analyse(position)?;
    // A move into a missing table might be as good as the best.
    if let Some(&table) = analysis.missing.first() {
        return Err(Error::missing(position.board(), table, tablebase.pieces()));
    }
    let best: Vec<Move> = analysis.best_moves().map(|ranked| ranked.played).collect();
    Ok(probe::epd(position, value, &best, &tablebase.best_line(position)?))
}

fn pgn(tablebase: &Tablebase, position: &Position, value: Value) -> Result<String> {
    Ok(probe::pgn(position, value, &tablebase.best_line(position)?))
}

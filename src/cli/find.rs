//! `minitb find`

use std::io::{BufWriter, Write};

use super::args::{Folders, Select, Threads};
use super::output;
use crate::chess::counted;
use crate::explore::Search;
use crate::{Move, Position, Result, Tablebase, Value, probe};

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
    args.search.run(&tablebase, &selection, args.limit.unwrap_or(usize::MAX), |finds| {
        let mut out = BufWriter::new(std::io::stdout().lock());
        for find in finds {
            let text = match args.format {
                Notation::Fen => find.fen.clone(),
                Notation::Epd => epd(&tablebase, &find.fen.parse()?, find.value)?,
                Notation::Pgn => pgn(&tablebase, &find.fen.parse()?, find.value)?,
            };
            writeln!(out, "{text}").map_err(output::failed)?;
            found += 1;
        }
        out.flush().map_err(output::failed)
    })?;
    output::warn(format_args!("Found {}.", counted(found, "position", "positions")));
    Ok(())
}

fn epd(tablebase: &Tablebase, position: &Position, value: Value) -> Result<String> {
    let analysis = tablebase.analyse(position)?;
    // A move into a missing table might be as good as the best.
    if let Some(&table) = analysis.missing.first() {
        return Err(crate::Error::missing(position.board(), table, tablebase.pieces()));
    }
    let best: Vec<Move> = analysis.best_moves().map(|ranked| ranked.played).collect();
    Ok(probe::epd(position, value, &best, &tablebase.best_line(position)?))
}

fn pgn(tablebase: &Tablebase, position: &Position, value: Value) -> Result<String> {
    Ok(probe::pgn(position, value, &tablebase.best_line(position)?))
}

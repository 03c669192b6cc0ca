//! `minitb find`

use std::time::Duration;

use rayon::iter::Either;
use rayon::prelude::*;

use crate::chess::Judgement;
use crate::cli::args::{Cores, TableFlags};
use crate::cli::console::Console;
use crate::cli::output;
use crate::error::command::CommandResult;
use crate::generate::TemporaryTables;
use crate::text::counted;
use crate::{Error, Evaluation, Find, Finder, Move, Position, Tablebase, Wdl, probe};

#[derive(clap::Args)]
pub(crate) struct FindArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// Stop after this many positions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How each position is written
    #[arg(long, value_enum, default_value_t)]
    format: FindFormat,
    #[command(flatten)]
    threads: Cores,
    #[command(flatten, next_help_heading = "Conditions")]
    conditions: ConditionFlags,
}

/// Conditions, all of which a position must meet.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
struct ConditionFlags {
    /// The longest wins among the positions that meet the other conditions
    #[arg(long, conflicts_with_all = ["mate", "zugzwang", "stalemate", "result"])]
    longest: bool,
    /// With --longest, those of each table instead of the longest of all
    #[arg(long, requires = "longest", conflicts_with_all = ["mate", "zugzwang", "stalemate", "result"])]
    per_table: bool,
    /// The side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=30_000))]
    #[arg(conflicts_with_all = ["zugzwang", "stalemate", "result"])]
    mate: Option<u16>,
    /// Of several legal moves, exactly one is best
    #[arg(long, conflicts_with = "stalemate")]
    unique: bool,
    /// A mate with one key, and no dual in any line of full length
    #[arg(long, conflicts_with_all = ["zugzwang", "stalemate"])]
    sound: bool,
    /// A mate whose key neither captures nor checks
    #[arg(long, conflicts_with_all = ["zugzwang", "stalemate"])]
    quiet_key: bool,
    /// The side to move wins, but only by an underpromotion
    #[arg(long, conflicts_with_all = ["zugzwang", "stalemate", "result"])]
    underpromotion: bool,
    /// Mutual zugzwang: either side gets a worse result if it is to move
    #[arg(long)]
    zugzwang: bool,
    /// The side to move is stalemated
    #[arg(long, conflicts_with = "result")]
    stalemate: bool,
    /// The side to move has this result
    #[arg(long, value_enum)]
    result: Option<Wdl>,
}

impl ConditionFlags {
    fn apply<'a>(&self, finder: Finder<'a>) -> Finder<'a> {
        let switches = [
            (self.longest, Finder::longest as fn(_) -> _),
            (self.per_table, Finder::longest_per_table),
            (self.unique, Finder::unique),
            (self.sound, Finder::sound),
            (self.quiet_key, Finder::quiet_key),
            (self.underpromotion, Finder::underpromotion),
            (self.zugzwang, Finder::zugzwang),
            (self.stalemate, Finder::stalemate),
        ];
        let finder = switches
            .into_iter()
            .fold(finder, |finder, (is_on, set)| if is_on { set(finder) } else { finder });
        let finder = self.mate.into_iter().fold(finder, Finder::mate_in);
        self.result.into_iter().fold(finder, Finder::result)
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FindFormat {
    /// The position alone
    #[default]
    Fen,
    /// With all six fields of a FEN, for a book that other programs read
    FullFen,
    /// With the moves to mate (dm), the best moves (bm) and the best line (pv)
    Epd,
    /// The best line as a game
    Pgn,
}

pub(crate) fn run(args: &FindArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open()?;
    args.threads.install()?;
    let (mut found, mut unwritten) = (0_u64, None);
    // WDL tables have no distances, so those of a line are solved, once for all finds.
    let distances = TemporaryTables::for_lines(tablebase.pieces());
    let write = |&Find { ref position, evaluation, .. }: &Find| match args.format {
        FindFormat::Fen => Ok(position.to_string()),
        FindFormat::FullFen => Ok(format!("{position:#}")),
        FindFormat::Epd => epd(&tablebase, position, evaluation),
        FindFormat::Pgn => {
            let line = distances.best_line(&tablebase, &in_metric(&tablebase, position), Duration::MAX)?;
            Ok(probe::pgn(position, Judgement::of(position, evaluation), &line))
        }
    };
    let console = Console::new();
    let finder =
        Finder::new(&tablebase, &selection).limit(args.limit.unwrap_or(usize::MAX)).observer(&console);
    args.conditions.apply(finder).run(|finds| {
        // A best line takes many probes, so finds are written out on all cores.
        let (written, errors): (Vec<String>, Vec<Error>) =
            finds.par_iter().partition_map(|find| write(find).map_or_else(Either::Right, Either::Left));
        console.clear();
        found += written.len() as u64;
        unwritten = unwritten.take().or(errors.into_iter().next());
        if written.is_empty() { Ok(()) } else { output::print(written.join("\n")) }
    })?;
    if let Some(error) = unwritten {
        output::note("the list is incomplete: it leaves out positions whose best play could not be read");
        return Err(error.into());
    }
    output::warn(format_args!("Found {}.", counted(found, "position", "positions")));
    Ok(())
}

/// A find's line is as long as its distance, and only that of DTZ keeps to the limit on moves.
fn in_metric(tablebase: &Tablebase, position: &Position) -> Position {
    position.under(position.rules().measured_in(tablebase.metric()))
}

fn epd(tablebase: &Tablebase, position: &Position, known: Evaluation) -> Result<String, Error> {
    let analysis = tablebase.analyse(position)?;
    // A move into a missing table might be as good as the best.
    if let Some(&table) = analysis.missing.first() {
        return Err(Error::missing(tablebase.collection_under(position.rules()), table)
            .needing(|| tablebase.selection_of(position)));
    }
    let best: Vec<Move> = analysis.best_moves().map(|ranked| ranked.played).collect();
    let line = if known.distance.is_some() {
        tablebase.best_line(&in_metric(tablebase, position))?
    } else {
        Vec::new()
    };
    Ok(probe::epd(position, known, &best, &line))
}

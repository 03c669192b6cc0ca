//! `minitb openings`

use crate::cli::args::{Cores, TableFlags};
use crate::cli::console::Console;
use crate::cli::output::{self, Cell, Format, FormatOrOther, format_or};
use crate::error::command::CommandResult;
use crate::explore::{Opening, OpeningSearch};
use crate::text::grouped;

const FULL_FEN: &str =
    "The positions alone, with all six fields of a FEN, for a book that other programs read";

const MEASURES: &str = "\
Each position has equal forces and is a draw, with White to move and not in check. The measures of
play are seeded estimates. In the sampled games a player makes a random drawing move, but at one
move in five any legal move; the first losing move decides, and 30 plies make a draw.

  score     100 x the square root of reach x balance x (white + black) x choices x mistakes
  reach     the share of all positions that can arise in play: exact if `reached` is shown,
            otherwise a high estimate, from the material and pawn squares that can arise
  white     the share of the games that White wins
  black     the share of the games that Black wins
  balance   the smaller of those two over the larger
  choices   drawing moves at each of the first three turns, for the side that has fewer
  mistakes  the share of the legal moves in the first six plies that lose
  reached   the number of positions that can arise, counted if that is quick or with --exact";

#[derive(clap::Args)]
#[command(after_help = MEASURES)]
pub(crate) struct OpeningsArgs {
    #[command(flatten)]
    pub(crate) tables: TableFlags,
    /// How many positions to show
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    top: u16,
    /// Only positions in which Black's men stand as White's do
    #[arg(long)]
    symmetric: bool,
    /// Count the reach of the positions shown even if that takes minutes and gigabytes
    #[arg(long)]
    pub(crate) exact: bool,
    /// How many positions have games sampled; more takes longer and misses fewer
    #[arg(long, default_value_t = 10_000, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    shortlist: u32,
    /// The seed of the estimates
    #[arg(long, default_value_t = 1, value_name = "S")]
    seed: u64,
    /// How the rows are written
    #[arg(long, default_value = "text", value_parser = format_or("full-fen", FULL_FEN))]
    format: FormatOrOther,
    #[command(flatten)]
    threads: Cores,
}

pub(crate) fn run(args: &OpeningsArgs) -> CommandResult<()> {
    let (selection, tablebase) = args.tables.open()?;
    args.threads.install()?;
    let OpeningsArgs { top, symmetric, exact, shortlist, seed, .. } = *args;
    let search = OpeningSearch { top, symmetric, exact, shortlist, seed, observer: &Console::new() };
    let ranking = search.rank(&tablebase, &selection)?;
    let Some(format) = args.format else {
        return ranking.best.iter().try_for_each(|best| output::line(format_args!("{:#}", best.position)));
    };
    let rows: Vec<Vec<Cell>> = ranking.best.iter().map(row).collect();
    let header = ["fen", "score", "reach", "white", "black", "balance", "choices", "mistakes", "reached"];
    output::table(format, &header[..rows.first().map_or(0, Vec::len)], &rows)?;
    if format == Format::Text {
        let (candidates, positions) = (grouped(ranking.candidates), grouped(ranking.positions));
        output::line(format_args!(
            "\nThe best of {candidates} candidates, among {positions} positions in all.\n{MEASURES}"
        ))?;
    }
    Ok(())
}

fn row(opening: &Opening) -> Vec<Cell> {
    let play = opening.play;
    let measures = [
        (opening.score(), 2),
        (opening.reach, 4),
        (play.white, 3),
        (play.black, 3),
        (play.balance(), 2),
        (play.choices, 2),
        (play.mistakes, 2),
    ];
    let reals = measures.map(|(real, places)| Cell::Real(real, places));
    [Cell::text(opening.position)].into_iter().chain(reals).chain(opening.reached.map(Cell::count)).collect()
}

//! `minitb openings`

use super::args::{Folders, Select, Threads};
use super::output::{self, Cell, Format, grouped};
use crate::Result;
use crate::explore::{Opening, Survey};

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
pub(super) struct Args {
    #[command(flatten)]
    select: Select,
    #[command(flatten)]
    survey: Survey,
    /// How the rows are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    folders: Folders,
    #[command(flatten)]
    threads: Threads,
}

pub(super) fn run(args: Args) -> Result<()> {
    let selection = args.select.selection()?;
    args.threads.install()?;
    let ranking = args.survey.rank(&args.folders.open(selection.pieces), &selection)?;
    let rows: Vec<Vec<Cell>> = ranking.best.iter().map(row).collect();
    let header = ["fen", "score", "reach", "white", "black", "balance", "choices", "mistakes", "reached"];
    output::table(args.format, &header[..rows.first().map_or(0, Vec::len)], &rows)?;
    if args.format == Format::Text {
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

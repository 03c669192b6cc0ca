//! `minitb index`

use crate::cli::output::{self, Cell, Format};
use crate::error::command::{CommandResult, Refused};
use crate::index::Scheme;
use crate::text::{excerpt, grouped};
use crate::{Board, Configuration, PawnRanks, Position, Selection};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  minitb index 'k3/4/1K2/3R w'\n  minitb index --scheme heinz-wirth KRvK 17"
)]
pub(crate) struct IndexArgs {
    /// A position as FEN; or a configuration and one or more numbers, counted from 0
    #[arg(required = true, value_name = "POSITION | CONFIGURATION NUMBER")]
    words: Vec<String>,
    /// How positions are numbered
    #[arg(long, value_enum, default_value_t)]
    scheme: Scheme,
    /// The board of a configuration, as FILESxRANKS [default: 4x4]
    #[arg(long)]
    board: Option<Board>,
    /// Where pawns may stand
    #[arg(long, value_enum, default_value_t, value_name = "RANKS")]
    pawn_ranks: PawnRanks,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(crate) fn run(args: &IndexArgs) -> CommandResult<()> {
    let rows = match args.words[0].parse() {
        Ok(configuration) => positions(args, configuration)?,
        Err(_) => vec![number(args, args.words.join(" ").parse()?)?],
    };
    output::table(args.format, &["configuration", "number", "size", "fen"], &rows)
}

fn number(args: &IndexArgs, position: Position) -> CommandResult<Vec<Cell>> {
    let (board, configuration) = (position.board(), position.configuration());
    if let Some(other) = args.board.filter(|&other| other != board) {
        return Err(Refused(format!("the position is on {board}, not {other}; leave out --board")));
    }
    let index = args.scheme.index(board, configuration, args.pawn_ranks)?;
    let number = index.number(&position).ok_or_else(|| {
        Refused("a pawn stands on its first rank, which this index leaves out; use --pawn-ranks all".into())
    })?;
    Ok(row(args.scheme.name(configuration), number, index.size(), position.without_rights()))
}

fn positions(args: &IndexArgs, configuration: Configuration) -> CommandResult<Vec<Vec<Cell>>> {
    let board = args.board.unwrap_or_default();
    Selection::named(board, [configuration]).check()?;
    let (index, name) =
        (args.scheme.index(board, configuration, args.pawn_ranks)?, args.scheme.name(configuration));
    let range = format!("{name} has {} numbers on {board}, counted from 0", grouped(index.size()));
    if args.words.len() == 1 {
        return Err(Refused(format!("give a number after the configuration; {range}")));
    }
    let position = |word: &String| {
        let number = word.trim().replace([',', '_'], "").parse().ok().filter(|&number| number < index.size());
        let number =
            number.ok_or_else(|| Refused(format!("`{}` is not in the index; {range}", excerpt(word))))?;
        let position = index
            .position(number)
            .ok_or_else(|| Refused(format!("number {number} of {name} stands for no legal position")))?;
        Ok(row(name, number, index.size(), position))
    };
    args.words[1..].iter().map(position).collect()
}

fn row(name: Configuration, number: u128, size: u128, position: Position) -> Vec<Cell> {
    vec![Cell::text(name), Cell::count(number), Cell::count(size), Cell::text(position)]
}

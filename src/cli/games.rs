//! `minitb games`

use super::game_flags::VariantFile;
use super::output::{self, Cell, Format};
use crate::error::command::CommandResult;
use crate::{Game, Pieces, Rules};

const HEADER: [&str; 10] = [
    "name",
    "board",
    "pieces",
    "promotions",
    "double_step",
    "en_passant",
    "castling",
    "move_limit",
    "start",
    "rules",
];

#[derive(clap::Args)]
pub(super) struct GamesArgs {
    #[command(flatten)]
    file: VariantFile,
    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &GamesArgs) -> CommandResult<()> {
    let (games, mut rows) = (args.file.games()?, Vec::new());
    for (_, game) in games.all() {
        game.map_or_else(output::note, |game| rows.push(row(&game)));
    }
    output::table(args.format, &HEADER, &rows)
}

fn row(game: &Game) -> Vec<Cell> {
    let Rules { board, pieces, promotions, double_step, en_passant, castlings, move_limit } = game.rules();
    let officers = |pieces: Pieces| String::from_iter(pieces.officers().map(|role| role.letter()));
    vec![
        Cell::text(output::tsv_text(game.name())),
        Cell::text(board),
        Cell::text(pieces),
        Cell::text(officers(promotions)),
        Cell::yes_or_no(double_step != 0),
        Cell::yes_or_no(en_passant),
        Cell::yes_or_no(castlings != [None; 4]),
        move_limit.map_or(Cell::Empty, |moves| Cell::count(u64::from(moves))),
        Cell::text(game.start()),
        Cell::text(game.rules()),
    ]
}

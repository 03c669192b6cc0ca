//! `minitb annotate`

use std::io::Write;
use std::path::PathBuf;
use std::task::Poll;
use std::time::Duration;

use crate::Position;
use crate::cli::args::{Cores, duration};
use crate::cli::console::Console;
use crate::cli::folders::Folders;
use crate::cli::game_flags::GameFlags;
use crate::cli::lines::Lines;
use crate::cli::output;
use crate::error::command::{CommandResult, Failed, Refused};
use crate::explore::annotate::{Annotator, GameDefaults, GameReader, GameTotals, PgnGame};
use crate::text::counted;

#[derive(clap::Args)]
pub(crate) struct AnnotateArgs {
    /// The games, in PGN; - is standard input
    #[arg(value_name = "GAMES.pgn")]
    file: PathBuf,
    /// The time to search each position that is in no table, such as 500ms; 0s for no search
    #[arg(long, default_value = "1s", value_parser = duration)]
    time: Duration,
    /// Where the games start that have neither a FEN tag nor a Variant tag [default: as --game does, or chess]
    #[arg(long, value_name = "FEN")]
    start: Option<String>,
    #[command(flatten)]
    threads: Cores,
    #[command(flatten)]
    pub(crate) folders: Folders,
    #[command(flatten)]
    game: GameFlags,
}

pub(crate) fn run(args: &AnnotateArgs) -> CommandResult<()> {
    let mut lines = Lines::open(&args.file, PgnGame::LONGEST)?;
    let mut reader =
        GameReader::new(|| Ok(if let Poll::Ready(line) = lines.next(None)? { line } else { None }));
    args.threads.install()?;
    let (games, console) = (args.game.file.games()?, Console::new());
    let (game, start) = (args.game.among(&games)?, args.start.as_deref());
    start
        .map(|fen| game.as_ref().map_or_else(|| fen.parse::<Position>(), |game| game.position(fen)))
        .transpose()?;
    let defaults = GameDefaults { games: &games, game: game.as_ref(), start };
    let mut annotator = Annotator::new(args.folders.open(args.game.pieces), args.time, defaults, &console);
    let mut totals = GameTotals::default();
    let write = |text: &[u8]| std::io::stdout().write_all(text).map_err(output::failed);
    while let Some(game) = reader.next()? {
        for message in annotator.annotate(&game, &mut totals, write)? {
            output::warn(format_args!("game {} (line {}): {message}", totals.games, game.line));
        }
    }

    let GameTotals { games, faulty_games, moves, slips, unknown } = totals;
    let (all_games, all_moves) = (counted(games, "game", "games"), counted(moves, "move", "moves"));
    output::warn(format_args!("Found {} in {all_moves} of {all_games}.", counted(slips, "slip", "slips")));
    let unknown_moves =
        format!("{unknown} of {all_moves} stayed unknown; give it more --time, or tables of more men");
    match (faulty_games, unknown) {
        _ if games == 0 => {
            Err(Refused(format!("there is no game in {}; it should be PGN", args.file.display())))
        }
        (0, 0) => Ok(()),
        (0, _) => Err(Failed(unknown_moves)),
        _ => {
            (unknown > 0).then(|| output::note(&unknown_moves));
            Err(Refused(format!("{faulty_games} of {all_games} could not be read in full")))
        }
    }
}

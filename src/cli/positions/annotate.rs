//! `minitb annotate`

use std::io::Write;
use std::path::PathBuf;
use std::task::Poll;
use std::time::Duration;

use crate::cli::args::{Cores, Folders, duration};
use crate::cli::console::Console;
use crate::cli::lines::Lines;
use crate::cli::output;
use crate::error::command::{CommandResult, Failed, Refused};
use crate::explore::annotate::{Annotator, Flaw, GameReader, PgnGame};
use crate::text::counted;
use crate::{Pieces, Position};

#[derive(clap::Args)]
pub(crate) struct AnnotateArgs {
    /// The games, in PGN; - is standard input
    #[arg(value_name = "GAMES.pgn")]
    file: PathBuf,
    /// The time to search each position that is in no table, such as 500ms; 0s for no search
    #[arg(long, default_value = "1s", value_parser = duration)]
    time: Duration,
    /// Where the games start that have neither a FEN tag nor a known Variant tag
    #[arg(long, value_name = "FEN")]
    start: Option<Position>,
    #[command(flatten)]
    threads: Cores,
    #[command(flatten)]
    pub(crate) folders: Folders,
    /// The piece types of the game [default: KQRBNP, or those of the Variant tag's game]
    #[arg(long, value_name = "LETTERS")]
    pieces: Option<Pieces>,
}

/// What has been annotated so far.
#[derive(Default)]
struct GameTotals {
    games: u64,
    faulty_games: u64,
    moves: u64,
    slips: u64,
    unknown: u64,
}

pub(crate) fn run(args: &AnnotateArgs) -> CommandResult<()> {
    let mut lines = Lines::open(&args.file, PgnGame::LONGEST)?;
    let mut reader =
        GameReader::new(|| Ok(if let Poll::Ready(line) = lines.next(None)? { line } else { None }));
    args.threads.install()?;
    let open = |pieces: Option<Pieces>| args.folders.open(args.pieces.or(pieces).unwrap_or_default());
    let console = Console::new();
    let (mut annotator, mut totals) =
        (Annotator::new(&open, args.time, args.start, &console), GameTotals::default());
    while let Some(game) = reader.next()? {
        totals.print(&mut annotator, &game)?;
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

impl GameTotals {
    fn print(&mut self, annotator: &mut Annotator, game: &PgnGame) -> CommandResult<()> {
        let annotated =
            annotator.annotate(game, |text| std::io::stdout().write_all(text).map_err(output::failed))?;
        self.games += u64::from(game.is_game);
        self.faulty_games += u64::from(annotated.flaws.iter().any(|flaw| !matches!(flaw, Flaw::Remark(_))));
        self.moves += annotated.moves;
        self.slips += annotated.slips;
        self.unknown += annotated.unknown;
        for flaw in annotated.flaws {
            let text = match flaw {
                Flaw::Start(error) => error.to_string(),
                Flaw::Text(text) => text,
                Flaw::Remark(remark) => format!("note: {remark}"),
            };
            output::warn(format_args!("game {} (line {}): {text}", self.games, game.line));
        }
        Ok(())
    }
}

//! `minitb uci`, and `minitb-uci`

use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use super::folders::Folders;
use super::game_flags::GameFlags;
use super::{output, remedy};
use crate::chess::DEFINITIONS;
use crate::error::command::{CommandResult, Refused};
use crate::uci::{Dialogue, Gui};
use crate::{Board, Error, Game};

/// In bytes: room for a game of many thousand moves.
const LONGEST_LINE: usize = 1 << 20;

/// Play minichess, as a UCI engine; the same as `minitb uci`
#[derive(clap::Parser)]
#[command(name = "minitb-uci", version)]
pub(super) struct Standalone {
    #[command(flatten)]
    pub(super) args: UciArgs,
}

#[derive(clap::Args)]
pub(super) struct UciArgs {
    /// Print the games' definitions for Fairy-Stockfish (variants.ini), and stop
    #[arg(long)]
    variants: bool,
    /// Start in this variant and offer no other, for GUIs that cannot choose one or read a long list
    #[arg(long, value_name = "VARIANT", conflicts_with = "game")]
    only: Option<String>,
    #[command(flatten)]
    pub(super) folders: Folders,
    #[command(flatten)]
    game: GameFlags,
}

pub(super) fn run(args: &UciArgs) -> CommandResult<()> {
    if args.variants {
        return output::line(DEFINITIONS.trim_end());
    }
    let games = args.game.file.games()?;
    let game = match &args.only {
        Some(name) => games.get(name)?,
        None => args.game.among(&games)?.unwrap_or_else(|| Game::of(Board::default())),
    };
    let (sender, lines) = mpsc::sync_channel(0);
    let listen = move || read_lines(&sender).or_else(|error| sender.send(Err(error)));
    thread::Builder::new().spawn(listen).map_err(unreadable)?;
    let gui = Gui::new(lines, |line| output::print(line));
    Dialogue::new(gui, args.folders.open(args.game.pieces), remedy::explain, games, game, args.only.is_some())
        .run()
}

/// Hands on each line that is not blank, until there are no more or nobody takes them.
fn read_lines(sender: &SyncSender<CommandResult<String>>) -> CommandResult<()> {
    let mut input = std::io::stdin().lock();
    loop {
        let mut bytes = Vec::new();
        match input.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes).map_err(unreadable)? {
            0 => return Ok(()),
            LONGEST_LINE => return Err(Refused(format!("a command is over {LONGEST_LINE} bytes long"))),
            _ => {}
        }
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.split('\r').map(|line| line.trim_start_matches('\u{feff}').trim());
        if lines.filter(|line| !line.is_empty()).any(|line| sender.send(Ok(line.into())).is_err()) {
            return Ok(());
        }
    }
}

fn unreadable(cause: std::io::Error) -> Error {
    Error::io("read", Path::new("standard input"))(cause)
}

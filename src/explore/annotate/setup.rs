//! Which game is played and where it starts, by its tags.

use super::reader::PgnGame;
use crate::chess::Replay;
use crate::error::Usage;
use crate::error::command::{CommandResult, Refused};
use crate::text::excerpt;
use crate::{Color, Error, Game, Games, Position};

/// Values of the `Variant` tag that leave the rules to the board.
const USUAL: [&str; 4] = ["", "standard", "from position", "normal"];
/// One that does so too, but never means a game from the start of chess.
const ANY_BOARD: &str = "minichess";

/// What the user has said of all games.
pub(crate) struct GameDefaults<'a> {
    pub(crate) games: &'a Games,
    /// It takes the place of any `Variant` tag.
    pub(crate) game: Option<&'a Game>,
    /// The FEN for games that have no such tag and name no variant.
    pub(crate) start: Option<&'a str>,
}

pub(super) struct Setup {
    pub(super) start: Replay,
    /// How many plies were played before it.
    pub(super) ply: usize,
    /// That another game may be meant.
    pub(super) remark: Option<String>,
}

impl Setup {
    pub(super) fn of(text: &PgnGame, defaults: &GameDefaults) -> CommandResult<Setup> {
        let (tag, name) = (text.tag("FEN"), text.tag("Variant").unwrap_or_default().to_lowercase());
        let is_usual = name == ANY_BOARD || USUAL.contains(&name.as_str());
        let fen = tag.as_deref().or(defaults.start.filter(|_| is_usual || defaults.game.is_some()));
        let game = match (defaults.game, fen) {
            (Some(game), _) => game.clone(),
            _ if !is_usual => defaults.games.get(&name).map_err(|error| match error {
                Error::Usage(Usage::UnknownGame(_)) => Refused(format!(
                    "the variant `{}` is unknown; define it with --variant-file, or name its rules with --game",
                    excerpt(&name)
                )),
                error => error.into(),
            })?,
            (None, Some(fen)) => Game::of(fen.parse::<Position>()?.board()),
            (None, None) if name != ANY_BOARD => Game::named("chess")?,
            _ => return Err(Refused("it has no FEN tag to say where it starts; add one, or give --start".into())),
        };
        let start = Replay::new(&game, fen)?;
        let moves: Option<u16> = tag.as_ref().and_then(|fen| fen.split_whitespace().nth(5)?.parse().ok());
        let ply = 2 * usize::from(moves.unwrap_or(1).max(1) - 1)
            + usize::from(start.position.turn() == Color::Black);
        Ok(Setup { start, ply, remark: game.remark(&start.position) })
    }
}

//! The game that the keywords `game` and `variant_file` choose.

use minitb::{Board, Game, Games, Position, PositionBuilder};
use pyo3::prelude::*;

use crate::errors::{InputError, exception};

/// `None` if each board has its usual game.
#[derive(Clone, Default)]
pub(crate) struct GameChoice(pub(crate) Option<Game>);

impl GameChoice {
    /// `definitions` is the text of a file. If that has just one game, the name may be left out.
    pub(crate) fn new(name: Option<&str>, definitions: Option<&str>) -> PyResult<GameChoice> {
        let file = definitions.map(Games::with_file).transpose().map_err(exception)?;
        let games = file.as_ref().unwrap_or(Games::built_in());
        let name = match (name, &Vec::from_iter(games.names_in_file())[..]) {
            (Some(name), _) | (None, &[name]) => name,
            (None, []) => return Ok(GameChoice(None)),
            _ => return Err(InputError::new_err("the file defines several games; choose one with `game`")),
        };
        Ok(GameChoice(Some(games.get(name).map_err(exception)?)))
    }

    pub(crate) fn position(&self, fen: &str) -> minitb::Result<Position> {
        self.0.as_ref().map_or_else(|| fen.parse(), |game| game.position(fen))
    }

    /// An empty board; `None` if the game has another.
    pub(crate) fn builder(&self, board: Board) -> Option<PositionBuilder> {
        match &self.0 {
            Some(game) => (game.board() == board).then(|| PositionBuilder::under(game.rules())),
            None => Some(PositionBuilder::new(board)),
        }
    }
}

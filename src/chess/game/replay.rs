//! Following the moves of a game as they are written.

use super::named::Game;
use crate::error::Illegal;
use crate::text::excerpt;
use crate::{Move, Position, Result};

/// Where a game stands. Its moves are tried in the game's namesake too, so that a refusal can say if that is meant.
#[derive(Clone, Copy)]
pub(crate) struct Replay {
    pub(crate) position: Position,
    /// For as long as all moves have fitted it.
    namesake: Option<(&'static str, Position)>,
}

impl Replay {
    /// From a FEN, or else from the game's start.
    pub(crate) fn new(game: &Game, fen: Option<&str>) -> Result<Replay> {
        let of_namesake = |(name, start): (&'static str, Position)| {
            Some((name, fen.map_or(Some(start), |fen| start.rules().position(fen).ok())?))
        };
        let position = fen.map_or(Ok(game.start()), |fen| game.position(fen))?;
        Ok(Replay { position, namesake: game.namesake.and_then(of_namesake) })
    }

    /// Makes a move in UCI or SAN.
    pub(crate) fn play(&mut self, text: &str) -> Result<Move> {
        let namesake =
            self.namesake.and_then(|(name, other)| Some((name, other.play(other.parse_move(text).ok()?))));
        let played = self.position.parse_move(text).map_err(|refusal| match namesake {
            Some((other, _)) => {
                let what = format!("the moves up to `{}`", excerpt(text));
                Illegal::Namesake { what, game: self.position.rules().name(), other }.into()
            }
            None => refusal,
        })?;
        *self = Replay { position: self.position.play(played), namesake };
        Ok(played)
    }

    /// Makes a null move.
    pub(crate) fn pass(&mut self) -> Result<()> {
        *self = Replay { position: self.position.passed().ok_or(Illegal::PassInCheck)?, namesake: None };
        Ok(())
    }
}

//! Which game a request is about.

use crate::error::Illegal;
use crate::{Board, Error, Game, Games, Pieces, Position, Result, Rules};

/// The games that a request may name.
pub(crate) struct ServedGames {
    pub(crate) games: Games,
    /// The one that takes the place of its board's usual game.
    pub(crate) game: Option<Game>,
}

impl ServedGames {
    /// The rules on a board. The page keeps its `name` from board to board, so that counts only on its own.
    pub(crate) fn rules(&self, board: Board, name: &str) -> Result<Rules> {
        let named = (!name.is_empty()).then(|| self.games.get(name)).transpose()?;
        let game = named.iter().chain(&self.game).find(|game| game.board() == board);
        Ok(game.map_or(Rules::of(board), Game::rules))
    }

    /// Reads a position under those of its board.
    pub(super) fn position(&self, fen: &str, name: &str) -> Result<Position> {
        match (!name.is_empty()).then(|| self.games.get(name)?.position(fen)) {
            None | Some(Err(Error::Illegal(Illegal::OtherBoard(..)))) => {
                Ok(Position::read(fen, &|board| self.rules(board, ""))?.0)
            }
            Some(read) => read,
        }
    }

    /// The name and the start of each game that is more than a board, and that has only these types of men.
    pub(super) fn starts(&self, pieces: Pieces) -> Vec<[String; 2]> {
        let all = self.games.all().filter_map(|(_, game)| game.ok());
        let is_known = |game: &Game| {
            game.name() != format!("mini{}", game.board()) && game.start().keep_to(pieces).is_ok()
        };
        all.filter(is_known).map(|game| [game.to_string(), game.start().exact_fen()]).collect()
    }

    /// A name for each of the different rules that a board has. The first is for the given ones.
    pub(super) fn names(&self, rules: Rules, name: &str) -> Vec<String> {
        let all = self.games.all().filter_map(|(_, game)| game.ok());
        let mut games = Vec::from_iter(self.games.get(name).into_iter().chain(self.game.clone()).chain(all));
        games.retain(|game| game.board() == rules.board());
        games.sort_by_key(|game| game.rules() != rules);
        let is_first = |&(place, game): &(usize, &Game)| {
            games[..place].iter().all(|other| other.rules() != game.rules())
        };
        games.iter().enumerate().filter(is_first).map(|(_, game)| game.to_string()).collect()
    }
}

//! A game with its name and its start.

use std::fmt;

use super::rules::Rules;
use crate::Result;
use crate::chess::{Board, Position};
use crate::error::Illegal;

/// A name, a start and some [`Rules`]. [`Games`](crate::Games) has those of a file too.
///
/// ```
/// use minitb::{Game, Pieces};
///
/// let start = Game::named("silverman-4x5")?.start();
/// assert_eq!(start.legal_moves(Pieces::ALL).count(), 4);
/// let position = Game::named("mini8x8")?.position("8/8/8/8/8/7K/P2k4/8 w")?;
/// assert!(position.parse_move("a4").is_err());
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(super) name: String,
    pub(super) start: Position,
    /// Another game that people call by its name.
    pub(super) namesake: Option<(&'static str, Position)>,
}

impl Game {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its board.
    pub fn board(&self) -> Board {
        self.start.board()
    }

    /// Its rules.
    pub fn rules(&self) -> Rules {
        self.start.rules()
    }

    /// The position that it starts from.
    pub fn start(&self) -> Position {
        self.start
    }

    /// Reads a position of this game.
    ///
    /// # Errors
    /// Those of [`Rules::position`].
    pub fn position(&self, text: &str) -> Result<Position> {
        Ok(self.read(text)?.0)
    }

    /// Like [`Position::read`], but it refuses a right that only the namesake has.
    pub(crate) fn read(&self, text: &str) -> Result<(Position, bool)> {
        let under = |rules: Rules| Position::read(text, &|board| rules.on(board));
        let rights = |read: &Result<(Position, bool)>| read.as_ref().map_or(0, |(own, _)| own.rights().len());
        let read = under(self.rules());
        match self.namesake {
            Some((name, start)) if rights(&under(start.rules())) > rights(&read) => Err(Illegal::Namesake {
                what: "the position's rights".into(),
                game: self.name.clone(),
                other: name,
            }
            .into()),
            _ => read,
        }
    }

    /// What to tell someone who may mean the namesake, since a position is the start of that.
    #[cfg(feature = "cli")]
    pub(crate) fn remark(&self, position: &Position) -> Option<String> {
        let (name, start) = self.namesake?;
        let is_start =
            |start: Position| start.without_rights().under(position.rules()) == position.without_rights();
        (is_start(start) && !is_start(self.start))
            .then(|| format!("this is the start of `{name}`, and `{}` starts from {}", self.name, self.start))
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

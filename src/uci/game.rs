//! The game that a `position` command describes.

use super::orthodox::Rights;
use crate::Result;
use crate::chess::Variant;
use crate::search::player::History;

pub(super) struct UciGame {
    pub(super) history: History,
    /// `None` unless the game is one of chess.
    rights: Option<Rights>,
}

impl UciGame {
    pub(super) fn new(variant: Variant, fen: &str) -> Result<UciGame> {
        let (position, rights) = match variant {
            Variant::Chess => Rights::read(fen).map(|(position, rights)| (position, Some(rights)))?,
            Variant::Mini(_) => (fen.parse()?, None),
        };
        Ok(UciGame { history: History::new(position), rights })
    }

    /// The game after one more move.
    pub(super) fn play(mut self, text: &str) -> Result<UciGame> {
        let before = self.history.position();
        let (after, rights) = match before.parse_move(text) {
            Ok(played) => (before.play(played), self.rights.map(|it| it.after(played.from(), played.to()))),
            Err(refusal) => {
                let followed = self.rights.and_then(|rights| rights.follow(&before, text));
                followed.map(|(after, rights)| (after, Some(rights))).ok_or(refusal)?
            }
        };
        self.history.push(after);
        Ok(UciGame { rights, ..self })
    }

    /// Where these rules and those of chess may give different results.
    pub(super) fn remarks(&self) -> impl Iterator<Item = &'static str> {
        let position = self.history.position();
        position.remark().into_iter().chain(self.rights.and_then(|rights| rights.remark(&position)))
    }
}

//! The game that a `position` command describes.

use rustc_hash::FxHashMap;

use super::orthodox::Rights;
use crate::chess::Variant;
use crate::{Position, Result};

/// A position, and as much of the way to it as still matters.
pub(super) struct History {
    pub(super) position: Position,
    /// `None` unless the game is one of chess.
    rights: Option<Rights>,
    /// How often each position has stood since the last capture.
    seen: FxHashMap<Position, u32>,
}

impl History {
    pub(super) fn new(variant: Variant, fen: &str) -> Result<History> {
        let (position, rights) = match variant {
            Variant::Chess => Rights::read(fen).map(|(position, rights)| (position, Some(rights)))?,
            Variant::Mini(_) => (fen.parse()?, None),
        };
        Ok(History { position, rights, seen: FxHashMap::from_iter([(position, 1)]) })
    }

    /// The game after one more move.
    pub(super) fn play(mut self, text: &str) -> Result<History> {
        let before = self.position;
        (self.position, self.rights) = match before.parse_move(text) {
            Ok(played) => {
                (before.play(played), self.rights.map(|rights| rights.after(played.from(), played.to())))
            }
            Err(refusal) => {
                let (after, rights) =
                    self.rights.and_then(|rights| rights.follow(&before, text)).ok_or(refusal)?;
                (after, Some(rights))
            }
        };
        if self.position.men() < before.men() {
            self.seen.clear();
        }
        *self.seen.entry(self.position).or_default() += 1;
        Ok(self)
    }

    /// Whether reaching a position would be its third time, at which GUIs end the game as a draw.
    pub(super) fn is_repetition(&self, next: &Position) -> bool {
        self.seen.get(next).is_some_and(|&times| times >= 2)
    }

    /// All positions of which that is so.
    pub(super) fn stale(&self) -> Vec<Position> {
        self.seen.keys().copied().filter(|position| self.is_repetition(position)).collect()
    }

    /// Where these rules and those of chess may give different results.
    pub(super) fn remarks(&self) -> impl Iterator<Item = &'static str> {
        self.position.remark().into_iter().chain(self.rights.and_then(|rights| rights.remark(&self.position)))
    }
}

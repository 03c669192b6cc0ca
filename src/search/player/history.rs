//! A game, as far as the rule of repetition cares.

use rustc_hash::FxHashMap;

use crate::Position;
use crate::search::alpha_beta::SearchTables;
use crate::search::key::Key;

/// A position, and as much of the way to it as still matters.
#[derive(Clone)]
pub(crate) struct History {
    position: Position,
    /// How often each position has stood since the last capture or pawn move.
    seen: FxHashMap<Position, u32>,
}

impl History {
    pub(crate) fn new(position: Position) -> History {
        History { position, seen: FxHashMap::from_iter([(position, 1)]) }
    }

    pub(crate) fn position(&self) -> Position {
        self.position
    }

    /// Goes on to the position after a move.
    pub(crate) fn push(&mut self, after: Position) {
        if Key::of(&after).lasting() != Key::of(&self.position).lasting() {
            self.seen.clear();
        }
        self.position = after;
        *self.seen.entry(after).or_default() += 1;
    }

    /// How often a position has stood.
    pub(super) fn times(&self, position: &Position) -> u32 {
        self.seen.get(position).copied().unwrap_or(0)
    }

    /// Whether reaching a position would be its third occurrence, which draws.
    pub(super) fn is_drawn(&self, next: &Position) -> bool {
        self.times(next) >= 2
    }

    /// All positions of which that is so.
    pub(super) fn drawn(&self) -> Vec<Position> {
        self.seen.keys().copied().filter(|position| self.is_drawn(position)).collect()
    }
}

/// A game, with the tables that rank its moves and the limit on the time for that.
#[derive(Clone)]
pub(super) struct PlayState<'a> {
    pub(super) history: History,
    pub(super) tables: SearchTables,
    pub(super) is_late: &'a dyn Fn() -> bool,
}

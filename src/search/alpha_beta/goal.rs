//! What a strategy is to achieve, and where its lines end.

use std::fmt;

use super::proved::Proved;
use super::score::Score;
use super::tables::SearchTables;
use crate::{Color, Position, Result, Value};

/// That one side wins, or else that it does not lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub(crate) side: Color,
    pub(crate) must_win: bool,
}

/// How a line has ended for a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnd {
    /// In a win, with the plies that are left to mate.
    Met(u16),
    Missed,
}

#[cfg(any(unix, windows))]
impl LineEnd {
    pub(crate) fn plies(self) -> u16 {
        if let LineEnd::Met(plies) = self { plies } else { 0 }
    }
}

impl Goal {
    pub(crate) const fn safety(side: Color) -> Goal {
        Goal { side, must_win: false }
    }

    pub(crate) const fn win(side: Color) -> Goal {
        Goal { side, must_win: true }
    }

    /// As `--goal` and the files of a state have it.
    pub(crate) fn name(self) -> &'static str {
        [["white-holds", "white-wins"], ["black-holds", "black-wins"]][self.side as usize]
            [usize::from(self.must_win)]
    }

    /// What is proved of a position in which it is met, in a win within so many plies.
    pub(crate) fn proved(self, position: &Position, plies: u16) -> Proved {
        let plies = plies.min(Score::UNMEASURED);
        match (self.must_win, position.turn() == self.side) {
            (false, true) => Proved::NOT_LOST,
            (false, false) => Proved::NOT_WON,
            (true, true) => Proved::between(Value::Win(plies), Value::Win(1)),
            (true, false) => Proved::between(Value::Loss(0), Value::Loss(plies)),
        }
    }

    /// What a proved range of a position means for it, if that is enough to tell.
    pub(crate) fn judge(self, position: &Position, proved: Proved) -> Option<LineEnd> {
        let is_mover = position.turn() == self.side;
        let (least, most) =
            if is_mover { (proved.least(), proved.most()) } else { (proved.most(), proved.least()) };
        let is_enough = |score: Score| {
            score == Score::DRAW && !self.must_win
                || score != Score::DRAW && (score > Score::DRAW) == is_mover
        };
        match is_enough(least) {
            true => Some(LineEnd::Met(least.mate().and_then(Value::plies).unwrap_or(0))),
            false => (!is_enough(most)).then_some(LineEnd::Missed),
        }
    }

    /// The end of a line by the material or by a table.
    pub(super) fn look_up(self, tables: &mut SearchTables, position: &Position) -> Result<Option<LineEnd>> {
        Ok(match self.judge(position, SearchTables::by_material(position)) {
            None => tables.by_table(position)?.and_then(|proved| self.judge(position, proved)),
            end => end,
        })
    }

    /// The same, or else by the lack of a move.
    pub(crate) fn end(self, tables: &mut SearchTables, position: &Position) -> Result<Option<LineEnd>> {
        match position.has_legal_move() {
            true => self.look_up(tables, position),
            false => Ok(self.judge(position, Proved::at_the_end(position))),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}'s {}", self.side, if self.must_win { "win" } else { "defence" })
    }
}

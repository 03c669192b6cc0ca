//! Which tables belong together, and which rules they are kept under.

use std::fmt;

use super::{Board, Metric, Pieces, Role, Rules};
use crate::Result;
use crate::error::{Limit, Usage};

/// All tables of one game and metric. They share a folder with those of the board's other games that have the same
/// `pieces`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Collection {
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    pub(crate) metric: Metric,
    pub(crate) rules: Rules,
}

impl Collection {
    /// The types that its tables have.
    pub(crate) fn types(self) -> Pieces {
        self.pieces & self.rules.pieces
    }

    /// What their pawns become.
    pub(crate) fn promotions(self) -> Pieces {
        self.pieces & self.rules.promotions
    }

    /// The rules that its tables with so many pawns on each side are kept under: Kryukov's, but for those of the game
    /// that can affect them.
    pub(crate) fn rules_for(self, pawns: [usize; 2]) -> Rules {
        let Rules { double_step, en_passant, move_limit, .. } = self.rules.measured_in(self.metric);
        let plain = Rules { move_limit, ..Rules::plain(self.board) };
        if pawns == [0, 0] {
            return plain;
        }
        // The folder's types narrow the promotions by themselves.
        let is_narrower = self.promotions() != plain.promotions & self.pieces;
        let promotions = if is_narrower { self.promotions() } else { plain.promotions };
        Rules { promotions, double_step, en_passant: en_passant && !pawns.contains(&0), ..plain }
    }

    /// Refuses pawns that have nothing to become, and a limit that DTZ cannot be solved under.
    pub(crate) fn check(self) -> Result<()> {
        /// One ply more than the limit has must fit in a table's byte.
        const MOST_MOVES: u8 = 62;
        if self.types().contains(Role::Pawn) && self.promotions().officers().next().is_none() {
            return Err(Usage::NoPromotion.into());
        } else if self.rules.measured_in(self.metric).move_limit > Some(MOST_MOVES) {
            return Err(Limit::MovesInDtz(MOST_MOVES).into());
        }
        Ok(())
    }
}

impl fmt::Display for Collection {
    /// As a message names it: `4x4`, or `4x4 WDL`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)?;
        self.metric.unusual().map_or(Ok(()), |metric| write!(f, " {metric}"))
    }
}

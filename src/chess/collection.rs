//! The tables that can lead to each other.

use std::fmt;

use super::{Board, Metric, Pieces};

/// All tables of one board, game and metric. They have a folder to themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Collection {
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    pub(crate) metric: Metric,
}

impl fmt::Display for Collection {
    /// As a message names it: `4x4`, or `4x4 WDL`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)?;
        self.metric.unusual().map_or(Ok(()), |metric| write!(f, " {metric}"))
    }
}

//! The two ways to number positions.

use super::{HeinzWirth, Index, Reduced};
use crate::Result;
use crate::chess::{Board, Configuration, PawnRanks};

/// A way to number positions.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// The tables' own: one index for each configuration, with White to move.
    #[default]
    Reduced,
    /// Kominek's: one index for a configuration and its twin, with either side to move.
    HeinzWirth,
}

impl Scheme {
    /// The configuration whose name stands for the index that holds this one.
    pub(crate) fn name(self, configuration: Configuration) -> Configuration {
        match self {
            Scheme::Reduced => configuration,
            Scheme::HeinzWirth => HeinzWirth::combination(configuration),
        }
    }

    /// The index that holds a configuration.
    pub(crate) fn index(
        self,
        board: Board,
        configuration: Configuration,
        pawn_ranks: PawnRanks,
    ) -> Result<Box<dyn Index>> {
        Ok(match self {
            Scheme::Reduced => Box::new(Reduced::new(board, configuration, pawn_ranks)?),
            Scheme::HeinzWirth => Box::new(HeinzWirth::new(board, configuration, pawn_ranks)?),
        })
    }
}

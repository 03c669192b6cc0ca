//! Which lanes of a block are legal: those in which the mover gives no check.

use super::block::Dimensions;
use super::lanes::Lanes;
use crate::Color;
use crate::index::{Checks, NonChecking};

/// Which lanes of a block are legal.
pub(crate) struct Legality {
    row_side: Option<Color>,
    /// By colour: over the rows for the row side, and over the columns otherwise.
    non_checking: [NonChecking; 2],
}

impl Legality {
    pub(crate) fn new(lanes: &Lanes) -> Legality {
        let dimensions @ Dimensions { row_side, rows, tiles, width } = lanes.dimensions;
        let non_checking = Color::BOTH.map(|side| {
            let (officers, placed) = (lanes.labels[side as usize].officers(), lanes.placed(side));
            match row_side {
                Some(row_side) if row_side == side => {
                    NonChecking::new(officers, rows, placed.map(|(at, label)| (at / width, label)))
                }
                Some(_) => NonChecking::new(
                    officers,
                    tiles * width,
                    placed.map(|(at, label)| (dimensions.column(at), label)),
                ),
                None => {
                    let all = placed.flat_map(|(at, label)| {
                        lanes.placed(!side).map(move |(other, _)| (at + other, label))
                    });
                    NonChecking::new(officers, tiles * width, all)
                }
            }
        });
        Legality { row_side, non_checking }
    }

    /// Of the 64 rows from `64 * band` on, those that have legal lanes.
    #[inline(always)]
    pub(crate) fn rows(&self, turn: Color, checks: Checks, band: usize) -> u64 {
        self.row_side.map_or(1, |side| self.word(side, turn, checks, band))
    }

    /// The legal lanes in one tile of such a row.
    #[inline(always)]
    pub(crate) fn lanes(&self, turn: Color, checks: Checks, tile: usize) -> u64 {
        self.word(self.row_side.map_or(turn, |side| !side), turn, checks, tile)
    }

    #[inline(always)]
    fn word(&self, side: Color, turn: Color, checks: Checks, word: usize) -> u64 {
        self.non_checking[side as usize].word(if side == turn { checks } else { Checks(0) }, word)
    }
}

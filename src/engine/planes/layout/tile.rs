//! One side's men in 64 lanes, or in the 64 rows of a band.

use super::lineups::Lineups;
use crate::chess::{Square, SquareSet};
use crate::engine::layout::{Camp, Engine, MoveCode};
use crate::index::MoveKind;
use crate::index::subsets::ones;

/// The men of one tile.
pub(crate) struct Tile {
    pub(crate) group: usize,
    /// Which of its group's tiles it is.
    pub(crate) word: usize,
    /// The set of those that it has.
    pub(crate) lanes: u64,
    /// The squares that are taken in every lane, those of the pawns included, and those on which any lane has its king
    /// or an officer.
    pub(crate) taken: SquareSet,
    pub(crate) men: SquareSet,
    pub(crate) kings: SquareSet,
    pub(crate) officers: SquareSet,
    /// For each square, the lanes that have a man there. None has one past the last.
    with_man: [u64; 65],
    /// The same for the officers that make each kind of move, and then for the king.
    by_kind: [[u64; 4]; 64],
}

impl Default for Tile {
    fn default() -> Tile {
        let [taken, men, kings, officers] = Default::default();
        Tile {
            group: 0,
            word: 0,
            lanes: 0,
            taken,
            men,
            kings,
            officers,
            with_man: [0; 65],
            by_kind: [[0; 4]; 64],
        }
    }
}

impl Tile {
    /// Becomes one of a group's tiles.
    #[inline(always)]
    pub(crate) fn enter(&mut self, (camp, lineups): (&Camp, &Lineups), group: usize, word: usize) {
        for square in self.men.iter() {
            (self.with_man[square.index()], self.by_kind[square.index()]) = (0, [0; 4]);
        }
        let (squares, labels) = (lineups.groups[group], camp.moves(MoveCode::NO_OFFICER, word).able);
        (self.group, self.word, self.lanes, self.officers) = (group, word, 0, SquareSet::EMPTY);
        (self.taken, self.men, self.kings) = (squares.all | lineups.pawns, squares.any, squares.kings);
        for (first, lineup) in lineups.of(group) {
            (self.lanes, self.officers) = (self.lanes | labels << first, self.officers | lineup.officers);
            self.with_man[lineup.king.index()] |= labels << first;
            self.by_kind[lineup.king.index()][3] |= labels << first;
            for (square, able) in lineup.officers.iter().zip(camp.kinds_by_place(word)) {
                self.with_man[square.index()] |= labels << first;
                for kind in 0..4 {
                    self.by_kind[square.index()][kind] |= able[kind] << first;
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn with_man(&self, square: Square) -> u64 {
        self.with_man[square.index()]
    }

    #[inline(always)]
    pub(crate) fn with_king(&self, square: Square) -> u64 {
        self.by_kind[square.index()][3]
    }

    /// The lanes that have the king on one of some squares.
    #[inline(always)]
    pub(crate) fn with_king_on(&self, squares: SquareSet) -> u64 {
        let mut lanes = 0;
        for king in (self.kings & squares).iter() {
            lanes |= self.with_king(king);
        }
        lanes
    }

    /// The lanes that have no king or officer on some squares.
    #[inline(always)]
    pub(crate) fn without_men(&self, squares: SquareSet) -> u64 {
        // A loop that ends with the squares would be mispredicted, and there are seldom more than two.
        let first = (squares & self.men).bits();
        let second = first & first.wrapping_sub(1);
        let mut lanes =
            self.with_man[first.trailing_zeros() as usize] | self.with_man[second.trailing_zeros() as usize];
        for square in ones(second & second.wrapping_sub(1)) {
            lanes |= self.with_man[square];
        }
        !lanes
    }

    /// Visits each way for an officer to attack a square, with its lanes and the squares that it passes. Some others
    /// are known to be taken.
    #[inline(always)]
    pub(crate) fn each_attack(
        &self,
        engine: &Engine,
        target: Square,
        others: SquareSet,
        mut visit: impl FnMut(u64, SquareSet),
    ) {
        let lines = engine.attacks.by_kind(target, self.taken | others);
        for from in (self.officers & (lines[0] | lines[1] | lines[2])).iter() {
            let between = engine.between(from, target);
            visit(
                self.by_kind[from.index()][MoveKind::to(lines, from) as usize - 1]
                    & self.without_men(between),
                between,
            );
        }
    }
}

//! Boards and their symmetries, sets of squares, and attacks.
//!
//! Squares are numbered rank by rank from a1, without gaps.

pub(super) mod attacks;
pub(super) mod square_set;

use std::fmt;
use std::str::FromStr;

use super::{Color, Square, SquareSet};
use crate::error::{Limit, Syntax};
use crate::{Error, Result};

/// The size of a board, from 3x3 to 8x8, written files first: `3x4` has three files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    files: u8,
    ranks: u8,
}

/// A way to turn a board over: mirror the files, flip the ranks, then swap files with ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    pub(crate) const IDENTITY: Symmetry = Symmetry(0);
    pub(crate) const MIRROR_FILES: Symmetry = Symmetry(1);
    pub(crate) const FLIP_RANKS: Symmetry = Symmetry(2);

    /// The one that makes a colour's pawns go up the board.
    pub(crate) fn upright(color: Color) -> Symmetry {
        if color == Color::Black { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY }
    }

    /// Does what `first` does, which must leave files files, and then what this symmetry does.
    pub(crate) fn after(self, first: Symmetry) -> Symmetry {
        debug_assert!(first.0 < 4);
        Symmetry(self.0 ^ first.0)
    }

    /// The symmetry's place in [`Board::symmetries`].
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % 8
    }

    /// The one at such a place.
    #[inline(always)]
    pub(crate) fn numbered(index: usize) -> Symmetry {
        Symmetry(index as u8)
    }
}

impl Board {
    /// How many boards there are.
    pub(crate) const COUNT: usize = 36;

    /// The board with this many files and ranks.
    ///
    /// # Errors
    /// [`Error::Limit`] unless both are from 3 to 8.
    pub fn new(files: usize, ranks: usize) -> Result<Board> {
        if (3..=8).contains(&files) && (3..=8).contains(&ranks) {
            Ok(Board { files: files as u8, ranks: ranks as u8 })
        } else {
            Err(Limit::Board(files, ranks).into())
        }
    }

    /// Every supported board.
    #[cfg(any(test, feature = "page"))]
    pub(crate) fn all() -> impl Iterator<Item = Board> {
        (3..=8).flat_map(|files| (3..=8).map(move |ranks| Board { files, ranks }))
    }

    /// The board's number, below [`Board::COUNT`].
    pub(crate) fn index(self) -> usize {
        (self.files() - 3) * 6 + self.ranks() - 3
    }

    /// The number of files.
    pub fn files(self) -> usize {
        usize::from(self.files)
    }

    /// The number of ranks.
    pub fn ranks(self) -> usize {
        usize::from(self.ranks)
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.files() * self.ranks()
    }

    /// Every square, rank by rank from a1.
    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (0..self.files * self.ranks).map(Square)
    }

    /// The square on this file and rank, both counted from 0, if the board has it.
    pub fn square(self, file: usize, rank: usize) -> Option<Square> {
        (file < self.files() && rank < self.ranks()).then(|| Square((rank * self.files() + file) as u8))
    }

    /// The file of a square, counted from 0.
    pub fn file_of(self, square: Square) -> usize {
        usize::from(square.0 % self.files)
    }

    /// The rank of a square, counted from 0.
    pub fn rank_of(self, square: Square) -> usize {
        usize::from(square.0 / self.files)
    }

    /// Whether a square has the colour of a1.
    pub(crate) fn is_dark(self, square: Square) -> bool {
        (self.file_of(square) + self.rank_of(square)).is_multiple_of(2)
    }

    /// The name of a square, such as `c4`.
    pub fn name_of(self, square: Square) -> String {
        String::from_iter(self.letters_of(square))
    }

    /// The square of such a name, in either letter case.
    pub(crate) fn square_named(self, name: &str) -> Option<Square> {
        let &[file, rank] = name.as_bytes() else { return None };
        self.square(file.to_ascii_lowercase().checked_sub(b'a')?.into(), rank.checked_sub(b'1')?.into())
    }

    /// The two letters of a square's name.
    pub(crate) fn letters_of(self, square: Square) -> [char; 2] {
        [b'a' + self.file_of(square) as u8, b'1' + self.rank_of(square) as u8].map(char::from)
    }

    /// The square that lies this many files and ranks away, if the board has it.
    pub(crate) fn offset(self, from: Square, (files, ranks): (isize, isize)) -> Option<Square> {
        self.square(
            self.file_of(from).checked_add_signed(files)?,
            self.rank_of(from).checked_add_signed(ranks)?,
        )
    }

    /// The set of all squares.
    pub(crate) fn full(self) -> SquareSet {
        SquareSet::from_bits(u64::MAX >> (64 - self.area()))
    }

    /// The set of the squares of a rank.
    pub(crate) fn rank_set(self, rank: usize) -> SquareSet {
        SquareSet::from_bits(((1 << self.files) - 1) << (rank * self.files()))
    }

    /// The rank that is so many from a side's first.
    pub(crate) fn own_rank(self, color: Color, rank: usize) -> usize {
        if color == Color::White { rank } else { self.ranks() - 1 - rank }
    }

    /// The symmetries that keep a position's value, the identity first.
    pub(crate) fn symmetries(self, with_pawns: bool) -> impl ExactSizeIterator<Item = Symmetry> + Clone {
        let count = match (with_pawns, self.files == self.ranks) {
            (true, _) => 2,
            (false, false) => 4,
            (false, true) => 8,
        };
        (0..count).map(Symmetry)
    }

    /// Where a symmetry takes a square.
    pub(crate) fn image(self, Symmetry(steps): Symmetry, square: Square) -> Square {
        let (mut file, mut rank) = (square.0 % self.files, square.0 / self.files);
        if steps & 1 != 0 {
            file = self.files - 1 - file;
        }
        if steps & 2 != 0 {
            rank = self.ranks - 1 - rank;
        }
        if steps & 4 != 0 {
            (file, rank) = (rank, file);
        }
        Square(rank * self.files + file)
    }

    /// Where a symmetry takes a set of squares.
    pub(crate) fn image_of_set(self, symmetry: Symmetry, set: SquareSet) -> SquareSet {
        set.iter().map(|square| self.image(symmetry, square)).collect()
    }

    /// The square in front of a pawn, as a set. It is not cut to the board, since no pawn is on its last rank.
    #[inline]
    pub(crate) fn ahead(self, color: Color, pawn: Square) -> SquareSet {
        let bits = SquareSet::from(pawn).bits();
        SquareSet::from_bits(if color == Color::White { bits << self.files } else { bits >> self.files })
    }
}

impl Default for Board {
    /// The 4x4 board.
    fn default() -> Board {
        Board { files: 4, ranks: 4 }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.files, self.ranks))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Board> {
        let size = text
            .split_once(['x', 'X', '×'])
            .and_then(|(files, ranks)| Some((files.trim().parse().ok()?, ranks.trim().parse().ok()?)));
        let (files, ranks) = size.ok_or_else(|| Syntax::Board(text.into()))?;
        Board::new(files, ranks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_boards_as_people_type_them() {
        for text in ["3x4", "3X4", "3×4", " 3 x 4 "] {
            assert_eq!(text.parse::<Board>().unwrap(), Board::new(3, 4).unwrap());
        }
        assert!(matches!("9x4".parse::<Board>(), Err(Error::Limit(_))));
        assert!(matches!("4".parse::<Board>(), Err(Error::Syntax(_))));
    }

    #[test]
    fn symmetries_are_distinct_permutations() {
        for board in Board::all() {
            let mut edges = Vec::new();
            for symmetry in board.symmetries(false) {
                assert_eq!(board.image_of_set(symmetry, board.full()), board.full());
                let edge = [Square(0), Square(1)].map(|square| board.image(symmetry, square));
                assert!(!edges.contains(&edge));
                edges.push(edge);
            }
        }
    }
}

//! Boards, squares and the knight's move.

use std::fmt;
use std::str::FromStr;

/// The knight's moves, in files and ranks. The first four lead up the board.
pub const LEAPS: [(i32, i32); 8] = [(-2, 1), (2, 1), (-1, 2), (1, 2), (2, -1), (-2, -1), (1, -2), (-1, -2)];

/// A tour of this many squares takes about half a gigabyte.
pub const MOST_SQUARES: i32 = 25_000_000;

/// A square, counted from 0 at a1. It may lie off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    pub file: i32,
    pub rank: i32,
}

impl Square {
    pub const A1: Square = Square { file: 0, rank: 0 };

    pub fn shifted(self, (files, ranks): (i32, i32)) -> Square {
        Square { file: self.file + files, rank: self.rank + ranks }
    }

    /// The files and ranks from here to another square.
    pub fn offset_to(self, other: Square) -> (i32, i32) {
        (other.file - self.file, other.rank - self.rank)
    }

    pub fn attacks(self, other: Square) -> bool {
        LEAPS.contains(&self.offset_to(other))
    }

    /// Whether it has the colour of a1.
    pub fn is_dark(self) -> bool {
        (self.file + self.rank) % 2 == 0
    }
}

/// Files past z go on as in a spreadsheet: aa, ab and so on.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn letters(file: i32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            if file >= 26 {
                letters(file / 26 - 1, f)?;
            }
            write!(f, "{}", char::from(b'a' + (file % 26) as u8))
        }
        letters(self.file, f)?;
        write!(f, "{}", self.rank + 1)
    }
}

impl FromStr for Square {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Square, Self::Err> {
        let read = |text: &str| {
            let (file, rank) = match text.split_once(',') {
                Some((file, rank)) => (file.trim().parse().ok()?, rank),
                None => {
                    let (letters, rank) = text.split_at(text.find(|it: char| !it.is_ascii_alphabetic())?);
                    let add = |file: i32, letter: u8| file.checked_mul(26)?.checked_add((letter % 32).into());
                    (letters.bytes().try_fold(0, add)?, rank)
                }
            };
            let from_zero = |number: i32| (1..=MOST_SQUARES).contains(&number).then(|| number - 1);
            Some(Square { file: from_zero(file)?, rank: from_zero(rank.trim().parse().ok()?)? })
        };
        read(text.trim()).ok_or("write a square as c2, or as FILE,RANK counted from 1, like 3,2")
    }
}

/// A rectangle of at least one square and at most [`MOST_SQUARES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub files: i32,
    pub ranks: i32,
}

impl Board {
    pub fn new(files: u64, ranks: u64) -> Result<Board, String> {
        if (1..=MOST_SQUARES as u64).contains(&files.saturating_mul(ranks)) {
            Ok(Board { files: files as i32, ranks: ranks as i32 })
        } else {
            Err(format!("a board has from 1 to {MOST_SQUARES} squares, which {files}x{ranks} has not"))
        }
    }

    pub fn area(self) -> usize {
        (self.files * self.ranks) as usize
    }

    /// The shorter side and the longer.
    pub fn sides(self) -> (i32, i32) {
        (self.files.min(self.ranks), self.files.max(self.ranks))
    }

    pub fn contains(self, square: Square) -> bool {
        (0..self.files).contains(&square.file) && (0..self.ranks).contains(&square.rank)
    }

    /// A square's place in [`Board::squares`].
    pub fn number(self, square: Square) -> usize {
        (square.rank * self.files + square.file) as usize
    }

    pub fn square(self, number: usize) -> Square {
        Square { file: number as i32 % self.files, rank: number as i32 / self.files }
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.ranks).flat_map(move |rank| (0..self.files).map(move |file| Square { file, rank }))
    }

    /// The squares of the board that are a knight's move from a square.
    pub fn leaps(self, from: Square) -> impl Iterator<Item = Square> {
        LEAPS.into_iter().map(move |leap| from.shifted(leap)).filter(move |&to| self.contains(to))
    }

    /// On a board with a side of 4: whether a square is on one of the two inner lines of the four.
    pub fn is_inner(self, square: Square) -> bool {
        matches!(if self.files == 4 { square.file } else { square.rank }, 1 | 2)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.files, self.ranks)
    }
}

impl FromStr for Board {
    type Err = String;

    fn from_str(text: &str) -> Result<Board, String> {
        let (files, ranks) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
        match (files.trim().parse(), ranks.trim().parse()) {
            (Ok(files), Ok(ranks)) => Board::new(files, ranks),
            _ => Err("write a board as FILESxRANKS, like 8x8".into()),
        }
    }
}

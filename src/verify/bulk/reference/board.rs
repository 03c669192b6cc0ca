//! The rules of movement and the symmetries, worked out from files and ranks.
//!
//! A square is its number, rank by rank from a1, and a set of squares has those bits.

use std::array::from_fn;

use crate::Board;
use crate::index::subsets::ones;

/// How an officer gets from one square to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Movement {
    Straight,
    Diagonal,
    Jump,
}

impl Movement {
    pub(crate) const ALL: [Movement; 3] = [Movement::Straight, Movement::Diagonal, Movement::Jump];
}

/// The movement that leads from one square to another, and the squares that must be empty.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub(crate) movement: Movement,
    between: u64,
}

/// A board as the verifier knows it.
pub(crate) struct ReferenceBoard {
    pub(crate) files: usize,
    pub(crate) ranks: usize,
    /// By the square that is left and the one that is reached.
    passages: Vec<[Option<Passage>; 64]>,
    /// For each square, those that it has a passage to, by [`Movement`].
    ends: Vec<[u64; 3]>,
    /// For each square, and each square that a man may stand on: the ends of the passages that he blocks.
    hidden: Vec<[u64; 64]>,
    /// For each square, those next to it.
    pub(crate) around: Vec<u64>,
    /// Where each symmetry takes each square. Bit 0 of its number mirrors the files, bit 1 the
    /// ranks, and bit 2 then swaps files with ranks.
    pub(crate) images: Vec<Vec<usize>>,
}

impl ReferenceBoard {
    /// The symmetry that flips the ranks. To XOR it with another is to do it first.
    pub(crate) const FLIP: usize = 2;

    pub(crate) fn new(board: Board) -> ReferenceBoard {
        let (files, ranks, squares) = (board.files(), board.ranks(), 0..board.area());
        let offset = |from: usize, to: usize| {
            ((to % files) as isize - (from % files) as isize, (to / files) as isize - (from / files) as isize)
        };
        let distance = |from, to| offset(from, to).0.abs().max(offset(from, to).1.abs());
        let passage = |from: usize, to: usize| {
            let movement = match offset(from, to) {
                _ if to == from || to >= squares.end => return None,
                (0, _) | (_, 0) => Movement::Straight,
                (right, up) if right.abs() == up.abs() => Movement::Diagonal,
                (right, up) if (right * up).abs() == 2 => {
                    return Some(Passage { movement: Movement::Jump, between: 0 });
                }
                _ => return None,
            };
            let step = (to as isize - from as isize) / distance(from, to);
            let between = (1..distance(from, to)).map(|steps| 1 << (from as isize + steps * step)).sum();
            Some(Passage { movement, between })
        };
        let image = |symmetry: usize, square: usize| {
            let file = if symmetry & 1 == 0 { square % files } else { files - 1 - square % files };
            let rank = if symmetry & 2 == 0 { square / files } else { ranks - 1 - square / files };
            if symmetry & 4 == 0 { rank * files + file } else { file * files + rank }
        };
        let ends_of = |from, is_wanted: &dyn Fn(Passage) -> bool| -> u64 {
            squares.clone().filter(|&to| passage(from, to).is_some_and(is_wanted)).map(|to| 1 << to).sum()
        };
        let ends =
            |from| Movement::ALL.map(|movement| ends_of(from, &|passage| passage.movement == movement));
        let passages: Vec<[_; 64]> = squares.clone().map(|from| from_fn(|to| passage(from, to))).collect();
        let hidden = |passages: &[Option<Passage>; 64]| {
            let mut hidden = [0; 64];
            for (to, passage) in passages.iter().enumerate() {
                ones(passage.map_or(0, |passage| passage.between)).for_each(|man| hidden[man] |= 1 << to);
            }
            hidden
        };
        let around = |from| squares.clone().filter(|&to| distance(from, to) == 1).map(|to| 1u64 << to).sum();
        let images = |symmetry| squares.clone().map(|square| image(symmetry, square)).collect();
        ReferenceBoard {
            files,
            ranks,
            hidden: passages.iter().map(hidden).collect(),
            passages,
            ends: squares.clone().map(ends).collect(),
            around: squares.clone().map(around).collect(),
            images: (0..if files == ranks { 8 } else { 4 }).map(images).collect(),
        }
    }

    /// The set of all squares.
    pub(crate) fn all(&self) -> u64 {
        u64::MAX >> (64 - self.files * self.ranks)
    }

    /// The set of a rank's squares.
    pub(crate) fn rank(&self, rank: usize) -> u64 {
        ((1 << self.files) - 1) << (rank * self.files)
    }

    /// How an officer could get from one square to another, if no man is in between.
    pub(crate) fn movement(&self, from: usize, to: usize, men: u64) -> Option<Movement> {
        self.passages[from][to].filter(|passage| passage.between & men == 0).map(|passage| passage.movement)
    }

    /// The squares to which there is a free passage, for each [`Movement`].
    #[inline(always)]
    pub(crate) fn reach(&self, from: usize, men: u64) -> [u64; 3] {
        let hidden = ones(men).fold(0, |hidden, man| hidden | self.hidden[from][man % 64]);
        let [straight, diagonal, jump] = self.ends[from];
        [straight & !hidden, diagonal & !hidden, jump]
    }

    /// The square in front of a pawn, and those on which it captures.
    pub(crate) fn pawn_moves(&self, from: usize, is_white: bool) -> (usize, u64) {
        let ahead = if is_white { from + self.files } else { from - self.files };
        (ahead, self.around[from] & self.rank(ahead / self.files) & !(1 << ahead))
    }
}

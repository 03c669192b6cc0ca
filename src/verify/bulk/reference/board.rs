//! The rules of movement and the symmetries, worked out from files and ranks.
//!
//! A square is its number, rank by rank from a1, and a set of squares has those bits.

use std::array::from_fn;

use super::sets::members;
use crate::Board;

/// How an officer gets from one square to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Movement {
    Straight,
    Diagonal,
    Jump,
    /// None can.
    Impossible,
}

impl Movement {
    pub(crate) const POSSIBLE: [Movement; 3] = [Movement::Straight, Movement::Diagonal, Movement::Jump];
}

/// The movement that leads from one square to another, and the squares that must be empty.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub(crate) movement: Movement,
    pub(crate) between: u64,
}

impl Passage {
    const NONE: Passage = Passage { movement: Movement::Impossible, between: 0 };

    /// The movement that it takes among some men.
    #[inline(always)]
    pub(crate) fn among(self, men: u64) -> Movement {
        std::hint::select_unpredictable(self.between & men == 0, self.movement, Movement::Impossible)
    }
}

/// Where a symmetry takes each square.
pub(crate) type Images = [u8; 64];

/// A board as the verifier knows it.
pub(crate) struct ReferenceBoard {
    pub(crate) files: usize,
    pub(crate) ranks: usize,
    /// By their two ends, in either order.
    pub(crate) passages: Vec<[Passage; 64]>,
    /// For each square, those that it has a passage to, by [`Movement`].
    ends: Vec<[u64; 3]>,
    /// For each square, and each square that a man may stand on: the ends of the passages that he blocks.
    hidden: Vec<[u64; 64]>,
    /// For each square, those next to it.
    pub(crate) around: [u64; 64],
    /// For each square, those on which a pawn captures from there, if it goes up the board and if it goes down.
    pawn_captures: [[u64; 64]; 2],
    /// By symmetry. Bit 0 of its number mirrors the files, bit 1 the ranks, and bit 2 then swaps files with ranks.
    pub(crate) images: Vec<Images>,
    /// Their inverses.
    pub(crate) origins: Vec<Images>,
}

impl ReferenceBoard {
    /// The symmetry that flips the ranks. To XOR it with another is to do it first.
    pub(crate) const FLIP: usize = 2;

    pub(crate) fn new(board: Board) -> ReferenceBoard {
        let (files, ranks, area) = (board.files(), board.ranks(), board.area());
        let places: [_; 64] = from_fn(|square| ((square % files) as isize, (square / files) as isize));
        let offset = |from: usize, to: usize| (places[to].0 - places[from].0, places[to].1 - places[from].1);
        let passage = |from: usize, to: usize| {
            let (right, up) = offset(from, to);
            let movement = match (right.abs(), up.abs()) {
                _ if to == from || to >= area => return Passage::NONE,
                (0, _) | (_, 0) => Movement::Straight,
                (1, 2) | (2, 1) => return Passage { movement: Movement::Jump, between: 0 },
                (across, along) if across == along => Movement::Diagonal,
                _ => return Passage::NONE,
            };
            let step = right.signum() + up.signum() * files as isize;
            let between = (1..right.abs().max(up.abs())).map(|steps| 1 << (from as isize + steps * step));
            Passage { movement, between: between.sum() }
        };
        let passages: Vec<[_; 64]> = (0..area).map(|from| from_fn(|to| passage(from, to))).collect();
        let such_that = |has: &dyn Fn(usize) -> bool| (0..area).filter(|&to| has(to)).map(|to| 1 << to).sum();
        let ends = |passages: &[Passage; 64]| {
            Movement::POSSIBLE.map(|movement| such_that(&|to| passages[to].movement == movement))
        };
        let hidden = |passages: &[Passage; 64]| {
            let mut hidden = [0; 64];
            for (to, passage) in passages.iter().enumerate() {
                members(passage.between).for_each(|man| hidden[man] |= 1 << to);
            }
            hidden
        };
        let steps = |is_step: &dyn Fn((isize, isize)) -> bool| {
            from_fn(|from| if from < area { such_that(&|to| is_step(offset(from, to))) } else { 0 })
        };
        let image = |symmetry: usize, square: usize| {
            let file = if symmetry & 1 == 0 { square % files } else { files - 1 - square % files };
            let rank = if symmetry & 2 == 0 { square / files } else { ranks - 1 - square / files };
            if symmetry & 4 == 0 { rank * files + file } else { file * files + rank }
        };
        let mut images = vec![[0; 64]; if files == ranks { 8 } else { 4 }];
        let mut origins = images.clone();
        for (symmetry, square) in (0..images.len()).flat_map(|one| (0..area).map(move |other| (one, other))) {
            images[symmetry][square] = image(symmetry, square) as u8;
            origins[symmetry][image(symmetry, square)] = square as u8;
        }
        ReferenceBoard {
            files,
            ranks,
            ends: passages.iter().map(ends).collect(),
            hidden: passages.iter().map(hidden).collect(),
            passages,
            around: steps(&|(right, up)| right.abs().max(up.abs()) == 1),
            pawn_captures: [1, -1].map(|ahead| steps(&|(right, up)| right.abs() == 1 && up == ahead)),
            images,
            origins,
        }
    }

    pub(crate) fn area(&self) -> usize {
        self.files * self.ranks
    }

    /// The set of all squares.
    pub(crate) fn all(&self) -> u64 {
        u64::MAX >> (64 - self.area())
    }

    /// The set of a rank's squares.
    pub(crate) fn rank(&self, rank: usize) -> u64 {
        ((1 << self.files) - 1) << (rank * self.files)
    }

    /// The squares next to any of some.
    pub(crate) fn around_any(&self, squares: u64) -> u64 {
        members(squares).fold(0, |all, square| all | self.around[square])
    }

    /// The squares that are apart from a king's.
    pub(crate) fn apart_from(&self, king: usize) -> u64 {
        self.all() & !self.around[king] & !(1 << king)
    }

    /// The squares to which there is a free passage, for each possible [`Movement`].
    #[inline(always)]
    pub(crate) fn reach(&self, from: usize, men: u64) -> [u64; 3] {
        let (behind, mut hidden) = (&self.hidden[from], 0);
        for man in members(men) {
            hidden |= behind[man];
        }
        let [straight, diagonal, jump] = self.ends[from];
        [straight & !hidden, diagonal & !hidden, jump]
    }

    /// The squares that some pawns attack.
    pub(crate) fn pawn_attacks(&self, pawns: u64, go_up: bool) -> u64 {
        members(pawns).fold(0, |all, pawn| all | self.pawn_captures[usize::from(!go_up)][pawn])
    }
}

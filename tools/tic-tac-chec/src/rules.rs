//! How the pieces move, forwards and backwards, and what wins.

use std::str::FromStr;

use crate::army::{Army, Piece, Position, Spot, Spots, each};

/// The pieces that each player holds. Their number is also the side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pieces(u8);

impl Pieces {
    pub fn from_bits(bits: u8) -> Option<Pieces> {
        (bits < 16 && bits.count_ones() >= 3).then_some(Pieces(bits))
    }

    pub fn bits(self) -> u8 {
        self.0
    }

    pub fn contains(self, piece: Piece) -> bool {
        self.0 >> piece as u8 & 1 == 1
    }
}

impl FromStr for Pieces {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Pieces, Self::Err> {
        let add = |bits: u8, letter| {
            let bit = 1 << Piece::from_letter(letter)? as u8;
            (bits & bit == 0).then_some(bits | bit)
        };
        let bits = text.trim().chars().try_fold(0, add);
        bits.and_then(Pieces::from_bits).ok_or("give three or four different letters of RBNP")
    }
}

/// A turn, as the mover sees the board. A placement comes from the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub piece: Piece,
    pub from: Spot,
    pub to: Spot,
}

/// The geometry of one game.
pub struct Rules {
    pub pieces: Pieces,
    pub size: u8,
    /// By piece: where it can be, and where it can be placed.
    spots: [Spots; 4],
    placements: [Spots; 4],
    lines: Vec<Spots>,
    /// A pawn's steps and captures, by the spot that it leaves and by the one that it reaches.
    pawn_to: [[Spots; 2]; 32],
    pawn_from: [[Spots; 2]; 32],
    /// By piece and square: the squares that can block it. They keep `attacks` in the cache.
    blockers: [[u16; 16]; 4],
    /// By occupied blockers, piece and square.
    attacks: Vec<[[u16; 16]; 4]>,
}

impl Rules {
    pub fn new(pieces: Pieces) -> Rules {
        let size = pieces.0.count_ones() as u8;
        let line = |spot: &dyn Fn(u8) -> (u8, u8)| {
            (0..size).map(spot).fold(0, |line, (file, rank)| line | Spot::new(file, rank, false).square())
        };
        let mut lines = vec![line(&|i| (i, i)), line(&|i| (i, size - 1 - i))];
        lines.extend((0..size).flat_map(|at| [line(&|i| (i, at)), line(&|i| (at, i))]));
        let board = lines.iter().fold(0, |board, line| board | line) & 0xffff;

        let mut rules = Rules {
            pieces,
            size,
            spots: [0; 4],
            placements: [0; 4],
            lines,
            pawn_to: [[0; 2]; 32],
            pawn_from: [[0; 2]; 32],
            blockers: [[0; 16]; 4],
            attacks: vec![[[0; 16]; 4]; 1 << 16],
        };
        for piece in Piece::ALL.into_iter().filter(|&piece| pieces.contains(piece)) {
            each(board).for_each(|square| match piece {
                Piece::Pawn => rules.add_pawn(square),
                _ => rules.add_officer(piece, square),
            });
        }
        rules
    }

    /// The spot of a pawn that arrives on a square: on either edge it faces the board.
    pub fn pawn_spot(&self, square: Spot, returning: bool) -> Spot {
        let rank = square.rank();
        Spot::new(square.file(), rank, rank == self.size - 1 || (returning && rank > 0))
    }

    fn step(&self, from: Spot, (files, ranks): (i8, i8)) -> Option<Spot> {
        let add = |at: u8, by| at.checked_add_signed(by).filter(|&sum| sum < self.size);
        Some(Spot::new(add(from.file(), files)?, add(from.rank(), ranks)?, false))
    }

    fn add_pawn(&mut self, square: Spot) {
        self.placements[Piece::Pawn as usize] |= self.pawn_spot(square, false).bit();
        for from in [false, true].map(|returning| self.pawn_spot(square, returning)) {
            self.spots[Piece::Pawn as usize] |= from.bit();
            for files in -1..=1 {
                let Some(to) = self.step(from, (files, if from.is_returning() { -1 } else { 1 })) else {
                    continue;
                };
                let to = self.pawn_spot(to, from.is_returning());
                self.pawn_to[usize::from(from.0)][usize::from(files != 0)] |= to.bit();
                self.pawn_from[usize::from(to.0)][usize::from(files != 0)] |= from.bit();
            }
        }
    }

    fn add_officer(&mut self, piece: Piece, from: Spot) {
        let (steps, reach): (&[(i8, i8)], usize) = match piece {
            Piece::Rook => (&[(1, 0), (0, 1), (-1, 0), (0, -1)], 3),
            Piece::Bishop => (&[(1, 1), (-1, 1), (-1, -1), (1, -1)], 3),
            _ => (&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)], 1),
        };
        let ray = |&by| -> Vec<u16> {
            let squares = std::iter::successors(self.step(from, by), |&at| self.step(at, by));
            squares.take(reach).map(|at| at.bit() as u16).collect()
        };
        let rays: Vec<Vec<u16>> = steps.iter().map(ray).collect();
        let blockers: u16 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
        let (piece, square) = (piece as usize, usize::from(from.0));
        for occupied in std::iter::successors(Some(blockers), |set| Some(set.checked_sub(1)? & blockers)) {
            let seen = |ray: &Vec<u16>| -> u16 {
                let empty = ray.iter().take_while(|&&at| at & occupied == 0).count();
                ray.iter().take(empty + 1).sum()
            };
            self.attacks[usize::from(occupied)][piece][square] = rays.iter().map(seen).sum();
        }
        self.blockers[piece][square] = blockers;
        self.spots[piece] |= from.bit();
        self.placements[piece] |= from.bit();
    }

    fn attacks(&self, piece: Piece, from: Spot, occupied: Spots) -> Spots {
        let (piece, square) = (piece as usize, usize::from(from.0 % 16));
        self.attacks[usize::from(occupied as u16 & self.blockers[piece][square])][piece][square].into()
    }

    /// Every spot on the board that a piece can have.
    pub fn spots(&self, piece: Piece) -> Spots {
        self.spots[piece as usize]
    }

    /// Whether placing a piece can give it this spot: a pawn is never placed on its way back.
    pub fn can_place(&self, piece: Piece, spot: Spot) -> bool {
        self.placements[piece as usize] & spot.bit() != 0
    }

    pub fn has_line(&self, army: Army) -> bool {
        self.lines.contains(&army.squares())
    }

    /// The same square from the other side of the board.
    pub fn across(&self, spot: Spot) -> Spot {
        Spot::new(spot.file(), self.size - 1 - spot.rank(), false)
    }

    /// An army's squares as its opponent sees them.
    pub fn obstacles(&self, army: Army) -> Spots {
        army.on_board().fold(0, |squares, (_, spot)| squares | self.across(spot).square())
    }

    /// An army with its files reversed.
    pub fn mirror(&self, army: Army) -> Army {
        army.on_board().fold(army, |image, (piece, spot)| {
            image.with(piece, Spot(spot.0 - spot.file() + (self.size - 1 - spot.file())))
        })
    }

    /// Where a piece can go from its spot, which may be the hand.
    pub fn targets(&self, piece: Piece, from: Spot, own: Spots, enemy: Spots) -> Spots {
        if from == Spot::HAND {
            self.placements[piece as usize] & !(own | enemy)
        } else if piece == Piece::Pawn {
            let [step, captures] = self.pawn_to[usize::from(from.0)];
            step & !(own | enemy) | captures & enemy
        } else {
            self.attacks(piece, from, own | enemy) & !own
        }
    }

    /// Where on the board a piece can have come from, by a capture or by a quiet move.
    pub fn origins(&self, piece: Piece, to: Spot, occupied: Spots, capture: bool) -> Spots {
        let reached = match piece {
            Piece::Pawn => self.pawn_from[usize::from(to.0)][usize::from(capture)],
            _ => self.attacks(piece, to, occupied),
        };
        reached & !occupied
    }

    /// All placements and moves, whether or not the game is over.
    pub fn moves(&self, position: Position) -> impl Iterator<Item = Move> {
        let (own, enemy) = (position.mover.squares(), self.obstacles(position.waiter));
        Piece::ALL.into_iter().flat_map(move |piece| {
            let from = position.mover.spot(piece);
            each(self.targets(piece, from, own, enemy)).map(move |to| Move { piece, from, to })
        })
    }

    pub fn play(&self, position: Position, Move { piece, to, .. }: Move) -> Position {
        let Position { mover, waiter } = position;
        let taken = waiter.on_board().find(|&(_, spot)| self.across(spot).square() == to.square());
        let survivors = taken.map_or(waiter, |(taken, _)| waiter.with(taken, Spot::HAND));
        Position { mover: survivors, waiter: mover.with(piece, to) }
    }
}

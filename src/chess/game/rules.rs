//! The rules in which games differ, as plain data.

use std::hash::{Hash, Hasher};

use crate::chess::{Board, Color, Pieces, Role, Square, SquareSet};
use crate::error::BadGame;

/// All that a [`Game`](crate::Game) says of how it is played. Each [`Position`](crate::Position) carries its own.
///
/// They are written as the board's name and a word for each difference from Kryukov's rules, such as
/// `mini4x5-step2-ep`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) board: Board,
    pub(crate) pieces: Pieces,
    /// What a pawn may become.
    pub(crate) promotions: Pieces,
    /// A bit for each rank from which a pawn may step twice, the lowest for its own first rank.
    pub(crate) double_step: u8,
    pub(crate) en_passant: bool,
    /// In the order of a FEN's `KQkq`.
    pub(crate) castlings: [Option<Castling>; 4],
    /// The game is drawn after so many moves of each side without a capture or a pawn move.
    pub(crate) move_limit: Option<u8>,
}

/// One way to castle. The rook ends beside the king, on the square that he has passed last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Castling {
    pub(crate) king: Square,
    pub(crate) target: Square,
    pub(crate) rook: Square,
}

/// It is hashed for every probe, and games that differ only in the rest are seldom met together.
impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.board.index() << 8 | usize::from(self.double_step));
    }
}

impl Rules {
    /// The plies of the longest limit fit in a byte.
    pub(crate) const LONGEST_LIMIT: u8 = 127;

    /// Those that a board has unless others are named: chess on 8x8, and otherwise Kryukov's.
    pub fn of(board: Board) -> Rules {
        if board.area() < 64 {
            return Rules::plain(board);
        }
        let castling = |[king, target, rook]: [u8; 3]| {
            Some(Castling { king: Square(king), target: Square(target), rook: Square(rook) })
        };
        Rules {
            double_step: 1 << 1,
            en_passant: true,
            castlings: [[4, 6, 7], [4, 2, 0], [60, 62, 63], [60, 58, 56]].map(castling),
            move_limit: Some(50),
            ..Rules::plain(board)
        }
    }

    /// Kryukov's: no double step, no castling and no limit on moves.
    pub(crate) fn plain(board: Board) -> Rules {
        Rules {
            board,
            pieces: Pieces::ALL,
            promotions: Pieces::OFFICERS,
            double_step: 0,
            en_passant: false,
            castlings: [None; 4],
            move_limit: None,
        }
    }

    /// The board.
    pub fn board(self) -> Board {
        self.board
    }

    /// The piece types.
    pub fn pieces(self) -> Pieces {
        self.pieces
    }

    /// The limit on moves, in plies.
    pub(crate) fn limit(self) -> Option<u16> {
        self.move_limit.map(|moves| 2 * u16::from(moves))
    }

    /// The same without the double step.
    pub(crate) fn stepping_once(self) -> Rules {
        Rules { double_step: 0, en_passant: false, ..self }
    }

    /// The squares from which a pawn of this colour may step twice.
    pub(crate) fn double_step_squares(self, color: Color) -> SquareSet {
        let ranks = (0..self.board.ranks()).filter(|rank| self.double_step >> rank & 1 != 0);
        ranks.fold(SquareSet::EMPTY, |all, rank| all | self.board.rank_set(self.board.own_rank(color, rank)))
    }

    /// Refuses rules that make no sense, or that minitb does not implement.
    pub(crate) fn checked(self) -> Result<Rules, BadGame> {
        let board = self.board;
        let is_castling = |place: usize, Castling { king, target, rook }: Castling| {
            let rank = board.rank_set(board.own_rank(Color::BOTH[place / 2], 0));
            let goes_up = place.is_multiple_of(2);
            SquareSet::from_iter([king, target, rook]).is_subset(rank)
                && king.0.abs_diff(target.0) >= 2
                && rook != king
                && [target > king, rook > king] == [goes_up; 2]
        };
        let mut castlings = self.castlings.into_iter().enumerate();
        if let Some((place, _)) =
            castlings.find(|&(place, own)| own.is_some_and(|own| !is_castling(place, own)))
        {
            return Err(BadGame::Castling(["castlingKingsideFile", "castlingQueensideFile"][place % 2]));
        }
        let promotions = self.promotions & self.pieces & Pieces::OFFICERS;
        match self {
            _ if self.pieces.contains(Role::Pawn) && promotions.officers().next().is_none() => {
                Err(BadGame::NoPromotion)
            }
            _ if self.double_step >> (board.ranks() - 3) != 0 => Err(BadGame::StepToLastRank),
            _ if self.move_limit > Some(Rules::LONGEST_LIMIT) => {
                Err(BadGame::LongLimit(Rules::LONGEST_LIMIT))
            }
            _ => Ok(Rules { promotions, en_passant: self.en_passant && self.double_step != 0, ..self }),
        }
    }
}

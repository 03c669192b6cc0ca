//! The causes of [`Error::Illegal`](super::Error::Illegal).

use crate::chess::{Board, Color, Configuration, Pieces, Position, Square};

/// The rule that a position or a move breaks.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its cause is")]
pub enum Illegal {
    #[error("a side that is in check cannot pass")]
    PassInCheck,
    #[error("illegal position: a man is on a square of a board larger than {0}")]
    OffBoard(Board),
    #[error("illegal position: {0:?} has no king; each side needs one")]
    NoKing(Color),
    #[error("illegal position: {0:?} has {1} kings; each side needs exactly one")]
    Kings(Color, usize),
    #[error("illegal position: {color:?}'s pawn on {} is on its last rank; promote it", board.name_of(*pawn))]
    PawnOnLastRank { board: Board, color: Color, pawn: Square },
    #[error("illegal position: the kings are touching; leave a square between them")]
    KingsTouch,
    #[error("illegal position: both kings are in check, White's from {} and Black's from {}", .0.name_of(*.1), .0.name_of(*.2))]
    BothInCheck(Board, Square, Square),
    #[error("illegal position: the side not to move ({color:?}) is in check from {}{}", board.name_of(*checker), if *is_turn_assumed { ASSUMED } else { "" })]
    OppositeCheck { board: Board, color: Color, checker: Square, is_turn_assumed: bool },
    #[error("there is no castling in this game; write - for the rights `{0}`, or name a game that has it")]
    Castling(String),
    #[error("there is no en passant in this game; write - for the square `{0}`, or name a game that has it")]
    EnPassant(String),
    #[error("the position is on a {0} board, but the game is played on {1}")]
    OtherBoard(Board, Board),
    #[error(
        "{what} do not fit the game `{game}`, but do fit `{other}`, which some call by the same name; choose that"
    )]
    Namesake { what: String, game: String, other: &'static str },
    #[error("`{0}` is not a legal move in {1}")]
    Move(String, Box<Position>),
    #[error("the move is not legal in {0}")]
    ForeignMove(Box<Position>),
    #[error("{0} has a type that the game {1} lacks")]
    ForeignType(Configuration, Pieces),
}

const ASSUMED: &str = "; White was assumed to move, so add ` b` to a FEN for Black";

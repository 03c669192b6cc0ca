//! Men on a board, before anyone has judged whether they make a position.

use super::{Board, Color, PawnRanks, Piece, Position, Role, Square, squares};
use crate::{Error, Result};

/// Any placement of men. It becomes a [`Position`] only by passing [`Setup::position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    board: Board,
    by_color: [u64; 2],
    by_role: [u64; 6],
    /// The side to move, if it was given; otherwise White is assumed.
    pub(crate) turn: Option<Color>,
}

impl Setup {
    pub(crate) fn empty(board: Board) -> Setup {
        Setup { board, by_color: [0; 2], by_role: [0; 6], turn: None }
    }

    /// Puts a man on an empty square.
    pub(crate) fn put(&mut self, square: Square, piece: Piece) {
        self.by_color[piece.color as usize] |= square.bit();
        self.by_role[piece.role as usize] |= square.bit();
    }

    /// The position, or an [`Error::Illegal`] that names the first rule broken.
    pub(crate) fn position(&self) -> Result<Position> {
        let Setup { board, by_color, by_role, .. } = *self;
        let refuse = |cause: String| Err(Error::Illegal(format!("illegal position: {cause}")));
        for color in [Color::White, Color::Black] {
            let men = |role: Role| by_color[color as usize] & by_role[role as usize];
            match men(Role::King).count_ones() {
                1 => {}
                0 => return refuse(format!("{color:?} has no king; each side needs one")),
                kings => return refuse(format!("{color:?} has {kings} kings; each side needs exactly one")),
            }
            if let Some(pawn) = squares(men(Role::Pawn) & !PawnRanks::All.squares(board, color)).next() {
                let square = board.name_of(pawn);
                return refuse(format!("{color:?}'s pawn on {square} is on its last rank; promote it"));
            }
        }
        let turn = self.turn.unwrap_or(Color::White);
        let position = Position::from_legal_sets(board, by_color, by_role, turn);
        let checkers = position.checkers(!turn);
        if checkers & by_role[Role::King as usize] != 0 {
            return refuse("the kings are touching; leave a square between them".into());
        }
        match squares(checkers).next() {
            None => Ok(position),
            Some(checker) => refuse(format!(
                "the side not to move ({:?}) is in check from {}{}",
                !turn,
                board.name_of(checker),
                if self.turn.is_none() { "; White was assumed to move, so add ` b` for Black" } else { "" }
            )),
        }
    }
}

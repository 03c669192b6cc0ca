//! Positions, legal by construction.

use super::{Army, Board, Color, Configuration, Piece, Role, Square, squares};

/// A legal position: each side has one king, and the side to move is not giving check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    by_color: [u64; 2],
    by_role: [u64; 6],
    turn: Color,
}

impl Position {
    /// For callers that know the position to be legal. The sets are in the order of the enums.
    pub(crate) fn from_legal_sets(
        board: Board,
        by_color: [u64; 2],
        by_role: [u64; 6],
        turn: Color,
    ) -> Position {
        Position { board, by_color, by_role, turn }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The squares of one side's men.
    pub(crate) fn by_color(&self, color: Color) -> u64 {
        self.by_color[color as usize]
    }

    /// The squares of both sides' men of one type.
    pub(crate) fn by_role(&self, role: Role) -> u64 {
        self.by_role[role as usize]
    }

    /// The man on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let role = Role::ALL.into_iter().find(|&role| self.by_role(role) & square.bit() != 0)?;
        let color = if self.by_color(Color::White) & square.bit() != 0 { Color::White } else { Color::Black };
        Some(Piece { color, role })
    }

    /// The table that holds this position: the side to move comes first, whatever its colour.
    pub fn configuration(&self) -> Configuration {
        let army = |color| {
            Role::MEN.into_iter().fold(Army::KING, |army, role| {
                army.with_count(role, squares(self.by_color(color) & self.by_role(role)).count())
            })
        };
        Configuration { white: army(self.turn), black: army(!self.turn) }
    }
}

//! Building a position from its squares, and judging whether it is legal.

use crate::chess::{Board, Color, PawnRanks, Piece, Pieces, Position, Role, Rules, Square, SquareSet};
use crate::error::Illegal;
use crate::{Error, Result};

/// Any placement of men. It becomes a [`Position`] only by passing [`PositionBuilder::build`].
///
/// ```
/// use minitb::{Board, Color, Piece, PositionBuilder, Role};
///
/// let board = Board::new(4, 4)?;
/// let at = |file, rank| board.square(file, rank).unwrap();
/// let position = PositionBuilder::new(board)
///     .put(at(1, 1), Piece { color: Color::White, role: Role::King })
///     .put(at(3, 0), Piece { color: Color::White, role: Role::Rook })
///     .put(at(0, 3), Piece { color: Color::Black, role: Role::King })
///     .turn(Color::White)
///     .build()?;
/// assert_eq!(position.to_string(), "k3/4/1K2/3R w");
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PositionBuilder {
    rules: Rules,
    by_color: [SquareSet; 2],
    by_role: [SquareSet; 6],
    /// The side to move, if it was given.
    turn: Option<Color>,
}

impl PositionBuilder {
    /// An empty board, with White to move.
    pub fn new(board: Board) -> PositionBuilder {
        PositionBuilder::under(Rules::of(board))
    }

    /// The same in a game with these rules.
    pub fn under(rules: Rules) -> PositionBuilder {
        PositionBuilder { rules, by_color: [SquareSet::EMPTY; 2], by_role: [SquareSet::EMPTY; 6], turn: None }
    }

    /// Puts a man on a square, in place of any that is there.
    pub fn put(&mut self, square: Square, piece: Piece) -> &mut PositionBuilder {
        self.by_color.iter_mut().chain(&mut self.by_role).for_each(|set| *set -= square);
        self.by_color[piece.color as usize] |= square;
        self.by_role[piece.role as usize] |= square;
        self
    }

    /// Sets the side to move.
    pub fn turn(&mut self, color: Color) -> &mut PositionBuilder {
        self.turn = Some(color);
        self
    }

    /// Whether White is to move only because nobody has said otherwise.
    pub(super) fn is_turn_assumed(&self) -> bool {
        self.turn.is_none()
    }

    /// The position.
    ///
    /// # Errors
    /// [`Error::Illegal`], which names the first rule that is broken.
    pub fn build(&self) -> Result<Position> {
        let PositionBuilder { rules: rules @ Rules { board, pieces, .. }, by_color, by_role, .. } = *self;
        if !(by_color[0] | by_color[1]).is_subset(board.full()) {
            return Err(Illegal::OffBoard(board).into());
        }
        for color in Color::BOTH {
            let men = |role: Role| by_color[color as usize] & by_role[role as usize];
            match men(Role::King).len() {
                1 => {}
                0 => return Err(Illegal::NoKing(color).into()),
                kings => return Err(Illegal::Kings(color, kings).into()),
            }
            if let Some(pawn) = (men(Role::Pawn) - PawnRanks::All.squares(board, color)).first() {
                return Err(Illegal::PawnOnLastRank { board, color, pawn }.into());
            }
        }
        let turn = self.turn.unwrap_or(Color::White);
        let position = Position::from_legal_sets(rules, by_color, by_role, turn);
        position.keep_to(pieces)?;
        let checkers = position.checkers(!turn);
        let Some(checker) = checkers.first() else { return Ok(position) };
        Err(Error::Illegal(match Color::BOTH.map(|color| position.checkers(color).first()) {
            _ if checkers.intersects(by_role[Role::King as usize]) => Illegal::KingsTouch,
            [Some(of_white), Some(of_black)] => Illegal::BothInCheck(board, of_white, of_black),
            _ => {
                Illegal::OppositeCheck { board, color: !turn, checker, is_turn_assumed: self.turn.is_none() }
            }
        }))
    }
}

impl Position {
    /// Refuses a position with a type that is not among some.
    pub(crate) fn keep_to(&self, pieces: Pieces) -> Result<()> {
        if Role::MEN.into_iter().any(|role| !pieces.contains(role) && self.has(role)) {
            return Err(Illegal::ForeignType(self.configuration(), pieces).into());
        }
        Ok(())
    }
}

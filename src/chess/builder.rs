//! Building a position from its squares, and judging whether it is legal.

use super::{Board, Color, PawnRanks, Piece, Position, Role, Square, squares};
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
    board: Board,
    by_color: [u64; 2],
    by_role: [u64; 6],
    /// The side to move, if it was given.
    turn: Option<Color>,
}

impl PositionBuilder {
    /// An empty board, with White to move.
    pub fn new(board: Board) -> PositionBuilder {
        PositionBuilder { board, by_color: [0; 2], by_role: [0; 6], turn: None }
    }

    /// Puts a man on a square, in place of any that is there.
    pub fn put(&mut self, square: Square, piece: Piece) -> &mut PositionBuilder {
        self.by_color.iter_mut().chain(&mut self.by_role).for_each(|set| *set &= !square.bit());
        self.by_color[piece.color as usize] |= square.bit();
        self.by_role[piece.role as usize] |= square.bit();
        self
    }

    /// Sets the side to move.
    pub fn turn(&mut self, color: Color) -> &mut PositionBuilder {
        self.turn = Some(color);
        self
    }

    /// Whether White is to move only because nobody has said otherwise.
    pub(crate) fn is_turn_assumed(&self) -> bool {
        self.turn.is_none()
    }

    /// The position.
    ///
    /// # Errors
    /// [`Error::Illegal`], which names the first rule that is broken.
    pub fn build(&self) -> Result<Position> {
        let PositionBuilder { board, by_color, by_role, .. } = *self;
        let refuse = |cause: String| Err(Error::Illegal(format!("illegal position: {cause}")));
        if (by_color[0] | by_color[1]) & !board.full() != 0 {
            return refuse(format!("a man is on a square of a board larger than {board}"));
        }
        for color in Color::BOTH {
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
        if checkers == 0 {
            return Ok(position);
        } else if checkers & by_role[Role::King as usize] != 0 {
            return refuse("the kings are touching; leave a square between them".into());
        }
        let checker =
            |color| String::from_iter(squares(position.checkers(color)).take(1).map(|at| board.name_of(at)));
        if position.is_check() {
            let [of_white, of_black] = Color::BOTH.map(checker);
            return refuse(format!(
                "both kings are in check, White's from {of_white} and Black's from {of_black}"
            ));
        }
        let remedy = match self.turn {
            None => "; White was assumed to move, so add ` b` to a FEN for Black",
            Some(_) => "",
        };
        refuse(format!("the side not to move ({:?}) is in check from {}{remedy}", !turn, checker(!turn)))
    }
}

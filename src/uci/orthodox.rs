//! The moves of chess that minichess lacks: the double step, en passant and castling. The engine
//! never plays them, but it must follow a game in which they are played.

use crate::chess::SquareSet;
use crate::{Color, Piece, Pieces, Position, PositionBuilder, Result, Role, Square};

/// What the side to move or its opponent could do in chess, beyond what the position shows.
#[derive(Clone, Copy, Default)]
pub(super) struct Rights {
    /// The first squares of the kings and rooks that may still castle.
    castling_squares: SquareSet,
    /// The square that a pawn has just stepped over.
    en_passant: Option<Square>,
}

/// Each right's letter in a FEN, with the squares of its king and its rook.
const CASTLINGS: [(char, Square, Square); 4] = [
    ('K', Square(4), Square(7)),
    ('Q', Square(4), Square(0)),
    ('k', Square(60), Square(63)),
    ('q', Square(60), Square(56)),
];

impl Rights {
    /// Reads a FEN that may have castling rights and an en passant square.
    pub(super) fn read(fen: &str) -> Result<(Position, Rights)> {
        let fields: Vec<&str> = fen.split_whitespace().take(4).collect();
        let [placement, turn, castling, en_passant] = fields[..] else {
            return Ok((fen.parse()?, Rights::default()));
        };
        let position: Position = format!("{placement} {turn}").parse()?;
        if position.board().area() < 64 {
            return Ok((fen.parse()?, Rights::default()));
        }
        let allowed = CASTLINGS.iter().filter(|(letter, ..)| castling.contains(*letter));
        let castling_squares = allowed.flat_map(|&(_, king, rook)| [king, rook]).collect();
        Ok((position, Rights { castling_squares, en_passant: square_named(&position, en_passant) }))
    }

    /// The rights once a man has moved between these squares.
    pub(super) fn after(self, from: Square, to: Square) -> Rights {
        Rights { castling_squares: self.castling_squares - from - to, en_passant: None }
    }

    /// What must be said of an answer that leaves these rights out.
    pub(super) fn remark(self, position: &Position) -> Option<&'static str> {
        let may_castle = CASTLINGS.iter().any(|&(_, king, rook)| self.may_castle(king, rook));
        let may_capture = |to| position.board().squares().any(|from| self.play(position, from, to).is_some());
        (may_castle || self.en_passant.is_some_and(may_capture))
            .then_some("these rules have no castling or en passant, so the result in chess may differ")
    }

    /// The position and the rights after one of the three moves, if the text is one that can be played.
    pub(super) fn follow(self, position: &Position, text: &str) -> Option<(Position, Rights)> {
        let (from, to) = text.split_at_checked(2).filter(|_| position.board().area() == 64)?;
        self.play(position, square_named(position, from)?, square_named(position, to)?)
    }

    fn may_castle(self, king: Square, rook: Square) -> bool {
        self.castling_squares.contains(king) && self.castling_squares.contains(rook)
    }

    fn play(self, position: &Position, from: Square, to: Square) -> Option<(Position, Rights)> {
        let (board, color) = (position.board(), position.turn());
        let (ahead, pawn_rank) = if color == Color::White { (1, 1) } else { (-1, 6) };
        let mover = position.piece_at(from).filter(|mover| mover.color == color)?;
        let between = Square(from.0.midpoint(to.0));
        let is_free = |square: Square| position.piece_at(square).is_none();
        let goes = |files, ranks| board.offset(from, (files, ranks)) == Some(to) && is_free(to);
        let mut men: Vec<Option<Piece>> = board.squares().map(|square| position.piece_at(square)).collect();
        let mut rights = self.after(from, to);
        match mover.role {
            Role::Pawn if goes(0, 2 * ahead) && board.rank_of(from) == pawn_rank && is_free(between) => {
                rights.en_passant = Some(between);
            }
            Role::Pawn if self.en_passant == Some(to) && (goes(-1, ahead) || goes(1, ahead)) => {
                let victim = &mut men[board.offset(to, (0, -ahead))?.index()];
                victim.take_if(|victim| *victim == Piece { color: !color, role: Role::Pawn })?;
            }
            Role::King if goes(-2, 0) || goes(2, 0) => {
                let is_meant = |king, rook| king == from && (rook > from) == (to > from);
                let &(.., rook) = CASTLINGS.iter().find(|&&(_, king, rook)| is_meant(king, rook))?;
                let is_open = (from.0.min(rook.0) + 1..from.0.max(rook.0)).map(Square).all(is_free);
                let crosses =
                    position.legal_moves(Pieces::ALL).any(|step| (step.from(), step.to()) == (from, between));
                if !(self.may_castle(from, rook) && is_open && crosses) || position.is_check() {
                    return None;
                }
                men.swap(rook.index(), between.index());
            }
            _ => return None,
        }
        men.swap(from.index(), to.index());
        let mut builder = PositionBuilder::new(board);
        for (square, man) in board.squares().zip(men) {
            man.inspect(|&man| _ = builder.put(square, man));
        }
        Some((builder.turn(!color).build().ok()?, rights))
    }
}

fn square_named(position: &Position, name: &str) -> Option<Square> {
    let board = position.board();
    board.squares().find(|&square| board.name_of(square) == name)
}

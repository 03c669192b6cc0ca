//! Legal moves, generated on demand and without allocation.

use crate::Result;
use crate::chess::{Attacks, Color, Pieces, Position, Role, Square, SquareSet};
use crate::error::Illegal;

/// A legal move of some [`Position`], which knows how to write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    role: Role,
    from: Square,
    to: Square,
    capture: bool,
    promotion: Option<Role>,
}

impl Move {
    /// The type of the man that moves.
    pub fn role(self) -> Role {
        self.role
    }

    /// The square it leaves.
    pub fn from(self) -> Square {
        self.from
    }

    /// The square it goes to.
    pub fn to(self) -> Square {
        self.to
    }

    /// Whether it takes a man.
    pub fn is_capture(self) -> bool {
        self.capture
    }

    /// What a pawn becomes.
    pub fn promotion(self) -> Option<Role> {
        self.promotion
    }

    /// Whether it changes the material: a capture or a promotion.
    pub fn is_conversion(self) -> bool {
        self.capture || self.promotion.is_some()
    }
}

impl Position {
    /// Every legal move, in a fixed order. Pawns promote to the types of `pieces`, which is
    /// [`Pieces::ALL`] in the standard game.
    pub fn legal_moves(&self, pieces: Pieces) -> impl Iterator<Item = Move> + Clone + use<> {
        Moves::new(self, pieces)
    }

    /// The position after each of those moves.
    pub(crate) fn children(&self, pieces: Pieces) -> impl Iterator<Item = Position> {
        self.legal_moves(pieces).map(|played| self.play(played))
    }

    /// Whether the game goes on. The answer is the same in every game, since each has a promotion.
    pub(crate) fn has_legal_move(&self) -> bool {
        self.legal_moves(Pieces::ALL).next().is_some()
    }

    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    /// Whether the side to move is not in check and has no move.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_legal_move()
    }

    /// The position after a move that the caller knows to be legal here.
    pub(crate) fn play(&self, played: Move) -> Position {
        let (from, to) = (played.from(), played.to());
        let mut by_role = self.by_role.map(|set| set - from - to);
        by_role[played.promotion().unwrap_or(played.role()) as usize] |= to;
        let mut by_color = self.by_color.map(|set| set - from - to);
        by_color[self.turn() as usize] |= to;
        Position::from_legal_sets(self.board(), by_color, by_role, !self.turn())
    }

    /// Whether a move is legal here, and attacks the other king.
    pub(crate) fn gives_check(&self, played: Move) -> bool {
        // A move of another position may take a king off. The test of legality is the slower, so it comes last.
        let after = self.play(played);
        !after.by_piece(after.turn(), Role::King).is_empty() && after.is_check() && self.after(played).is_ok()
    }

    /// The position after a move.
    ///
    /// # Errors
    /// [`Error::Illegal`](crate::Error::Illegal) if the move came from another position and is not
    /// legal in this one.
    pub fn after(&self, played: Move) -> Result<Position> {
        if self.legal_moves(Pieces::ALL).any(|legal| legal == played) {
            Ok(self.play(played))
        } else {
            Err(Illegal::ForeignMove(Box::new(*self)).into())
        }
    }
}

/// Walks through the mover's men, each man's targets, and each target's promotions.
#[derive(Clone)]
struct Moves {
    position: Position,
    attacks: &'static Attacks,
    pieces: Pieces,
    king: Square,
    last_rank: SquareSet,
    /// The men whose moves may leave the king attacked, and so need a test.
    doubtful: SquareSet,
    men_left: SquareSet,
    role: Role,
    from: Square,
    targets_left: SquareSet,
    /// How many promotions on the first of the targets have been given.
    promoted: usize,
}

impl Moves {
    fn new(position: &Position, pieces: Pieces) -> Moves {
        let (board, us, occupied) = (position.board(), position.turn(), position.occupied());
        let (attacks, king) = (Attacks::of(board), position.king(us));
        let doubtful = match position.attackers(attacks, !us, king, occupied) {
            SquareSet::EMPTY => attacks.of_man(us, Role::Queen, king, occupied) | king,
            _ => SquareSet::ALL,
        };
        Moves {
            position: *position,
            attacks,
            pieces,
            king,
            last_rank: board.rank_set(if us == Color::White { board.ranks() - 1 } else { 0 }),
            doubtful,
            men_left: position.by_color(us),
            role: Role::King,
            from: king,
            targets_left: SquareSet::EMPTY,
            promoted: 0,
        }
    }

    /// Where the current man can go if the king's safety is left aside.
    fn targets(&self) -> SquareSet {
        let Moves { position, from, .. } = self;
        let (us, occupied) = (position.turn(), position.occupied());
        let attacked = self.attacks.of_man(us, self.role, *from, occupied);
        if self.role != Role::Pawn {
            return attacked - position.by_color(us);
        }
        (position.board().ahead(us, *from) - occupied) | attacked & position.by_color(!us)
    }

    fn is_safe(&self, to: Square) -> bool {
        if !self.doubtful.contains(self.from) {
            return true;
        }
        let king = if self.role == Role::King { to } else { self.king };
        let occupied = self.position.occupied() ^ self.from | to;
        self.position.attackers(self.attacks, !self.position.turn(), king, occupied).is_subset(to.into())
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        loop {
            let Some(to) = self.targets_left.first() else {
                self.from = self.men_left.first()?;
                self.men_left ^= self.from;
                self.role = self.position.role_at(self.from)?;
                self.targets_left = self.targets();
                continue;
            };
            let capture = self.position.occupied().contains(to);
            let plain = Move { role: self.role, from: self.from, to, capture, promotion: None };
            let legal = self.promoted > 0 || self.is_safe(to);
            let promotes = self.role == Role::Pawn && self.last_rank.contains(to);
            if legal
                && promotes
                && let promotion @ Some(_) = self.pieces.promotions().nth(self.promoted)
            {
                self.promoted += 1;
                return Some(Move { promotion, ..plain });
            }
            self.targets_left ^= to;
            self.promoted = 0;
            if legal && !promotes {
                return Some(plain);
            }
        }
    }
}

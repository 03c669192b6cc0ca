//! Legal moves, generated on demand and without allocation.

use super::targets::Restraints;
use crate::Result;
use crate::chess::{Attacks, Effect, Metric, Pieces, Position, Role, Square, SquareSet, Value};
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
    /// One that neither captures nor promotes.
    #[inline(always)]
    pub(super) fn quiet(role: Role, from: Square, to: Square) -> Move {
        Move { role, from, to, capture: false, promotion: None }
    }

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

    pub(crate) fn effect(self) -> Effect {
        match self.role {
            _ if self.is_conversion() => Effect::Conversion,
            Role::Pawn => Effect::PawnStep,
            _ => Effect::Quiet,
        }
    }
}

impl Position {
    /// Every legal move, in a fixed order. Pawns promote only to types of `pieces`, so
    /// [`Pieces::ALL`] gives all that the rules allow. A king castles by his own move, such as `e1g1`.
    pub fn legal_moves(&self, pieces: Pieces) -> impl Iterator<Item = Move> + Clone + use<> {
        Moves::new(self, pieces)
    }

    /// The position after each legal move.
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
    #[inline(always)]
    pub(crate) fn play(&self, played: Move) -> Position {
        let Move { role, from, to, promotion, .. } = played;
        let is_counted = self.rules.move_limit.is_some() && played.effect() == Effect::Quiet;
        let clock = if is_counted { self.clock.saturating_add(1) } else { 0 };
        let mut after = Position { turn: !self.turn, rights: SquareSet::EMPTY, clock, ..*self };
        after.clear(SquareSet::from(from) | to);
        if !self.rights.is_empty() {
            self.use_rights(played, &mut after);
        }
        after.by_role[promotion.unwrap_or(role) as usize] |= to;
        after.by_color[self.turn as usize] |= to;
        if self.rules.en_passant
            && role == Role::Pawn
            && from.index().abs_diff(to.index()) == 2 * self.board().files()
        {
            return after.with_en_passant(Square(from.0.midpoint(to.0)));
        }
        after
    }

    /// Does what a move does to other men than the one that makes it, and keeps the rights that it leaves.
    fn use_rights(&self, Move { role, from, to, .. }: Move, after: &mut Position) {
        let board = self.board();
        after.rights = self.castling_rooks() - from - to;
        if role == Role::Pawn && self.en_passant_square() == Some(to) {
            after.clear(board.ahead(!self.turn, to));
        } else if role == Role::King {
            after.rights -= self.by_color(self.turn);
            if let Some(castling) = self.castlings().find(|castling| castling.target == to) {
                after.clear(castling.rook.into());
                after.by_role[Role::Rook as usize] |= castling.rook_target();
                after.by_color[self.turn as usize] |= castling.rook_target();
            }
        }
    }

    #[inline(always)]
    fn clear(&mut self, squares: SquareSet) {
        self.by_color = self.by_color.map(|set| set - squares);
        self.by_role = self.by_role.map(|set| set - squares);
    }

    /// The position after each capture en passant.
    pub(crate) fn after_en_passant(&self) -> impl Iterator<Item = Position> {
        let takers = self
            .en_passant_square()
            .into_iter()
            .flat_map(|to| self.takers_on(to).iter().map(move |from| (from, to)));
        takers
            .map(|(from, to)| self.play(Move { role: Role::Pawn, from, to, capture: true, promotion: None }))
    }

    /// Its value in a metric, given the one that it has without the right to take en passant, and those after that.
    pub(crate) fn value_with_en_passant(
        &self,
        metric: Metric,
        without: Value,
        value_of: impl Fn(&Position) -> Result<Value>,
    ) -> Result<Value> {
        let mut best = None;
        for after in self.after_en_passant() {
            best = best.max(Some(metric.move_value(Effect::Conversion, value_of(&after)?, self.rules)));
        }
        let is_forced =
            || without == Value::Draw && !self.with_legal_rights(self.castling_rooks()).has_legal_move();
        Ok(best.filter(|&best| best > without || is_forced()).unwrap_or(without))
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

/// Where the mover's men capture or promote.
#[derive(Clone, Copy)]
pub(super) struct Conversions {
    /// Where an officer captures, and where a pawn does.
    victims: [SquareSet; 2],
    last_rank: SquareSet,
    promotions: Pieces,
}

impl Conversions {
    #[inline(always)]
    pub(super) fn new(position: &Position, pieces: Pieces) -> Conversions {
        let (board, us) = (position.board(), position.turn());
        let theirs = position.by_color(!us);
        Conversions {
            victims: [theirs, theirs | (position.rights - position.occupied())],
            last_rank: board.rank_set(board.own_rank(us, board.ranks() - 1)),
            promotions: pieces & position.rules.promotions,
        }
    }

    #[inline(always)]
    pub(super) fn squares(&self, role: Role) -> SquareSet {
        if role == Role::Pawn { self.victims[1] | self.last_rank } else { self.victims[0] }
    }

    /// Those of a man to one of his targets.
    #[inline(always)]
    pub(super) fn moves(&self, role: Role, from: Square, to: Square) -> Arrivals {
        let capture = self.victims[usize::from(role == Role::Pawn)].contains(to);
        let promotes = (role == Role::Pawn) & self.last_rank.contains(to);
        Arrivals {
            played: Move { role, from, to, capture, promotion: None },
            left: if promotes { self.promotions.bits() & !Arrivals::UNCHANGED } else { Arrivals::UNCHANGED },
        }
    }
}

/// The one move of a man to a square, or else each promotion there.
#[derive(Clone)]
pub(super) struct Arrivals {
    played: Move,
    /// A bit for each type that he may become.
    left: u8,
}

impl Arrivals {
    /// The king's bit, since no man becomes one.
    const UNCHANGED: u8 = 1;
}

impl Iterator for Arrivals {
    type Item = Move;

    #[inline(always)]
    fn next(&mut self) -> Option<Move> {
        let role = *Role::ALL.get(self.left.trailing_zeros() as usize)?;
        self.left &= self.left - 1;
        Some(Move { promotion: (role != Role::King).then_some(role), ..self.played })
    }
}

/// Walks through the mover's men, each man's targets, and each target's promotions.
#[derive(Clone)]
struct Moves {
    position: Position,
    restraints: Restraints,
    conversions: Conversions,
    men_left: SquareSet,
    targets_left: SquareSet,
    arrivals: Arrivals,
}

impl Moves {
    #[inline]
    fn new(position: &Position, pieces: Pieces) -> Moves {
        let (attacks, us) = (Attacks::of(position.board()), position.turn());
        Moves {
            position: *position,
            restraints: Restraints::new(position, attacks, position.control(attacks, !us)),
            conversions: Conversions::new(position, pieces),
            men_left: position.by_color(us),
            targets_left: SquareSet::EMPTY,
            arrivals: Arrivals { played: Move::quiet(Role::King, Square(0), Square(0)), left: 0 },
        }
    }
}

impl Iterator for Moves {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if let promotion @ Some(_) = self.arrivals.next() {
            return promotion;
        }
        let Move { mut role, mut from, .. } = self.arrivals.played;
        loop {
            while let Some(to) = self.targets_left.first() {
                self.targets_left ^= to;
                self.arrivals = self.conversions.moves(role, from, to);
                if let played @ Some(_) = self.arrivals.next() {
                    return played;
                }
            }
            from = self.men_left.first()?;
            self.men_left ^= from;
            role = self.position.role_at(from)?;
            self.targets_left = self.restraints.targets(&self.position, role, from);
        }
    }
}

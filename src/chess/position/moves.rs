//! Legal moves, generated on demand and without allocation.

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

    /// Those of them that capture or promote.
    pub(crate) fn conversions(&self, pieces: Pieces) -> impl Iterator<Item = Move> + use<> {
        Moves { only_converts: true, ..Moves::new(self, pieces) }.filter(|played| played.is_conversion())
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
    #[inline]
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

/// Walks through the mover's men, each man's targets, and each target's promotions.
#[derive(Clone)]
struct Moves {
    position: Position,
    attacks: &'static Attacks,
    promotions: Pieces,
    king: Square,
    last_rank: SquareSet,
    /// Where a man other than the king must go because of a check; without one, anywhere.
    shields: SquareSet,
    /// The king and the pinned men, whose moves need a test.
    doubtful: SquareSet,
    /// Whether it may leave out moves that neither capture nor promote.
    only_converts: bool,
    men_left: SquareSet,
    role: Role,
    from: Square,
    targets_left: SquareSet,
    /// Those of the targets that a right gives him.
    by_right: SquareSet,
    /// How many promotions on the first of the targets have been given.
    promoted: usize,
}

impl Moves {
    #[inline]
    fn new(position: &Position, pieces: Pieces) -> Moves {
        let (board, us) = (position.board(), position.turn());
        let (attacks, king) = (Attacks::of(board), position.king(us));
        let (sliding, screens) = position.sliders_towards(attacks, king, !us);
        let checkers = sliding
            | attacks.knight(king) & position.by_piece(!us, Role::Knight)
            | attacks.pawn(us, king) & position.by_piece(!us, Role::Pawn);
        let shields =
            checkers.iter().fold(SquareSet::ALL, |all, from| all & (attacks.between(king, from) | from));
        Moves {
            position: *position,
            attacks,
            promotions: pieces & position.rules.promotions,
            king,
            last_rank: board.rank_set(board.own_rank(us, board.ranks() - 1)),
            shields,
            doubtful: screens | king,
            only_converts: false,
            men_left: position.by_color(us),
            role: Role::King,
            from: king,
            targets_left: SquareSet::EMPTY,
            by_right: SquareSet::EMPTY,
            promoted: 0,
        }
    }

    /// Where the current man can go, if he is not doubtful.
    #[inline]
    fn targets(&self) -> SquareSet {
        let &Moves { ref position, from, .. } = self;
        let (board, us, occupied) = (position.board(), position.turn(), position.occupied());
        let attacked = self.attacks.of_man(us, self.role, from, occupied);
        let allowed = if self.role == Role::King { SquareSet::ALL } else { self.shields };
        if self.role != Role::Pawn {
            let wanted = if self.only_converts { position.by_color(!us) } else { !position.by_color(us) };
            return attacked & wanted & allowed;
        }
        let mut ahead = board.ahead(us, from) - occupied;
        if position.rules.double_step != 0
            && position.rules.double_step >> board.own_rank(us, board.rank_of(from)) & 1 != 0
            && let Some(passed) = ahead.first()
        {
            ahead |= board.ahead(us, passed) - occupied;
        }
        (ahead | attacked & position.by_color(!us)) & allowed
    }

    /// Where he can legally go by castling or en passant.
    fn targets_by_right(&self) -> SquareSet {
        let position = &self.position;
        match self.role {
            _ if position.rights.is_empty() => SquareSet::EMPTY,
            Role::King => position.castling_targets(self.attacks),
            Role::Pawn => SquareSet::from_iter(
                position.en_passant_square().filter(|&to| position.takers_on(to).contains(self.from)),
            ),
            _ => SquareSet::EMPTY,
        }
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

    #[inline]
    fn next(&mut self) -> Option<Move> {
        loop {
            let Some(to) = self.targets_left.first() else {
                self.from = self.men_left.first()?;
                self.men_left ^= self.from;
                self.role = self.position.role_at(self.from)?;
                self.by_right = self.targets_by_right();
                self.targets_left = self.targets() | self.by_right;
                continue;
            };
            let is_by_right = self.by_right.contains(to);
            let capture =
                if is_by_right { self.role == Role::Pawn } else { self.position.occupied().contains(to) };
            let plain = Move { role: self.role, from: self.from, to, capture, promotion: None };
            let legal = self.promoted > 0 || is_by_right || self.is_safe(to);
            let promotes = self.role == Role::Pawn && self.last_rank.contains(to);
            if legal
                && promotes
                && let promotion @ Some(_) = self.promotions.officers().nth(self.promoted)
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

//! The two moves that depend on more than the men: castling and the capture en passant.

use crate::chess::{Attacks, Castling, Color, Position, Role, Square, SquareSet};

impl Castling {
    /// Where the rook ends.
    pub(super) fn rook_target(self) -> Square {
        Square(if self.target > self.king { self.target.0 - 1 } else { self.target.0 + 1 })
    }
}

/// The squares of one rank from one to another.
fn span(one: Square, other: Square) -> SquareSet {
    (one.0.min(other.0)..=one.0.max(other.0)).map(Square).collect()
}

impl Position {
    /// The rooks that may still castle, and any square on which a capture en passant ends.
    pub(crate) fn rights(&self) -> SquareSet {
        self.rights
    }

    /// The same men with some rights, for callers that know them to be possible.
    pub(crate) fn with_legal_rights(&self, rights: SquareSet) -> Position {
        Position { rights, ..*self }
    }

    /// The position as a table has it.
    pub(crate) fn without_rights(&self) -> Position {
        self.with_legal_rights(SquareSet::EMPTY)
    }

    pub(crate) fn castling_rooks(&self) -> SquareSet {
        self.rights & self.occupied()
    }

    pub(crate) fn en_passant_square(&self) -> Option<Square> {
        (self.rights - self.occupied()).first()
    }

    /// The ways in which the side to move has the right to castle.
    pub(super) fn castlings(&self) -> impl Iterator<Item = Castling> {
        let own = self.rules.castlings[2 * self.turn as usize..][..2].iter().flatten().copied();
        own.filter(|castling| self.rights.contains(castling.rook))
    }

    /// The squares that the king can castle to now.
    pub(super) fn castling_targets(&self, attacks: &Attacks) -> SquareSet {
        let is_legal = |castling: &Castling| {
            let (Castling { king, target, rook }, rook_target) = (*castling, castling.rook_target());
            let others = self.occupied() - king - rook;
            let is_safe = |square, men| self.attackers(attacks, !self.turn, square, men).is_empty();
            !others.intersects(span(king, target) | span(rook, rook_target))
                && span(king, target).iter().all(|square| is_safe(square, self.occupied()))
                && is_safe(target, others | rook_target)
        };
        self.castlings().filter(is_legal).map(|castling| castling.target).collect()
    }

    /// The side's pawns that can legally take one which has just passed a square.
    pub(super) fn takers_on(&self, passed: Square) -> SquareSet {
        let (attacks, victim) = (Attacks::of(self.board()), self.board().ahead(!self.turn, passed));
        let is_legal = |&taker: &Square| {
            let men = self.occupied() ^ taker ^ victim | passed;
            self.attackers(attacks, !self.turn, self.king(self.turn), men).is_subset(victim)
        };
        (attacks.pawn(!self.turn, passed) & self.by_piece(self.turn, Role::Pawn))
            .iter()
            .filter(is_legal)
            .collect()
    }

    /// Whether a pawn of the other side could just have passed over a square, from one of these.
    pub(super) fn could_have_passed(&self, square: Square, origins: SquareSet) -> bool {
        let [origin, victim] = [self.turn, !self.turn].map(|color| self.board().ahead(color, square));
        origin.intersects(origins)
            && victim.intersects(self.by_piece(!self.turn, Role::Pawn))
            && !self.occupied().intersects(origin | square)
    }

    /// The same with the right to take a pawn that has passed a square, if it can have and that is legal.
    pub(crate) fn with_en_passant(&self, passed: Square) -> Position {
        let has_right = self.rules.en_passant
            && !self.takers_on(passed).is_empty()
            && self.could_have_passed(passed, self.rules.double_step_squares(!self.turn));
        if has_right { self.with_legal_rights(self.rights | passed) } else { *self }
    }

    /// The side and the rook that a letter of a FEN's castling rights means, if that and the king are on their first
    /// rank.
    pub(crate) fn rook_of_right(&self, right: u8) -> Option<(Color, Square)> {
        let (board, color) =
            (self.board(), if right.is_ascii_uppercase() { Color::White } else { Color::Black });
        let (king, rank) = (self.king(color), board.rank_set(board.own_rank(color, 0)));
        let mut rooks = (self.by_piece(color, Role::Rook) & rank).iter().filter(|_| rank.contains(king));
        let rook = match right.to_ascii_lowercase() {
            b'k' => rooks.filter(|&rook| rook > king).last(),
            b'q' => rooks.find(|&rook| rook < king),
            letter => rooks.find(|&rook| board.letters_of(rook)[0] == char::from(letter)),
        };
        Some((color, rook?))
    }
}

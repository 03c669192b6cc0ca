//! Where each of the mover's men can legally go, as a set of squares.

use crate::chess::{Attacks, Color, Position, Role, Square, SquareSet};

/// What one side attacks, through the other king too.
#[derive(Clone, Copy)]
pub(crate) struct Control {
    pub(crate) all: SquareSet,
    /// The same without its king.
    pub(super) by_men: SquareSet,
    /// About how many moves its officers have.
    pub(crate) officer_moves: usize,
}

/// One side's queens, rooks and bishops that are in line with a king.
pub(super) struct Aims {
    /// Those that attack him.
    checkers: SquareSet,
    /// The men that stand in the way of one, and those of them that do so alone.
    pub(super) in_the_way: SquareSet,
    pub(super) screens: SquareSet,
}

impl Position {
    #[inline(always)]
    pub(super) fn control(&self, attacks: &Attacks, color: Color) -> Control {
        let (own, occupied) = (self.by_color(color), self.occupied() - self.king(!color));
        let queens = self.by_piece(color, Role::Queen);
        let (mut by_men, mut officer_moves) = (attacks.pawns(color, self.by_piece(color, Role::Pawn)), 0);
        let mut add = |attacked: SquareSet| {
            by_men |= attacked;
            officer_moves += (attacked - own).len();
        };
        for from in (queens | self.by_piece(color, Role::Rook)).iter() {
            add(attacks.rook(from, occupied));
        }
        for from in (queens | self.by_piece(color, Role::Bishop)).iter() {
            add(attacks.bishop(from, occupied));
        }
        for from in self.by_piece(color, Role::Knight).iter() {
            add(attacks.knight(from));
        }
        Control { all: by_men | attacks.king(self.king(color)), by_men, officer_moves }
    }

    /// Those of one side, at the other's king.
    #[inline(always)]
    pub(super) fn aims(&self, attacks: &Attacks, color: Color) -> Aims {
        let king = self.king(!color);
        let ([straight, diagonal], queens) = (attacks.lines(king), self.by_role(Role::Queen));
        let sliders =
            straight & (queens | self.by_role(Role::Rook)) | diagonal & (queens | self.by_role(Role::Bishop));
        let [mut checkers, mut in_the_way, mut screens] = [SquareSet::EMPTY; 3];
        for from in (sliders & self.by_color(color)).iter() {
            let men = attacks.between(king, from) & self.occupied();
            let is_single = men.bits() & men.bits().wrapping_sub(1) == 0;
            checkers |= if men.is_empty() { from.into() } else { SquareSet::EMPTY };
            screens |= if is_single { men } else { SquareSet::EMPTY };
            in_the_way |= men;
        }
        Aims { checkers, in_the_way, screens }
    }
}

/// What the safety of the mover's king asks of his men.
#[derive(Clone, Copy)]
pub(super) struct Restraints {
    attacks: &'static Attacks,
    king: Square,
    /// Where the king may go, and where an unpinned man may.
    safe: SquareSet,
    allowed: SquareSet,
    pinned: SquareSet,
}

impl Restraints {
    /// Given what the waiter attacks.
    #[inline(always)]
    pub(super) fn new(position: &Position, attacks: &'static Attacks, theirs: Control) -> Restraints {
        let (us, king) = (position.turn(), position.king(position.turn()));
        let (Aims { checkers, screens, .. }, mut allowed) =
            (position.aims(attacks, !us), !position.by_color(us));
        let safe = allowed - theirs.all;
        if theirs.all.contains(king) {
            let checkers = checkers
                | attacks.knight(king) & position.by_piece(!us, Role::Knight)
                | attacks.pawn(us, king) & position.by_piece(!us, Role::Pawn);
            checkers.iter().for_each(|from| allowed &= attacks.between(king, from) | from);
        }
        Restraints { attacks, king, safe, allowed, pinned: screens }
    }

    /// Where a man can legally go.
    #[inline(always)]
    pub(super) fn targets(&self, position: &Position, role: Role, from: Square) -> SquareSet {
        let mut targets = match role {
            Role::King => self.attacks.king(from) & self.safe,
            Role::Pawn => self.pawn_targets(position, from) & self.allowed,
            _ => self.attacks.of_man(position.turn(), role, from, position.occupied()) & self.allowed,
        };
        if self.pinned.contains(from) {
            targets &= self.attacks.ray_through(self.king, from);
        }
        if !position.rights().is_empty() {
            targets |= self.targets_by_right(position, role, from);
        }
        targets
    }

    #[inline(always)]
    fn pawn_targets(&self, position: &Position, from: Square) -> SquareSet {
        let (board, us, occupied) = (position.board(), position.turn(), position.occupied());
        let mut ahead = board.ahead(us, from) - occupied;
        if position.rules.double_step != 0
            && position.rules.double_step >> board.own_rank(us, board.rank_of(from)) & 1 != 0
            && let Some(passed) = ahead.first()
        {
            ahead |= board.ahead(us, passed) - occupied;
        }
        ahead | self.attacks.pawn(us, from) & position.by_color(!us)
    }

    /// Where he can legally go by castling or en passant.
    fn targets_by_right(&self, position: &Position, role: Role, from: Square) -> SquareSet {
        match role {
            Role::King => position.castling_targets(self.attacks),
            Role::Pawn => SquareSet::from_iter(
                position.en_passant_square().filter(|&to| position.takers_on(to).contains(from)),
            ),
            _ => SquareSet::EMPTY,
        }
    }
}

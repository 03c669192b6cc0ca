//! The lines to a king: which men are pinned, and which moves may give check.

use crate::chess::{Attacks, Color, Move, Position, Role, Square, SquareSet};

impl Position {
    /// The queens, rooks and bishops of one side that attack a square, and the men that alone stand in the way of one.
    #[inline]
    pub(super) fn sliders_towards(
        &self,
        attacks: &Attacks,
        target: Square,
        color: Color,
    ) -> (SquareSet, SquareSet) {
        let ([straight, diagonal], queens) = (attacks.lines(target), self.by_role(Role::Queen));
        let sliders =
            straight & (queens | self.by_role(Role::Rook)) | diagonal & (queens | self.by_role(Role::Bishop));
        let (mut attackers, mut screens) = (SquareSet::EMPTY, SquareSet::EMPTY);
        for from in (sliders & self.by_color(color)).iter() {
            let men = attacks.between(target, from) & self.occupied();
            let is_single = men.bits() & men.bits().wrapping_sub(1) == 0;
            attackers |= if men.is_empty() { from.into() } else { SquareSet::EMPTY };
            screens |= if is_single { men } else { SquareSet::EMPTY };
        }
        (attackers, screens)
    }
}

/// Tells most moves that give no check without playing them.
pub(crate) struct CheckingMoves {
    /// For each type, the squares from which it attacks the other king.
    squares: [SquareSet; 6],
    /// The men that may uncover a check.
    screens: SquareSet,
}

impl CheckingMoves {
    pub(crate) fn of(position: &Position) -> CheckingMoves {
        let (attacks, us) = (Attacks::of(position.board()), position.turn());
        let king = position.king(!us);
        let [straight, diagonal, jumps] = attacks.by_kind(king, position.occupied());
        let squares =
            [SquareSet::EMPTY, straight | diagonal, straight, diagonal, jumps, attacks.pawn(!us, king)];
        let mut screens = position.sliders_towards(attacks, king, us).1;
        if !position.rights().is_empty() {
            // Castling and the capture en passant each move a second man.
            screens |= position.by_role(Role::King) | position.by_role(Role::Pawn);
        }
        CheckingMoves { squares, screens }
    }

    /// It is true of every legal move that gives check, and of few others.
    #[inline]
    pub(crate) fn may_come_of(&self, played: Move) -> bool {
        self.squares[played.role() as usize].contains(played.to())
            | self.screens.contains(played.from())
            | played.promotion().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Game, Pieces};

    #[test]
    fn in_random_games_no_check_and_no_conversion_is_overlooked() {
        let (mut chance, mut found) = (fastrand::Rng::with_seed(1), 0);
        for name in ["chess", "gardner-1969", "silverman-4x5", "microchess", "mini4x4"].repeat(200) {
            let mut position = Game::named(name).unwrap().start();
            for _ in 0..60 {
                let (moves, checks) =
                    (Vec::from_iter(position.legal_moves(Pieces::ALL)), CheckingMoves::of(&position));
                for &played in moves.iter().filter(|&&played| position.play(played).is_check()) {
                    assert!(checks.may_come_of(played), "{position} {}", position.uci(played));
                    found += 1;
                }
                let converting = moves.iter().copied().filter(|played| played.is_conversion());
                assert!(position.conversions(Pieces::ALL).eq(converting), "{position}");
                let Some(played) = chance.choice(moves) else { break };
                position = position.play(played);
            }
        }
        assert!(found > 10_000, "{found}");
    }
}

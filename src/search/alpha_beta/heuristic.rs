//! The static evaluation, which only ever steers the search. The weights are set by eye.

use super::score::Score;
use crate::chess::Attacks;
use crate::{Color, Position, Role};

/// Centipawns for each square that an officer or a king attacks, and for each step of a pawn.
const MOBILITY: i32 = 4;
const ADVANCE: i32 = 12;
/// A defender adds one part in this many to the attacker's material, and so prefers to trade.
const TRADING: i32 = 16;

/// The price of a man in centipawns. A king is never taken.
pub(super) fn price(role: Role) -> i32 {
    [0, 900, 500, 280, 280, 120][role as usize]
}

/// For the side to move.
pub(crate) fn estimate(position: &Position, defender: Option<Color>) -> Score {
    let (board, attacks, occupied) = (position.board(), Attacks::of(position.board()), position.occupied());
    let rank = |square| board.rank_of(square) as i32;
    let strength = |color: Color| {
        let (own, mut material, mut activity) = (position.by_color(color), 0, 0);
        for role in Role::ALL {
            for square in position.by_piece(color, role).iter() {
                material += price(role);
                activity += match (role, color) {
                    (Role::Pawn, Color::White) => ADVANCE * (rank(square) - 1),
                    (Role::Pawn, Color::Black) => ADVANCE * (board.ranks() as i32 - rank(square) - 2),
                    _ => MOBILITY * (attacks.of_man(color, role, square, occupied) - own).len() as i32,
                };
            }
        }
        material + activity + if defender == Some(!color) { material / TRADING } else { 0 }
    };
    Score::guess(strength(position.turn()) - strength(!position.turn()))
}

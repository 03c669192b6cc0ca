//! A guess at a position's worth, which only ever steers the search. The weights are set by eye.

use super::score::Worth;
use crate::chess::Attacks;
use crate::{Color, Position, Role};

/// Centipawns for each square that an officer or a king attacks, and for each step of a pawn.
const FREEDOM: i32 = 4;
const ADVANCE: i32 = 12;
/// A defender takes this part of the attacker's men for a cost, and so likes to trade.
const TRADING: i32 = 16;

/// The price of a man in centipawns. A king is never taken.
pub(crate) fn price(role: Role) -> i32 {
    [0, 900, 500, 280, 280, 120][role as usize]
}

/// For the side to move.
pub(crate) fn estimate(position: &Position, defender: Option<Color>) -> Worth {
    let (board, attacks) = (position.board(), Attacks::of(position.board()));
    let strength = |color: Color| {
        let (own, mut material, mut activity) = (position.by_color(color), 0, 0);
        for role in Role::ALL {
            for square in (own & position.by_role(role)).iter() {
                material += price(role);
                activity += match (role, color) {
                    (Role::Pawn, Color::White) => ADVANCE * (board.rank_of(square) as i32 - 1),
                    (Role::Pawn, Color::Black) => {
                        ADVANCE * ((board.ranks() - board.rank_of(square)) as i32 - 2)
                    }
                    _ => {
                        FREEDOM
                            * (attacks.of_man(color, role, square, position.occupied()) - own).len() as i32
                    }
                };
            }
        }
        material + activity + if defender == Some(!color) { material / TRADING } else { 0 }
    };
    Worth::guess(strength(position.turn()) - strength(!position.turn()))
}

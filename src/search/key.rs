//! A position in few bytes. It is the whole position and no hash of it, so two are never confused.

use std::hash::{Hash, Hasher};

use crate::chess::SquareSet;
use crate::{Color, Position, Role, Rules};

/// White's squares, and three sets that spell each man's type. The king to move is a seventh type.
/// A right is a white square of no type: a rook that may castle, or the square of a capture en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) [SquareSet; 4]);

impl Key {
    pub(crate) fn of(position: &Position) -> Key {
        let [kings, queens, rooks, bishops, knights, pawns] = Role::ALL.map(|role| position.by_role(role));
        let mover = position.king(position.turn());
        Key([
            position.by_color(Color::White) | position.rights(),
            queens | (rooks - position.rights()) | pawns | mover,
            queens | bishops | kings,
            knights | pawns | kings,
        ])
    }

    /// Its clock is 0.
    pub(crate) fn position(self, rules: Rules) -> Position {
        let (Key([white, a, b, c]), board) = (self, rules.board);
        let (typed, rights) = (a | b | c, white - (a | b | c));
        let [white_rooks, black_rooks] = [0, board.ranks() - 1].map(|rank| rights & board.rank_set(rank));
        let rooks = a & !b & !c | white_rooks | black_rooks;
        let by_role = [b & c, a & b & !c, rooks, !a & b & !c, !a & !b & c, a & !b & c];
        let turn = if white.intersects(a & b & c) { Color::White } else { Color::Black };
        let by_color = [(white & typed) | white_rooks, (typed - white) | black_rooks];
        Position::from_legal_sets(rules, by_color, by_role, turn).with_legal_rights(rights)
    }

    /// Its pawns and the number of its men. No position comes back once they have changed.
    pub(crate) fn lasting(self) -> (SquareSet, usize) {
        let Key([_, a, b, c]) = self;
        (a & !b & c, (a | b | c).len())
    }

    /// The men on these squares alone.
    pub(crate) fn within(self, squares: SquareSet) -> Key {
        Key(self.0.map(|set| set & squares))
    }

    /// A hash of it.
    pub(crate) fn hashed(self) -> u64 {
        let mix = |hash: u64, set: SquareSet| {
            (hash.rotate_left(29) ^ set.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = self.0.into_iter().fold(0, mix);
        hash ^ hash >> 32
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hashed());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_position_back() {
        for fen in ["rnbqk/ppppp/5/PPPPP/RNBQK w", "nqkr/pppp/PPPP/NQKR b", "7k/8/8/8/8/8/8/K7 b"] {
            let position: Position = fen.parse().unwrap();
            assert_eq!(Key::of(&position).position(position.rules()), position);
        }
    }
}

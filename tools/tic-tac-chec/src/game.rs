//! A position as the players meet it: with colours, and with the opening's limit on moves.

use std::fmt;

use crate::army::{Army, Piece, Position, Spot};
use crate::rules::{Move, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    White,
    Black,
}

impl Colour {
    pub fn other(self) -> Colour {
        if self == Colour::White { Colour::Black } else { Colour::White }
    }

    /// Turns White's view of a square into this player's, or back.
    pub fn view(self, rules: &Rules, spot: Spot) -> Spot {
        if self == Colour::White { spot } else { rules.across(spot) }
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// All that decides how a game goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    pub position: Position,
    pub turn: Colour,
    /// Whether this is the opening, in which pieces may only be placed.
    pub placing: bool,
}

impl Game {
    pub const START: Game = Game {
        position: Position { mover: Army::IN_HAND, waiter: Army::IN_HAND },
        turn: Colour::White,
        placing: true,
    };

    pub fn army(self, colour: Colour) -> Army {
        if colour == self.turn { self.position.mover } else { self.position.waiter }
    }

    /// What stands on a square, which is given as White sees it.
    pub fn piece_on(self, rules: &Rules, square: Spot) -> Option<(Colour, Piece, Spot)> {
        [Colour::White, Colour::Black].into_iter().find_map(|colour| {
            let square = colour.view(rules, square).square();
            let (piece, spot) = self.army(colour).on_board().find(|(_, spot)| spot.square() == square)?;
            Some((colour, piece, spot))
        })
    }

    /// Whether placements alone, taken in turn, lead here before the opening ends.
    pub fn could_be_placing(self, rules: &Rules) -> bool {
        let Position { mover, waiter } = self.position;
        mover.men() < rules.size - 1
            && waiter.men() == mover.men() + u8::from(self.turn == Colour::Black)
            && mover.on_board().chain(waiter.on_board()).all(|(piece, spot)| rules.can_place(piece, spot))
    }

    pub fn is_lost(self, rules: &Rules) -> bool {
        rules.has_line(self.position.waiter)
    }

    pub fn moves(self, rules: &Rules) -> Vec<Move> {
        if self.is_lost(rules) {
            return Vec::new();
        }
        rules.moves(self.position).filter(|turn| !self.placing || turn.from == Spot::HAND).collect()
    }

    pub fn play(self, rules: &Rules, turn: Move) -> Game {
        let position = rules.play(self.position, turn);
        let placing = self.placing && position.mover.men() < rules.size - 1;
        Game { position, turn: self.turn.other(), placing }
    }
}

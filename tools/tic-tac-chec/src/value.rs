//! What a position is worth to the side to move.

use std::fmt;

/// A draw (0), or one more than the plies to the end of the game: odd plies win, even plies lose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub u8);

impl Value {
    pub const DRAW: Value = Value(0);

    pub fn ending_in(plies: u8) -> Value {
        Value(plies + 1)
    }

    pub fn plies(self) -> Option<u8> {
        self.0.checked_sub(1)
    }

    pub fn is_win(self) -> bool {
        self.plies().is_some_and(|plies| plies % 2 == 1)
    }

    /// The value of the move that leads here, for the player who makes it.
    pub fn before(self) -> Value {
        if self == Value::DRAW { self } else { Value(self.0.saturating_add(1)) }
    }

    /// Larger is better: quick wins, slow wins, draws, slow losses, quick losses.
    pub fn merit(self) -> i16 {
        match self.plies().map(i16::from) {
            None => 0,
            Some(plies) if self.is_win() => 256 - plies,
            Some(plies) => plies - 256,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies() {
            None => write!(f, "draws"),
            Some(0) => write!(f, "has lost"),
            Some(1) => write!(f, "wins in 1 ply"),
            Some(plies) => write!(f, "{} in {plies} plies", if self.is_win() { "wins" } else { "loses" }),
        }
    }
}

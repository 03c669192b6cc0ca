//! The values of positions: exact distances to mate, the other [`metric`]s, partial [`evaluation`]s, and their
//! [`category`] under a limit on moves.

pub(super) mod category;
pub(super) mod evaluation;
pub(super) mod metric;

use std::cmp::Ordering;
use std::fmt;

use super::Color;
use crate::text::counted;

/// The result of perfect play for the side to move, with the distance to mate in plies.
///
/// The better a value is for the side to move, the greater it is. It is shown as what that side
/// does, with both units: `wins in 3 plies (mates in 2 moves)`.
// Inside the crate it also holds the distances of the other metrics, which have no fixed parity. Those
// are shown as an `Evaluation`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Is mated after this many plies, an even number; 0 is checkmated.
    Loss(u16),
    /// Neither side can force mate. Stalemate is a draw.
    Draw,
    /// Mates after this many plies, an odd number.
    Win(u16),
}

impl Value {
    /// The distance to mate in plies; `None` for a draw.
    pub fn plies(self) -> Option<u16> {
        match self {
            Value::Loss(plies) | Value::Win(plies) => Some(plies),
            Value::Draw => None,
        }
    }

    /// The distance to mate in moves of the winner, the N of "mate in N"; `None` for a draw.
    pub fn moves(self) -> Option<u16> {
        self.plies().map(|plies| plies.div_ceil(2))
    }

    /// What a move into a position of this value is worth to the side that makes it.
    pub fn for_parent(self) -> Value {
        match self {
            Value::Loss(plies) => Value::Win(plies.saturating_add(1)),
            Value::Draw => Value::Draw,
            Value::Win(plies) => Value::Loss(plies.saturating_add(1)),
        }
    }

    /// Whether it is a loss at an odd distance or a win at an even one, as no value is in DTM.
    pub(crate) fn is_off_parity(self) -> bool {
        self.plies().is_some_and(|plies| (self < Value::Draw) != plies.is_multiple_of(2))
    }

    /// Who mates, if this is the value for `mover`.
    pub(crate) fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Value::Loss(_) => Some(!mover),
            Value::Draw => None,
            Value::Win(_) => Some(mover),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Loss(ours), Value::Loss(theirs)) => ours.cmp(theirs),
            (Value::Win(ours), Value::Win(theirs)) => theirs.cmp(ours),
            (Value::Draw, Value::Draw) => Ordering::Equal,
            (Value::Loss(_), _) | (_, Value::Win(_)) => Ordering::Less,
            (Value::Win(_), _) | (_, Value::Loss(_)) => Ordering::Greater,
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (result, mate, plies) = match *self {
            Value::Draw => return f.pad("draws"),
            Value::Loss(0) => return f.pad("is checkmated"),
            Value::Loss(plies) => ("loses", "is mated", plies),
            Value::Win(plies) => ("wins", "mates", plies),
        };
        let moves = counted(plies.div_ceil(2), "move", "moves");
        f.pad(&format!("{result} in {} ({mate} in {moves})", counted(plies, "ply", "plies")))
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{Draw, Loss, Win};

    #[test]
    fn better_is_greater_and_a_move_turns_the_order_round() {
        let rising = [Loss(0), Loss(2), Loss(144), Draw, Win(145), Win(3), Win(1)];
        for (i, left) in rising.iter().enumerate() {
            for (j, right) in rising.iter().enumerate() {
                assert_eq!(left.cmp(right), i.cmp(&j));
                assert_eq!(left.for_parent().cmp(&right.for_parent()), j.cmp(&i));
            }
        }
        assert_eq!([Loss(0), Win(1)].map(super::Value::for_parent), [Win(1), Loss(2)]);
    }

    #[test]
    fn text_names_its_units_and_who_mates() {
        assert_eq!(Win(145).to_string(), "wins in 145 plies (mates in 73 moves)");
        assert_eq!(Loss(144).to_string(), "loses in 144 plies (is mated in 72 moves)");
        assert_eq!(Win(1).to_string(), "wins in 1 ply (mates in 1 move)");
    }
}

//! One scale for values and for guesses at them.

use std::ops::{Add, Sub};

use crate::Value;

/// What a position is worth to the side to move: centipawns in the middle, and mates at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Worth(i16);

impl Worth {
    const MATE: i16 = 30_000;

    /// Below every value.
    pub(crate) const NOTHING: Worth = Worth(-Worth::MATE - 1);
    pub(crate) const DRAW: Worth = Worth(0);
    /// Above every guess: what a defender makes of a position that it is proved not to lose.
    pub(crate) const SAFE: Worth = Worth(10_000);
    /// Above that, and below every mate: a win whose distance is not known, however far away it is seen.
    pub(crate) const WON: Worth = Worth(20_000);
    /// The plies of that, as a value.
    pub(crate) const UNMEASURED: u16 = Worth::MATE.abs_diff(Worth::WON.0);

    pub(crate) const fn of(value: Value) -> Worth {
        match value {
            Value::Loss(plies) => Worth(plies as i16 - Worth::MATE),
            Value::Draw => Worth::DRAW,
            Value::Win(plies) => Worth(Worth::MATE - plies as i16),
        }
    }

    pub(crate) fn guess(centipawns: i32) -> Worth {
        let most = i32::from(Worth::SAFE.0 - 1);
        Worth(centipawns.clamp(-most, most) as i16)
    }

    /// The win or loss that this stands for, if it is one.
    pub(crate) fn mate(self) -> Option<Value> {
        let plies = Worth::MATE.abs_diff(self.0.abs());
        (plies <= Worth::UNMEASURED).then_some(if self.0 > 0 {
            Value::Win(plies)
        } else {
            Value::Loss(plies)
        })
    }

    /// The value that this stands for, which is a draw for any guess.
    pub(crate) fn value(self) -> Value {
        self.mate().unwrap_or(Value::Draw)
    }

    /// The number on the scale.
    pub(crate) fn centipawns(self) -> i16 {
        self.0
    }

    /// What a move into a position of this worth is worth to the side that makes it.
    pub(crate) fn for_parent(self) -> Worth {
        Worth(-self.0 + self.0.signum() * i16::from(self.counts_plies()))
    }

    /// The reverse of [`Worth::for_parent`].
    pub(crate) fn for_child(self) -> Worth {
        Worth(-self.0 - self.0.signum() * i16::from(self.counts_plies()))
    }

    fn counts_plies(self) -> bool {
        self.0.abs() > Worth::WON.0
    }
}

impl Add<i16> for Worth {
    type Output = Worth;

    fn add(self, more: i16) -> Worth {
        Worth(self.0 + more)
    }
}

impl Sub<i16> for Worth {
    type Output = Worth;

    fn sub(self, less: i16) -> Worth {
        Worth(self.0 - less)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_orders_values_and_counts_plies_as_they_do() {
        let rising = [Value::Loss(0), Value::Loss(144), Value::Draw, Value::Win(145), Value::Win(1)];
        assert!(rising.map(Worth::of).is_sorted());
        for value in rising {
            let worth = Worth::of(value);
            assert_eq!(worth.value(), value);
            assert_eq!(worth.for_parent(), Worth::of(value.for_parent()));
            assert_eq!(worth.for_parent().for_child(), worth);
        }
    }
}

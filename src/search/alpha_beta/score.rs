//! One scale for values and for guesses at them, and the windows of alpha-beta search on it.

use std::cmp::Ordering;
use std::ops::{Add, Sub};

use crate::Value;

/// The score of a position for the side to move: centipawns in the middle, and mates at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i16);

impl Score {
    const MATE: i16 = 30_000;

    /// Below every value.
    pub(crate) const NOTHING: Score = Score(-Score::MATE - 1);
    pub(crate) const DRAW: Score = Score(0);
    /// Above every guess, and below every mate: a win whose distance is not known, however far away it is seen.
    pub(crate) const WON: Score = Score(20_000);
    /// The plies of that, as a value.
    pub(crate) const UNMEASURED: u16 = Score::MATE.abs_diff(Score::WON.0);

    pub(crate) const fn of(value: Value) -> Score {
        match value {
            Value::Loss(plies) => Score(plies as i16 - Score::MATE),
            Value::Draw => Score::DRAW,
            Value::Win(plies) => Score(Score::MATE - plies as i16),
        }
    }

    pub(crate) fn guess(centipawns: i32) -> Score {
        Score(centipawns.clamp(-9999, 9999) as i16)
    }

    /// The one with a number on the scale.
    pub(super) fn numbered(number: i16) -> Score {
        Score(number)
    }

    /// The win or loss that this stands for, if it is one.
    pub(crate) fn mate(self) -> Option<Value> {
        let plies = Score::MATE.abs_diff(self.0.abs());
        (plies <= Score::UNMEASURED).then_some(if self.0 > 0 {
            Value::Win(plies)
        } else {
            Value::Loss(plies)
        })
    }

    /// The number on the scale.
    pub(crate) fn centipawns(self) -> i16 {
        self.0
    }

    /// The score of a move into such a position, for the side that makes it.
    pub(crate) fn for_parent(self) -> Score {
        Score(-self.0 + self.0.signum() * i16::from(self.counts_plies()))
    }

    /// The reverse of [`Score::for_parent`].
    pub(crate) fn for_child(self) -> Score {
        Score(-self.0 - self.0.signum() * i16::from(self.counts_plies()))
    }

    fn counts_plies(self) -> bool {
        self.0.abs() > Score::WON.0
    }
}

impl Add<i16> for Score {
    type Output = Score;

    fn add(self, more: i16) -> Score {
        Score(self.0 + more)
    }
}

impl Sub<i16> for Score {
    type Output = Score;

    fn sub(self, less: i16) -> Score {
        Score(self.0 - less)
    }
}

/// The range within which a search must tell scores apart: above `alpha`, and below `beta`.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    /// Only whether a position scores more than this.
    pub(crate) fn above(alpha: Score) -> Window {
        Window { alpha, beta: alpha + 1 }
    }

    /// Any win will do.
    pub(crate) fn any_win() -> Window {
        Window { alpha: Score::WON.for_child(), beta: Score::WON }
    }

    /// Whether a score falls short of the range, within it, or past it.
    pub(super) fn place_of(self, score: Score) -> Ordering {
        (score >= self.beta).cmp(&(score <= self.alpha))
    }

    pub(super) fn for_child(self) -> Window {
        Window { alpha: self.beta.for_child(), beta: self.alpha.for_child() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_orders_values_and_counts_plies_as_they_do() {
        let rising = [Value::Loss(0), Value::Loss(144), Value::Draw, Value::Win(145), Value::Win(1)];
        assert!(rising.map(Score::of).is_sorted());
        for value in rising {
            let score = Score::of(value);
            assert_eq!(score.mate().unwrap_or(Value::Draw), value);
            assert_eq!(score.for_parent(), Score::of(value.for_parent()));
            assert_eq!(score.for_parent().for_child(), score);
        }
    }
}

//! What is known of a position's value, which may be less than its exact distance to mate.

use std::fmt;
use std::ops::Neg;

use crate::chess::{Color, Effect, Metric, Rules, Value};
use crate::text::counted;

/// The result of perfect play for the side to move. The better, the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// The other side can force mate.
    Loss,
    /// Neither side can.
    Draw,
    /// The side to move can.
    Win,
}

/// How far the end of a won or lost position is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Distance {
    /// Which end is meant. It is never [`Metric::Wdl`].
    pub metric: Metric,
    /// The plies up to and including the move that gets there.
    pub plies: u16,
    /// Whether `plies` is the true distance. Otherwise the winner may be able to do it in fewer.
    pub is_exact: bool,
}

/// A result that is certain, with as much as is known of its distance: an exact one in some metric,
/// an upper bound, or nothing.
///
/// ```
/// use minitb::{Evaluation, Value, Wdl};
///
/// assert_eq!(Evaluation::from(Value::Win(3)).value(), Some(Value::Win(3)));
/// assert_eq!(Evaluation::from(Wdl::Win).value(), None);
/// assert_eq!(Evaluation::from(Wdl::Win).to_string(), "wins");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Evaluation {
    /// Who wins.
    pub result: Wdl,
    /// `None` for a draw, and where nothing is known of the distance.
    pub distance: Option<Distance>,
}

impl Evaluation {
    /// The result of a value whose distance to mate the winner may be able to shorten.
    pub(crate) fn at_most(value: Value) -> Evaluation {
        // Nothing of the same parity is shorter than one ply.
        let bound = |plies| Distance { metric: Metric::Dtm, plies, is_exact: plies <= 1 };
        Evaluation { result: value.into(), distance: value.plies().map(bound) }
    }

    /// What a value in some metric stands for.
    pub(crate) fn of(metric: Metric, value: Value) -> Evaluation {
        match value.plies() {
            None | Some(0) => value.into(),
            Some(_) if metric == Metric::Wdl => Wdl::from(value).into(),
            Some(plies) => Evaluation {
                result: value.into(),
                distance: Some(Distance { metric, plies, is_exact: true }),
            },
        }
    }

    /// What a move into such a position is worth to the side that makes it.
    pub(crate) fn for_parent(self, effect: Effect, rules: Rules) -> Evaluation {
        let longer = |distance: Distance| {
            let value = distance.metric.move_value(effect, self.result.after(distance.plies), rules);
            Distance { plies: value.plies().unwrap_or(0), ..distance }
        };
        Evaluation { result: -self.result, distance: self.distance.map(longer) }
    }

    /// The same as a value in some metric, if that is certain.
    pub(crate) fn move_value_in(self, metric: Metric, effect: Effect, rules: Rules) -> Option<Value> {
        let is_in_time = rules.measured_in(metric).limit().is_none_or(|limit| self.ends_within(limit));
        let after =
            self.value_in(if metric.ends_with(effect) && is_in_time { Metric::Wdl } else { metric })?;
        Some(metric.move_value(effect, after, rules))
    }

    /// Whether it is certain to hold under a limit on moves that has so many plies left.
    pub(crate) fn ends_within(self, plies: u16) -> bool {
        let fits = |distance: Distance| distance.metric != Metric::Dtc && distance.plies <= plies;
        self.result == Wdl::Draw || self.distance.is_some_and(fits)
    }

    /// The value in a metric, if that is certain. Checkmate and mate in 1 are the same in all.
    pub(crate) fn value_in(self, metric: Metric) -> Option<Value> {
        let suits = |distance: &Distance| {
            distance.is_exact
                && (distance.metric == metric || distance.metric == Metric::Dtm && distance.plies <= 1)
        };
        let plies = self.distance.filter(suits).map(|distance| distance.plies);
        Some(self.result.after(plies.or((self.result == Wdl::Draw || metric == Metric::Wdl).then_some(1))?))
    }

    /// Who mates, if this is for `mover`.
    pub(crate) fn winner(self, mover: Color) -> Option<Color> {
        self.result.after(1).winner(mover)
    }

    /// The value, if this is a draw or has an exact distance to mate.
    pub fn value(self) -> Option<Value> {
        self.value_in(Metric::Dtm)
    }
}

impl From<Value> for Wdl {
    fn from(value: Value) -> Wdl {
        match value {
            Value::Loss(_) => Wdl::Loss,
            Value::Draw => Wdl::Draw,
            Value::Win(_) => Wdl::Win,
        }
    }
}

impl From<Value> for Evaluation {
    fn from(value: Value) -> Evaluation {
        let exact = |plies| Distance { metric: Metric::Dtm, plies, is_exact: true };
        Evaluation { result: value.into(), distance: value.plies().map(exact) }
    }
}

impl From<Wdl> for Evaluation {
    fn from(result: Wdl) -> Evaluation {
        Evaluation { result, distance: None }
    }
}

impl Neg for Wdl {
    type Output = Wdl;

    /// The result for the other side.
    fn neg(self) -> Wdl {
        match self {
            Wdl::Loss => Wdl::Win,
            Wdl::Draw => Wdl::Draw,
            Wdl::Win => Wdl::Loss,
        }
    }
}

impl Wdl {
    /// The value of this result, if a win or a loss takes so many plies.
    pub(crate) fn after(self, plies: u16) -> Value {
        match self {
            Wdl::Loss => Value::Loss(plies),
            Wdl::Draw => Value::Draw,
            Wdl::Win => Value::Win(plies),
        }
    }

    /// `win`, `draw` or `loss`.
    pub(crate) fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Evaluation {
    /// As what the side to move does, like a [`Value`]: `wins, with mate in at most 11 plies`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(value) = self.value() {
            return value.fmt(f);
        }
        let verb = if self.result == Wdl::Win { "wins" } else { "loses" };
        f.pad(&self.distance.map_or(verb.into(), |distance| format!("{verb}, with {distance}")))
    }
}

impl fmt::Display for Distance {
    /// `mate in at most 11 plies`
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (bound, plies) =
            (if self.is_exact { "" } else { "at most " }, counted(self.plies, "ply", "plies"));
        f.pad(&format!("{} in {bound}{plies}", self.metric.end()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_distance_to_mate_is_a_value() {
        let bound = Evaluation::at_most(Value::Win(11));
        assert_eq!(
            (bound.value(), bound.to_string().as_str()),
            (None, "wins, with mate in at most 11 plies")
        );
        assert_eq!(Evaluation::at_most(Value::Win(1)).value(), Some(Value::Win(1)));
        let distance = Some(Distance { metric: Metric::Dtc, plies: 1, is_exact: true });
        let forced = Evaluation { result: Wdl::Loss, distance };
        assert_eq!(forced.value(), None);
        assert_eq!(forced.to_string(), "loses, with a capture, promotion or mate in 1 ply");
    }
}

//! What a distance runs up to. Each metric's rule is here, and nowhere else.

use std::fmt;

use crate::chess::{Rules, Value};

/// What a distance runs up to. All metrics agree on who wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// The mating move.
    #[default]
    Dtm,
    /// The first capture, promotion or mating move, by either side.
    Dtc,
    /// The first capture, pawn move or mating move, by either side. Under a limit on moves, one that leads to a
    /// distance beyond the limit counts as the first ply beyond it.
    Dtz,
    /// Nothing: there is only the result.
    Wdl,
}

/// All that a metric asks of a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// A king or an officer goes to an empty square.
    Quiet,
    /// A pawn steps forward, and stays one.
    PawnStep,
    /// A capture or a promotion.
    Conversion,
}

impl Metric {
    /// In the order of their numbers in a file.
    pub(crate) const ALL: [Metric; 4] = [Metric::Dtm, Metric::Dtc, Metric::Dtz, Metric::Wdl];

    /// Whether a distance ends with such a move. In WDL each does, so every win or loss takes one ply.
    pub(crate) fn ends_with(self, effect: Effect) -> bool {
        match self {
            Metric::Dtm => false,
            Metric::Dtc => effect == Effect::Conversion,
            Metric::Dtz => effect != Effect::Quiet,
            Metric::Wdl => true,
        }
    }

    /// How a move sees the value of the position after it. One that ends the distance sees no plies, or as many as the
    /// limit on moves allows if the position needs more.
    pub(crate) fn seen_by(self, effect: Effect, after: Value, rules: Rules) -> Value {
        let limit = rules.measured_in(self).limit().filter(|&limit| after.plies() > Some(limit));
        match after {
            Value::Win(_) if self.ends_with(effect) => Value::Win(limit.unwrap_or(0)),
            Value::Loss(_) if self.ends_with(effect) => Value::Loss(limit.unwrap_or(0)),
            _ => after,
        }
    }

    /// What a move into a position of some value is worth to the side that makes it.
    pub(crate) fn move_value(self, effect: Effect, after: Value, rules: Rules) -> Value {
        self.seen_by(effect, after, rules).for_parent()
    }

    /// As much of a value as a table keeps: WDL does not tell a checkmate from other losses.
    pub(crate) fn kept(self, value: Value) -> Value {
        if self == Metric::Wdl && value == Value::Loss(0) { Value::Loss(1) } else { value }
    }

    /// What its distances run up to, in words.
    pub(crate) fn end(self) -> &'static str {
        match self {
            Metric::Dtm | Metric::Wdl => "mate",
            Metric::Dtc => "a capture, promotion or mate",
            Metric::Dtz => "a capture, pawn move or mate",
        }
    }

    /// As a flag and a folder have it.
    pub(crate) fn name(self) -> &'static str {
        ["dtm", "dtc", "dtz", "wdl"][self as usize]
    }

    /// Itself, unless it is the default, which goes without saying.
    pub(crate) fn unusual(self) -> Option<Metric> {
        (self != Metric::Dtm).then_some(self)
    }
}

impl Rules {
    /// The same without the limit on moves, unless a metric is solved under it.
    pub(crate) fn measured_in(self, metric: Metric) -> Rules {
        Rules { move_limit: self.move_limit.filter(|_| metric == Metric::Dtz), ..self }
    }
}

impl fmt::Display for Metric {
    /// In capitals: `DTM`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().to_uppercase())
    }
}

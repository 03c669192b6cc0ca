//! What is certain of a position's value. Every result of the search is made by these few operations.

use super::score::Score;
use crate::{Error, Evaluation, Position, Result, Value, Wdl};

/// The value for the side to move is from `least` to `most`. Both are values, and never guesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proved {
    least: Score,
    most: Score,
}

impl Proved {
    pub(crate) const NOTHING: Proved = Proved::between(Value::Loss(0), Value::Win(1));
    /// Of a position with a move, and of any move.
    pub(crate) const NOT_MATED: Proved = Proved::between(Value::Loss(2), Value::Win(1));
    /// Of a move that does not mate.
    pub(crate) const NOT_MATING: Proved = Proved::between(Value::Loss(2), Value::Win(3));
    pub(crate) const NOT_LOST: Proved = Proved::between(Value::Draw, Value::Win(1));
    pub(crate) const NOT_WON: Proved = Proved::between(Value::Loss(0), Value::Draw);

    pub(super) const fn between(least: Value, most: Value) -> Proved {
        Proved { least: Score::of(least), most: Score::of(most) }
    }

    pub(crate) const fn exactly(value: Value) -> Proved {
        Proved::between(value, value)
    }

    /// What a table says. Only DTM tells when the mate comes.
    pub(crate) fn of(known: Evaluation) -> Proved {
        match known.value() {
            Some(value) => Proved::exactly(value),
            None if known.result == Wdl::Win => Proved::between(Value::Win(Score::UNMEASURED), Value::Win(1)),
            None => Proved::between(Value::Loss(0), Value::Loss(Score::UNMEASURED)),
        }
    }

    /// Of a position that has no move.
    pub(crate) fn at_the_end(position: &Position) -> Proved {
        Proved::exactly(if position.is_check() { Value::Loss(0) } else { Value::Draw })
    }

    pub(crate) fn least(self) -> Score {
        self.least
    }

    pub(crate) fn most(self) -> Score {
        self.most
    }

    /// The same for the side that moves into the position.
    pub(crate) fn for_parent(self) -> Proved {
        Proved { least: self.most.for_parent(), most: self.least.for_parent() }
    }

    /// Of any one of the moves of the position.
    #[cfg(feature = "page")]
    pub(crate) fn for_a_move(self) -> Proved {
        Proved { most: self.most, ..Proved::NOT_MATED }
    }

    /// Of a choice between two moves.
    pub(crate) fn or(self, other: Proved) -> Proved {
        Proved { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    /// Two facts about one position, together.
    pub(crate) fn and(self, other: Proved) -> Proved {
        Proved { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// Whether the side to move is certain not to lose, or else whether the other side is.
    pub(crate) fn is_safe(self, for_mover: bool) -> bool {
        if for_mover { self.least >= Score::DRAW } else { self.most <= Score::DRAW }
    }

    /// Whether nothing is left to find out.
    pub(crate) fn is_exact(self) -> bool {
        self.least >= self.most
    }

    /// The value that the result rests on, if the result is certain: a draw, or the slowest mate.
    pub(crate) fn bound(self) -> Option<Value> {
        match (self.least.mate(), self.most.mate()) {
            (win @ Some(Value::Win(_)), _) => win,
            (_, loss @ Some(Value::Loss(_))) => loss,
            (None, None) => Some(Value::Draw),
            _ => None,
        }
    }

    /// The score at which a search rules out the shortest mate that is still possible, or else finds it.
    /// That is the mover's mate, unless the mover is lost.
    pub(crate) fn nearest_mate(self) -> Score {
        if self.most > Score::DRAW { self.most } else { self.least + 1 }
    }

    /// The possible score that is nearest to this one.
    pub(crate) fn limit(self, score: Score) -> Score {
        score.max(self.least).min(self.most)
    }

    /// Fails if no value is possible in a position, which only a wrong table can bring about.
    pub(crate) fn check(self, position: &Position) -> Result<()> {
        if self.least <= self.most { Ok(()) } else { Err(Error::contradiction(position)) }
    }

    pub(crate) fn evaluation(self) -> Option<Evaluation> {
        self.bound().map(|bound| match bound.plies() {
            Some(Score::UNMEASURED) => Wdl::from(bound).into(),
            _ if self.is_exact() => bound.into(),
            _ => Evaluation::at_most(bound),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_winning_move_gives_a_bound_and_a_loss_needs_them_all() {
        let [wins, loses] = [Value::Win(7), Value::Loss(6)].map(Proved::exactly);
        assert_eq!(wins.or(Proved::NOT_MATING).evaluation(), Some(Evaluation::at_most(Value::Win(7))));
        assert_eq!(wins.or(loses).evaluation(), Some(Value::Win(7).into()));
        assert_eq!(loses.or(Proved::NOT_MATING).evaluation(), None);
        assert_eq!(Proved::NOT_LOST.evaluation(), None);
        assert_eq!(Proved::NOT_LOST.and(Proved::NOT_WON).evaluation(), Some(Value::Draw.into()));
    }
}

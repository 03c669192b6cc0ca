//! The score of a move, as UCI writes it.

use std::fmt;

use crate::search::player::Suggestion;
use crate::{Category, Distance, Evaluation, Metric, Position, Value, Wdl};

/// The centipawns of a win with no known distance to mate, far above any guess.
const DECIDED: i16 = 20_000;
/// Those of a win that the limit on moves may yet draw.
const UNLESS_LIMIT: i16 = 10_000;

/// What follows `score` in an `info` line.
#[derive(Clone, Copy)]
pub(super) enum UciScore {
    Exact(Value),
    AtLeast(Value),
    AtMost(Value),
    /// In centipawns. It is never 0, which is kept for a draw that is known.
    Estimate(i16),
}

impl UciScore {
    /// That of the first line is the position's too, so it is exact only if no other move is better.
    pub(super) fn of(position: &Position, suggestion: &Suggestion, is_first: bool) -> UciScore {
        let Suggestion { known, is_safe, cannot_win, repeats, is_best, estimate, .. } = *suggestion;
        match known
            .map(|known| UciScore::known(known, Category::of_move(position, suggestion.line[0], known)))
        {
            Some(UciScore::Exact(value)) if repeats || is_first && !is_best => UciScore::AtLeast(value),
            Some(score) => score,
            None if estimate != 0 => UciScore::Estimate(estimate),
            None if is_safe => UciScore::AtLeast(Value::Draw),
            None if cannot_win => UciScore::AtMost(Value::Draw),
            None => UciScore::Estimate(-1),
        }
    }

    /// That of a certain result.
    fn known(known: Evaluation, category: Category) -> UciScore {
        let Evaluation { result, distance } = known;
        match (known.value(), distance) {
            _ if category.is_drawn_by_limit() => UciScore::Exact(Value::Draw),
            _ if category.is_open() => {
                UciScore::Estimate(if result == Wdl::Win { UNLESS_LIMIT } else { -UNLESS_LIMIT })
            }
            (Some(value), _) => UciScore::Exact(value),
            (_, Some(Distance { metric: Metric::Dtm, plies, .. })) if result == Wdl::Win => {
                UciScore::AtLeast(Value::Win(plies))
            }
            (_, Some(Distance { metric: Metric::Dtm, plies, .. })) => UciScore::AtMost(Value::Loss(plies)),
            _ => {
                let centipawns = DECIDED - distance.map_or(0, |distance| distance.plies as i16);
                UciScore::Estimate(if result == Wdl::Win { centipawns } else { -centipawns })
            }
        }
    }
}

impl fmt::Display for UciScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, bound) = match *self {
            UciScore::Exact(value) => (value, ""),
            UciScore::AtLeast(value) => (value, " lowerbound"),
            UciScore::AtMost(value) => (value, " upperbound"),
            UciScore::Estimate(centipawns) => return write!(f, "cp {centipawns}"),
        };
        match value {
            Value::Win(plies) => write!(f, "mate {}{bound}", plies.div_ceil(2)),
            Value::Loss(plies) => write!(f, "mate {}{bound}", -i32::from(plies / 2)),
            Value::Draw => write!(f, "cp 0{bound}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_win_and_loss_get_their_own_numbers_of_moves() {
        let scores = [Value::Win(145), Value::Loss(144)].map(|value| UciScore::Exact(value).to_string());
        assert_eq!(scores, ["mate 73", "mate -72"]);
    }
}

//! What the engine tells of a move.

use std::fmt;
use std::time::Duration;

use crate::search::player::Suggestion;
use crate::{Distance, Evaluation, Metric, Move, Position, Value, Wdl};

/// The centipawns of a win with no known distance to mate, far above any guess.
const DECIDED: i16 = 20_000;

/// A move with the play that follows it.
pub(super) struct Variation {
    pub(super) depth: usize,
    pub(super) score: Score,
    /// The positions and the time that a search has taken.
    pub(super) effort: Option<(u64, Duration)>,
    pub(super) moves: Vec<Move>,
}

impl Variation {
    /// The `info` line of each.
    pub(super) fn infos(position: &Position, variations: &[Variation]) -> Vec<String> {
        let info = |(place, variation): (usize, &Variation)| {
            let (Variation { depth, score, effort, .. }, pv) =
                (variation, variation.words(position).join(" "));
            let effort = effort.map(|(nodes, time)| format!(" nodes {nodes} time {}", time.as_millis()));
            format!("info depth {depth} multipv {place}{} score {score} pv {pv}", effort.unwrap_or_default())
        };
        (1..).zip(variations).map(info).collect()
    }

    /// UCI names only squares, so any position of the board can write any move.
    pub(super) fn words(&self, position: &Position) -> Vec<String> {
        self.moves.iter().map(|&played| position.uci(played)).collect()
    }
}

/// What follows `score` in an `info` line.
#[derive(Clone, Copy)]
pub(super) enum Score {
    Exact(Value),
    AtLeast(Value),
    AtMost(Value),
    /// In centipawns. It is never 0, which is kept for a draw that is known.
    Estimate(i16),
}

impl Score {
    /// That of the first line is the position's too, so it is exact only if no other move is better.
    pub(super) fn of(suggestion: &Suggestion, is_first: bool) -> Score {
        let Suggestion { known, is_safe, cannot_win, repeats, is_best, estimate, .. } = *suggestion;
        match known.map(Score::known) {
            Some(Score::Exact(value)) if repeats || is_first && !is_best => Score::AtLeast(value),
            Some(score) => score,
            None if estimate != 0 => Score::Estimate(estimate),
            None if is_safe => Score::AtLeast(Value::Draw),
            None if cannot_win => Score::AtMost(Value::Draw),
            None => Score::Estimate(-1),
        }
    }

    /// That of a certain result.
    fn known(known: Evaluation) -> Score {
        let Evaluation { result, distance } = known;
        match (known.value(), distance) {
            (Some(value), _) => Score::Exact(value),
            (_, Some(Distance { metric: Metric::Dtm, plies, .. })) if result == Wdl::Win => {
                Score::AtLeast(Value::Win(plies))
            }
            (_, Some(Distance { metric: Metric::Dtm, plies, .. })) => Score::AtMost(Value::Loss(plies)),
            _ => {
                let centipawns = DECIDED - distance.map_or(0, |distance| distance.plies as i16);
                Score::Estimate(if result == Wdl::Win { centipawns } else { -centipawns })
            }
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, bound) = match *self {
            Score::Exact(value) => (value, ""),
            Score::AtLeast(value) => (value, " lowerbound"),
            Score::AtMost(value) => (value, " upperbound"),
            Score::Estimate(centipawns) => return write!(f, "cp {centipawns}"),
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
        let scores = [Value::Win(145), Value::Loss(144)].map(|value| Score::Exact(value).to_string());
        assert_eq!(scores, ["mate 73", "mate -72"]);
    }
}

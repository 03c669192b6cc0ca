//! What a search has proved, and what that adds to the tables' answer.

use std::cmp::Reverse;

use super::worth::Worth;
use crate::{Analysis, Color, Evaluation, Move, Value};

/// What a search has proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conclusion {
    /// The result for the side to move, with the distance to mate or a bound on it. `None` if the
    /// time ran out first.
    pub evaluation: Option<Evaluation>,
    /// Best play up to mate, if the distance is exact. Otherwise one move that keeps a win or a draw.
    pub line: Vec<Move>,
    /// The draw, or the slowest mate, that the evaluation rests on.
    pub(super) bound: Option<Value>,
    /// If the result is not known, a side that is nevertheless proved not to lose.
    pub(crate) safe: Option<Color>,
    /// How many positions the search visited.
    pub(crate) visited: u64,
}

impl Conclusion {
    /// Adds the result to an analysis of the same position, with what follows for its moves. The first
    /// of the line keeps the result, and in a lost position none holds out longer.
    pub(crate) fn add_to(&self, analysis: &mut Analysis) {
        let Some((evaluation, bound)) = self.evaluation.zip(self.bound) else { return };
        (analysis.searched, analysis.value) = (Some(evaluation), analysis.value.or(evaluation.value()));
        let (first, after) = (self.line.first().copied(), Worth::of(bound).for_child().value());
        for ranked in analysis.moves.iter_mut().filter(|ranked| ranked.value_after.is_none()) {
            if first == Some(ranked.played) && evaluation.value().is_some() {
                ranked.value_after = Some(after);
            } else if first == Some(ranked.played) || bound < Value::Draw {
                ranked.bound_after = Some(after);
            }
        }
        analysis.moves.sort_by_key(|ranked| Reverse(first == Some(ranked.played)));
    }

    /// The line, if it goes all the way to mate.
    pub(crate) fn line_to_mate(&self) -> Option<&[Move]> {
        let plies = self.evaluation?.value()?.plies()?;
        (self.line.len() == usize::from(plies)).then_some(&self.line)
    }
}

//! What a search has proved, and what that adds to the tables' answer.

use super::proof::Outlook;
use crate::{Color, Evaluation, Move};

/// What a search has proved.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the front ends show all of it"))]
pub struct Conclusion {
    /// The result for the side to move, with the distance to mate or a bound on it. `None` if the
    /// time ran out first.
    pub evaluation: Option<Evaluation>,
    /// Best play up to mate, if the distance is exact. Otherwise one move that keeps a win or a draw.
    pub line: Vec<Move>,
    /// If the result is not known, a side that is nevertheless proved not to lose.
    pub(crate) safe: Option<Color>,
    /// How many positions the search visited.
    pub(crate) visited: u64,
    /// Whether the goal can be met, if that is known. Without one it is true once the result is known.
    pub(crate) verdict: Option<bool>,
    /// Whether all that is left is for other shares.
    pub(crate) is_waiting: bool,
    /// How far the largest unfinished strategy has come.
    pub(crate) outlook: Option<Outlook>,
}

impl Conclusion {
    /// Adds the result to an analysis of the same position, with what follows for its moves. The first
    /// of the line keeps the result, and in a lost position none holds out longer.
    #[cfg(feature = "page")]
    pub(crate) fn add_to(&self, analysis: &mut crate::Analysis) {
        use crate::{Distance, Wdl};

        let is_new = |known: &Evaluation| analysis.known.is_none() || known.value().is_some();
        let Some(known) = self.evaluation.filter(is_new) else { return };
        analysis.is_searched = analysis.known != Some(known);
        analysis.known = Some(known);
        analysis.value = analysis.value.or(known.value());
        let first = self.line.first().copied();
        for ranked in analysis.moves.iter_mut().filter(|ranked| ranked.value().is_none()) {
            let is_first = first == Some(ranked.played);
            if is_first || known.result == Wdl::Loss {
                let shorter = |distance: Distance| Distance {
                    plies: distance.plies - 1,
                    is_exact: distance.is_exact && is_first || distance.plies <= 2,
                    ..distance
                };
                ranked.learn(Evaluation { result: -known.result, distance: known.distance.map(shorter) });
            }
        }
        analysis.moves.sort_by_key(|ranked| first != Some(ranked.played));
    }

    /// The line, if it goes all the way to mate.
    pub(crate) fn line_to_mate(&self) -> Option<&[Move]> {
        let plies = self.evaluation?.value()?.plies()?;
        (self.line.len() == usize::from(plies)).then_some(&self.line)
    }
}

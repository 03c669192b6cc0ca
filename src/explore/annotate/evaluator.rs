//! What a move is worth, and whether another is proved to be better.

use std::num::NonZeroUsize;
use std::time::Duration;

use lru::LruCache;

use crate::{
    Analysis, Evaluation, Metric, Move, Observer, Position, RankedMove, Result, Searcher, Tablebase, Wdl,
};

/// The games of a file often begin alike.
const SEARCHES_KEPT: NonZeroUsize = NonZeroUsize::new(4096).unwrap();

/// Analyses positions by the tables, and by search where those end.
pub(super) struct MoveEvaluator<'a> {
    pub(super) tablebase: Tablebase,
    time: Duration,
    observer: &'a dyn Observer,
    searched: LruCache<Position, Analysis>,
}

pub(super) struct Assessment {
    /// For the side that makes it.
    pub(super) evaluation: Option<Evaluation>,
    pub(super) slip: Option<Slip>,
}

/// A move that is certain to be worse than another.
pub(super) struct Slip {
    /// Whether it gives up a win or a draw, and not just some plies to mate.
    pub(super) changes_result: bool,
    pub(super) better: Move,
    pub(super) better_evaluation: Evaluation,
}

impl<'a> MoveEvaluator<'a> {
    pub(super) fn new(tablebase: Tablebase, time: Duration, observer: &'a dyn Observer) -> MoveEvaluator<'a> {
        MoveEvaluator { tablebase, time, observer, searched: LruCache::new(SEARCHES_KEPT) }
    }

    pub(super) fn assess(&mut self, position: &Position, played: Move) -> Result<Assessment> {
        let before = self.analyse(position)?;
        let listed =
            before.moves.iter().find(|ranked| ranked.played == played).and_then(RankedMove::evaluation);
        let evaluation = match listed.and_then(Evaluation::value) {
            Some(_) => listed,
            None => {
                let after = self.analyse(&position.play(played))?.evaluation();
                let all = [after.map(|after| after.for_parent(played.effect())), listed];
                all.into_iter()
                    .flatten()
                    .max_by_key(|known| (known.value().is_some(), known.distance.is_some()))
            }
        };
        let best = before.moves.iter().find_map(|ranked| Some((ranked.played, ranked.evaluation()?)));
        let slip = best.zip(evaluation).filter(|&((_, best), evaluation)| is_better(best, evaluation));
        let slip = slip.map(|((better, better_evaluation), evaluation)| Slip {
            changes_result: better_evaluation.result > evaluation.result,
            better,
            better_evaluation,
        });
        Ok(Assessment { evaluation, slip })
    }

    fn analyse(&mut self, position: &Position) -> Result<Analysis> {
        if let Some(analysis) = self.searched.get(position) {
            return Ok(analysis.clone());
        }
        let mut analysis = self.tablebase.analyse(position)?;
        if analysis.known.is_none() && analysis.value.is_none() && !self.time.is_zero() {
            let searcher = Searcher::new(&self.tablebase).time(self.time).observer(self.observer);
            searcher.solve(position)?.add_to(&mut analysis);
            self.searched.put(*position, analysis.clone());
        }
        Ok(analysis)
    }
}

/// Whether one is certain to be the better. A distance that is not exact is an upper bound.
fn is_better(one: Evaluation, other: Evaluation) -> bool {
    let to_mate = |known: Evaluation| known.distance.filter(|distance| distance.metric == Metric::Dtm);
    let is_sooner = |sooner, later| {
        to_mate(sooner)
            .zip(to_mate(later))
            .is_some_and(|(sooner, later)| later.is_exact && sooner.plies < later.plies)
    };
    match (one.result, other.result) {
        (Wdl::Win, Wdl::Win) => is_sooner(one, other),
        (Wdl::Loss, Wdl::Loss) => is_sooner(other, one),
        (one, other) => one > other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value::{Draw, Loss, Win};

    #[test]
    fn a_bound_proves_a_slip_only_from_its_own_side() {
        let (exact, bound) = (Evaluation::from, Evaluation::at_most);
        assert!(is_better(bound(Win(5)), exact(Win(7))) && !is_better(exact(Win(5)), bound(Win(7))));
        assert!(is_better(exact(Loss(8)), bound(Loss(6))) && !is_better(bound(Loss(8)), exact(Loss(6))));
        assert!(is_better(Wdl::Win.into(), exact(Draw)) && !is_better(exact(Win(3)), Wdl::Win.into()));
        assert!(!is_better(exact(Win(3)), exact(Win(3))) && !is_better(exact(Draw), exact(Draw)));
    }
}

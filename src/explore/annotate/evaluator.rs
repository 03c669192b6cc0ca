//! What a move is worth, and whether another is proved to be better.

use std::num::NonZeroUsize;
use std::time::Duration;

use lru::LruCache;

use crate::chess::Judgement;
use crate::{
    Analysis, Category, Evaluation, Metric, Move, Observer, Position, RankedMove, Result, Searcher,
    Tablebase, Wdl,
};

/// The games of a file often begin alike.
const SEARCHES_KEPT: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// A position beyond any tables gets one part in this many of the time, which finds a short mate.
const TIME_BEYOND_TABLES: u32 = 50;

/// Whether a position is of the part of a game of chess that nobody has tables for.
pub(super) fn is_beyond_tables(position: &Position) -> bool {
    position.board().area() == 64 && position.men() > 7
}

/// Analyses positions by the tables, and by search where those end.
pub(super) struct MoveEvaluator<'a> {
    pub(super) tablebase: Tablebase,
    time: Duration,
    observer: &'a dyn Observer,
    /// By the position and its clock.
    searched: LruCache<(Position, u16), Analysis>,
}

pub(super) struct Assessment {
    /// For the side that makes it.
    pub(super) judgement: Option<Judgement>,
    pub(super) slip: Option<Slip>,
}

/// A move that is certain to be worse than another.
pub(super) struct Slip {
    /// Whether it gives up a win or a draw, and not just some plies to mate.
    pub(super) changes_result: bool,
    pub(super) better: Move,
    pub(super) better_judgement: Judgement,
}

impl<'a> MoveEvaluator<'a> {
    pub(super) fn new(tablebase: Tablebase, time: Duration, observer: &'a dyn Observer) -> MoveEvaluator<'a> {
        MoveEvaluator { tablebase, time, observer, searched: LruCache::new(SEARCHES_KEPT) }
    }

    pub(super) fn assess(&mut self, position: &Position, played: Move) -> Result<Assessment> {
        let before = self.analyse(position)?;
        let listed =
            before.moves.iter().find(|ranked| ranked.played == played).and_then(RankedMove::judgement);
        let judgement = match listed.and_then(|listed| listed.known.value()) {
            Some(_) => listed,
            None => {
                let for_parent = |Judgement { known, category }| Judgement {
                    known: known.for_parent(played.effect(), position.rules()),
                    category: -category,
                };
                let all = [self.analyse(&position.play(played))?.judgement().map(for_parent), listed];
                all.into_iter()
                    .flatten()
                    .max_by_key(|Judgement { known, .. }| (known.value().is_some(), known.distance.is_some()))
            }
        };
        let best = before.moves.iter().find_map(|ranked| Some((ranked.played, ranked.judgement()?)));
        let slip =
            best.zip(judgement).filter(|&((_, best), judgement)| is_better_under_limit(best, judgement));
        let slip = slip.map(|((better, better_judgement), judgement)| Slip {
            changes_result: better_judgement.category.result() > judgement.category.result(),
            better,
            better_judgement,
        });
        Ok(Assessment { judgement, slip })
    }

    fn analyse(&mut self, position: &Position) -> Result<Analysis> {
        if let Some(analysis) = self.searched.get(&(*position, position.clock())) {
            return Ok(analysis.clone());
        }
        let mut analysis = self.tablebase.analyse(position)?;
        if analysis.known.is_none() && analysis.value.is_none() && !self.time.is_zero() {
            let time = self.time / if is_beyond_tables(position) { TIME_BEYOND_TABLES } else { 1 };
            let searcher = Searcher::new(&self.tablebase).time(time).observer(self.observer);
            searcher.solve(position)?.add_to(&mut analysis);
            self.searched.put((*position, position.clock()), analysis.clone());
        }
        Ok(analysis)
    }
}

/// The distance to mate counts only where the limit on moves cannot come first.
fn is_better_under_limit(one: Judgement, other: Judgement) -> bool {
    match [one.category, other.category] {
        [Category::Win, Category::Win] | [Category::Loss, Category::Loss] => {
            is_better(one.known, other.known)
        }
        [one, other] => one.result() > other.result(),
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

//! Every move of a position with its value.

use std::cmp::Reverse;

use crate::chess::Judgement;
use crate::{Category, Configuration, Error, Evaluation, Metric, Move, Pieces, Position, Result, Value, Wdl};

/// 0 for the position that is analysed, and from 1 those after its legal moves, in their fixed order.
pub(super) type Place = u16;

/// What the tables say about a position and each of its moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// Its value for the side to move; `None` if a missing table leaves that or its distance to mate open.
    pub value: Option<Value>,
    /// Every legal move, best first: the fastest win, or the longest defence. Without distances they are
    /// only in the order of their results.
    pub moves: Vec<RankedMove>,
    /// The tables whose absence in every metric left a result unknown, the position's own first.
    pub missing: Vec<Configuration>,
    /// What its own table says, or a search.
    pub(crate) known: Option<Evaluation>,
    /// Its DTZ, where the limit on moves may come before its mate. The moves are then ranked by that.
    dtz: Option<Evaluation>,
    /// Whether `known` is a search's.
    #[cfg_attr(not(feature = "page"), expect(dead_code))]
    pub(crate) is_searched: bool,
}

/// A legal move and what it leads to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub played: Move,
    /// The position after it.
    pub after: Position,
    /// All that is certain of that position.
    pub(crate) known_after: Option<Evaluation>,
    /// Its DTZ, where that is needed for its category or for the order of the moves.
    dtz_after: Option<Evaluation>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(super) place: Place,
}

impl RankedMove {
    /// What the move is worth to the side that makes it, the move itself counted.
    pub fn value(&self) -> Option<Value> {
        self.known_after?.value().map(Value::for_parent)
    }

    /// All that is certain of that, in whichever metric there is.
    pub fn evaluation(&self) -> Option<Evaluation> {
        self.known_after.map(|after| after.for_parent(self.played.effect(), self.after.rules()))
    }

    /// What it is worth to that side under the limit on moves.
    pub fn category(&self) -> Option<Category> {
        Some(-Category::of(&self.after, self.dtz_after.or(self.known_after)?))
    }

    /// Both of those.
    #[cfg(feature = "page")]
    pub(crate) fn judgement(&self) -> Option<Judgement> {
        Some(Judgement { known: self.evaluation()?, category: self.category()? })
    }

    /// What it is worth in a metric, if that is certain.
    fn value_in(&self, metric: Metric) -> Option<Value> {
        let known = self.dtz_after.filter(|_| metric == Metric::Dtz).or(self.known_after);
        known?.move_value_in(metric, self.played.effect(), self.after.rules())
    }

    /// Sets what is certain of the position after it.
    #[cfg(feature = "page")]
    pub(crate) fn learn(&mut self, after: Evaluation) {
        self.known_after = Some(after);
    }

    /// Its worth in a metric. An unknown distance counts as the longest, and an unknown result as a draw.
    fn rank(&self, metric: Metric) -> Value {
        let Some(after) = self.known_after else { return Value::Draw };
        self.value_in(metric).unwrap_or((-after.result).after(u16::MAX))
    }
}

impl Analysis {
    /// `evaluate` looks up the position at a place, and tries the given metric first. That is `usual` for the
    /// position itself. `dtz` looks it up in that metric alone.
    pub(super) fn new(
        position: Position,
        pieces: Pieces,
        usual: Metric,
        evaluate: impl Fn(Place, &Position, Metric) -> Result<Evaluation>,
        dtz: impl Fn(Place, &Position) -> Result<Option<Evaluation>>,
    ) -> Result<Analysis> {
        let mut missing = Vec::new();
        let mut look_up = |place, position: &Position, first| match evaluate(place, position, first) {
            Err(Error::Missing { configuration, .. }) => {
                if !missing.contains(&configuration) {
                    missing.push(configuration);
                }
                Ok(None)
            }
            Err(Error::Castling { .. }) => Ok(None),
            answer => answer.map(Some),
        };
        let (known, mut moves) = (look_up(0, &position, usual)?, Vec::with_capacity(16));
        // A move that goes on with the position's distance is wanted in the same metric.
        let own = known.and_then(|known| known.distance).map_or(usual, |distance| distance.metric);
        let is_open = |position: &Position, known: Option<Evaluation>| {
            known.is_some_and(|known| Category::of(position, known).is_open())
        };
        let own_dtz = if is_open(&position, known) { dtz(0, &position)? } else { None };
        let goes_by_dtz = position.rules().move_limit.is_some() && (own == Metric::Dtz || own_dtz.is_some());
        for (played, place) in position.legal_moves(pieces).zip(1..) {
            let after = position.play(played);
            let known_after =
                look_up(place, &after, if own.ends_with(played.effect()) { usual } else { own })?;
            let dtz_after =
                if goes_by_dtz || is_open(&after, known_after) { dtz(place, &after)? } else { None };
            moves.push(RankedMove { played, after, known_after, dtz_after, place });
        }
        let mut analysis =
            Analysis { position, value: None, moves, missing, known, dtz: own_dtz, is_searched: false };
        analysis.value = known.and_then(Evaluation::value).or_else(|| analysis.by_moves()?.value());
        analysis.sort();
        Ok(analysis)
    }

    /// All that is certain of the position. Even without its value, one winning move makes it a win,
    /// which an unknown move might only make faster.
    pub fn evaluation(&self) -> Option<Evaluation> {
        let measured = self.known.filter(|known| known.distance.is_some());
        self.value.map(Evaluation::from).or(measured).or_else(|| self.by_moves()).or(self.known)
    }

    /// The same under the limit on moves, by the position's clock.
    pub fn category(&self) -> Option<Category> {
        Some(Category::of(&self.position, self.dtz.or_else(|| self.evaluation())?))
    }

    /// Both of those.
    pub(crate) fn judgement(&self) -> Option<Judgement> {
        Some(Judgement { known: self.evaluation()?, category: self.category()? })
    }

    /// The moves that are known to keep the position's value, in the metric of [`Analysis::evaluation`], or in DTZ if
    /// the limit on moves may come before the mate.
    /// Of a win or a loss without a distance that is known only if no other move can keep the result.
    pub fn best_moves(&self) -> impl Iterator<Item = &RankedMove> {
        let is_best = self.test_of_best();
        self.moves.iter().filter(move |ranked| is_best(ranked))
    }

    /// What follows from the moves alone.
    fn by_moves(&self) -> Option<Evaluation> {
        let results = self.moves.iter().map(|ranked| ranked.evaluation().map(|known| known.result));
        let result = results.clone().flatten().max()?;
        let is_rival = |other: Option<Wdl>| other.is_none_or(|other| other == result);
        let is_complete = self
            .moves
            .iter()
            .zip(results.clone())
            .all(|(ranked, other)| ranked.value().is_some() || !is_rival(other));
        match self.moves.iter().filter_map(RankedMove::value).max().filter(|&best| Wdl::from(best) == result)
        {
            Some(best) if is_complete => Some(best.into()),
            Some(best @ Value::Win(_)) => Some(Evaluation::at_most(best)),
            _ => (result == Wdl::Win || results.clone().all(|other| other.is_some())).then(|| result.into()),
        }
    }

    /// The metric that the moves are ranked by.
    fn metric(&self) -> Metric {
        let known = self.dtz.or_else(|| self.evaluation());
        known.map_or(Metric::Dtm, |known| known.distance.map_or(Metric::Wdl, |distance| distance.metric))
    }

    fn test_of_best(&self) -> impl Fn(&RankedMove) -> bool + use<> {
        let (metric, known) = (self.metric(), self.dtz.or_else(|| self.evaluation()));
        let may_keep = |ranked: &&RankedMove| {
            ranked.evaluation().zip(known).is_none_or(|(its, known)| its.result == known.result)
        };
        let value = known.and_then(|known| known.value_in(metric)).filter(|&value| {
            metric != Metric::Wdl || value == Value::Draw || self.moves.iter().filter(may_keep).count() == 1
        });
        move |ranked| value.is_some() && ranked.value_in(metric) == value
    }

    /// An unknown move might win, so it ranks above the draws, but not above one known to be best.
    /// Among draws, those that end the game come first, as on lichess.
    fn sort(&mut self) {
        let (is_best, metric) = (self.test_of_best(), self.metric());
        self.moves.sort_by_cached_key(|ranked| {
            Reverse((
                is_best(ranked),
                ranked.category().unwrap_or(Category::Draw),
                [metric, Metric::Dtm].map(|metric| ranked.rank(metric)),
                ranked.known_after.is_none(),
                ranked.value() == Some(Value::Draw) && ranked.after.is_stalemate(),
                ranked.after.has_insufficient_material(),
            ))
        });
    }
}

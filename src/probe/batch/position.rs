//! A position that is being probed, with whatever has been read ahead for it.

use super::requests::Lookup;
use crate::chess::Collection;
use crate::probe::analysis::{Analysis, Place};
use crate::probe::evaluate::{category, first_found, split};
use crate::{Category, Error, Evaluation, Metric, Position, Result, Tablebase, Value};

/// A position whose own values, and those one move later, are wanted. Whatever has not been read ahead is
/// looked up when it is asked for, so one position and a million get their answers from the same code.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub(crate) tablebase: &'a Tablebase,
    pub(crate) position: &'a Position,
    /// By metric, and then by [`Place`].
    pub(in crate::probe) lookups: [&'a [Lookup]; 4],
    /// The metrics that have a folder for its board, if that is known.
    pub(in crate::probe) present: Option<&'a [Metric]>,
}

impl<'a> Probe<'a> {
    /// With nothing read ahead.
    pub(crate) fn new(tablebase: &'a Tablebase, position: &'a Position) -> Probe<'a> {
        Probe { tablebase, position, lookups: [&[]; 4], present: None }
    }

    /// See [`Tablebase::evaluate`].
    pub(crate) fn evaluate(&self) -> Result<Evaluation> {
        self.evaluate_at(0, self.position, self.tablebase.metric())
    }

    /// See [`Tablebase::analyse`].
    pub(crate) fn analyse(&self) -> Result<Analysis> {
        let evaluate = |place, position: &Position, first| self.evaluate_at(place, position, first);
        Analysis::new(
            *self.position,
            self.tablebase.pieces(),
            self.tablebase.metric(),
            evaluate,
            |place, position| self.dtz_at(place, position),
        )
    }

    /// See [`Tablebase::category`], given what [`Probe::evaluate`] gives.
    pub(crate) fn category(&self, known: Evaluation) -> Result<Category> {
        category(self.position, known, || self.dtz_at(0, self.position))
    }

    /// What [`Tablebase::dtz`] gives for the position at a place.
    fn dtz_at(&self, place: Place, position: &Position) -> Result<Option<Evaluation>> {
        if !self.tablebase.metrics().contains(&Metric::Dtz) || !self.may_have(Metric::Dtz) {
            return Ok(None);
        }
        Ok(split(self.judge_at(place, position, Metric::Dtz))?
            .0
            .map(|value| Evaluation::of(Metric::Dtz, value)))
    }

    /// See [`Tablebase::judge`].
    pub(crate) fn judge(&self) -> Result<Value> {
        self.judge_at(0, self.position, self.tablebase.metric())
    }

    /// Evaluates the position at a place. It tries `first` before the tablebase's other metrics.
    fn evaluate_at(&self, place: Place, position: &Position, first: Metric) -> Result<Evaluation> {
        let metrics = self.tablebase.metrics().iter().copied().filter(|&metric| self.may_have(metric));
        first_found(first, metrics, |metric| self.judge_at(place, position, metric))
    }

    /// Whether there may be tables of a metric for its board.
    pub(in crate::probe) fn may_have(&self, metric: Metric) -> bool {
        self.present.is_none_or(|all| all.contains(&metric))
    }

    /// What [`Tablebase::judge`] gives for the position at a place, in one metric.
    pub(in crate::probe) fn judge_at(
        &self,
        place: Place,
        position: &Position,
        metric: Metric,
    ) -> Result<Value> {
        match self.lookups[metric as usize].get(usize::from(place)) {
            Some(&Lookup::Value(value)) => Ok(value),
            Some(&Lookup::Missing { is_partial }) => {
                let tables = Collection { metric, ..self.tablebase.collection_under(position.rules()) };
                Err(Error::lacking(tables, position.configuration(), is_partial))
            }
            Some(Lookup::Unread) | None => self.tablebase.only(metric).judge(position),
        }
    }
}

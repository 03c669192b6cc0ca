//! A position that is being probed, with whatever has been read ahead for it.

use crate::chess::Collection;
use crate::store::Readout;
use crate::{Error, Evaluation, Metric, Position, Result, Tablebase, Value};

/// A position whose own values, and those one move later, are wanted. Whatever has not been read ahead is
/// looked up when it is asked for, so one position and a million get their answers from the same code.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) tablebase: &'a Tablebase,
    pub(crate) position: &'a Position,
    /// By metric, and then by [`Place`].
    pub(super) readouts: [&'a [Readout]; 4],
    /// The metrics that have a folder for its board, if that is known.
    pub(super) present: Option<&'a [Metric]>,
}

/// 0 for a subject's own position, and from 1 those after its legal moves, in their fixed order.
pub(super) type Place = u16;

impl<'a> Subject<'a> {
    /// With nothing read ahead.
    pub(crate) fn new(tablebase: &'a Tablebase, position: &'a Position) -> Subject<'a> {
        Subject { tablebase, position, readouts: [&[]; 4], present: None }
    }

    /// See [`Tablebase::evaluate`].
    pub(crate) fn evaluate(&self) -> Result<Evaluation> {
        self.evaluate_at(0, self.position, self.tablebase.metric())
    }

    /// See [`Tablebase::judge`].
    pub(crate) fn judge(&self) -> Result<Value> {
        self.judge_at(0, self.position, self.tablebase.metric())
    }

    /// Evaluates the position at a place. It tries `first` before the tablebase's other metrics.
    pub(super) fn evaluate_at(&self, place: Place, position: &Position, first: Metric) -> Result<Evaluation> {
        let may_help =
            |&metric: &Metric| metric != first && self.present.is_none_or(|all| all.contains(&metric));
        let others = self.tablebase.metrics().iter().copied().filter(may_help);
        first_found([first].into_iter().chain(others), |metric| {
            Ok(Evaluation::of(metric, self.judge_at(place, position, metric)?))
        })
    }

    /// What [`Tablebase::judge`] gives for the position at a place, in one metric.
    pub(super) fn judge_at(&self, place: Place, position: &Position, metric: Metric) -> Result<Value> {
        match self.readouts[metric as usize].get(usize::from(place)) {
            Some(&Readout::Value(value)) => Ok(value),
            Some(&Readout::Missing { is_partial }) => {
                let tables = Collection { metric, ..self.tablebase.catalog().collection(position.board()) };
                Err(Error::lacking(tables, position.configuration(), is_partial))
            }
            Some(Readout::Unread) | None => self.tablebase.only(metric).judge(position),
        }
    }
}

/// The outcome in the first of some metrics that lacks no table, or else that in the first of all.
fn first_found<T>(metrics: impl Iterator<Item = Metric>, look: impl Fn(Metric) -> Result<T>) -> Result<T> {
    let mut outcomes = metrics.map(look);
    let first = outcomes.next().expect("there is a metric");
    let is_found = |outcome: &Result<T>| !outcome.as_ref().is_err_and(Error::is_missing);
    if is_found(&first) { first } else { outcomes.find(is_found).unwrap_or(first) }
}

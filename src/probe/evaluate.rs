//! What the tables of any metric say about one position.

use super::subject::Subject;
use crate::{Error, Evaluation, Metric, Position, Result, Tablebase, Value};

impl Tablebase {
    /// The result of a position for the side to move, from the first metric that has its table: DTM,
    /// DTZ, DTC or WDL. Checkmate, stalemate and insufficient material need none.
    ///
    /// ```
    /// use minitb::{Metric, Selection, Tablebase, Wdl};
    ///
    /// let (folder, mut selection) = (tempfile::tempdir()?, Selection::through("4x4".parse()?, 3));
    /// selection.metric = Metric::Wdl;
    /// minitb::generate(&selection, &folder)?;
    /// assert_eq!(Tablebase::open(&folder).evaluate(&"3k/4/4/KP2 w".parse()?)?, Wdl::Win.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Tablebase::value`].
    pub fn evaluate(&self, position: &Position) -> Result<Evaluation> {
        Subject::new(self, position).evaluate()
    }

    /// The same from the tables of one metric alone.
    ///
    /// # Errors
    /// Those of [`Tablebase::value`].
    pub fn evaluate_in(&self, position: &Position, metric: Metric) -> Result<Evaluation> {
        Ok(Evaluation::of(metric, self.only(metric).judge(position)?))
    }

    /// Like [`Tablebase::evaluate`], but where the table is missing the moves may still settle it.
    pub(crate) fn infer(&self, position: &Position) -> Result<Evaluation> {
        match self.evaluate(position) {
            Err(missing @ Error::Missing { .. }) => self.analyse(position)?.evaluation().ok_or(missing),
            outcome => outcome,
        }
    }

    /// Like [`Tablebase::value`], but checkmate, stalemate and insufficient material need no table.
    pub(crate) fn judge(&self, position: &Position) -> Result<Value> {
        self.admit(position)?;
        value_by_rules(position).map_or_else(|| self.value(position), Ok)
    }
}

/// The value of checkmate, stalemate or insufficient material.
pub(crate) fn value_by_rules(position: &Position) -> Option<Value> {
    match position.has_legal_move() {
        false if position.is_check() => Some(Value::Loss(0)),
        true if !position.has_insufficient_material() => None,
        _ => Some(Value::Draw),
    }
}

/// An answer, or else the error for a missing table. Any other error stays one.
pub(crate) fn split<T>(outcome: Result<T>) -> Result<(Option<T>, Option<Error>)> {
    match outcome {
        Err(missing @ Error::Missing { .. }) => Ok((None, Some(missing))),
        outcome => Ok((Some(outcome?), None)),
    }
}

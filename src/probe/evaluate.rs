//! What decides a position's result apart from its table: the rules, and the order of the metrics.

use crate::{Category, Error, Evaluation, Metric, Position, Result, Value};

/// What `judge` gives in the `first` metric or, if that lacks a table, in the next that lacks none.
pub(super) fn first_found(
    first: Metric,
    metrics: impl Iterator<Item = Metric>,
    judge: impl Fn(Metric) -> Result<Value>,
) -> Result<Evaluation> {
    let evaluate = |metric| Ok(Evaluation::of(metric, judge(metric)?));
    let is_found = |outcome: &Result<Evaluation>| !outcome.as_ref().is_err_and(Error::is_missing);
    match evaluate(first) {
        outcome if is_found(&outcome) => outcome,
        missing => metrics.filter(|&metric| metric != first).map(evaluate).find(is_found).unwrap_or(missing),
    }
}

/// The category of a position, given an evaluation of it. `dtz` is asked only if that leaves it open.
pub(super) fn category(
    position: &Position,
    known: Evaluation,
    dtz: impl FnOnce() -> Result<Option<Evaluation>>,
) -> Result<Category> {
    let category = Category::of(position, known);
    Ok(if category.is_open() { dtz()?.map_or(category, |dtz| Category::of(position, dtz)) } else { category })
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
        Err(missing) if missing.is_missing() => Ok((None, Some(missing))),
        outcome => Ok((Some(outcome?), None)),
    }
}

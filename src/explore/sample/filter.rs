//! Which positions a sample may have.

use std::ops::Range;

use crate::error::Usage;
use crate::explore::images::split_number;
use crate::probe::Probe;
use crate::{Error, Position, Result, Selection, Value, Wdl};

/// The conditions of a `Sampler`, whose methods say what each means.
#[derive(Clone, Default)]
pub(super) struct SampleFilter {
    pub(super) result: Option<Wdl>,
    pub(super) plies: Option<u16>,
    pub(super) playable: bool,
    pub(super) critical: bool,
    pub(super) split: Option<Range<u8>>,
}

impl SampleFilter {
    pub(super) fn check(&self) -> Result<()> {
        match self.split {
            Some(Range { start, end }) if start >= end || end > 100 => Err(Usage::Split(start..end).into()),
            _ => Ok(()),
        }
    }

    pub(super) fn needs_tables(&self) -> bool {
        self.result.is_some() || self.plies.is_some() || self.critical
    }

    /// Whether a position of this value can be wanted. In a lost one every move loses.
    pub(super) fn admits(&self, value: Value) -> bool {
        self.result.is_none_or(|result| result == value.into())
            && self.plies.is_none_or(|plies| value.plies() == Some(plies))
            && !(self.critical && value < Value::Draw)
    }

    /// Whether a position meets the conditions that need no table. The tables may have more pawn ranks
    /// than are selected.
    pub(super) fn passes(&self, selection: &Selection, position: &Position) -> bool {
        let goes_on = || position.has_legal_move() && !position.has_insufficient_material();
        selection.pawn_ranks.has(position)
            && (!(self.playable || self.critical) || goes_on())
            && self.split.as_ref().is_none_or(|split| split.contains(&split_number(position)))
    }

    /// The error for a selection that has no such position.
    pub(super) fn no_match(&self) -> Error {
        let SampleFilter { result, plies, playable, critical, split } = self.clone();
        let has_conditions = result.is_some() || plies.is_some() || playable || critical || split.is_some();
        Error::Usage(if has_conditions {
            Usage::NoMatch { result, plies, playable, critical, split }
        } else {
            Usage::NoPosition
        })
    }
}

/// Whether two of the moves differ in their result.
pub(super) fn is_critical(probe: Probe) -> Result<bool> {
    let (analysis, tablebase) = (probe.analyse()?, probe.tablebase);
    if let Some(&table) = analysis.missing.first() {
        return Err(Error::missing(tablebase.collection_under(probe.position.rules()), table)
            .needing(|| tablebase.selection_of(probe.position)));
    }
    let mut results = analysis.moves.iter().map(|ranked| ranked.evaluation().map(|known| known.result));
    Ok(results.next().is_some_and(|first| results.any(|other| other != first)))
}

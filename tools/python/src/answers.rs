//! What the tables or a search say of one position, as Python objects.

use minitb::{Analysis, Conclusion, Diagram, Distance, Evaluation, Metric, RankedMove};
use pyo3::prelude::*;

use crate::position::Position;

/// The exact distance in a metric, if it is known. Checkmate and mate in 1 are the same in all.
pub(crate) fn plies_in(metric: Metric, known: Evaluation) -> Option<u16> {
    let suits = |distance: &Distance| {
        distance.metric == metric || distance.metric == Metric::Dtm && distance.plies <= 1
    };
    known.distance.filter(|distance| distance.is_exact && suits(distance)).map(|distance| distance.plies)
}

/// Each move of an analysis, with whether it is among the best.
pub(crate) fn with_best(analysis: &Analysis) -> impl Iterator<Item = (&RankedMove, bool)> {
    let best = analysis.best_moves().count();
    analysis.moves.iter().enumerate().map(move |(place, ranked)| (ranked, place < best))
}

fn result(known: Option<Evaluation>) -> String {
    known.map_or("unknown".into(), |known| known.result.to_string())
}

fn shown(result: &str, plies: Option<u16>) -> String {
    format!("result='{result}', plies={}", plies.map_or("None".into(), |plies| plies.to_string()))
}

/// A legal move, with what it is worth to the side that makes it, the move itself counted.
#[pyclass(module = "minitb", frozen, get_all)]
pub(crate) struct Move {
    uci: String,
    san: String,
    result: String,
    plies: Option<u16>,
    is_best: bool,
}

#[pymethods]
impl Move {
    fn __repr__(&self) -> String {
        format!("Move(uci='{}', san='{}', {})", self.uci, self.san, shown(&self.result, self.plies))
    }
}

/// What the tables say of a position, for the side to move. It draws itself in a notebook.
#[pyclass(module = "minitb", frozen)]
pub(crate) struct Probe {
    pub(crate) analysis: Analysis,
    pub(crate) metric: Metric,
}

#[pymethods]
impl Probe {
    #[getter]
    fn position(&self) -> Position {
        Position(self.analysis.position)
    }

    /// "win", "draw" or "loss".
    #[getter]
    fn result(&self) -> String {
        result(self.analysis.evaluation())
    }

    /// The distance; None for a draw, and where the tables do not have it.
    #[getter]
    fn plies(&self) -> Option<u16> {
        plies_in(self.metric, self.analysis.evaluation()?)
    }

    /// Every legal move, best first.
    #[getter]
    fn moves(&self) -> Vec<Move> {
        let position = &self.analysis.position;
        let each = with_best(&self.analysis).map(|(ranked, is_best)| Move {
            uci: position.uci(ranked.played),
            san: position.san(ranked.played),
            result: result(ranked.evaluation()),
            plies: ranked.evaluation().and_then(|known| plies_in(self.metric, known)),
            is_best,
        });
        each.collect()
    }

    fn _repr_svg_(&self) -> String {
        Diagram::new(&self.analysis.position).answered_by(&self.analysis).to_string()
    }

    fn __repr__(&self) -> String {
        format!("Probe('{}', {})", self.analysis.position, shown(&self.result(), self.plies()))
    }
}

/// What a search has proved, for the side to move.
#[pyclass(module = "minitb", frozen, get_all)]
pub(crate) struct Solution {
    result: String,
    plies: Option<u16>,
    exact: bool,
    line: Vec<String>,
}

impl Solution {
    pub(crate) fn new(position: &minitb::Position, conclusion: &Conclusion) -> Solution {
        let known = conclusion.evaluation;
        Solution {
            result: result(known),
            plies: known.and_then(|known| known.distance).map(|distance| distance.plies),
            exact: known.and_then(Evaluation::value).is_some(),
            // UCI names only squares, so any position of the board can write any move.
            line: conclusion.line.iter().map(|&played| position.uci(played)).collect(),
        }
    }
}

#[pymethods]
impl Solution {
    fn __repr__(&self) -> String {
        format!(
            "Solution({}, exact={})",
            shown(&self.result, self.plies),
            if self.exact { "True" } else { "False" }
        )
    }
}

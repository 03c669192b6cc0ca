//! What the tables or a search say of one position, as Python objects.

use std::fmt::Display;
use std::hash::{Hash, Hasher};

use minitb::{Analysis, Category, Conclusion, Diagram, Distance, Evaluation, Metric, RankedMove};
use pyo3::prelude::*;

use crate::Reduced;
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

fn result(category: Option<Category>) -> String {
    category.map_or("unknown".into(), |category| category.to_string())
}

fn shown(result: &str, plies: Option<u16>) -> String {
    format!("result='{result}', plies={}", plies.map_or("None".into(), |plies| plies.to_string()))
}

/// A legal move, with what it is worth to the side that makes it, the move itself counted.
#[pyclass(module = "minitb", frozen, get_all, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Move {
    uci: String,
    san: String,
    result: String,
    plies: Option<u16>,
    is_best: bool,
}

#[pymethods]
impl Move {
    #[new]
    fn new(uci: String, san: String, result: String, plies: Option<u16>, is_best: bool) -> Move {
        Move { uci, san, result, plies, is_best }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (&str, &str, &str, Option<u16>, bool)> {
        (py.get_type::<Move>(), (&self.uci, &self.san, &self.result, self.plies, self.is_best))
    }

    fn __repr__(&self) -> String {
        format!("Move(uci='{}', san='{}', {})", self.uci, self.san, shown(&self.result, self.plies))
    }
}

/// What the tables say of a position, for the side to move. It draws itself in a notebook.
#[pyclass(module = "minitb", frozen, eq, hash)]
pub(crate) struct Probe {
    #[pyo3(get)]
    position: Position,
    /// "win", "draw" or "loss"; under a limit on moves also "cursed-win", "maybe-win" and their opposites.
    #[pyo3(get)]
    result: String,
    /// The distance; None for a draw, and where the tables do not have it.
    #[pyo3(get)]
    plies: Option<u16>,
    /// Every legal move, best first.
    #[pyo3(get)]
    moves: Vec<Move>,
    /// A diagram, which is drawn only when it is wanted; after pickling, its text.
    svg: Box<dyn Display + Send + Sync>,
}

impl Probe {
    pub(crate) fn of(analysis: &Analysis, metric: Metric) -> Probe {
        let (position, known) = (analysis.position, analysis.evaluation());
        let moves = with_best(analysis).map(|(ranked, is_best)| Move {
            uci: position.uci(ranked.played),
            san: position.san(ranked.played),
            result: result(ranked.category()),
            plies: ranked.evaluation().and_then(|known| plies_in(metric, known)),
            is_best,
        });
        Probe {
            position: Position(position),
            result: result(analysis.category()),
            plies: known.and_then(|known| plies_in(metric, known)),
            moves: moves.collect(),
            svg: Box::new(Diagram::new(&position).answered_by(analysis)),
        }
    }
}

impl PartialEq for Probe {
    fn eq(&self, other: &Probe) -> bool {
        (self.position, &self.result, self.plies, &self.moves)
            == (other.position, &other.result, other.plies, &other.moves)
    }
}

impl Hash for Probe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

type ProbeFields<'a> = (Position, &'a str, Option<u16>, Vec<Move>, String);

#[pymethods]
impl Probe {
    #[new]
    fn new(position: Position, result: String, plies: Option<u16>, moves: Vec<Move>, svg: String) -> Probe {
        Probe { position, result, plies, moves, svg: Box::new(svg) }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, ProbeFields<'_>> {
        (
            py.get_type::<Probe>(),
            (self.position, &self.result, self.plies, self.moves.clone(), self._repr_svg_()),
        )
    }

    fn _repr_svg_(&self) -> String {
        self.svg.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Probe('{}', {})", self.position.0, shown(&self.result, self.plies))
    }
}

/// What a search has proved, for the side to move.
#[pyclass(module = "minitb", frozen, get_all, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Solution {
    result: String,
    plies: Option<u16>,
    exact: bool,
    line: Vec<String>,
}

impl Solution {
    pub(crate) fn of(position: &minitb::Position, conclusion: &Conclusion) -> Solution {
        let known = conclusion.evaluation;
        Solution {
            result: result(known.map(|known| Category::of(position, known))),
            plies: known.and_then(|known| known.distance).map(|distance| distance.plies),
            exact: known.and_then(Evaluation::value).is_some(),
            // UCI names only squares, so any position of the board can write any move.
            line: conclusion.line.iter().map(|&played| position.uci(played)).collect(),
        }
    }
}

#[pymethods]
impl Solution {
    #[new]
    fn new(result: String, plies: Option<u16>, exact: bool, line: Vec<String>) -> Solution {
        Solution { result, plies, exact, line }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (&str, Option<u16>, bool, &[String])> {
        (py.get_type::<Solution>(), (&self.result, self.plies, self.exact, &self.line))
    }

    fn __repr__(&self) -> String {
        format!(
            "Solution({}, exact={})",
            shown(&self.result, self.plies),
            if self.exact { "True" } else { "False" }
        )
    }
}

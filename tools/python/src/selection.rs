//! Choosing configurations by keywords, and counting their positions.

use minitb::{Counter, Game, Metric, PawnRanks, Pieces, Positions};
use pyo3::prelude::*;

use crate::errors::{choose, parse};
use crate::games::GameChoice;
use crate::watch::{thread_count, watched};

/// The limits of a selection. Its game and metric are those of the tablebase that takes it.
#[pyclass(module = "minitb._native", frozen)]
pub(crate) struct Selection {
    limits: minitb::Selection,
    names_board: bool,
}

#[pymethods]
impl Selection {
    #[new]
    #[pyo3(signature = (tables, *, board = None, men = None, pawns = None, per_side = None, possible = None, pawn_ranks = "all"))]
    fn new(
        tables: Vec<String>,
        board: Option<&str>,
        men: Option<usize>,
        pawns: Option<usize>,
        per_side: Option<usize>,
        possible: Option<&str>,
        pawn_ranks: &str,
    ) -> PyResult<Selection> {
        let tables: Vec<_> = tables.iter().map(|name| parse(name)).collect::<PyResult<_>>()?;
        let mut selection =
            minitb::Selection::named(board.map(parse).transpose()?.unwrap_or_default(), tables);
        (selection.men, selection.pawns, selection.per_side) = (men, pawns, per_side);
        selection.possible = possible.map(parse).transpose()?;
        selection.pawn_ranks =
            choose("pawn_ranks", pawn_ranks, &[("all", PawnRanks::All), ("middle", PawnRanks::Middle)])?;
        Ok(Selection { limits: selection, names_board: board.is_some() })
    }
}

impl Selection {
    pub(crate) fn of(
        &self,
        GameChoice(game): &GameChoice,
        pieces: Pieces,
        metric: Metric,
    ) -> minitb::Selection {
        let mut selection = game.iter().map(Game::rules).fold(self.limits.clone(), minitb::Selection::under);
        if self.names_board && selection.board != self.limits.board {
            // The library refuses the two together.
            (selection.board, selection.rules) = (self.limits.board, game.as_ref().map(Game::rules));
        }
        (selection.pieces, selection.metric) = (pieces, metric);
        selection
    }
}

/// Each number of men or each configuration with its count, both as text, since a count may pass 128 bits.
#[pyfunction]
pub(crate) fn count(
    py: Python,
    selection: &Selection,
    rules: (Option<String>, Option<String>, String),
    what: &str,
    by_table: bool,
    threads: Option<usize>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Vec<(String, String)>> {
    let (game, definitions, pieces) = rules;
    let kinds = [
        ("legal", Positions::Legal),
        ("checkmates", Positions::Checkmates),
        ("stalemates", Positions::Stalemates),
    ];
    let (positions, threads) = (choose("what", what, &kinds)?, thread_count(threads)?);
    let selection = selection.of(
        &GameChoice::new(game.as_deref(), definitions.as_deref())?,
        parse(&pieces)?,
        Metric::Dtm,
    );
    watched(py, progress, |watch| {
        let counter = Counter::new(&selection).threads(threads).observer(watch);
        Ok(if by_table { as_text(counter.by_table(positions)?) } else { as_text(counter.by_men(positions)?) })
    })
}

fn as_text(counts: Vec<(impl ToString, minitb::Count)>) -> Vec<(String, String)> {
    counts.into_iter().map(|(group, count)| (group.to_string(), count.to_string())).collect()
}

//! All that the page shows of a position. Each move comes with the FEN after it, so that the page
//! needs no rules of its own.

use std::sync::Arc;

use axum::extract::{Query, State};
use serde::Serialize;

use super::Site;
use super::lichess::Question;
use super::reply::{self, Reply};
use crate::{Error, Move, Position, Result, Tablebase, Value};

#[derive(Serialize)]
struct Report {
    fen: String,
    #[serde(flatten)]
    outcome: Outcome,
    ending: Option<&'static str>,
    check: bool,
    moves: Vec<Choice>,
    line: Vec<Step>,
    missing: Option<String>,
}

#[derive(Serialize)]
struct Outcome {
    result: &'static str,
    plies: u16,
}

#[derive(Serialize)]
struct Step {
    uci: String,
    san: String,
    fen: String,
}

#[derive(Serialize)]
struct Choice {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    outcome: Outcome,
}

pub(super) async fn report(State(site): State<Arc<Site>>, Query(question): Query<Question>) -> Reply {
    reply::json(site, move |site| Report::new(&site.tablebase, &question.fen.parse()?)).await
}

impl Report {
    fn new(tablebase: &Tablebase, position: &Position) -> Result<Report> {
        let analysis = tablebase.analyse(position)?;
        let line = match tablebase.best_line(position) {
            Err(Error::Missing { .. }) => Vec::new(),
            line => line?,
        };
        let advance = |position: &mut Position, played| {
            Some(Step::new(&std::mem::replace(position, position.play(played)), played))
        };
        let choices = analysis.moves.iter().map(|ranked| Choice {
            step: Step::new(position, ranked.played),
            outcome: Outcome::new(ranked.value()),
        });
        let missing = analysis
            .missing
            .first()
            .map(|&table| Error::missing(position.board(), table, tablebase.pieces()));
        Ok(Report {
            fen: position.to_string(),
            outcome: Outcome::new(analysis.value),
            ending: ending(position),
            check: position.is_check(),
            moves: choices.collect(),
            line: line.into_iter().scan(*position, advance).collect(),
            missing: missing.map(|error| error.to_string()),
        })
    }
}

fn ending(position: &Position) -> Option<&'static str> {
    match position.has_legal_move() {
        false if position.is_check() => Some("checkmate"),
        false => Some("stalemate"),
        true => (position.men() == 2).then_some("bare kings"),
    }
}

impl Outcome {
    fn new(value: Option<Value>) -> Outcome {
        Outcome {
            result: value.map_or("unknown", Value::category),
            plies: value.and_then(Value::plies).unwrap_or(0),
        }
    }
}

impl Step {
    fn new(position: &Position, played: Move) -> Step {
        Step { uci: position.uci(played), san: position.san(played), fen: position.play(played).to_string() }
    }
}

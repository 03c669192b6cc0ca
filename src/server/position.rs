//! All that the page shows of a position. Each move comes with the FEN after it, so that the page
//! needs no rules of its own.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Query, State};
use serde::Serialize;

use super::lichess::Question;
use super::reply::{self, Reply};
use super::site::Site;
use crate::{Conclusion, Error, Evaluation, Metric, Move, Position, Result, Searcher};

/// What one search may take.
const SEARCH_TIME: Duration = Duration::from_secs(2);
const SEARCH_BYTES: u64 = 256 << 20;

#[derive(Serialize)]
struct PositionView {
    fen: String,
    #[serde(flatten)]
    rating: Rating,
    ending: Option<&'static str>,
    check: bool,
    moves: Vec<RatedMove>,
    line: Vec<Step>,
    /// Why a value or the line is not known, and the remedy.
    missing: Option<String>,
    /// Whether the result is proved by search.
    searched: bool,
    remark: Option<&'static str>,
}

#[derive(Serialize)]
struct Rating {
    result: &'static str,
    /// 0 unless it is a win or a loss, and `None` if only that much is certain.
    plies: Option<u16>,
    /// In words, a distance in another metric: `a capture, promotion or mate in 5 plies`.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<String>,
}

#[derive(Serialize)]
struct Step {
    uci: String,
    san: String,
    fen: String,
}

#[derive(Serialize)]
struct RatedMove {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    rating: Rating,
}

pub(super) async fn report(State(site): State<Arc<Site>>, Query(question): Query<Question>) -> Reply {
    reply::json(&site, &site.queues.probes, move |site| PositionView::new(site, &question.fen.parse()?, None))
        .await
}

/// The same, with what a short search can add.
pub(super) async fn search(State(site): State<Arc<Site>>, Query(question): Query<Question>) -> Reply {
    let search = move |site: &Site| {
        let (position, tablebase, threads) =
            (question.fen.parse()?, site.tables_apart(), Site::threads_apart()?);
        let searcher = Searcher::new(&tablebase).time(SEARCH_TIME).within(threads, SEARCH_BYTES);
        PositionView::new(site, &position, Some(&searcher.solve(&position)?))
    };
    reply::json(&site, &site.queues.searches, search).await
}

impl PositionView {
    fn new(site: &Site, position: &Position, conclusion: Option<&Conclusion>) -> Result<PositionView> {
        let tablebase = &site.tablebase;
        let mut analysis = tablebase.analyse(position)?;
        conclusion.inspect(|conclusion| conclusion.add_to(&mut analysis));
        let (line, broken) = match tablebase.best_line(position) {
            Err(error @ (Error::Missing { .. } | Error::Damaged { .. })) => {
                (conclusion.and_then(Conclusion::line_to_mate).unwrap_or_default().to_vec(), Some(error))
            }
            line => (line?, None),
        };
        let advance = |position: &mut Position, played| {
            Some(Step::new(&std::mem::replace(position, position.play(played)), played))
        };
        let choices = analysis.moves.iter().map(|ranked| RatedMove {
            step: Step::new(position, ranked.played),
            rating: Rating::new(ranked.evaluation()),
        });
        // The look-up's own error tells a table that is absent from one that lacks the position.
        let unknown = analysis.moves.iter().filter(|ranked| ranked.known_after.is_none());
        let mut wanted = [position].into_iter().chain(unknown.map(|ranked| &ranked.after));
        let missing = wanted.find_map(|position| tablebase.evaluate(position).err());
        Ok(PositionView {
            fen: position.to_string(),
            rating: Rating::new(analysis.evaluation()),
            ending: ending(position),
            check: position.is_check(),
            moves: choices.collect(),
            line: line.into_iter().scan(*position, advance).collect(),
            missing: missing
                .or(broken)
                .map(|error| site.explain(&error.needing(|| tablebase.selection_of(position)))),
            searched: analysis.is_searched,
            remark: position.remark(),
        })
    }
}

fn ending(position: &Position) -> Option<&'static str> {
    match position.has_legal_move() {
        false if position.is_check() => Some("checkmate"),
        false => Some("stalemate"),
        true if position.men() == 2 => Some("bare kings"),
        true => position.has_insufficient_material().then_some("insufficient material"),
    }
}

impl Rating {
    fn new(known: Option<Evaluation>) -> Rating {
        let Some(known) = known else { return Rating { result: "unknown", plies: Some(0), distance: None } };
        let distance = known
            .distance
            .filter(|distance| distance.metric != Metric::Dtm)
            .map(|distance| distance.to_string());
        Rating {
            result: known.result.name(),
            plies: known.value().map(|value| value.plies().unwrap_or(0)),
            distance,
        }
    }
}

impl Step {
    fn new(position: &Position, played: Move) -> Step {
        Step { uci: position.uci(played), san: position.san(played), fen: position.play(played).to_string() }
    }
}

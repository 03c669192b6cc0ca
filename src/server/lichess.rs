//! The routes of the lichess tablebase API, with a board in place of the variant.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::http::Method;
use serde::{Deserialize, Serialize};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use super::reply::{self, Refusal, Reply};
use super::site::Site;
use crate::probe::{Answer, Mainline, Subject};
use crate::{Board, Error, Position, Result, Tablebase};

#[derive(Deserialize)]
pub(super) struct Question {
    #[serde(default)]
    pub(super) fen: String,
}

/// Lets clients in a browser come from other origins, with whatever headers they like to send.
pub(super) fn any_origin() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers(AllowHeaders::mirror_request())
        .max_age(Duration::from_hours(24))
}

pub(super) async fn probe(site: State<Arc<Site>>, board: Path<String>, query: Query<Question>) -> Reply {
    answer(site, board, query, |tablebase, position| {
        Answer::new(Subject::new(tablebase, position), &tablebase.analyse(position)?)
    })
    .await
}

pub(super) async fn mainline(site: State<Arc<Site>>, board: Path<String>, query: Query<Question>) -> Reply {
    answer(site, board, query, Mainline::new).await
}

async fn answer<T: Serialize + 'static>(
    State(site): State<Arc<Site>>,
    Path(board): Path<String>,
    Query(Question { fen }): Query<Question>,
    look_up: fn(&Tablebase, &Position) -> Result<T>,
) -> Reply {
    let board = board.parse().map_err(|_| Refusal::no_route())?;
    reply::json(&site, &site.queues.probes, move |site| look_up(&site.tablebase, &read(board, &fen)?)).await
}

fn read(board: Board, fen: &str) -> Result<Position> {
    let position: Position = fen.parse()?;
    match position.board() {
        same if same == board => Ok(position),
        other => Err(Error::Usage(format!("the FEN is of a {other} board, not {board}; ask /{other}"))),
    }
}

//! The routes of the lichess tablebase API, with a game or a board for the variant.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, Query, State};
use axum::http::{Method, StatusCode};
use serde::Deserialize;
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::error::command::Library;
use crate::error::{Illegal, Usage};
use crate::page::{DISTANCE_WAIT, Site, json};
use crate::probe::{Answer, Mainline, Probe};
use crate::server::reply::{self, HttpError, Reply};
use crate::server::service::SiteService;
use crate::{Board, Category, Error, Evaluation, Position, Wdl};

#[derive(Deserialize)]
pub(super) struct ApiQuery {
    #[serde(default)]
    fen: String,
}

/// Lets clients in a browser come from other origins, with whatever headers they like to send.
pub(super) fn any_origin() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD])
        .allow_headers(AllowHeaders::mirror_request())
        .max_age(Duration::from_hours(24))
}

pub(super) async fn probe(
    State(service): State<Arc<SiteService>>,
    board: Path<String>,
    query: Query<ApiQuery>,
) -> Reply {
    let position = position_of(&service.site, &board, &query)?;
    let look_up = move |SiteService { site: Site { tablebase, .. }, .. }: &SiteService| {
        Ok(json(Answer::new(Probe::new(tablebase, &position), &tablebase.analyse(&position)?)?))
    };
    reply::json(&service, &service.queues.probes, look_up).await
}

pub(super) async fn mainline(
    State(service): State<Arc<SiteService>>,
    board: Path<String>,
    query: Query<ApiQuery>,
) -> Reply {
    let (position, tablebase) = (position_of(&service.site, &board, &query)?, service.site.tablebase.share());
    // A line that lacks distances waits for them, and must hold up no probe meanwhile.
    let lacks_distance = move || {
        let is_bare = |known: Evaluation| known.distance.is_none() && known.result != Wdl::Draw;
        tablebase.evaluate(&position).is_ok_and(is_bare)
            || tablebase.category(&position).is_ok_and(Category::is_open)
    };
    let queue = match service.queues.probes.run(lacks_distance).await {
        Some(Ok(true)) => &service.queues.moves,
        _ => &service.queues.probes,
    };
    let follow = move |SiteService { site: Site { tablebase, .. }, distances, .. }: &SiteService| {
        let line = distances.best_line(tablebase, &position, DISTANCE_WAIT)?;
        Ok(json(Mainline::new(tablebase, &position, &line)?))
    };
    reply::json(&service, queue, follow).await
}

fn position_of(site: &Site, variant: &str, ApiQuery { fen }: &ApiQuery) -> Result<Position, HttpError> {
    let read = match variant.parse::<Board>() {
        Ok(board) => site.games.rules(board, "").and_then(|rules| rules.position(fen)),
        Err(_) => site
            .games
            .games
            .get(if variant == "standard" { "chess" } else { variant })
            .and_then(|game| game.position(fen)),
    };
    read.map_err(|error| match error {
        Error::Usage(Usage::UnknownGame(_)) => reply::no_route(),
        Error::Illegal(Illegal::OtherBoard(other, board)) => {
            (StatusCode::BAD_REQUEST, format!("the FEN is of a {other} board, not {board}; ask /{other}"))
        }
        error => reply::error(&Library(error), site),
    })
}

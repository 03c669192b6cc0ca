//! What the server answers: the lichess API, the page's files, and the page's own requests under `/page/`.

mod generate;
mod lichess;

use std::sync::Arc;

use axum::extract::{Path, RawQuery, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::{get, post};
use axum::{Router, middleware};

use super::reply::{self, Reply};
use super::service::SiteService;
use crate::page::{self, files};

pub(super) fn router(service: SiteService) -> Router {
    let api = Router::new()
        .route("/{board}", get(lichess::probe))
        .route("/{board}/mainline", get(lichess::mainline))
        .method_not_allowed_fallback(reply::wrong_method)
        .layer(lichess::any_origin());
    Router::new()
        .route("/", get(async || Html(files::index(""))))
        .route("/page/generate", post(generate::generate))
        .route("/page/{*path}", get(of_page))
        .method_not_allowed_fallback(reply::wrong_method)
        .merge(api)
        .fallback(async || reply::no_route())
        .layer(middleware::from_fn(reply::guard))
        .with_state(Arc::new(service))
}

/// An answer, which takes its turn in one of the queues, or else a file.
async fn of_page(
    State(service): State<Arc<SiteService>>,
    Path(name): Path<String>,
    query: RawQuery,
) -> Reply {
    let queues = &service.queues;
    let queue = match name.as_str() {
        "boards" | "position" | "picture" => &queues.probes,
        "summary" | "tables" => &queues.figures,
        "example" => &queues.examples,
        "move" => &queues.moves,
        "search" => &queues.searches,
        _ => {
            let &(_, media_type, text) =
                files::FILES.iter().find(|file| file.0 == name).ok_or_else(reply::no_route)?;
            return Ok(([(header::CONTENT_TYPE, media_type)], text).into_response());
        }
    };
    reply::json(&service, queue, move |it| page::answer(&it.site, &name, &query.0.unwrap_or_default())).await
}

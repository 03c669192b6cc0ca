//! What the server answers: the lichess API, the page's files, and the page's own requests under `/page/`.

mod assets;
mod example;
mod figures;
mod filter;
mod lichess;
mod position;
mod small_set;

use std::sync::Arc;

use axum::extract::{FromRequestParts, State};
use axum::routing::{MethodRouter, get, post};
use axum::{Router, middleware};
use serde::Serialize;

use super::queues::{Queues, WorkQueue};
use super::reply;
use super::site::Site;
use crate::error::command::CommandResult;
pub(crate) use small_set::small_set;

pub(super) fn router(site: Site) -> Router {
    let api = Router::new()
        .route("/{board}", get(lichess::probe))
        .route("/{board}/mainline", get(lichess::mainline))
        .method_not_allowed_fallback(reply::wrong_method)
        .layer(lichess::any_origin());
    Router::new()
        .route("/", get(assets::index))
        .route("/page/boards", queued(|all| &all.probes, figures::boards))
        .route("/page/summary", queued(|all| &all.figures, figures::summary))
        .route("/page/tables", queued(|all| &all.figures, figures::tables))
        .route("/page/example", queued(|all| &all.examples, example::find))
        .route("/page/position", queued(|all| &all.probes, position::report))
        .route("/page/move", queued(|all| &all.moves, position::choose))
        .route("/page/picture", queued(|all| &all.probes, position::draw))
        .route("/page/search", queued(|all| &all.searches, position::search))
        .route("/page/generate", post(small_set::generate))
        .route("/page/{*path}", get(assets::file))
        .method_not_allowed_fallback(reply::wrong_method)
        .merge(api)
        .fallback(async || reply::no_route())
        .layer(middleware::from_fn(reply::guard))
        .with_state(Arc::new(site))
}

/// A route that answers GET with the JSON of a function, which takes its turn in one of the queues.
fn queued<Q: FromRequestParts<Arc<Site>> + Send + 'static, T: Serialize + 'static>(
    queue: fn(&Queues) -> &WorkQueue,
    work: fn(&Site, Q) -> CommandResult<T>,
) -> MethodRouter<Arc<Site>> {
    get(move |State(site): State<Arc<Site>>, query: Q| async move {
        reply::json(&site, queue(&site.queues), move |site| work(site, query)).await
    })
}

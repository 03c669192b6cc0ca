//! What the server answers: the lichess API, the page's files, and the page's own requests under `/page/`.

mod assets;
mod example;
mod figures;
mod filter;
mod lichess;
mod picture;
mod position;
mod small_set;

use std::sync::Arc;

use axum::routing::{get, post};
use axum::{Router, middleware};

use super::reply::{self, HttpError};
use super::site::Site;
pub(crate) use small_set::small_set;

pub(super) fn router(site: Site) -> Router {
    let api = Router::new()
        .route("/{board}", get(lichess::probe))
        .route("/{board}/mainline", get(lichess::mainline))
        .method_not_allowed_fallback(async || HttpError::wrong_method())
        .layer(lichess::any_origin());
    Router::new()
        .route("/", get(assets::index))
        .route("/page/boards", get(figures::boards))
        .route("/page/summary", get(figures::summary))
        .route("/page/tables", get(figures::tables))
        .route("/page/example", get(example::find))
        .route("/page/position", get(position::report))
        .route("/page/move", get(position::choose))
        .route("/page/picture", get(picture::draw))
        .route("/page/search", get(position::search))
        .route("/page/generate", post(small_set::generate))
        .route("/page/{*path}", get(assets::file))
        .method_not_allowed_fallback(async || HttpError::wrong_method())
        .merge(api)
        .fallback(async || HttpError::no_route())
        .layer(middleware::from_fn(reply::guard))
        .with_state(Arc::new(site))
}

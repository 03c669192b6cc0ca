//! The HTTP server: the lichess tablebase API, and a page to explore the tables with.

mod assets;
mod connections;
mod example;
mod figures;
mod filter;
mod lichess;
mod picture;
mod position;
mod queues;
mod reply;
mod site;
mod starter;
mod visitor;

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::{Error, Result, Tablebase};
use connections::{Connections, most_connections};
use queues::Queues;
use reply::Refusal;
pub(crate) use site::Advice;
use site::Site;
pub(crate) use starter::starter_set;

/// What the server lets its clients do.
pub(crate) struct Policy {
    /// Whether the page may generate tables, which it can only ever do on the server's own machine.
    pub(crate) generates: bool,
    /// How long a client may take to send a request, or to take an answer.
    pub(crate) patience: Duration,
}

/// Answers requests until the process ends.
pub(crate) fn serve(
    listener: TcpListener,
    tablebase: Tablebase,
    advice: Advice,
    policy: &Policy,
) -> Result<()> {
    let is_local = listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
    let most = most_connections();
    let site = Site { tablebase, advice, generates: policy.generates && is_local, queues: Queues::new(most) };
    let connections = Connections::new(routes(site), most, policy.patience);
    let run = || {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            // As a task it takes turns with the connections, where `block_on` would put it first.
            Ok(tokio::spawn(connections.accept(tokio::net::TcpListener::from_std(listener)?)).await?)
        })
    };
    run().map_err(Error::io("run", Path::new("the server")))
}

fn routes(site: Site) -> Router {
    let api = Router::new()
        .route("/{board}", get(lichess::probe))
        .route("/{board}/mainline", get(lichess::mainline))
        .method_not_allowed_fallback(async || Refusal::wrong_method())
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
        .route("/page/generate", post(starter::generate))
        .route("/page/{name}", get(assets::file))
        .method_not_allowed_fallback(async || Refusal::wrong_method())
        .merge(api)
        .fallback(async || Refusal::no_route())
        .layer(middleware::from_fn(reply::guard))
        .with_state(Arc::new(site))
}

//! The HTTP server: the lichess tablebase API, and a page to explore the tables with.

mod assets;
mod connections;
mod example;
mod figures;
mod filter;
mod key;
mod lichess;
mod picture;
mod position;
mod queues;
mod reply;
mod site;
mod starter;

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::routing::{get, post};
use axum::{Router, middleware};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;

use crate::{Error, Result, Tablebase};
use connections::{Connections, most_connections};
pub(crate) use key::OwnerKey;
use queues::Queues;
use reply::Refusal;
pub(crate) use site::Advice;
use site::Site;
pub(crate) use starter::starter_set;

/// What the server lets its clients do.
pub(crate) struct Policy {
    /// Only a request with this key is told of folders, and may generate tables.
    pub(crate) key: OwnerKey,
    /// Whether even that one may.
    pub(crate) generates: bool,
    /// How long a client may take to send a request, or to take an answer.
    pub(crate) patience: Duration,
}

/// Answers requests until the process ends.
pub(crate) fn serve(
    listener: TcpListener,
    tablebase: &Tablebase,
    advice: Advice,
    policy: &Policy,
) -> Result<()> {
    let (most, &Policy { key, generates, patience }) = (most_connections(), policy);
    let queues = Arc::new(Queues::new(most));
    // Each has a site of its own, so that no route can forget to ask who is there.
    let [owner, visitors] = [true, false].map(|is_owner| {
        let site = Site { tablebase: tablebase.share(), advice, is_owner, generates, queues: queues.clone() };
        TowerToHyperService::new(routes(site))
    });
    let answer = move |request: Request| {
        let site = if key.is_in(request.headers()) { &owner } else { &visitors };
        site.call(request)
    };
    let connections = Connections::new(Router::new().fallback(answer), most, patience);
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

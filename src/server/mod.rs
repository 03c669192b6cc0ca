//! The HTTP server: the lichess tablebase API, and a page to explore the tables with.

mod connections;
mod key;
mod policy;
mod queues;
mod reply;
mod routes;
mod service;

use std::net::TcpListener;
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;

use crate::generate::TemporaryTables;
use crate::page::{ServedGames, Site};
use crate::{Error, Result, Tablebase};
use connections::{Connections, most_connections};
pub(crate) use key::OwnerKey;
pub(crate) use policy::Policy;
use policy::Remedies;
use queues::Queues;
use service::SiteService;

/// Answers requests until the process ends.
pub(crate) fn serve(
    listener: TcpListener,
    tablebase: &Tablebase,
    games: ServedGames,
    policy: Policy,
) -> Result<()> {
    let most = most_connections();
    let (queues, games) = (Arc::new(Queues::new(most)), Arc::new(games));
    let distances = Arc::new(TemporaryTables::for_games(tablebase.pieces()));
    // The owner and the visitors each have a `Site`, so that no route can forget to check the key.
    let [owner, visitors] = [true, false].map(|is_owner| {
        let site = Site {
            tablebase: tablebase.share(),
            games: games.clone(),
            distances: distances.clone(),
            wording: Box::new(Remedies { policy, folders: tablebase.folders().into(), is_owner }),
            is_owner,
            generates: policy.generates,
        };
        TowerToHyperService::new(routes::router(SiteService {
            site,
            distances: distances.clone(),
            queues: queues.clone(),
        }))
    });
    let answer = move |request: Request| {
        let site = if policy.key.is_in(request.headers()) { &owner } else { &visitors };
        site.call(request)
    };
    let connections = Connections::new(Router::new().fallback(answer), most, policy.client_timeout);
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

//! The positions that the page's figures and its problems lead to.

use std::sync::Arc;

use axum::extract::{Query, State};
use serde::Deserialize;

use super::filter::Filter;
use super::reply::{self, Reply};
use super::site::Site;
use crate::explore;
use crate::machine::Threads;

#[derive(Deserialize)]
pub(super) struct Puzzle {
    #[serde(default)]
    plies: u16,
    seed: Option<u64>,
}

pub(super) async fn find(
    State(site): State<Arc<Site>>,
    Query(filter): Query<Filter>,
    Query(Puzzle { plies, seed }): Query<Puzzle>,
) -> Reply {
    let search = move |site: &Site| {
        let board = filter.board()?;
        let tables = filter.apply(site.tablebase.inventory(board)?.tables)?;
        let (tablebase, threads) = (site.tables_apart(), Threads::start(Some(Site::threads_apart()?))?);
        Ok(threads.install(|| explore::example(&tablebase, board, &tables, plies, seed))?.to_string())
    };
    reply::json(&site, &site.queues.examples, search).await
}

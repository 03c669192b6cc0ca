//! The positions that the page's figures and its problems lead to.

use std::sync::Arc;

use axum::extract::{Query, State};
use serde::Deserialize;

use super::filter::Filter;
use crate::machine::Threads;
use crate::server::reply::{self, Reply};
use crate::server::site::Site;
use crate::{Value, explore};

#[derive(Deserialize)]
pub(super) struct ExampleQuery {
    #[serde(default)]
    plies: u16,
    /// Whether the side to move wins. In DTM that follows from the plies.
    wins: Option<bool>,
    seed: Option<u64>,
}

pub(super) async fn find(
    State(site): State<Arc<Site>>,
    Query(filter): Query<Filter>,
    Query(ExampleQuery { plies, wins, seed }): Query<ExampleQuery>,
) -> Reply {
    let value = if wins.unwrap_or(plies % 2 == 1) { Value::Win(plies) } else { Value::Loss(plies) };
    let search = move |site: &Site| {
        let (board, tablebase) = (filter.board()?, site.search_tables().only(filter.metric()?));
        let tables = filter.apply(site.tablebase.only(tablebase.metric()).inventory(board)?.tables)?;
        let threads = Threads::start(Some(Site::search_threads()?))?;
        Ok(threads.install(|| explore::example(&tablebase, board, &tables, value, seed))?.to_string())
    };
    reply::json(&site, &site.queues.examples, search).await
}

//! The positions that the page's figures and its problems lead to.

use axum::extract::Query;
use serde::Deserialize;

use super::filter::Filter;
use crate::error::command::CommandResult;
use crate::machine::Threads;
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

pub(super) fn find(site: &Site, queries: (Query<Filter>, Query<ExampleQuery>)) -> CommandResult<String> {
    let (Query(filter), Query(ExampleQuery { plies, wins, seed })) = queries;
    let value = if wins.unwrap_or(plies % 2 == 1) { Value::Win(plies) } else { Value::Loss(plies) };
    let all = filter.selection(site)?.collection();
    let (board, tablebase) = (all.board, site.search_tables().of_collection(all));
    let tables = filter.apply(site.tablebase.of_collection(all).inventory(board)?.tables)?;
    let threads = Threads::start(Some(Site::search_threads()?))?;
    Ok(threads.install(|| explore::example(&tablebase, board, &tables, value, seed))?.to_string())
}

//! The positions that the page's figures and its problems lead to.

use serde::Deserialize;

use super::filter::Filter;
use super::problems::problem;
use super::site::Site;
use crate::Value;
use crate::error::command::CommandResult;
use crate::machine::Threads;

#[derive(Deserialize)]
pub(super) struct ExampleQuery {
    #[serde(default)]
    plies: u16,
    /// Whether the side to move wins. In DTM that follows from the plies.
    wins: Option<bool>,
    seed: Option<u64>,
}

pub(super) fn find(site: &Site, filter: Filter, query: ExampleQuery) -> CommandResult<String> {
    let ExampleQuery { plies, wins, seed } = query;
    let value = if wins.unwrap_or(plies % 2 == 1) { Value::Win(plies) } else { Value::Loss(plies) };
    let all = filter.selection(site)?.collection();
    let (board, tablebase) = (all.board, site.search_tables().of_collection(all));
    let tables = filter.apply(site.tablebase.of_collection(all).inventory(board, board.area())?.tables)?;
    let threads = Threads::start(Some(Site::search_threads()?))?;
    Ok(threads.install(|| problem(&tablebase, board, &tables, value, seed))?.to_string())
}

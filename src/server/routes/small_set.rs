//! The small set of tables that is offered for a board that has none.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::error::command::Library;
use crate::server::reply::{self, Reply};
use crate::server::site::Site;
use crate::{Board, Generator, Pieces, Selection, TableInfo};

/// As many men as take seconds to solve.
pub(crate) fn small_set(board: Board, pieces: Pieces) -> Selection {
    let men = match board.area() {
        ..=16 => 5,
        17..=36 => 4,
        _ => 3,
    };
    Selection { pieces, ..Selection::through(board, men) }
}

/// Whether these tables have every position of a selection.
pub(super) fn has_all(selection: &Selection, tables: &[TableInfo]) -> bool {
    let whole = tables.iter().filter(|table| !table.is_partial());
    let whole: FxHashSet<_> = whole.map(|table| table.configuration).collect();
    selection.configurations().all(|wanted| whole.contains(&wanted))
}

#[derive(Deserialize)]
pub(super) struct BoardQuery {
    board: String,
}

pub(super) async fn generate(State(site): State<Arc<Site>>, Query(query): Query<BoardQuery>) -> Reply {
    let board = query.board.parse().map_err(|error| reply::error(&Library(error), &site))?;
    let selection = small_set(board, site.tablebase.pieces());
    if !(site.policy.generates && site.is_owner) {
        let cause = match site.policy.generates {
            true => "only the address with the key that `minitb serve` printed may generate tables",
            false => "this server does not generate tables",
        };
        return Err((StatusCode::FORBIDDEN, format!("{cause}; run `{}`", site.command(&selection))));
    }
    let solve = move |site: &Site| Ok(Generator::new(&site.tablebase, &selection).run().map(drop)?);
    reply::json(&site, &site.queues.generation, solve).await
}

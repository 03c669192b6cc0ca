//! The small set of tables that is offered for a board that has none.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use rustc_hash::FxHashSet;

use super::filter::Filter;
use crate::server::reply::{self, Reply};
use crate::server::site::Site;
use crate::{Generator, Pieces, Rules, Selection, TableInfo};

/// As many men as take seconds to solve.
pub(crate) fn small_set(rules: Rules, pieces: Pieces) -> Selection {
    let board = rules.board();
    let men = match board.area() {
        ..=16 => 5,
        17..=36 => 4,
        _ => 3,
    };
    Selection { pieces, ..Selection::through(board, men) }.under(rules)
}

/// Whether these tables have every position of a selection.
pub(super) fn has_all(selection: &Selection, tables: &[TableInfo]) -> bool {
    let whole = tables.iter().filter(|table| !table.is_partial());
    let whole: FxHashSet<_> = whole.map(|table| table.configuration).collect();
    selection.configurations().all(|wanted| whole.contains(&wanted))
}

pub(super) async fn generate(State(site): State<Arc<Site>>, Query(filter): Query<Filter>) -> Reply {
    let all = filter.selection(&site).map_err(|error| reply::error(&error, &site))?;
    let selection = small_set(all.collection().rules, all.pieces);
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

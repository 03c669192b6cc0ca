//! The small set of tables that is offered for a board that has none.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};

use super::Site;
use super::figures::Scope;
use super::reply::{self, Refusal, Reply};
use crate::{Board, Pieces, Selection, Tablebase};

/// As many men as take seconds to solve.
fn men(board: Board) -> usize {
    match board.area() {
        ..=16 => 5,
        17..=36 => 4,
        _ => 3,
    }
}

/// The command that makes the set.
pub(crate) fn command(tablebase: &Tablebase, board: Board) -> String {
    let mut command = format!("minitb generate --board {board} --men {}", men(board));
    command.extend((tablebase.pieces() != Pieces::ALL).then(|| format!(" --pieces {}", tablebase.pieces())));
    match tablebase.folders().first().map(|folder| folder.display().to_string()) {
        Some(folder) if folder.contains(' ') => format!("{command} --dir \"{folder}\""),
        Some(folder) if folder != "tables" => format!("{command} --dir {folder}"),
        _ => command,
    }
}

pub(super) async fn generate(
    State(site): State<Arc<Site>>,
    Query(scope): Query<Scope>,
    headers: HeaderMap,
) -> Reply {
    let board = scope.board()?;
    if !(site.is_local && is_from_own_page(&headers)) {
        let command = command(&site.tablebase, board);
        let cause = format!("only the page on the server's own machine may generate tables; run `{command}`");
        return Err(Refusal(StatusCode::FORBIDDEN, cause));
    }
    let solve = move |Site { tablebase, generating, .. }: &Site| {
        let _one_at_a_time = generating.lock();
        let selection = Selection { pieces: tablebase.pieces(), ..Selection::through(board, men(board)) };
        tablebase.folders().first().map_or(Ok(()), |folder| crate::generate(&selection, folder))
    };
    reply::json(site, solve).await
}

/// A browser lets no other site add a header, unless that site has pointed its own name here.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let authority = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_this_machine = |host: &str| {
        host == "localhost"
            || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
    };
    headers.contains_key("x-minitb") && authority.is_some_and(|authority| is_this_machine(authority.host()))
}

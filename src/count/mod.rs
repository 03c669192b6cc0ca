//! Counting configurations and positions without tables.

mod contents;
mod ledger;
mod legal;
mod numbers;

use crate::{Board, Configuration, PawnRanks, Result};

/// The unique legal positions of each of these configurations, in their order.
///
/// They share most of the work, so ask for all at once.
pub(crate) fn legal(board: Board, pawn_ranks: PawnRanks, tables: &[Configuration]) -> Result<Vec<u128>> {
    legal::by_table(board, pawn_ranks, tables)?.into_iter().map(numbers::narrow).collect()
}

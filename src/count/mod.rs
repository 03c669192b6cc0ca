//! Counting configurations and positions without tables. docs/counts.md explains the methods.

mod configurations;
mod contents;
mod crowd;
mod ended;
mod estimates;
mod kings;
mod ledger;
mod legal;
mod numbers;
mod positions;
mod product;
mod tally;
mod trap;

pub(crate) use configurations::Configurations;
pub(crate) use estimates::Estimate;
pub(crate) use kings::king_pairs;
pub(crate) use numbers::narrow;
pub(crate) use positions::{Positions, listed};

use crate::{Board, Configuration, PawnRanks, Result};

/// The unique legal positions of each of these configurations, in their order.
///
/// They share most of the work, so ask for all at once.
pub(crate) fn legal(board: Board, pawn_ranks: PawnRanks, tables: &[Configuration]) -> Result<Vec<u128>> {
    legal::by_table(board, pawn_ranks, tables)?.into_iter().map(narrow).collect()
}

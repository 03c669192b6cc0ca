//! Counting configurations and positions without tables. docs/counts.md explains the methods.

mod configurations;
mod contents;
mod crowd;
mod ended;
mod estimates;
mod indexes;
mod kings;
mod ledger;
mod legal;
mod positions;
mod product;
mod tally;
mod trap;

pub(crate) use configurations::Configurations;
pub(crate) use estimates::Estimate;
pub(crate) use indexes::{SideLimits, index_sizes, legal_in_indexes};
pub(crate) use kings::king_pairs;
pub(crate) use positions::{Positions, listed};

use crate::{Board, Configuration, Error, PawnRanks, Result};

/// The unique legal positions of each of these configurations, in their order.
///
/// They share most of the work, so ask for all at once.
pub(crate) fn legal(board: Board, pawn_ranks: PawnRanks, tables: &[Configuration]) -> Result<Vec<u128>> {
    legal::by_table(board, pawn_ranks, tables, false)?.into_iter().map(narrow).collect()
}

/// A count for callers that keep 128 bits. 256 always do: 8x8 has fewer than 64² · 11⁶² placements.
pub(crate) fn narrow(count: ethnum::U256) -> Result<u128> {
    count.try_into().map_err(|_| Error::Limit("a count passes the limit of 128 bits; use fewer men".into()))
}

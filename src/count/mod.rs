//! Counting configurations and positions without tables. docs/internals/architecture.md explains the methods.
//!
//! It walks no index and uses no engine, so its counts check both.

mod configurations;
mod counter;
mod estimates;
#[cfg(test)]
mod index_tests;
mod indexes;
mod kings;
mod legal;
mod material_index;
mod piece_set;
mod positions;
mod terminal;

pub(crate) use configurations::Configurations;
pub use counter::{Count, Counter};
pub(crate) use estimates::Estimate;
pub(crate) use indexes::{SideLimits, index_sizes, legal_in_indexes};
pub(crate) use kings::king_pairs;
pub use positions::Positions;
pub(crate) use positions::{legal_by_table, listed, narrow};

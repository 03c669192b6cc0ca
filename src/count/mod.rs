//! Counting configurations and positions without tables. docs/internals/architecture.md explains the methods.
//!
//! It walks no index and uses no engine, so its counts check both.

mod configurations;
mod counter;
#[cfg(feature = "cli")]
mod estimates;
#[cfg(all(test, feature = "cli"))]
mod index_tests;
#[cfg(feature = "cli")]
mod indexes;
mod kings;
mod legal;
mod material_index;
mod piece_set;
mod positions;
mod terminal;

pub(crate) use configurations::Configurations;
pub use counter::{Count, Counter};
pub use positions::Positions;
pub(crate) use positions::{legal_by_table, listed};
#[cfg(feature = "cli")]
pub(crate) use {
    estimates::Estimate,
    indexes::{SideLimits, index_sizes, legal_in_indexes},
    kings::king_pairs,
    positions::narrow,
};

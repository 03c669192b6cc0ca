//! Proving positions that are in no table.

mod certificates;
mod forged;
pub mod solve;
mod state;

//! Proving positions that are in no table.

mod certificates;
pub mod solve;

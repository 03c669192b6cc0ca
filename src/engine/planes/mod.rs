//! Solving for win, draw and loss with rows of bits. [`crate::format::planes`] shows how those lie.
//!
//! The slices, the moves and the rounds are those of the other metrics. What differs is the row: two words hold 64
//! positions, of several lineups if the waiter has few labels, so a quiet move is the OR of one row into another.
//! Files have the rows as they lie in memory, so exits are looked up a band at a time, as quiet moves are.

mod layout;
mod solver;
mod steps;

pub(super) use solver::solve;

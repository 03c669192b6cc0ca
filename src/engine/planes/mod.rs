//! Solving for win, draw and loss with rows of bits. [`crate::format::planes`] shows how those lie.
//!
//! The batches, the slices, the moves and the rounds are those of the other metrics. What differs is the row: it has
//! two bits for each of 64 positions, and one shuffle of bytes makes a move in all rows of a band. Files have the bands
//! as they lie in memory, so exits are looked up a band at a time, as quiet moves are.
//!
//! Start reading at [`solver`], which takes each slice through the [`steps`].

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over a constant range keeps its vectors in registers"
)]

mod layout;
mod solver;
mod steps;
#[cfg(test)]
mod tests;

pub(super) use solver::solve;

//! Alpha-beta search on several threads. One kind gives a position a guessed score and a proved range, and another
//! guesses the size of a proof.

mod cost;
mod goal;
mod mate;
mod proved;
mod score;
mod search;
mod tables;
mod thread;
mod threads;
mod timer;
mod transposition;

pub(super) use cost::{CostSearch, LOST};
pub(crate) use goal::Goal;
pub(super) use goal::LineEnd;
pub(super) use proved::Proved;
pub(super) use score::{Score, Window};
pub(super) use search::{MOST_DEPTH, PLY};
pub(super) use tables::SearchTables;
pub(super) use thread::{SearchMemory, SearchThread};
pub(super) use threads::SearchThreads;
pub(super) use timer::{Halt, Halting, Timer, in_time};

//! Alpha-beta search on several threads, which gives each position a guessed score and a proved range.

mod heuristic;
mod key;
mod mate;
mod ordering;
mod proved;
mod score;
mod search;
mod tables;
mod threads;
mod timer;
mod transposition;

#[cfg(feature = "page")]
pub(super) use heuristic::estimate;
pub(super) use key::Key;
pub(super) use proved::Proved;
pub(super) use score::{Score, Window};
pub(super) use search::{MOST_DEPTH, PLY, SearchThread};
pub(super) use tables::SearchTables;
pub(super) use threads::SearchThreads;
pub(super) use timer::{Halting, Timer, in_time};
pub(super) use transposition::TranspositionTable;

//! The one player behind the UCI engine, the page and the best line.
//!
//! | Part | Job |
//! |---|---|
//! | [`history`] | The positions of a game, of which the third occurrence is a draw |
//! | [`ranking`] | The order of the moves by the tables, and among equals by the opponent's chances to go wrong |
//! | [`distance`] | A search for distances that keep clear of repetitions, or that no table has |
//! | [`player`] | Choosing between the tables, solved distances and the search, for a move or a whole line |

mod choice;
mod distance;
mod history;
mod ranking;
pub(crate) mod root;

pub(crate) use choice::{DistanceSource, Player};
pub(crate) use history::History;

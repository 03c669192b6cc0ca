//! Proofs beyond the tables.
//!
//! The search keeps what it guesses apart from what it has [`proved`]. Guesses choose which moves to
//! look at, and may depend on anything. A proved range comes only from the rules, from a table, or
//! from the ranges one move later, so it is the same by whatever path a position is met.
//!
//! | Part | Proves |
//! |---|---|
//! | [`lookahead`] | Wins, losses, and draws in which all play ends, by alpha-beta search |
//! | [`defence`] | That one side never loses, by a set of positions that the other cannot get out of |
//! | [`shortest`] | That no mate is shorter, by trying every move |
//!
//! An [`inquiry`] gives them time in turns, and [`certify`] writes down the strategies that they found.
//! In a game, where a move is needed with or without a proof, a [`contest`] directs them.

mod alpha_beta;
mod conclusion;
pub(crate) mod player;
mod proof;
mod searcher;

pub(crate) use alpha_beta::tables::Endings;
pub use conclusion::Conclusion;
pub(crate) use player::root::{Brief, Suggestion};
pub use proof::certificate::Certificate;

pub use searcher::Searcher;

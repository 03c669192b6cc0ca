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

mod certificate;
mod certify;
mod conclusion;
mod contest;
mod defence;
mod endings;
mod estimate;
mod games;
mod inquiry;
mod key;
mod lookahead;
mod notes;
mod ordering;
mod patience;
pub(crate) mod play;
mod proved;
mod reply;
mod searcher;
mod shortest;
mod team;
mod timer;
mod worth;

pub use certificate::Certificate;
pub use conclusion::Conclusion;
pub(crate) use contest::{Brief, Suggestion};
pub(crate) use endings::Endings;
pub(crate) use games::KnownGame;
pub use searcher::Searcher;

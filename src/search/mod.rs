//! Proofs and play beyond the tables.
//!
//! The search keeps what it guesses apart from what it has proved. Guesses choose which moves to
//! look at, and may depend on anything. A proved range comes only from the rules, from a table, or
//! from the ranges one move later, so it is the same by whatever path a position is met.
//!
//! | Folder | Job |
//! |---|---|
//! | [`alpha_beta`] | Proves wins, losses, their distances, and draws in which all play ends |
//! | [`proof`] | Directs that search for one position, proves the other draws, and writes certificates |
//! | [`player`] | Chooses a move or a line, with or without a proof |

mod alpha_beta;
mod conclusion;
pub(crate) mod player;
mod proof;
mod searcher;

pub use conclusion::Conclusion;
pub use proof::Certificate;
pub use searcher::Searcher;

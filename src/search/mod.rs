//! Proofs and play beyond the tables.
//!
//! The search keeps what it guesses apart from what it has proved. Guesses choose which moves to
//! look at, and may depend on anything. A proved range comes only from the rules, from a table, or
//! from the ranges one move later, so it is the same by whatever path a position is met.
//!
//! | Folder | Job |
//! |---|---|
//! | [`guide`] | Guesses: the network, and the order of moves |
//! | [`alpha_beta`] | Proves near mates, their distances, and draws in which all play ends |
//! | [`strategy`] | One side's replies to every move of the other |
//! | `certificate` | The file that holds finished strategies |
//! | [`proof`] | Grows strategies until they are closed, and directs the search of one position |
//! | [`player`] | Chooses a move or a line, with or without a proof |
//! | `fit` | Fits the network to games that it plays against itself |

mod alpha_beta;
#[cfg(any(unix, windows))]
pub(crate) mod certificate;
mod conclusion;
#[cfg(feature = "cli")]
pub(crate) mod fit;
mod guide;
mod key;
pub(crate) mod player;
mod proof;
mod searcher;
mod strategy;

#[cfg(feature = "cli")]
pub(crate) use alpha_beta::Goal;
pub use conclusion::Conclusion;
pub use searcher::Searcher;

//! The proof of one position: alpha-beta search for a near mate, and strategies for a draw or a distant one.
//!
//! | File | Job |
//! |---|---|
//! | [`frontier`] | Which node of a strategy to work on next, and what follows from its answer |
//! | [`reply`] | Choosing the replies of one node |
//! | [`options`] | Ranking the replies to one threat by a search |
//! | [`trial`] | Choosing among costly ones by beginning a strategy for each |
//! | [`effort`] | How many visits both may take |
//! | [`state`] | Keeping the answers on disk |
//! | [`outlook`] | How much is open, and which tables would help |
//! | [`growth`] | All threads at work on one strategy |
//! | [`position`] | Sharing the time among the searches of a position |
//! | [`line`] | Reading moves off what is proved |
//! | `certify` | The strategies of a certificate |

#[cfg(any(unix, windows))]
mod certify;
mod effort;
mod frontier;
mod growth;
mod line;
mod options;
mod outlook;
mod position;
mod reply;
mod state;
mod trial;

pub(super) use outlook::Outlook;
pub(super) use position::{Proof, ProofRequest};

//! The second opinion, which shares no rules with the engine.
//!
//! | Module | Job |
//! |---|---|
//! | [`bulk`] | The fast method: a geometry at a time, from the bytes of the files |
//! | [`plain`] | The simple method: a position at a time, read as a probe does. It has a board and moves of its own. |
//! | [`long`] | Checking the distances that are too long for a byte, by the plain method |
//! | [`certificate`] | Checking a search's certificate by the plain method's rules |
//! | [`prover`], [`findings`] | Checking one pack in full, and what came of each of its tables |
//! | [`trust`] | The records of checks, and the rule for what is proved |
//! | [`published`] | Other people's figures, and the fingerprints that ship with the program |
//! | [`inspection`] | All checks of a selection, in their order |
//! | [`verifier`], [`report`], [`manifest`] | What users of the library see |

mod bulk;
mod certificate;
mod findings;
mod inspection;
mod long;
mod manifest;
mod plain;
mod prover;
pub(crate) mod published;
mod report;
#[cfg(test)]
mod tests;
mod trust;
mod verifier;

pub use inspection::Depth;
pub(crate) use inspection::figures::compare_counts;
pub use manifest::ManifestEntry;
pub(crate) use prover::{IsWanted, Prover};
pub(crate) use published::coverage::Coverage;
pub use report::Report;
pub use trust::Standing;
pub(crate) use trust::{Ledger, SeenPack};
pub use verifier::Verifier;
#[cfg(feature = "cli")]
pub(crate) use {
    published::coverage::Totals,
    trust::{Installation, Standings},
};

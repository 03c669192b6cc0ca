//! The second opinion, which shares no rules with the engine.
//!
//! There are two methods, each with a board and moves of its own. [`bulk`] checks a geometry at a time,
//! from the bytes of the files. [`plain`] checks a position at a time, and reads as a probe does.

mod bulk;
mod certificate;
mod findings;
mod inspection;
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
pub(crate) use manifest::fingerprints;
pub(crate) use prover::{IsWanted, PassedPack, Prover};
pub(crate) use published::coverage::{Coverage, Totals};
pub use report::Report;
pub use trust::Standing;
pub(crate) use trust::{Installation, Ledger, SeenPack, Standings};
pub use verifier::Verifier;

//! The strategies that prove a result, and their file.
//!
//! The file is one Zstandard frame with a checksum: a header in lines of text, and then a number for each step of the
//! strategies. It names no position, since a reader who plays the moves knows where he is.
//! docs/internals/formats.md describes it.

mod body;
mod file;
mod first_version;
mod header;

pub(crate) use body::in_order;
pub use file::Certificate;
pub(crate) use header::{CertificateHeader, Claim};

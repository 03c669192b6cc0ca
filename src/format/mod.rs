//! The bytes of a table file: its header, its pages and their codecs. docs/internals/formats.md defines them.
//!
//! Nothing here opens a file, starts a thread or calls C code.

mod bounds;
pub(crate) mod code;
pub(crate) mod codec;
mod fingerprint;
pub(crate) mod header;
mod layout;
#[cfg_attr(
    all(any(unix, windows), not(feature = "cli")),
    allow(dead_code, reason = "only the command publishes")
)]
pub(crate) mod listing;
mod long;
mod page;
pub(crate) mod planes;
mod stats;
pub(crate) mod table_set;

pub use fingerprint::Fingerprint;
pub(crate) use fingerprint::{PositionKeys, man_key};
pub(crate) use header::Codec;
pub(crate) use layout::{Address, Layout};
pub(crate) use long::{LongDistances, StoredEntry};
pub(crate) use page::{Page, Pages};
pub use stats::Stats;
pub(crate) use table_set::TableSet;

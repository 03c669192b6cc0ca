//! Tables on disk. docs/format.md describes the files.
//!
//! A file is a *pack*: the tables of some armies to move against some others, all of one class.

mod catalog;
pub(crate) mod code;
mod contents;
mod files;
mod header;
mod layout;
mod loaded;
mod model;
mod pack;
mod page;
mod recent;
mod scan;
mod scatter;
mod shrunk;
mod staging;
mod stats;
mod tablebase;
#[cfg(test)]
mod tamper;
mod writer;

pub(crate) use catalog::Catalog;
pub(crate) use contents::Contents;
pub(crate) use files::Access;
pub(crate) use layout::Layout;
pub(crate) use loaded::LoadedTable;
pub(crate) use pack::Pack;
pub(crate) use page::{Codec, Page, Pages};
pub(crate) use scatter::Scatter;
pub(crate) use staging::{Staged, remove_orphans};
pub use stats::Stats;
pub use tablebase::{TableInfo, Tablebase};
#[cfg(test)]
pub(crate) use tamper::tamper;
pub(crate) use writer::PackWriter;

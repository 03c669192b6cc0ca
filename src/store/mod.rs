//! Where the table files are: the source of their bytes, the catalog of them, the cache, and writing.
//!
//! A file is a *pack*: the tables of some armies to move against some others, all of one class.

mod cache;
mod catalog;
#[cfg(test)]
mod for_tests;
mod found;
mod lost;
mod pack;
mod reader;
mod source;
mod summary;
mod table_info;
mod unlimited;
#[cfg(any(unix, windows))]
mod write;

pub(crate) use cache::{Admission, TableCache};
pub(crate) use catalog::{Catalog, Inventory, MOST_ATTEMPTS};
#[cfg(test)]
pub(crate) use for_tests::{
    Stretched, forge, forge_bytes, forge_planes, pack_of, recode, recode_pack, revalue, tamper, tamper_in,
};
pub(crate) use found::Found;
#[cfg(feature = "cli")]
pub(crate) use lost::lost_tables;
pub(crate) use pack::Pack;
pub(crate) use reader::PackReader;
pub use source::TableSource;
pub(crate) use summary::{DiscardedTable, PackSummary};
pub use table_info::TableInfo;
#[cfg(any(unix, windows))]
pub(crate) use {
    source::local::LocalFiles,
    write::{PackWriter, Staged, remove_orphans},
};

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

#[cfg(feature = "cli")]
pub(crate) use cache::Signature;
pub(crate) use cache::{Admission, TableCache};
pub(crate) use catalog::{Catalog, Inventory, MOST_ATTEMPTS};
#[cfg(test)]
pub(crate) use for_tests::{
    Stretched, forge, forge_bytes, forge_planes, pack_of, recode, recode_pack, revalue, tamper, tamper_in,
};
pub(crate) use found::Found;
pub(crate) use pack::Pack;
pub(crate) use reader::PackReader;
#[cfg(any(test, feature = "page"))]
pub(crate) use source::TableSource;
#[cfg(feature = "page")]
pub(crate) use source::web::Hosts;
#[cfg(feature = "page")]
pub use source::web::{WebClient, WebRequest};
#[cfg(feature = "cli")]
pub(crate) use source::{
    SEPARATOR, fault_of_address, split_folders,
    web::{HttpClient, lacking, other_file},
};
pub(crate) use source::{is_address, without_secrets};
pub(crate) use summary::{DiscardedTable, PackSummary};
pub use table_info::TableInfo;
#[cfg(feature = "cli")]
pub(crate) use {lost::lost_tables, source::local::LocalFiles, write::packs_in};
#[cfg(any(unix, windows))]
pub(crate) use {
    source::mixed::source_of,
    write::{Disks, PackWriter, ScratchFolder, Staged, folder_of_pack, remove_orphans},
};

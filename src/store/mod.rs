//! Tables on disk. docs/format.md describes the files.
//!
//! A file is a *pack*: the tables of some armies to move against some others, all of one class.

mod cache;
mod catalog;
mod folder;
mod found;
mod holders;
mod in_order;
mod lookup;
mod lost;
mod pack;
mod readouts;
mod scan;
mod sheet;
mod shrunk;
mod spare;
mod table_info;
mod tablebase;
#[cfg(test)]
mod tamper;
mod writer;

pub(crate) use catalog::{Catalog, Inventory};
pub(crate) use folder::{Staged, remove_orphans};
pub(crate) use found::Found;
pub(crate) use lost::lost_tables;
pub(crate) use pack::Pack;
pub(crate) use readouts::Readouts;
pub(crate) use sheet::{Asker, Readout};
pub use table_info::TableInfo;
pub use tablebase::Tablebase;
pub(crate) use tablebase::packs_with;
#[cfg(test)]
pub(crate) use tamper::{forge, recode, tamper, tamper_in};
pub(crate) use writer::PackWriter;

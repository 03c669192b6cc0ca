//! Writing packs to this machine's folders, each whole or not at all.

mod discard;
mod disks;
mod home;
mod scratch;
mod staging;
#[cfg(feature = "cli")]
mod stock;
mod writer;

pub(crate) use disks::Disks;
pub(crate) use home::folder_of_pack;
pub(crate) use scratch::ScratchFolder;
pub(crate) use staging::{Staged, remove_orphans};
#[cfg(feature = "cli")]
pub(crate) use stock::packs_in;
pub(crate) use writer::PackWriter;

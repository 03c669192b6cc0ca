//! Writing packs to this machine's folders, each whole or not at all.

mod discard;
mod home;
mod staging;
mod writer;

pub(crate) use staging::{Staged, remove_orphans};
pub(crate) use writer::PackWriter;

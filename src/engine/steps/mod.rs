//! What is done to each slice, in this order: seed, list, relax, write.

mod chosen;
mod count;
mod flip;
mod list;
mod mark;
mod own_byte;
mod relax;
mod seed;
mod stalemates;
mod sweep;
mod write;

pub(crate) use list::list;
pub(crate) use relax::{News, relax};
pub(crate) use seed::{SubtableCache, seed};
pub(crate) use write::SideWriter;

//! What is done to each slice, in this order: seed, list, relax, write.

mod count;
mod flip;
mod list;
mod mark;
mod own_byte;
mod relax;
mod seed;
mod stalemates;
mod sweep;
mod worklist;
mod write;

pub(crate) use list::list;
pub(crate) use relax::{Changes, relax};
pub(crate) use seed::{SubtableCache, seed};
pub(crate) use write::SideWriter;

//! Turning a page's values into bytes and back. A codec works on *chunks*, so that a probe need not
//! decode a whole page.

mod clues;
mod encode;
pub(crate) mod fast;
mod men;
pub(crate) mod model;
mod odds;
mod range;
mod relatives;
mod sample;
mod train;
mod vectors;
mod walk;
pub(crate) mod zstd_frames;

pub(crate) use clues::CHUNK as MODELLED_CHUNK;
pub(crate) use encode::PageCoder;
pub(crate) use model::Model;
pub(crate) use sample::Sample;
pub(crate) use vectors::Vectors;

//! Turning a page's values into bytes and back. A codec works on *chunks*, so that a probe need not
//! decode a whole page.

pub(crate) mod fast;
pub(crate) mod modelled;
pub(crate) mod planes;
pub(crate) mod zstd_frames;

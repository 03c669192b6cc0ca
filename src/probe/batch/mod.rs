//! Probing many positions at once, so that each page is decoded once for all that lie in it.
//!
//! Positions are turned into requests for bytes, the requests are sorted by page, and the pages are read.
//! Each step is on all cores.

mod locator;
mod position;
mod prober;
mod requests;
mod results;

pub(crate) use position::Probe;
pub use prober::{Prober, Probes};

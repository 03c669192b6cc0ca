//! Tables on disk.

mod stats;
mod tablebase;

pub use stats::Stats;
pub use tablebase::{TableInfo, Tablebase};

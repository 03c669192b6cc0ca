//! Searches of the tables: rare positions, random ones, starting positions, and the slips in games.

#[cfg(feature = "cli")]
pub(crate) mod annotate;
mod find;
mod images;
#[cfg(feature = "cli")]
mod openings;
mod sample;
mod tables;

#[cfg(feature = "cli")]
pub(crate) use find::conditions::{check_mate_metric, mate_plies};
pub use find::{Find, Finder};
#[cfg(feature = "cli")]
pub(crate) use openings::{Opening, OpeningSearch};
pub use sample::Sampler;

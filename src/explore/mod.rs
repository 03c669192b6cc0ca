//! Searches of the tables: rare positions, random ones, problems, starting positions, and the slips in games.

#[cfg(feature = "cli")]
pub(crate) mod annotate;
#[cfg(feature = "server")]
mod example;
mod find;
mod images;
#[cfg(feature = "cli")]
mod openings;
mod sample;
mod tables;

#[cfg(feature = "server")]
pub(crate) use example::example;
#[cfg(feature = "cli")]
pub(crate) use find::conditions::{check_mate_metric, mate_plies};
pub use find::{Find, Finder};
#[cfg(feature = "cli")]
pub(crate) use openings::{Opening, OpeningSearch};
pub use sample::Sampler;

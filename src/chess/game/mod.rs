//! Games: their [`rules`] as data, and their names and definitions.

pub(super) mod catalogue;
mod definition;
mod ini;
pub(super) mod named;
#[cfg(feature = "cli")]
pub(super) mod replay;
pub(super) mod rules;
mod words;

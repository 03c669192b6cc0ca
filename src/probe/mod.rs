//! Answers from the tables: ranked moves, best lines, and the forms that they are written in.

mod analysis;
#[cfg(feature = "cli")]
mod evaluate;
mod export;
mod inventory;
#[cfg(feature = "cli")]
mod line;
mod wire;

pub use analysis::{Analysis, RankedMove};
#[cfg(feature = "cli")]
pub(crate) use evaluate::split;
pub(crate) use export::{epd, movetext, pgn};
pub(crate) use inventory::{incompleteness, refuse_partial};
#[cfg(feature = "cli")]
pub(crate) use wire::{Answer, Mainline};

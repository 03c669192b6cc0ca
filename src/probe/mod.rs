//! Answers from the tables: ranked moves, best lines, and the forms that they are written in.

mod analysis;
mod evaluate;
#[cfg(feature = "cli")]
mod export;
mod inventory;
mod line;
#[cfg(feature = "cli")]
mod wire;

pub use analysis::{Analysis, RankedMove};
pub(crate) use evaluate::split;
#[cfg(feature = "cli")]
pub(crate) use export::{epd, movetext, pgn};
pub(crate) use inventory::{incompleteness, refuse_partial};
#[cfg(feature = "cli")]
pub(crate) use wire::{Answer, Mainline};

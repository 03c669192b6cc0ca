//! Answers from the tables: ranked moves, best lines, and the forms that they are written in.

mod analysis;
mod export;
mod inventory;
mod wire;

pub use analysis::{Analysis, RankedMove};
pub(crate) use export::{epd, movetext, pgn};
pub(crate) use wire::{Answer, Mainline};

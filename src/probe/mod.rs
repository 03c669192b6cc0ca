//! Answers from the tables: ranked moves, solutions, and the forms that they are written in.

mod analysis;
mod evaluate;
#[cfg(feature = "cli")]
mod export;
mod inventory;
mod prober;
mod problem;
#[cfg(feature = "cli")]
mod solution;
mod subject;
#[cfg(feature = "cli")]
mod wire;

pub use analysis::{Analysis, RankedMove};
pub(crate) use evaluate::{split, value_by_rules};
#[cfg(feature = "cli")]
pub(crate) use export::{PGN_WIDTH, epd, move_number, movetext, pgn};
pub(crate) use inventory::{incompleteness, refuse_partial};
pub use prober::{Prober, Probes};
#[cfg(feature = "cli")]
pub(crate) use solution::solution;
pub(crate) use subject::Subject;
#[cfg(feature = "cli")]
pub(crate) use wire::{Answer, Mainline};

//! Answers from the tables: a [`Tablebase`] gives values and ranked moves, and the rest is built on it.

mod analysis;
mod batch;
mod castling;
mod evaluate;
#[cfg(feature = "cli")]
mod output;
mod problem;
mod tablebase;
mod tables;
#[cfg(test)]
mod tests;

pub use analysis::{Analysis, RankedMove};
pub use batch::{Prober, Probes};
#[cfg(feature = "server")]
pub(crate) use output::mainline::Mainline;
#[cfg(feature = "cli")]
pub(crate) use output::{
    lichess::Answer,
    pgn::{PGN_WIDTH, epd, move_number, movetext, pgn},
    solution::solution,
};
pub use tablebase::Tablebase;
#[cfg(feature = "cli")]
pub(crate) use tables::narrow::narrow_stats;
pub(crate) use {
    batch::Probe,
    evaluate::{split, value_by_rules},
    problem::{best_moves, is_sound, only_best_move},
    tables::damage::{agrees_without, check_files},
    tables::inventory::{
        incompleteness, lacking_sources, packs_with, readable_tables, refuse_partial, selected_tables,
    },
    tables::scan::scan,
};

//! Games in PGN, written back with the value of each move and with their slips marked.
//!
//! A file goes through the [`reader`], which splits it into games, and each game through the [`annotator`].
//! Text that is only copied stays in bytes, so names and comments keep whatever encoding they have.

mod annotator;
mod commentary;
mod evaluator;
mod movetext;
mod note;
mod reader;
mod setup;
mod token;

pub(crate) use annotator::{Annotator, GameTotals};
pub(crate) use reader::{GameReader, PgnGame};
pub(crate) use setup::GameDefaults;

//! Exact distance-to-mate tablebases for minichess.

mod chess;
#[doc(hidden)]
pub mod cli;
mod count;
mod error;
mod explore;
mod generate;
mod index;
mod probe;
mod progress;
mod reproduce;
mod server;
mod solve;
mod store;
mod uci;
mod verify;

pub use chess::{
    Army, Board, Color, Configuration, Move, PawnRanks, Piece, Pieces, Position, Role, Selection, Square,
    Value,
};
pub use error::{Error, Result};
pub use generate::generate;
pub use probe::{Analysis, RankedMove};
pub use store::{Stats, TableInfo, Tablebase};

//! Exact distance-to-mate tablebases for minichess, on boards from 3x3 to 8x8.
//!
//! [`generate`] solves a [`Selection`] of material into a folder, and a [`Tablebase`] reads it:
//!
//! ```
//! use minitb::{Position, Selection, Tablebase, Value};
//!
//! let folder = tempfile::tempdir()?;
//! minitb::generate(&Selection::through("4x4".parse()?, 3), &folder)?;
//!
//! let tablebase = Tablebase::open(&folder);
//! let position: Position = "4/k1P1/2K1/4 w".parse()?;
//! assert_eq!(tablebase.value(&position)?, Value::Win(3)); // in plies
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A selection can also name a [`Configuration`], which comes with all that it depends on. Each
//! table carries its [`Stats`]:
//!
//! ```
//! use minitb::{Board, Configuration, Selection, Tablebase};
//!
//! let (board, rook): (Board, Configuration) = ("5x5".parse()?, "KRvK".parse()?);
//! let folder = tempfile::tempdir()?;
//! minitb::generate(&Selection::named(board, [rook]), &folder)?;
//!
//! let tables = Tablebase::open(&folder).tables(board)?;
//! let table = tables.iter().find(|table| table.configuration == rook).unwrap();
//! assert_eq!(table.stats.longest_win(), 19); // mate in 10
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Position`] is legal by construction, and an [`Analysis`] ranks its moves. An [`Error`] tells
//! bad input from a missing table and from a damaged one; no answer is ever a guess.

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

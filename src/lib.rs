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
//! A selection's [`Metric`] chooses tables of only results, or of other distances. [`Tablebase::evaluate`]
//! reads whichever are there.
//!
//! A [`Position`] is legal by construction, and an [`Analysis`] ranks its moves. An [`Error`] tells
//! bad input from a missing table and from a damaged one; no answer is ever a guess.
//!
//! # Long work
//!
//! Each kind has a builder, which takes its options and an [`Observer`] for progress and
//! cancellation. The library never prints. `examples/overnight.rs` shows them together.
//!
//! | Builder | Does |
//! |---|---|
//! | [`Generator`] | Plans, solves and shrinks tables |
//! | [`Verifier`] | Proves them by a second method, and lists their fingerprints |
//! | [`Prober`] | Looks millions of positions up at once |
//! | [`Searcher`] | Proves the result of a position that is in no table |
//! | [`Finder`] | Searches them for rare positions |
//! | [`Sampler`] | Draws positions at random |
//! | [`Counter`] | Counts positions without tables |
//!
//! # Features
//!
//! Both are on by default, and a library needs neither.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | The `minitb` command, with its UCI engine |
//! | `server` | `minitb serve` to that command |

// Some of the crate's own helpers serve only the front ends.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod chess;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod engine;
pub mod error;
mod explore;
mod format;
mod generate;
mod heap;
mod index;
mod machine;
mod observer;
mod picture;
mod probe;
mod processor;
#[cfg(feature = "cli")]
mod reproduce;
mod search;
#[cfg(feature = "server")]
mod server;
mod store;
mod text;
#[cfg(feature = "cli")]
mod uci;
mod verify;

pub use chess::{
    Army, Board, Color, Configuration, Distance, Evaluation, Metric, Move, PawnRanks, Piece, Pieces,
    Position, PositionBuilder, Role, Selection, Square, Value, Wdl,
};
pub use count::{Count, Counter, Positions};
pub use error::{Error, Result};
pub use explore::{Find, Finder, Sampler};
pub use format::{Fingerprint, Stats};
pub use generate::{Generator, Order, Plan, PlannedJob, Shrink, generate};
pub use observer::{Observer, Progress};
pub use picture::Diagram;
pub use probe::{Analysis, Prober, Probes, RankedMove, Tablebase};
pub use search::{Certificate, Conclusion, Searcher};
pub use store::TableInfo;
#[doc(hidden)]
pub use store::TableSource;
pub use verify::{Depth, ManifestEntry, Report, Standing, Verifier};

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
//! An 8x8 board has the rules of chess, and any other Kryukov's. A [`Game`] has other [`Rules`], which its positions
//! carry with them.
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
//! All are on by default, and a library needs none.
//!
//! | Feature | Adds |
//! |---|---|
//! | `http` | Tables at an `http` or `https` address, in the place of any folder that is read |
//! | `cli` | The `minitb` command, with its UCI engine |
//! | `server` | `minitb serve` to that command |
//!
//! For a target with no operating system, such as `wasm32-unknown-unknown`, it makes and proves no tables.

// Without an operating system, nothing calls the parts of the first modules that serve the rest, such as the
// encoders. Every other build reports what is dead.
#![cfg_attr(not(any(unix, windows)), expect(dead_code, unused_imports))]

// Probing and searching, which need no file system and no C code.
mod chess;
mod count;
pub mod error;
mod format;
mod index;
mod machine;
mod observer;
mod picture;
mod probe;
mod processor;
mod search;
mod store;
mod text;

#[cfg(any(unix, windows))]
mod engine;
#[cfg(any(unix, windows))]
mod explore;
#[cfg(any(unix, windows))]
mod generate;
#[cfg(any(unix, windows))]
mod heap;
#[cfg(any(unix, windows))]
mod verify;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod page;
#[cfg(feature = "cli")]
mod reproduce;
#[cfg(feature = "server")]
mod server;
#[cfg(feature = "cli")]
mod transfer;
#[cfg(feature = "cli")]
mod uci;

pub use chess::{
    Army, Board, Category, Color, Configuration, Distance, Evaluation, Game, Games, Metric, Move, PawnRanks,
    Piece, Pieces, Position, PositionBuilder, Role, Rules, Selection, Square, Value, Wdl,
};
pub use count::{Count, Counter, Positions};
pub use error::{Error, Result};
pub use format::{Fingerprint, Stats};
pub use observer::{Observer, Progress};
pub use picture::Diagram;
pub use probe::{Analysis, Prober, Probes, RankedMove, Tablebase};
pub use search::{Conclusion, Searcher};
pub use store::TableInfo;
#[cfg(any(unix, windows))]
pub use {
    explore::{Find, Finder, Sampler},
    generate::{Generator, Order, Plan, PlannedJob, Shrink, generate},
    search::certificate::Certificate,
    verify::{Depth, ManifestEntry, Report, Standing, Verifier},
};

//! Wins, draws and losses as two planes of bits. docs/internals/formats.md defines them.
//!
//! One side's king and officers stand in a *lineup*, and each lineup comes with every label. A *group* is as many
//! consecutive lineups as fill 64 bits in that way, or else one, and a *tile* is 64 bits of a group. The values of a
//! slice are then a sparse matrix, which the engine has in memory just as a file has it. With tiles of 8 bits:
//!
//! ```text
//!                        the waiter's tile 0       tile 1
//!                        lineup 0   lineup 1       lineup 2   lineup 3
//!                        q r b n    q r b n        q r b n    q r b n
//! the mover's lineup 0 Q                           W W D W    . . . .      a row; . is illegal
//!                      R D L D D    D D W D        D D D L    . . . .
//!                      B                                                   no row without a legal position
//! ```
//!
//! The rows that a tile has for one of the mover's groups are a *block*, and those for one of his tiles a *band*.

mod band;
mod from_bytes;
mod labels;
mod order;
mod page;
pub(crate) mod runs;
mod slice;
mod spots;
mod to_bytes;

pub(crate) use band::{BitPlace, FEW_RUNS, LANES, RUNS};
pub(crate) use from_bytes::FullPlanes;
pub(crate) use labels::Family;
pub(crate) use order::{Packing, PlaneOrder, Spot, StoredSide};
pub(crate) use page::{PageBand, PlanePage, PlanePages};
pub(crate) use slice::{LeadingKing, SliceOrder};

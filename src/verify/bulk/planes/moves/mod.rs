//! What moves do to bands.
//!
//! A move takes each row of a band to a row of another, so that is a shuffle: a *hop*. The band after it has the other
//! side to move, so its rows are picked for our lanes in the same way, and it is turned over.

mod children;
mod hops;
mod listing;
mod quiet;

pub(super) use children::{ChildFinder, ChildSource};
pub(super) use hops::{HopList, HopMaker};
pub(super) use listing::{MoveSet, Way};
pub(super) use quiet::{QuietChildren, QuietLists, QuietMoves};

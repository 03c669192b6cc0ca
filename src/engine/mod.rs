//! The retrograde engine: the geometry is worked out once, and vector lanes carry the piece types.
//!
//! Take White's officers on a1 and c1, each a rook or a knight, with a black officer and the kings somewhere. That
//! is one *block*. It has a *row* for each of White's labels that gives no check, and a row has a byte for each of
//! Black's. The move a1-a2 leaves Black alone, so for the row RN it leads to one row, and puts that rook after
//! the knight in the order:
//!
//! ```text
//! Black's officer                   q    r    b    n
//! the child, with NR on c1, a2      253  0    128  0       see format::code
//! best of the other moves           128  254  3    0
//! maximum                           253  254  128  0
//! this row                          3    2    128  255     mate in 3, mate in 2, draw, checkmated
//! ```
//!
//! The child has Black to move, so it is stored the other way round, and is turned over before it is read.
//!
//! Start reading at [`solver`], which takes each slice of a batch through the [`steps`]. The other
//! modules are what those steps are made of; each uses only the ones before it:
//!
//! | Module | Job |
//! |---|---|
//! | [`kernel`] | The few operations on vectors |
//! | [`layout`] | Slices, groups, blocks and rows |
//! | [`batch`] | What is solved together, and what that reads |
//! | [`runtime`] | Threads and memory |
//! | [`long`] | The distances that a byte cannot hold |
//! | [`outputs`] | The packs that are written, and the slices that they need |
//! | [`task`] | What the engine is given, and what it gives back |
//! | [`derive`] | The one round that gives a derived pack its values back |
//! | [`planes`] | The rows and the steps of WDL, which has two bits for a position |

mod batch;
mod derive;
mod kernel;
mod layout;
mod long;
mod outputs;
mod planes;
mod runtime;
#[cfg(test)]
pub(crate) mod sabotage;
mod solver;
mod steps;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use batch::Batch;
pub(crate) use layout::KingLanes;
pub(crate) use runtime::{
    BatchSize, ByteFootprint, Footprint, Method, PlaneFootprint, PlaneSize, RowSizes, SideSize, SpareArrays,
    Workers,
};
pub(crate) use task::{Solution, Solver};

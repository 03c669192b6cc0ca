//! The retrograde engine: the geometry is worked out once, and vector lanes carry the piece types.
//!
//! Take White's officers on a1 and c1, each a rook or a knight, and the kings somewhere. That is
//! one *block* with four lanes, which name the types in square order. The move a1-a2 runs along a
//! file, so only a rook on a1 can make it, and it puts that man after c1 in the order:
//!
//! ```text
//! lane of the block with a1, c1     RR   NR   RN   NN
//! lane of the block with c1, a2     RR   -    NR   -       the move's shuffle
//! that child's byte                 253  0    128  0       see format::code
//! best of the other moves           128  254  3    0
//! maximum                           253  254  128  0
//! this block's byte                 3    2    128  255     mate in 3, mate in 2, draw, checkmated
//! ```
//!
//! The shuffle depends only on how the order changes, so it is compiled once and serves every block. A batch with
//! too few labels to fill the lanes has the squares of a king there instead; see [`layout::KingLanes`].
//!
//! Start reading at [`solver`], which takes each slice of a batch through the [`steps`]. The other
//! modules are what those steps are made of; each uses only the ones before it:
//!
//! | Module | Job |
//! |---|---|
//! | [`kernel`] | The few operations on 64 lanes, for each kind of processor |
//! | [`layout`] | Slices, blocks and lanes |
//! | [`batch`] | What is solved together, and what that reads |
//! | [`shared`] | What stays the same throughout a batch |
//! | [`rows`] | From a file's rows to a block's lanes, and back |
//! | [`moves`] | Quiet moves and exits, compiled to shuffles |
//! | [`runtime`] | Threads and memory |
//! | [`outputs`] | The packs that are written, and the slices that they need |

mod batch;
mod kernel;
mod layout;
mod moves;
mod outputs;
mod rows;
mod runtime;
#[cfg(test)]
pub(crate) mod sabotage;
mod shared;
mod solver;
mod steps;

pub(crate) use batch::Batch;
pub(crate) use kernel::KernelChoice;
pub(crate) use layout::LaneKind;
pub(crate) use runtime::{Footprint, SpareArrays};
pub(crate) use solver::{Solution, Solver};

//! The retrograde engine: the geometry is worked out once, and vector lanes carry the piece types.
//!
//! Take White's officers on a1 and c1, each a rook or a knight, and the kings somewhere. That is
//! one *block* with four lanes, which name the types in square order. The move a1-a2 runs along a
//! file, so only a rook on a1 can make it, and it puts that man after c1 in the order:
//!
//! ```text
//! lane of the block with a1, c1     RR   NR   RN   NN
//! lane of the block with c1, a2     RR   -    NR   -       the move's shuffle
//! that child's byte                 253  0    128  0       see store::code
//! best of the other moves           128  254  3    0
//! maximum                           253  254  128  0
//! this block's byte                 3    2    128  255     mate in 3, mate in 2, draw, checkmated
//! ```
//!
//! The shuffle depends only on how the order changes, so it is compiled once ([`plans`]) and serves
//! every block. A [`batch`] is solved one pawn [`slice`] at a time, in three steps:
//!
//! 1. [`base`] folds in captures and pawn moves ([`exits`]), whose results are known ([`subtable`]).
//! 2. [`relax`] repeats a [`sweep`] of the quiet moves ([`hops`], [`lists`]) until no value changes.
//! 3. [`harvest`] counts the values and writes them.

mod base;
mod batch;
mod crew;
mod exits;
mod grid;
mod harvest;
mod hops;
mod kept;
mod kernel;
mod lists;
mod marks;
mod memory;
mod plans;
mod pull;
mod relax;
mod run;
mod slice;
mod subtable;
mod sweep;
mod tally;
mod transfer;

pub(crate) use batch::{Batch, Size};
pub(crate) use kernel::Choice;
pub(crate) use memory::Spares;
pub(crate) use run::Solver;

use memmap2::MmapMut;

use self::grid::{Grid, Legality};
use self::marks::Live;
use self::plans::Source;
use crate::store::Layout;
use crate::{Color, Pieces};

/// What stays the same throughout a batch.
struct Engine<'a, K> {
    kernel: K,
    pieces: Pieces,
    /// By the colour to move.
    layouts: &'a [Layout; 2],
    grid: Grid,
    legality: Legality,
    /// Every cell, as a set of a frame's free squares.
    cells: Vec<u64>,
    colourings: Vec<u64>,
    /// The blocks of a frame.
    per_frame: usize,
    /// For each kind of line: all squares if any officer moves along it, and otherwise none.
    lines: [u64; 3],
}

/// A slice with one side to move.
struct Side {
    /// The best byte that an exit leads to.
    base: MmapMut,
    values: MmapMut,
    live: Live,
}

impl<K> Engine<'_, K> {
    #[inline(always)]
    fn source(&self, turn: Color) -> Source<'_> {
        Source { numbering: &self.layouts[turn as usize].numbering, grid: &self.grid }
    }

    /// The cell and the colouring of a block of a frame.
    #[inline(always)]
    fn split_block(&self, block: usize) -> (usize, usize) {
        (block / self.colourings.len(), block % self.colourings.len())
    }

    /// The number in the slice of the first block of a frame's cell.
    #[inline(always)]
    fn first_block(&self, frame: usize, cell: u64) -> usize {
        frame * self.per_frame + cell as usize * self.colourings.len()
    }

    /// Enough to outweigh handing a task out, and few enough to keep the threads level.
    fn blocks_per_task(&self) -> usize {
        ((256 << 10) / self.grid.dimensions.size()).clamp(1, 1024)
    }
}

//! The positions in which the side that waits stands in one way.
//!
//! A quiet move leaves that side alone, so it never leaves the group. A group has a *block* for each set of
//! squares of the mover's officers and, within that, for each square of his king. A block has a *row* for
//! each of the mover's labels that gives no check, so an illegal position takes no room and no time.

use bytemuck::{Pod, Zeroable};

use crate::chess::{Square, SquareSet};
use crate::index::Lineup;
use crate::index::subsets::below;

/// A group, and where it is in its side.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    /// Its king means nothing if he is in the lanes.
    pub(crate) waiter: Lineup,
    /// The squares that are left to the mover's officers, and those that are to his king.
    pub(crate) open: SquareSet,
    pub(crate) kings: SquareSet,
    pub(crate) first_band: usize,
    /// The offset of its first row, and how many it has.
    pub(crate) start: usize,
    pub(crate) rows: usize,
}

impl Group {
    /// The number of a block, given that of its set of officers. A block with the king on an officer keeps its
    /// number, and has no rows.
    #[inline(always)]
    pub(crate) fn block(&self, set: usize, king: Square) -> usize {
        set * self.kings.len() + self.kings.below(king)
    }

    /// The number of a set of the mover's officers.
    #[inline(always)]
    pub(crate) fn set(&self, officers: SquareSet) -> usize {
        officers.rank_among(self.open) as usize
    }
}

/// A position of a group.
#[derive(Clone, Copy)]
pub(crate) struct Lane<'a> {
    pub(crate) group: &'a Group,
    pub(crate) mover: Lineup,
    pub(crate) slot: usize,
    pub(crate) column: usize,
}

/// The rows that one block has for 64 of the mover's slots.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed(4))]
pub(crate) struct Band {
    pub(crate) legal: u64,
    /// Counts from the first row of the group.
    pub(crate) first_row: u32,
}

impl Band {
    #[inline(always)]
    pub(crate) fn has(self, slot: usize) -> bool {
        self.legal >> (slot % 64) & 1 != 0
    }

    /// The row of a slot that it has.
    #[inline(always)]
    pub(crate) fn row(self, slot: usize) -> usize {
        self.first_row as usize + below(self.legal, slot % 64)
    }

    /// The row after its last.
    #[inline(always)]
    pub(crate) fn end(self) -> usize {
        self.first_row as usize + self.legal.count_ones() as usize
    }
}

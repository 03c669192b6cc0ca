//! Sets of positions in which each man is chosen without regard to the others.

use std::ops::{BitAnd, Index, IndexMut, Sub};

use crate::chess::{Color, Role};
use crate::count::piece_set::PieceSet;

/// The most men besides the kings. The size of a product, at most 10¹⁸, then fits in 64 bits.
pub(super) const SLOTS: usize = 18;

/// For each man of an occupancy, what he may be.
#[derive(Clone, Copy)]
pub(super) struct Product([PieceSet; SLOTS]);

impl Product {
    pub(super) const NONE: Product = Product([PieceSet::NONE; SLOTS]);
    /// One choice in every slot, so that the slots which an occupancy leaves unused change no count.
    pub(super) const UNIT: Product = Product([PieceSet::of(Color::White, Role::Queen); SLOTS]);

    /// The number of positions in the set.
    pub(super) fn size(&self) -> u64 {
        self.0.iter().map(|pieces| u64::from(pieces.len())).product()
    }

    /// Whether some man has nothing left to be.
    pub(super) fn is_empty(&self) -> bool {
        // No early exit, so that this compiles to a few vector instructions.
        self.0.iter().fold(false, |empty, pieces| empty | pieces.is_empty())
    }

    /// The number of slots that hold anything.
    pub(super) fn filled(&self) -> u16 {
        self.0.iter().map(|pieces| u16::from(!pieces.is_empty())).sum()
    }

    /// The slots that hold anything.
    pub(super) fn slots(&self) -> impl Iterator<Item = usize> {
        (0..SLOTS).filter(|&slot| !self.0[slot].is_empty())
    }

    /// The same with one slot replaced.
    pub(super) fn with(mut self, slot: usize, pieces: PieceSet) -> Product {
        self.0[slot] = pieces;
        self
    }
}

impl Index<usize> for Product {
    type Output = PieceSet;

    fn index(&self, slot: usize) -> &PieceSet {
        &self.0[slot]
    }
}

impl IndexMut<usize> for Product {
    fn index_mut(&mut self, slot: usize) -> &mut PieceSet {
        &mut self.0[slot]
    }
}

impl BitAnd for Product {
    type Output = Product;

    fn bitand(self, other: Product) -> Product {
        Product(std::array::from_fn(|slot| self.0[slot] & other.0[slot]))
    }
}

/// Slot by slot, which is not the difference of the two sets of positions.
impl Sub for Product {
    type Output = Product;

    fn sub(self, other: Product) -> Product {
        Product(std::array::from_fn(|slot| self.0[slot] - other.0[slot]))
    }
}

//! One side's labels in *batches* of 16, a lane for each, and what they attack in a geometry.
//!
//! A lane has 16 bits, so a set of squares is taken in *slices* of 16. On 4x4 there is only one, and
//! larger boards count as four.

use fearless_simd::prelude::*;
use fearless_simd::{mask16x16, u16x16, u64x4};

use crate::chess::{Color, SquareSet};
use crate::format::codec::modelled::attacks::SideAttacks;
use crate::index::{Block, Labels, Numbering};

pub(super) const BATCH: usize = 16;
pub(super) const MOST_SLICES: usize = 4;

/// A number for each label of a batch.
pub(super) type PerLabel = [u16; BATCH];

/// What the labels of one side attack.
pub(super) struct BatchedSide {
    pub(super) men: SideAttacks,
    pub(super) batches: usize,
    /// For each batch and officer, the shuffle that picks each label's type out of four lanes.
    types: Vec<[u8; 2 * BATCH]>,
    /// For each batch and slice.
    pub(super) attacks: Vec<[PerLabel; MOST_SLICES]>,
}

impl BatchedSide {
    pub(super) fn new(labels: &Labels) -> BatchedSide {
        let batches = labels.len().div_ceil(BATCH);
        let mut types = vec![[0; _]; labels.officers() * batches];
        for (place, label) in labels.all().iter().enumerate() {
            for officer in 0..labels.officers() {
                let low = 2 * label.digit(officer) as u8;
                types[place / BATCH * labels.officers() + officer].as_chunks_mut().0[place % BATCH] =
                    [low, low + 1];
            }
        }
        let attacks = vec![[[0; _]; _]; batches];
        BatchedSide { men: SideAttacks::default(), batches, types, attacks }
    }

    /// Turns to another geometry.
    #[inline(always)]
    pub(super) fn set<S: Simd, const SLICES: usize>(
        &mut self,
        simd: S,
        numbering: &Numbering,
        block: &Block,
        color: Color,
    ) {
        self.men.set(numbering, block, color);
        for slice in 0..SLICES {
            let mut by_type = [0; Labels::MOST_OFFICERS];
            let mut officers = 0;
            for (_, sets) in self.men.officers() {
                by_type[officers] = sets.iter().rfold(0, |all, &set| all << 16 | u64::from(part(set, slice)));
                officers += 1;
            }
            for batch in 0..self.batches {
                let mut attacks = u16x16::splat(simd, part(self.men.fixed, slice));
                for (&types, &by_type) in self.types[batch * officers..][..officers].iter().zip(&by_type) {
                    attacks |=
                        u64x4::splat(simd, by_type).swizzle_dyn_within_blocks(types).bitcast::<u16x16<S>>();
                }
                self.attacks[batch][slice] = *attacks;
            }
        }
    }

    /// How many of some squares each label of a batch attacks.
    #[inline(always)]
    pub(super) fn count<S: Simd, const SLICES: usize>(
        &self,
        simd: S,
        batch: usize,
        squares: SquareSet,
    ) -> u16x16<S> {
        let mut count = u16x16::splat(simd, 0);
        for slice in 0..SLICES {
            let attacks = u16x16::load_array(simd, self.attacks[batch][slice]);
            count += (attacks & part(squares, slice)).count_ones();
        }
        count
    }

    /// Which labels of a batch attack a square.
    #[inline(always)]
    pub(super) fn reaches<S: Simd, const SLICES: usize>(
        &self,
        simd: S,
        batch: usize,
        square: SquareSet,
    ) -> mask16x16<S> {
        let mut hit = u16x16::splat(simd, 0);
        for slice in 0..SLICES {
            hit |= u16x16::load_array(simd, self.attacks[batch][slice]) & part(square, slice);
        }
        hit.simd_ne(0)
    }
}

/// One slice of a set.
#[inline(always)]
pub(super) fn part(set: SquareSet, slice: usize) -> u16 {
    (set.bits() >> (16 * slice)) as u16
}

//! Comparing a stored row with a group's in whole vectors, in whatever order its columns are.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x64};

use super::super::group::relabel::Relabelling;
use super::super::group::{STALEMATE, load};
use super::super::shape::MARGIN;
use crate::format::code::DRAW;

/// Each vector of a row is put together from all of the stored one. With more than these, single bytes are faster.
const MOST_VECTORS: usize = 16;

/// How a stored row comes to have the group's order of columns.
#[derive(Clone, Copy, PartialEq)]
enum Reordering {
    None,
    ByVectors,
    ByBytes,
}

/// Checks the rows of one parcel at a time.
pub(super) struct RowCheck {
    columns: usize,
    /// For each of the group's columns, the vector of a stored row that has it, and the lane there.
    vectors: Vec<u8>,
    lanes: Vec<u8>,
    /// Room for a stored row with the group's order of columns.
    in_order: Vec<u8>,
}

impl RowCheck {
    pub(super) fn new(columns: usize) -> RowCheck {
        let [vectors, lanes, in_order] = [(); 3].map(|()| vec![0; columns.next_multiple_of(MARGIN)]);
        RowCheck { columns, vectors, lanes, in_order }
    }

    /// The bytes of the vectors that it works in.
    #[inline(always)]
    fn width<S: Simd>(&self) -> usize {
        if S::u8s::LEN == 64 && self.columns > 16 { 64 } else { 16 }
    }

    #[inline(always)]
    fn reordering<S: Simd>(&self, labels: &Relabelling) -> Reordering {
        match labels.keeps_columns {
            true => Reordering::None,
            false if self.columns > MOST_VECTORS * self.width::<S>() => Reordering::ByBytes,
            false => Reordering::ByVectors,
        }
    }

    /// Goes to a parcel with these labels.
    #[inline(always)]
    pub(super) fn prepare<S: Simd>(&mut self, labels: &Relabelling) {
        let bits = self.width::<S>().ilog2();
        if self.reordering::<S>(labels) == Reordering::ByVectors {
            for ((vector, lane), &theirs) in self.vectors.iter_mut().zip(&mut self.lanes).zip(labels.columns)
            {
                (*vector, *lane) = ((theirs >> bits) as u8, (theirs % (1 << bits)) as u8);
            }
        }
    }

    /// Whether one of its rows is stored as it should be. Both slices go on for a vector beyond the row.
    #[inline(always)]
    pub(super) fn holds<S: Simd>(
        &mut self,
        simd: S,
        labels: &Relabelling,
        values: &[u8],
        stored: &[u8],
    ) -> bool {
        let (reordering, mut row) = (self.reordering::<S>(labels), stored);
        if reordering == Reordering::ByBytes {
            for (value, &theirs) in self.in_order.iter_mut().zip(labels.columns) {
                *value = stored[theirs as usize];
            }
            row = &self.in_order;
        }
        let is_in_order = reordering != Reordering::ByVectors;
        match self.width::<S>() {
            64 => self.agree::<S, u8x64<S>>(simd, values, row, is_in_order),
            _ => self.agree::<S, u8x16<S>>(simd, values, row, is_in_order),
        }
    }

    #[inline(always)]
    fn agree<S: Simd, V>(&self, simd: S, values: &[u8], stored: &[u8], is_in_order: bool) -> bool
    where
        V: SimdInt<S, Element = u8, ByteVector = V>,
    {
        let (vectors, mut differences) = (self.columns.div_ceil(V::LEN), 0);
        for own in 0..vectors {
            let mut found = load::<S, V>(simd, stored, own * V::LEN);
            if !is_in_order {
                let (sources, lanes) = (
                    load::<S, V>(simd, &self.vectors, own * V::LEN),
                    load::<S, V>(simd, &self.lanes, own * V::LEN),
                );
                for source in 0..vectors {
                    let picked = load::<S, V>(simd, stored, source * V::LEN).swizzle_dyn(lanes);
                    found = sources.simd_eq(source as u8).select(picked, found);
                }
            }
            let values = load::<S, V>(simd, values, own * V::LEN);
            let expected = values.simd_eq(STALEMATE).select(V::splat(simd, DRAW), values);
            let used = (self.columns - own * V::LEN).min(V::LEN);
            differences |= expected.simd_ne(found).to_bitmask() & u64::MAX >> (64 - used);
        }
        differences == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::processor::{Processor, vectorised};

    #[test]
    fn a_row_holds_until_any_one_of_its_values_is_changed() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, keeps_columns) in
            [1, 12, 16, 30, 64, 150, 256, 1024, 1030].into_iter().flat_map(|n| [(n, true), (n, false)])
        {
            let mut columns = Vec::from_iter(0..width as u32);
            random.shuffle(&mut columns[..if keeps_columns { 0 } else { width }]);
            let stored = Vec::from_iter((0..width + MARGIN).map(|_| random.u8(1..)));
            let mut values = Vec::from_iter(columns.iter().map(|&theirs| stored[theirs as usize]));
            values.resize(width + MARGIN, 7);
            let labels = Relabelling { rows: &[], columns: &columns, keeps_columns };
            for processor in Processor::available() {
                let holds =
                    |stored: &[u8]| vectorised!(processor, |simd| check(simd, &labels, &values, stored));
                assert!(holds(&stored), "{width} on {processor:?}");
                for column in [0, width / 2, width - 1] {
                    let mut wrong = stored.clone();
                    wrong[column] ^= 1;
                    assert!(!holds(&wrong), "{column} of {width} on {processor:?}");
                }
            }
        }
    }

    fn check<S: Simd>(simd: S, labels: &Relabelling, values: &[u8], stored: &[u8]) -> bool {
        let mut check = RowCheck::new(labels.columns.len());
        check.prepare::<S>(labels);
        check.holds(simd, labels, values, stored)
    }
}

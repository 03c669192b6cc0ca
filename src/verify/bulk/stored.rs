//! Reading a file's values into matrices. Which rows it has is decided by the verifier's own rules.

use std::ops::Range;
use std::sync::Arc;

use super::reference::labels::each_of;
use super::reference::order::ReferenceOrder;
use super::vectors::vectorised;
use crate::Result;
use crate::format::Pages;
use crate::store::Pack;

/// A lane's offset in some bytes that are read, and in a matrix that is written.
pub(super) type Copied = (u32, u32);

/// The matrices that values are copied to: one after another, with zeros for what is illegal.
pub(super) struct CopyTarget {
    /// For each side and each label of the source, its part of a lane's offset, if it is wanted.
    pub(super) offsets: [Vec<Option<u32>>; 2],
    pub(super) size: usize,
}

impl CopyTarget {
    /// For matrices of `size` bytes in which neighbouring labels of each side are `strides` apart.
    pub(super) fn new(
        source: &ReferenceOrder,
        wanted: &ReferenceOrder,
        strides: [usize; 2],
        size: usize,
    ) -> CopyTarget {
        let offset =
            |side: usize, label| wanted.labels[side].place(label).map(|place| (place * strides[side]) as u32);
        let offsets =
            [0, 1].map(|side| source.labels[side].list.iter().map(|&label| offset(side, label)).collect());
        CopyTarget { offsets, size }
    }

    /// The wanted columns of a row of the source.
    pub(super) fn columns(&self) -> Vec<Copied> {
        (0..).zip(&self.offsets[1]).filter_map(|(from, &to)| Some((from, to?))).collect()
    }
}

/// Copies the lane at each row and column.
pub(super) fn copy(rows: &[Copied], columns: &[Copied], from: &[u8], to: &mut [u8]) {
    // The places of the columns rise, so this says that each stays where it is.
    if let width @ 16.. = columns.len()
        && columns[width - 1] == (width as u32 - 1, width as u32 - 1)
    {
        let row = |&(source, target): &Copied| {
            to[target as usize..][..width].copy_from_slice(&from[source as usize..][..width])
        };
        return rows.iter().for_each(row);
    }
    let (outer, inner) = if rows.len() < columns.len() { (rows, columns) } else { (columns, rows) };
    // Strided bytes stay in the processor's cache if there are only so many at a time.
    for band in inner.chunks(64) {
        for &(from_start, to_start) in outer {
            let (from, to) = (&from[from_start as usize..], &mut to[to_start as usize..]);
            band.iter().for_each(|&(source, target)| to[target as usize] = from[source as usize]);
        }
    }
}

/// A pack that holds values, and where they go.
pub(super) struct StoredValues<'a> {
    pack: Arc<Pack>,
    order: ReferenceOrder<'a>,
    destination: CopyTarget,
    columns: Vec<Copied>,
}

impl<'a> StoredValues<'a> {
    pub(super) fn new(
        pack: Arc<Pack>,
        wanted: &ReferenceOrder<'a>,
        strides: [usize; 2],
        size: usize,
    ) -> Self {
        let order = ReferenceOrder::new(wanted.board, pack.contents().clone());
        let destination = CopyTarget::new(&order, wanted, strides, size);
        StoredValues { pack, order, columns: destination.columns(), destination }
    }

    /// Fills the matrices of the geometries at some offsets.
    pub(super) fn fill(&self, pawns: [u64; 2], offsets: Range<usize>, matrices: &mut [u8]) -> Result<()> {
        let length = 1 << self.pack.shift();
        let first_page = self.order.placement(pawns) * self.order.per_placement().div_ceil(length);
        for page in offsets.start / length..offsets.end.div_ceil(length) {
            let values = self.pack.decode(first_page + page)?;
            let stored = page * length..self.order.per_placement().min((page + 1) * length);
            vectorised(
                #[inline(always)]
                || self.spread(pawns, (stored, &values), (&offsets, matrices)),
            )?;
        }
        Ok(())
    }

    /// Takes the values of the geometries at some offsets to the matrices of those that are wanted.
    #[inline(always)]
    fn spread(
        &self,
        pawns: [u64; 2],
        (stored, values): (Range<usize>, &[u8]),
        (wanted, matrices): (&Range<usize>, &mut [u8]),
    ) -> Result<()> {
        let (order, width, mut end) = (&self.order, self.order.labels[1].len(), 0);
        let (mut legal, mut rows) = (Vec::new(), Vec::with_capacity(order.labels[0].len()));
        order.each(
            pawns,
            stored,
            #[inline(always)]
            |geometry| {
                order.giving_no_check(geometry, 0, &mut legal);
                rows.clear();
                each_of(&legal, |row| {
                    if let Some(to) = self.destination.offsets[0][row] {
                        rows.push((end as u32, to));
                    }
                    end += width;
                });
                if !rows.is_empty() && wanted.contains(&geometry.offset) && end <= values.len() {
                    let matrix = &mut matrices[(geometry.offset - wanted.start) * self.destination.size..];
                    copy(&rows, &self.columns, values, matrix);
                }
                Ok(())
            },
        )?;
        if end != values.len() {
            return Err(self.pack.damaged("a page does not have one value for each legal position"));
        }
        Ok(())
    }
}

//! Making planes of the results that packs of bytes have, in any metric.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::band::LANES;
use super::order::PlaneOrder;
use super::page::{PageBand, PlanePage};
use super::spots::{NOWHERE, SpotFinder};
use crate::Result;
use crate::format::code::DRAW;
use crate::format::{Layout, Pages};

/// The high bits of a row, and the low.
type BitRow = [AtomicU64; 2];

/// The planes of one placement, with room for every row of every band. All threads can add to them.
pub(crate) struct FullPlanes<'a> {
    order: &'a PlaneOrder,
    rows: Vec<BitRow>,
}

impl<'a> FullPlanes<'a> {
    /// The memory that they take.
    pub(crate) fn bytes(order: &PlaneOrder) -> u128 {
        order.pages_a_placement() * (order.bands_a_page() * LANES * size_of::<BitRow>()) as u128
    }

    pub(crate) fn new(order: &'a PlaneOrder) -> FullPlanes<'a> {
        let rows = FullPlanes::bytes(order) as usize / size_of::<BitRow>();
        FullPlanes { order, rows: std::iter::repeat_with(BitRow::default).take(rows).collect() }
    }

    /// Adds those values of some pages of one placement whose tables the planes have.
    pub(crate) fn add(&self, layout: &Layout, pages: &dyn Pages, numbers: Range<usize>) -> Result<()> {
        let (order, mut bits) = (self.order, vec![[0u64; 2]; self.order.waiters.tiles]);
        let Some(mut finder) = SpotFinder::new(order, layout, numbers.start) else { return Ok(()) };
        numbers.into_iter().try_for_each(|page| {
            layout.read(pages, page, |block, movers, values| {
                let [mover, waiter] = finder.find(block);
                for (&label, row) in movers.iter().zip(values.chunks(layout.others.len())) {
                    let Some(place) = Some(mover.places[label as usize]).filter(|&it| it != NOWHERE) else {
                        continue;
                    };
                    for (&lane, &byte) in waiter.places.iter().zip(row).filter(|&(&lane, _)| lane != NOWHERE)
                    {
                        let [high, low] = &mut bits[lane / LANES];
                        *high |= u64::from(byte >= DRAW) << (lane % LANES);
                        *low |= u64::from(byte != DRAW) << (lane % LANES);
                    }
                    for (tile, bits) in (waiter.group * bits.len()..).zip(&mut bits) {
                        let (page, band) = order.block(0, tile, mover.group);
                        let own =
                            &self.rows[(page * order.bands_a_page() + band) * LANES + mover.first + place];
                        for (plane, bits) in own.iter().zip(std::mem::take(bits)) {
                            plane.fetch_or(bits << waiter.first, Relaxed);
                        }
                    }
                }
            })
        })
    }

    /// Takes a page of the placement out, and leaves room for that of the next.
    pub(crate) fn take(&self, number: usize) -> PlanePage {
        let (bands, mut page) = (self.order.bands_a_page(), PlanePage::default());
        for (number, band) in (0..).zip(self.rows[number * bands * LANES..].chunks(LANES).take(bands)) {
            let (mut set, mut rows) = (0, Vec::new());
            for (place, row) in band.iter().enumerate() {
                let bits = row.each_ref().map(|plane| plane.load(Relaxed));
                if bits != [0; 2] {
                    row.iter().for_each(|plane| plane.store(0, Relaxed));
                    rows.push(bits.map(u64::to_le_bytes));
                    set |= 1 << place;
                }
            }
            if set != 0 {
                page.bands.push(PageBand { number, start: page.bytes.len(), rows: set });
                for run in 0..self.order.waiters.runs {
                    page.bytes.extend(rows.iter().map(|row| row[run % 2][run / 2]));
                }
            }
        }
        // The encoder reads whole vectors.
        page.bytes.extend([0; 2 * LANES]);
        page
    }
}

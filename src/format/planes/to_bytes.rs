//! Reading planes in the order of the other codecs, for the work that looks at one position at a time.

use std::ops::Range;
use std::sync::Arc;

use super::band::LANES;
use super::order::PlaneOrder;
use super::page::{PageBand, PlanePage};
use super::spots::SpotFinder;
use crate::Result;
use crate::format::Layout;

/// Gives the page of planes with a number.
type ReadPlanes<'a> = dyn Fn(usize) -> Result<Arc<PlanePage>> + 'a;

impl PlaneOrder {
    /// The values of one page of a layout of the same tables. Any that is missing is [illegal](crate::format::code::ILLEGAL).
    pub(crate) fn bytes_of(&self, layout: &Layout, page: usize, read: &ReadPlanes) -> Result<Vec<u8>> {
        let Some(mut finder) = SpotFinder::new(self, layout, page) else { return Ok(Vec::new()) };
        let (placement, mut blocks) = (finder.side.placement, Vec::new());
        layout.walk(page, |block| blocks.extend(layout.non_checking.any(block.checks).then_some(*block)));
        let (mut bytes, mut tiles) = (Vec::new(), BlockPages::new(self));
        for block in blocks {
            let [mover, waiter] = finder.find(&block);
            tiles.enter(placement, [mover.group, waiter.group], read)?;
            layout.non_checking.for_each(block.checks, |slot| {
                let row = tiles
                    .row(mover.first + mover.places[slot], waiter.first..waiter.first + waiter.places.len());
                bytes.extend(waiter.places.iter().map(|&lane| row[lane]));
            });
        }
        Ok(bytes)
    }
}

/// The bands of one group of each side.
struct BlockPages<'a> {
    order: &'a PlaneOrder,
    /// For each tile of the waiter, with its number.
    pages: Vec<(Option<usize>, Arc<PlanePage>)>,
    /// For each tile of the waiter, and within that for each of the mover.
    bands: Vec<PageBand>,
    row: Vec<[u8; 8]>,
}

impl<'a> BlockPages<'a> {
    fn new(order: &'a PlaneOrder) -> BlockPages<'a> {
        let tiles = order.waiters.tiles;
        BlockPages {
            order,
            pages: vec![Default::default(); tiles],
            bands: Vec::new(),
            row: vec![[0; 8]; tiles * LANES / 8],
        }
    }

    /// Goes to a group of the mover and one of the waiter.
    fn enter(&mut self, placement: usize, [mover, waiter]: [usize; 2], read: &ReadPlanes) -> Result<()> {
        self.bands.clear();
        for (tile, (known, page)) in (waiter * self.pages.len()..).zip(&mut self.pages) {
            let (number, first) = self.order.block(placement, tile, mover);
            if known.replace(number) != Some(number) {
                *page = read(number)?;
            }
            self.bands.extend((first..first + self.order.movers.tiles).map(|band| page.band(band)));
        }
        Ok(())
    }

    /// The bytes of some lanes of a row. Both count through all tiles.
    fn row(&mut self, row: usize, lanes: Range<usize>) -> &[u8] {
        for eighth in lanes.start / 8..lanes.end.div_ceil(8) {
            let tile = eighth * 8 / LANES;
            let band = self.bands[tile * self.order.movers.tiles + row / LANES];
            self.row[eighth] = self.pages[tile].1.eight_bytes(band, row % LANES, eighth * 8 % LANES);
        }
        &self.row.as_flattened()[lanes]
    }
}

//! Reading planes in the order of the other codecs, for the work that looks at one position at a time.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::band::LANES;
use super::order::{Packing, PlaneOrder};
use super::page::{PageBand, PlanePage};
use crate::Result;
use crate::chess::Symmetry;
use crate::format::Layout;
use crate::index::{Labels, Lineup, Permutation, Turner};

/// Gives the page of planes with a number.
type ReadPlanes<'a> = dyn Fn(usize) -> Result<Arc<PlanePage>> + 'a;

impl PlaneOrder {
    /// The values of one page of a layout of the same tables. Any that is missing is [illegal](crate::format::code::ILLEGAL).
    pub(crate) fn bytes_of(&self, layout: &Layout, page: usize, read: &ReadPlanes) -> Result<Vec<u8>> {
        let (numbering, turn) = (&layout.numbering, layout.numbering.turn);
        let upright = Symmetry::upright(turn);
        let pawns = numbering.pawns_of(layout.span(page).0 as u128);
        let pawns = [turn, !turn].map(|color| numbering.kings.image(upright, pawns[color as usize]));
        let Some(side) = self.side(pawns) else { return Ok(Vec::new()) };
        let (turner, symmetry, mut blocks) =
            (Turner::new(numbering.board), side.symmetry.after(upright), Vec::new());
        layout.walk(page, |block| blocks.extend(layout.non_checking.any(block.checks).then_some(*block)));

        let (mut bytes, mut slots, mut tiles) =
            (Vec::new(), [FxHashMap::default(), FxHashMap::default()], BlockPages::new(self));
        for block in blocks {
            let lineups = block.lineups(turn);
            let kings = lineups.map(|lineup| turner.square(symmetry, lineup.king));
            let symmetry = side.slice.turning(self.leading, kings).after(symmetry);
            let locate = |lineup: Lineup, packing: Packing| {
                let turned = turner.officers(symmetry, lineup.officers);
                let lineup = Lineup { officers: turned.squares, king: turner.square(symmetry, lineup.king) };
                (packing.place(&side.slice, lineup), turned.forth)
            };
            let ((group, first_row), movers_order) = locate(lineups[0], self.movers);
            let ((waiters_group, first_lane), waiters_order) = locate(lineups[1], self.waiters);
            let [rows, lanes] = &mut slots;
            let (rows, lanes) = (
                reordered(rows, [&layout.movers, self.labels()[0]], movers_order),
                reordered(lanes, [&layout.others, self.labels()[1]], waiters_order),
            );
            tiles.enter(side.placement, [group, waiters_group], read)?;
            layout.non_checking.for_each(block.checks, |slot| {
                let row = tiles.row(first_row + rows[slot], first_lane..first_lane + lanes.len());
                bytes.extend(lanes.iter().map(|&lane| row[lane]));
            });
        }
        Ok(bytes)
    }
}

/// The place of each label of one list in another, once its officers are in another order.
fn reordered<'a>(
    known: &'a mut FxHashMap<Permutation, Vec<usize>>,
    [from, to]: [&Labels; 2],
    order: Permutation,
) -> &'a [usize] {
    let place = |&label| to.find(order.apply(label, from.officers())).expect("an army has every order");
    known.entry(order).or_insert_with(|| from.all().iter().map(place).collect())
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

//! Reading planes in the order of the other codecs, for the work that looks at one position at a time.

use std::sync::Arc;

use super::band::LANES;
use super::order::PlaneOrder;
use super::page::PlanePage;
use crate::Result;
use crate::chess::{Color, Symmetry};
use crate::format::{Layout, code};
use crate::index::{Labels, Lineup, Turner};

impl PlaneOrder {
    /// The values of one page of a layout of the same tables. Any that is missing is [`code::ILLEGAL`].
    pub(crate) fn bytes_of(
        &self,
        layout: &Layout,
        page: usize,
        read: &dyn Fn(usize) -> Result<Arc<PlanePage>>,
    ) -> Result<Vec<u8>> {
        let (numbering, turn) = (&layout.numbering, layout.numbering.turn);
        let upright = if turn == Color::Black { Symmetry::FLIP_RANKS } else { Symmetry::IDENTITY };
        let pawns = numbering.pawns_of(layout.span(page).0 as u128);
        let pawns = [turn, !turn].map(|color| numbering.kings.image(upright, pawns[color as usize]));
        let Some(side) = self.side(pawns) else { return Ok(Vec::new()) };
        let (turner, symmetry, mut blocks) =
            (Turner::new(numbering.board), side.symmetry.after(upright), Vec::new());
        layout.walk(page, |block| blocks.extend(layout.non_checking.any(block.checks).then_some(*block)));

        let (mut bytes, mut places, mut rows) = (Vec::new(), [Vec::new(), Vec::new()], Vec::new());
        for block in blocks {
            let lineups = block.lineups(turn);
            let [mover, waiter] = lineups.map(|lineup| turner.square(symmetry, lineup.king));
            let symmetry = side.slice.turning(waiter, mover).after(symmetry);
            // Gives a side's group, and lists where that has each of its labels.
            let mut locate = |at: usize, labels: &Labels, packing: super::Packing| {
                let (turned, king) = (turner.officers(symmetry, lineups[at].officers), lineups[at].king);
                let lineup = Lineup { officers: turned.squares, king: turner.square(symmetry, king) };
                let (group, first) = packing.place(&side.slice, lineup);
                places[at].clear();
                places[at].extend((0..labels.len()).map(|slot| first + labels.reordered(slot, turned.forth)));
                group
            };
            let groups = [locate(0, &layout.movers, self.movers), locate(1, &layout.others, self.waiters)];
            let tiles = (0..self.waiters.tiles).map(|tile| {
                let (page, band) =
                    self.block(side.placement, groups[1] * self.waiters.tiles + tile, groups[0]);
                Ok((read(page)?, band))
            });
            let tiles = tiles.collect::<Result<Vec<_>>>()?;
            layout.non_checking.for_each(block.checks, |slot| {
                let (word, row) = (places[0][slot] / LANES, places[0][slot] % LANES);
                rows.clear();
                rows.extend(tiles.iter().map(|(page, first)| page.band_with(first + word, row)));
                bytes.extend(places[1].iter().map(|&lane| {
                    rows[lane / LANES]
                        .map_or(code::ILLEGAL, |band| tiles[lane / LANES].0.byte_in(band, row, lane % LANES))
                }));
            });
        }
        Ok(bytes)
    }
}

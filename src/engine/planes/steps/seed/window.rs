//! Decoding some tiles of a subtable.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::PlaneSupplier;
use crate::Result;
use crate::engine::kernel::LINE;
use crate::engine::planes::layout::{BlockTable, Lineups, TileBytes};
use crate::engine::runtime::Workers;
use crate::format::codec::planes::decompress;
use crate::format::planes::PlanePage;
use crate::processor::Processor;

/// The tiles that share their pages.
#[derive(Default)]
struct DecodedTiles {
    tiles: Range<usize>,
    /// Otherwise they are left empty.
    is_needed: bool,
    pages: PlanePage,
    table: BlockTable,
}

/// The memory for the decoded part of a subtable.
pub(crate) struct TileWindow {
    /// No more tiles are begun once it holds so many bytes.
    pub(super) bytes: usize,
    parts: Vec<DecodedTiles>,
}

impl TileWindow {
    pub(crate) fn new(bytes: usize) -> TileWindow {
        TileWindow { bytes, parts: Vec::new() }
    }

    /// Decodes the groups of a placement from the `first` on, as many as fit and at least one, and gives their tiles.
    /// Those that are not needed may be empty, and the others take so many bytes more. The pair has the lineups of the
    /// supplier's mover first.
    pub(super) fn fill<W: Default + Send>(
        &mut self,
        workers: &Workers<W>,
        (supplier, placement): (&PlaneSupplier, usize),
        [movers, waiters]: [&Lineups; 2],
        first: usize,
        (is_needed, bytes_a_tile): (&(dyn Fn(usize) -> bool + Sync), usize),
    ) -> Result<Vec<TileBytes<'_>>> {
        let (per_group, together) = (waiters.packing.tiles, supplier.order.tiles_a_page());
        let (all, filled) = (first * per_group..waiters.waiting * per_group, AtomicUsize::new(0));
        let starts = (all.start / together * together..all.end).step_by(together);
        self.parts.resize_with(self.parts.len().max(starts.len()), DecodedTiles::default);
        let (mut used, bytes) = (0, self.bytes);
        let tasks = starts
            .zip(&mut self.parts)
            .take_while(|&(start, _)| start < all.start + per_group || filled.load(Relaxed) < bytes);
        workers.each(tasks.inspect(|_| used += 1), |_, (start, part)| {
            part.tiles = start..start + together;
            part.is_needed = part.tiles.clone().any(|tile| tile >= all.start && is_needed(tile));
            match part.is_needed {
                true => part.decode(supplier, placement, movers.groups.len())?,
                false => *part = DecodedTiles { tiles: part.tiles.clone(), ..DecodedTiles::default() },
            }
            let lists = usize::from(part.is_needed) * together * bytes_a_tile;
            filled.fetch_add(part.pages.memory() + part.table.memory() + lists, Relaxed);
            Ok(())
        })?;
        self.parts.truncate(used);
        let tiles = self
            .parts
            .iter()
            .flat_map(|part| part.each(waiters.packing.runs))
            .skip(all.start % together)
            .take(all.len());
        let mut tiles = Vec::from_iter(tiles);
        tiles.truncate(tiles.len() / per_group * per_group);
        Ok(tiles)
    }
}

impl DecodedTiles {
    fn decode(&mut self, supplier: &PlaneSupplier, placement: usize, groups: usize) -> Result<()> {
        let (order, DecodedTiles { tiles, pages, table, .. }) = (supplier.order, self);
        let (words, mut fits) = (order.movers.tiles, true);
        pages.clear();
        table.start(tiles.len(), groups, words);
        supplier.pages.read_coded(order.pages_of(placement, tiles), &mut |page, bytes| {
            pages.bands.clear();
            decompress(Processor::chosen(), bytes, order, pages)?;
            let blocks = order.blocks_on(page).1;
            for band in &pages.bands {
                let (block, word) = (band.number as usize / words, band.number as usize % words);
                let group = blocks.start + block % blocks.len();
                fits &= group < groups;
                if fits {
                    table.add(block / blocks.len(), group, word, band.rows);
                }
            }
            Some(())
        })?;
        pages.bytes.extend([0; LINE]);
        if fits { Ok(()) } else { Err(supplier.pages.misshapen()) }
    }

    fn each(&self, runs: usize) -> impl Iterator<Item = TileBytes<'_>> {
        (0..self.tiles.len()).scan(0, move |start, tile| match self.is_needed {
            true => {
                let bytes = &self.pages.bytes[*start..];
                *start += self.table.rows[tile] * runs;
                Some(TileBytes { blocks: self.table.of(tile), bytes })
            }
            false => Some(TileBytes::default()),
        })
    }
}

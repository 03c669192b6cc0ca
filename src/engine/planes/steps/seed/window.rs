//! Decoding some tiles of a subtable.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::PlaneSupplier;
use crate::chess::{Color, Square, Symmetry};
use crate::engine::kernel::LINE;
use crate::engine::layout::EnPassant;
use crate::engine::planes::layout::{BlockTable, Lineups, TileBytes};
use crate::engine::runtime::Workers;
use crate::format::codec::planes::decompress;
use crate::format::planes::{BitPlace, LANES, PageBand, PlanePage, RUNS, StoredSide};
use crate::index::subsets::ones;
use crate::index::{Entry, Frame, Geometry};
use crate::processor::Processor;
use crate::{Result, Value};

/// One placement of a supplier.
pub(super) struct TileSource<'a> {
    pub(super) supplier: &'a PlaneSupplier<'a>,
    pub(super) stored: StoredSide,
    /// Those of its mover, and of the other side.
    pub(super) lineups: [&'a Lineups; 2],
    /// The mover's captures of a pawn that has just passed a square, if he has any.
    pub(super) en_passant: Option<(EnPassant<'a>, Square)>,
}

impl TileSource<'_> {
    /// Gives the positions of a band the right to take en passant, given the band's group and first place on each side.
    fn add_en_passant(&self, band: &PageBand, starts: [[usize; 2]; 2], bytes: &mut [u8]) -> Result<()> {
        let Some((en_passant, passed)) = self.en_passant else { return Ok(()) };
        let (order, StoredSide { slice, turn, .. }) = (self.supplier.order, self.stored);
        let (rules, upright) = (en_passant.rules(), Symmetry::upright(turn));
        let lanes = 0..LANES * order.waiters.runs / RUNS;
        for places in ones(band.rows).flat_map(|row| lanes.clone().map(move |lane| [row, lane])) {
            let place = BitPlace::new(band.start, band.rows, places[0], places[1]);
            let Some(stored) = value_of(place.get(bytes)) else { continue };
            let sides = [turn, !turn].map(|color| color as usize).map(|side| {
                let (lineup, slot) = self.lineups[side].at(starts[side][0], starts[side][1] + places[side]);
                (lineup, order.labels()[side].all()[slot])
            });
            let frame = Frame { pawns: slice.pawns, kings: sides.map(|(lineup, _)| lineup.king) };
            let geometry = Geometry { frame, officers: sides.map(|(lineup, _)| lineup.officers) };
            let entry = Entry { geometry, labels: sides.map(|(_, label)| label.bits().into()) };
            let position = entry.position(rules, upright, turn == Color::Black, Color::White);
            let value =
                en_passant.value(&position.with_en_passant(rules.board.image(upright, passed)), stored)?;
            place.set(bytes, [value <= Value::Draw, value != Value::Draw]);
        }
        Ok(())
    }
}

/// What two bits of a file stand for, unless the position is illegal.
fn value_of([high, low]: [bool; 2]) -> Option<Value> {
    [None, Some(Value::Win(1)), Some(Value::Draw), Some(Value::Loss(1))]
        [2 * usize::from(high) + usize::from(low)]
}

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
    /// Those that are not needed may be empty, and the others take so many bytes more.
    pub(super) fn fill<W: Default + Send>(
        &mut self,
        workers: &Workers<W>,
        source: &TileSource,
        first: usize,
        (is_needed, bytes_a_tile): (&(dyn Fn(usize) -> bool + Sync), usize),
    ) -> Result<Vec<TileBytes<'_>>> {
        let [_, waiters] = source.lineups;
        let (per_group, together) = (waiters.packing.tiles, source.supplier.order.tiles_a_page());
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
                true => part.decode(source)?,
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
    fn decode(&mut self, source: &TileSource) -> Result<()> {
        let (supplier, placement, groups) =
            (source.supplier, source.stored.placement, source.lineups[0].groups.len());
        let (order, DecodedTiles { tiles, pages, table, .. }) = (supplier.order, self);
        let (words, mut fits) = (order.movers.tiles, true);
        let mut amended = Ok(());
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
                    let tile = tiles.start + block / blocks.len();
                    table.add(tile - tiles.start, group, word, band.rows);
                    if source.en_passant.is_some() && amended.is_ok() {
                        let waiter = [tile / order.waiters.tiles, tile % order.waiters.tiles * LANES];
                        amended =
                            source.add_en_passant(band, [[group, word * LANES], waiter], &mut pages.bytes);
                    }
                }
            }
            Some(())
        })?;
        pages.bytes.extend([0; LINE]);
        if fits { amended } else { Err(supplier.pages.misshapen()) }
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

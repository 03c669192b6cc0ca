//! Filling a slice from packs that have a byte for each position, or that have more tables than it has.

use std::sync::Arc;

use super::layout::{BandGrid, PlaneShape};
use super::worker::{SliceThreads, each_item};
use crate::format::{Pages, code};
use crate::store::Pack;
use crate::verify::bulk::evaluator::Advance;
use crate::verify::bulk::reference::blocks::{FrameBlocks, FrameMen, ReferenceBlock};
use crate::verify::bulk::reference::board::ReferenceBoard;
use crate::verify::bulk::reference::entry::EntryMen;
use crate::verify::bulk::reference::labels::{WORD_LABELS, has_label};
use crate::verify::bulk::reference::order::ReferenceOrder;
use crate::verify::bulk::reference::sets::image_of;
use crate::{Configuration, Metric, Result, Value};

/// A thread decodes so many pages before their values are entered.
const PAGES_A_THREAD: usize = 16;

/// Sets the values of a grid that is laid out, each from the first pack that has its table.
pub(super) fn fill(
    shape: &PlaneShape,
    packs: &[Arc<Pack>],
    grid: &mut BandGrid,
    threads: &mut SliceThreads,
    advance: &Advance,
) -> Result<()> {
    for (place, pack) in packs.iter().enumerate() {
        let (order, wanted) =
            (ReferenceOrder::new(shape.board, pack.contents().clone()), &shape.tables.order.tables);
        let is_read = |table: Configuration| {
            wanted.place(table).is_some()
                && packs[..place].iter().all(|earlier| earlier.contents().place(table).is_none())
        };
        let mut copy = ByteCopy {
            shape,
            pack,
            order: &order,
            is_read: order.tables.tables().map(is_read).collect(),
            grid,
            symmetries: Vec::new(),
        };
        let first = shape.upright ^ (order.white * ReferenceBoard::FLIP);
        // A pack has the mirror image of the pawns too, and half of the kings with each.
        for symmetry in [first, first ^ 1].into_iter().take(if shape.symmetries.len() == 1 { 2 } else { 1 }) {
            copy.symmetries = shape.symmetries.iter().map(|own| own ^ symmetry).collect();
            copy.placement(
                shape.pawns.map(|pawns| image_of(pawns, &shape.board.images[symmetry])),
                threads,
                advance,
            )?;
        }
    }
    Ok(())
}

/// The copying from one pack.
struct ByteCopy<'a> {
    shape: &'a PlaneShape<'a>,
    pack: &'a Pack,
    order: &'a ReferenceOrder<'a>,
    /// For each of its tables.
    is_read: Vec<bool>,
    grid: &'a mut BandGrid,
    /// From its board to the slice's.
    symmetries: Vec<usize>,
}

impl ByteCopy<'_> {
    fn placement(&mut self, pawns: [u64; 2], threads: &mut SliceThreads, advance: &Advance) -> Result<()> {
        let (order, pack, shift, cache) = (self.order, self.pack, self.pack.byte_shift(), threads.cache);
        let (pages, kings_of, mut blocks) =
            (order.per_placement().div_ceil(1 << shift), order.kings_among(pawns), FrameBlocks::default());
        let (first, at_once) = (order.placement(pawns) * pages, PAGES_A_THREAD * threads.workers.len());
        for start in (0..pages).step_by(at_once) {
            let mut decoded =
                Vec::from_iter((start..pages.min(start + at_once)).map(|page| (page, Arc::default())));
            each_item(&mut threads.workers, &mut decoded, &|_| advance(0.0), |_, (page, values)| {
                cache
                    .get((std::ptr::from_ref(pack).addr(), first + *page), || pack.decode(first + *page))
                    .map(|own| *values = own)
            })?;
            for (page, values) in decoded {
                let (offsets, mut end) = (page << shift..order.per_placement().min((page + 1) << shift), 0);
                for (pair, kings) in order.pairs_of(&offsets).filter_map(|pair| Some((pair, kings_of(pair)?)))
                {
                    end =
                        blocks.cut(order, FrameMen { pawns, kings }, order.within_pair(&offsets, pair), end);
                    let values = values.get(..end).ok_or_else(|| pack.misshapen())?;
                    for (block, rows) in blocks
                        .list
                        .iter()
                        .zip(blocks.rows.chunks(order.labels[0].len().div_ceil(WORD_LABELS)))
                    {
                        self.block(kings, block, rows, values)
                            .ok_or_else(|| pack.damaged("a legal position has no value"))?;
                    }
                }
                if end != values.len() {
                    return Err(pack.misshapen());
                }
            }
        }
        Ok(())
    }

    /// With the kings on an axis a position comes twice. If it does with two values, it is left with none.
    fn block(
        &mut self,
        kings: [usize; 2],
        block: &ReferenceBlock,
        rows: &[u32],
        values: &[u8],
    ) -> Option<()> {
        let (shape, order, grid, labels) = (self.shape, self.order, &mut *self.grid, &self.order.labels);
        let codes = [Value::Win(1), Value::Draw, Value::Loss(1)].map(|value| code::byte(Metric::Wdl, value));
        for images in self.symmetries.iter().map(|&symmetry| &shape.board.images[symmetry]) {
            let men =
                EntryMen { pawns: [0; 2], kings, officers: block.officers, labels: [0; 2] }.turned(images);
            if shape.kings[men.kings[1]] >> men.kings[0] & 1 == 0 {
                continue;
            }
            let [lanes_of_rows, lanes] = [0, 1].map(|side| {
                let (first, wanted) = (
                    shape.sides[side].lane(men.kings[side], men.officers[side]),
                    &shape.tables.order.labels[side],
                );
                let lane = |&label: &u32| {
                    Some(first + wanted.place(EntryMen::turned_label(block.officers[side], label, images))?)
                };
                Vec::from_iter(labels[side].list.iter().map(lane))
            });
            let (rows, together) =
                ((0..labels[0].len()).filter(|&row| has_label(rows, row)), grid.parts[0].tiles.len());
            for (row, values) in rows.zip(values[block.start..block.end].chunks(labels[1].len())) {
                let Some(own) = lanes_of_rows[row] else { continue };
                let (is_read, mut latest) =
                    (&self.is_read[labels[0].armies[row] * order.tables.others.len()..], None);
                for ((lane, &army), &value) in lanes.iter().zip(&labels[1].armies).zip(values) {
                    let Some(lane) = lane.filter(|_| is_read[army]) else { continue };
                    let (tile, part) = (lane / 64, &mut grid.parts[lane / 64 / together]);
                    if latest.is_none_or(|(same, _)| same != tile) {
                        let bands = &part.page.bands[part.bands_of(tile)];
                        latest = Some((
                            tile,
                            bands[bands
                                .binary_search_by_key(&(own / 64), |band| band.number as usize)
                                .ok()?],
                        ));
                    }
                    let (band, new) = (latest?.1, 1 + codes.iter().position(|&code| code == value)? as u8);
                    let (count, bit) = (band.rows.count_ones() as usize, lane % 8);
                    let at = band.start
                        + lane % 64 / 8 * 2 * count
                        + (band.rows << 1 << (63 - own % 64)).count_ones() as usize;
                    let bytes = &mut part.page.bytes;
                    let old = 2 * (bytes[at] >> bit & 1) + (bytes[at + count] >> bit & 1);
                    let change = old ^ if old == 0 || old == new { new } else { 0 };
                    bytes[at] ^= (change / 2) << bit;
                    bytes[at + count] ^= (change % 2) << bit;
                }
            }
        }
        Some(())
    }
}

//! Finding the contexts of a page's chunks, when all their values are known.

use std::ops::Range;

use fearless_simd::Simd;

use super::geometry::{BatchedGeometry, PlacedRow};
use super::planes::{MARGIN, Planes, SymbolTable};
use super::side::BATCH;
use crate::format::Layout;
use crate::format::codec::modelled::contexts::PackLabels;
use crate::format::codec::modelled::walk::blocks_with;
use crate::index::Block;
use crate::processor::{Processor, vectorised};

/// The start of a row that is illegal or missing: so far before any chunk that its symbols are unknown.
const NOWHERE: i32 = i32::MIN / 2;

/// Goes through the pages of one pack.
pub(in super::super) struct PageContexts<'a> {
    layout: &'a Layout,
    processor: Processor,
    geometry: BatchedGeometry,
    /// The offset that `geometry` is set to.
    current: Option<usize>,
    /// The geometries of the page, each with the places of its values.
    blocks: Vec<(Block, Range<usize>)>,
    /// The mover's label in each of their rows.
    movers: Vec<u32>,
    /// For each offset from the first geometry's on, the place of each label's row, and [`NOWHERE`] once more.
    starts: Vec<i32>,
    planes: Box<Planes>,
}

impl<'a> PageContexts<'a> {
    pub(in super::super) fn new(layout: &'a Layout, labels: &PackLabels, processor: Processor) -> Self {
        PageContexts {
            layout,
            processor,
            geometry: BatchedGeometry::new(layout, labels),
            current: None,
            blocks: Vec::new(),
            movers: Vec::new(),
            starts: Vec::new(),
            planes: Planes::new(),
        }
    }

    /// Turns to some places of a page, if it has them.
    pub(in super::super) fn open(&mut self, page: usize, places: Range<usize>) -> Option<()> {
        let layout = self.layout;
        let (stride, width) = (layout.movers.len() + 1, layout.others.len());
        (self.blocks, self.current) = (blocks_with(self.processor, layout, page, &places)?, None);
        self.movers.clear();
        self.starts.clear();
        for (block, own) in &self.blocks {
            let top = (block.offset - self.blocks[0].0.offset) * stride;
            self.starts.resize(top + stride, NOWHERE);
            let (starts, mut start) = (&mut self.starts[top..], own.start);
            layout.non_checking.for_each(block.checks, |mover| {
                self.movers.push(mover as u32);
                (starts[mover], start) = (start as i32, start + width);
            });
        }
        Some(())
    }

    /// The contexts of the chunk that starts at one of those places and has these values.
    pub(in super::super) fn chunk(&mut self, table: &SymbolTable, start: usize, values: &[u8]) -> &Planes {
        vectorised!(self.processor, |simd| {
            self.planes.set_symbols(simd, table, values);
            self.fill(simd, start..start + values.len());
        });
        &self.planes
    }

    #[inline(always)]
    fn fill(&mut self, simd: impl Simd, places: Range<usize>) {
        let PageContexts { layout, geometry, current, blocks, movers, starts, planes, .. } = self;
        let (numbering, stride, width) = (&layout.numbering, layout.movers.len() + 1, layout.others.len());
        let (first_offset, first_row) = (blocks[0].0.offset, blocks[0].1.start / width);
        let blocks = &blocks[blocks.partition_point(|(_, own)| own.end <= places.start)..];
        let blocks = &blocks[..blocks.partition_point(|(_, own)| own.start < places.end)];
        let (cell, shift) = (numbering.colourings as usize, MARGIN as i32 - places.start as i32);
        planes.has_squares = blocks[blocks.len() - 1].0.offset - blocks[0].0.offset >= cell;
        planes.starts_within_row = !places.start.is_multiple_of(width);

        let mut row = places.start / width;
        for (block, own) in blocks {
            if current.replace(block.offset) != Some(block.offset) {
                geometry.set(simd, numbering, block);
            }
            let number = block.offset - first_offset;
            let own_starts = &starts[number * stride..][..stride];
            while row * width < own.end.min(places.end) {
                let (mover, start) = (movers[row - first_row] as usize, row * width);
                let columns = places.start.saturating_sub(start)..width.min(places.end - start);
                let back = |cells| {
                    number.checked_sub(cells * cell).map_or(NOWHERE, |at| starts[at * stride + mover])
                };
                let placed = PlacedRow {
                    mover,
                    batches: columns.start / BATCH..columns.end.div_ceil(BATCH),
                    starts: own_starts,
                    squares: planes.has_squares.then(|| [back(1), back(2)]),
                    shift,
                };
                geometry.fill(simd, placed, planes);
                row += 1;
            }
        }
    }
}

//! Finding the contexts of a page's chunks, when all their values are known.

use std::ops::Range;

use fearless_simd::Simd;

use super::geometry::{BatchedGeometry, PlacedRows};
use super::planes::{ContextPlanes, MARGIN, SymbolTable};
use super::side::{BATCH, MOST_SLICES};
use crate::format::Layout;
use crate::format::codec::modelled::contexts::PackLabels;
use crate::format::codec::modelled::walk::blocks_with;
use crate::index::Block;
use crate::index::subsets::ones;
use crate::processor::{Processor, vectorised};

/// The start of a row that is illegal or missing: so far before any chunk that its symbols are unknown.
const NOWHERE: i32 = i32::MIN / 2;

/// Goes through the pages of one pack.
pub(crate) struct PageContexts<'a> {
    layout: &'a Layout,
    processor: Processor,
    geometry: BatchedGeometry,
    /// The offset that `geometry` is set to.
    current: Option<usize>,
    /// The geometries of the page, each with the places of its values.
    blocks: Vec<(Block, Range<usize>)>,
    /// The mover's label in each of their rows.
    movers: Vec<u32>,
    /// For each offset, the place of each label's row and then [`NOWHERE`]. It begins one before the first
    /// geometry, which stands for all earlier ones.
    starts: Vec<i32>,
    planes: Box<ContextPlanes>,
}

impl<'a> PageContexts<'a> {
    pub(crate) fn new(layout: &'a Layout, labels: &PackLabels, processor: Processor) -> Self {
        PageContexts {
            layout,
            processor,
            geometry: BatchedGeometry::new(layout, labels),
            current: None,
            blocks: Vec::new(),
            movers: Vec::new(),
            starts: Vec::new(),
            planes: ContextPlanes::new(),
        }
    }

    /// Turns to some places of a page, if it has them.
    pub(crate) fn open(&mut self, page: usize, places: Range<usize>) -> Option<()> {
        (self.blocks, self.current) = (blocks_with(self.processor, self.layout, page, &places)?, None);
        vectorised!(self.processor, |_| self.list_rows());
        Some(())
    }

    #[inline(always)]
    fn list_rows(&mut self) {
        let layout = self.layout;
        let (stride, width) = (layout.movers.len() + 1, layout.others.len());
        self.movers.clear();
        self.starts.clear();
        for (block, own) in &self.blocks {
            let top = (1 + block.offset - self.blocks[0].0.offset) * stride;
            self.starts.resize(top + stride, NOWHERE);
            let (starts, mut start) = (&mut self.starts[top..], own.start);
            for word in 0..layout.non_checking.words() {
                let legal = layout.non_checking.word(block.checks, word);
                let mut rest = ones(legal);
                // With a known length, no push has to test for room.
                self.movers.extend((0..legal.count_ones()).map(|_| {
                    let mover = 64 * word + rest.next().unwrap_or(0);
                    (starts[mover], start) = (start as i32, start + width);
                    mover as u32
                }));
            }
        }
    }

    /// The contexts of the chunk that starts at one of those places and has these values.
    pub(crate) fn chunk(&mut self, table: &SymbolTable, start: usize, values: &[u8]) -> &ContextPlanes {
        vectorised!(self.processor, |simd| {
            self.planes.set_symbols(simd, table, values);
            match self.layout.numbering.board.area() {
                ..=16 => self.fill::<_, 1>(simd, start..start + values.len()),
                _ => self.fill::<_, MOST_SLICES>(simd, start..start + values.len()),
            }
        });
        &self.planes
    }

    #[inline(always)]
    fn fill<S: Simd, const SLICES: usize>(&mut self, simd: S, places: Range<usize>) {
        let PageContexts { layout, geometry, current, blocks, movers, starts, planes, .. } = self;
        let (numbering, stride, width) = (&layout.numbering, layout.movers.len() + 1, layout.others.len());
        let (first_offset, first_row) = (blocks[0].0.offset, blocks[0].1.start / width);
        let blocks = &blocks[blocks.partition_point(|(_, own)| own.end <= places.start)..];
        let blocks = &blocks[..blocks.partition_point(|(_, own)| own.start < places.end)];
        let (cell, shift) = (numbering.colourings as usize, MARGIN as i32 - places.start as i32);
        planes.has_squares = blocks[blocks.len() - 1].0.offset - blocks[0].0.offset >= cell;
        planes.starts_within_row = !places.start.is_multiple_of(width);

        let (first, last) = (places.start / width, (places.end - 1) / width);
        let (from, to) = (places.start % width / BATCH, (places.end - 1) % width / BATCH + 1);
        let all = width.div_ceil(BATCH);
        let mut row = first;
        for (block, own) in blocks {
            if current.replace(block.offset) != Some(block.offset) {
                geometry.set::<S, SLICES>(simd, numbering, block);
            }
            let (number, end) = (1 + block.offset - first_offset, (own.end / width).min(last + 1));
            let starts_of = |number: usize| &starts[number * stride..][..stride];
            while row < end {
                // Only the first and the last row of a chunk can lack some batches.
                let batches = if row == first { from } else { 0 }..if row == last { to } else { all };
                let next = if batches.len() < all { row + 1 } else { end.min(last + usize::from(to == all)) };
                let movers = &movers[row - first_row..next - first_row];
                let rows = PlacedRows { movers, batches, starts: starts_of(number), shift };
                geometry.fill::<S, SLICES>(simd, &rows, planes);
                for square in 0..2 * usize::from(planes.has_squares) {
                    let sources = starts_of(number.saturating_sub((square + 1) * cell));
                    geometry.fill_square(simd, &rows, square, sources, planes);
                }
                row = next;
            }
        }
    }
}

//! Going through the entries of a chunk. The decoder gets its contexts this way.

use std::ops::Range;

use fearless_simd::Simd;

use super::contexts::{CHUNK, Contexts, GeometryContexts, PackLabels, RowPart, UNKNOWN};
use crate::format::Layout;
use crate::index::Block;
use crate::index::subsets::ones;
use crate::processor::{Processor, vectorised};

/// Some of a page's entries, to be gone through chunk by chunk.
pub(crate) struct Walk<'a> {
    layout: &'a Layout,
    labels: &'a PackLabels,
    /// The geometries that have those entries, each with the places of all its own.
    blocks: Vec<(Block, Range<usize>)>,
    geometry: GeometryContexts<'a>,
    /// Where among the chunk's symbols each row begins, from its first geometry on. Zero, which is in the
    /// margin, stands for a row that is illegal or has not been met.
    starts: Vec<u16>,
}

impl<'a> Walk<'a> {
    /// A walk through some places, if the page has them.
    pub(crate) fn new(
        layout: &'a Layout,
        labels: &'a PackLabels,
        processor: Processor,
        page: usize,
        places: Range<usize>,
    ) -> Option<Self> {
        let blocks = blocks_with(processor, layout, page, &places)?;
        Some(Walk { layout, labels, blocks, geometry: GeometryContexts::new(labels), starts: Vec::new() })
    }

    /// Calls `code` with the contexts of some places at the start of a chunk. It answers with the symbol.
    /// The contexts depend on nothing but the places and the answers so far.
    #[inline(always)]
    pub(crate) fn chunk(
        &mut self,
        simd: impl Simd,
        places: Range<usize>,
        mut code: impl FnMut(Contexts) -> usize,
    ) {
        let Walk { layout, labels, blocks, geometry, starts, .. } = self;
        let (numbering, height, width) = (&layout.numbering, layout.movers.len(), layout.others.len());
        let blocks = &blocks[blocks.partition_point(|(_, own)| own.end <= places.start)..];
        let blocks = &blocks[..blocks.partition_point(|(_, own)| own.start < places.end)];
        let (Some((first, _)), Some((last, _))) = (blocks.first(), blocks.last()) else { return };
        let (mut symbols, cell) = ([UNKNOWN; _], numbering.colourings as usize * height);
        starts.clear();
        starts.resize((last.offset - first.offset + 1) * height, 0);
        let starts = &mut starts[..];

        for (block, own) in blocks {
            geometry.set(simd, numbering, block);
            let top = (block.offset - first.offset) * height;
            // An entry stands for its own square neighbour if that is before the chunk.
            let [near, far] = [1, 2].map(|cells| top.checked_sub(cells * cell).unwrap_or(top));
            let before = places.start.saturating_sub(own.start);
            let (mut skipped, mut column) =
                if before == 0 { (0, 0) } else { (before / width, before % width) };
            let (mut start, end) = (CHUNK + own.start + before - places.start, CHUNK + places.len());
            for word in 0..height.div_ceil(64) {
                for bit in ones(without_first(layout.non_checking.word(block.checks, word), &mut skipped)) {
                    let (row, length) = (64 * word + bit, (width - column).min(end - start));
                    let (mover, columns) = (&labels.movers[row], column..column + length);
                    // First, since a row stands for itself where it has no type neighbour.
                    starts[top + row] = start as u16;
                    let of = |slot: usize| starts[top + mover.neighbours[slot] as usize];
                    let sources = [of(0), of(1), of(2), of(3), starts[near + row], starts[far + row], 0, 0];
                    let part = RowPart { mover, columns, start: start as u16, sources };
                    geometry.code_row(simd, part, &mut symbols, &mut code);
                    if column > 0 {
                        // The row began before the chunk.
                        (starts[top + row], column) = (start.saturating_sub(column) as u16, 0);
                    }
                    start += length;
                    if start == end {
                        return;
                    }
                }
            }
        }
    }
}

/// The geometries that have some places of a page, each with the places of all its own entries. `None` if
/// the page ends before they do.
pub(crate) fn blocks_with(
    processor: Processor,
    layout: &Layout,
    page: usize,
    places: &Range<usize>,
) -> Option<Vec<(Block, Range<usize>)>> {
    let width = layout.others.len();
    let (mut blocks, mut next) = (Vec::new(), 0);
    vectorised!(processor, |_| {
        layout.walk(
            page,
            #[inline(always)]
            |block| {
                if next < places.end {
                    let own = next..next + layout.non_checking.count(block.checks) * width;
                    next = own.end;
                    if own.end > own.start.max(places.start) {
                        blocks.push((*block, own));
                    }
                }
            },
        );
    });
    (next >= places.end).then_some(blocks)
}

/// A set without up to `count` of its first elements, which are counted off. A geometry can be a thousand
/// chunks long, so rows are skipped by the word.
#[inline(always)]
fn without_first(mut set: u64, count: &mut usize) -> u64 {
    if *count >= set.count_ones() as usize {
        *count -= set.count_ones() as usize;
        return 0;
    }
    while *count > 0 {
        (*count, set) = (*count - 1, set & (set - 1));
    }
    set
}

//! Taking the values of one page out of a slice, in the order of a file.

use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{Bytes, Kernel, LINE, by_width, padded, prefetch_lines, raise_shuffled, store};
use crate::engine::layout::{Camp, FoundBlock, LabelChange, LabelMap, LabelMaps, Placement, Stage, Turned};
use crate::format::Layout;
use crate::index::Block;

/// A block's rows are asked for this many blocks before they are taken.
const AHEAD: usize = 12;

/// A geometry of a page, and where the slice has it.
pub(super) struct PageBlock {
    pub(super) block: Block,
    /// Where its values end in the page, once they are there.
    pub(super) end: usize,
    /// The offset of its first column in its group's first row, and its block.
    start: usize,
    found: FoundBlock,
    /// From the labels of the file to the slice's slots, for the mover and for the waiter. `None` if they are
    /// the same.
    maps: [Option<LabelMap>; 2],
}

#[derive(Default)]
pub(crate) struct WriteScratch {
    pub(super) blocks: Vec<PageBlock>,
    pub(super) values: Vec<u8>,
}

/// Reads a slice as the pages of one pack.
pub(super) struct PageTaker<'a, S> {
    pub(super) stage: Stage<'a, S>,
    pub(super) layout: &'a Layout,
    /// All of the side's.
    pub(super) values: &'a [u8],
}

impl<S: Kernel> PageTaker<'_, S> {
    /// Fills the scratch space with the blocks and the values of a page. `symmetry` turns its board into the slice's.
    pub(super) fn take(
        &self,
        page: usize,
        symmetry: Symmetry,
        maps: &mut LabelMaps,
        scratch: &mut WriteScratch,
    ) {
        maps.trim();
        scratch.blocks.clear();
        self.stage.simd.vectorize(
            #[inline(always)]
            || {
                self.layout.walk(
                    page,
                    #[inline(always)]
                    |block| scratch.blocks.push(self.locate(block, symmetry, maps)),
                )
            },
        );
        scratch.values.resize(self.layout.page_entries() + LINE, 0);
        by_width!(padded(self.layout.others.len()), self.copy_all(maps, scratch));
    }

    #[inline(always)]
    fn locate(&self, block: &Block, symmetry: Symmetry, maps: &mut LabelMaps) -> PageBlock {
        let (Stage { engine, side, .. }, turn) = (self.stage, self.layout.numbering.turn);
        let (turner, others) = (&engine.turner, block.occupied - block.movers);
        let [king, other_king]: [Square; 2] =
            [block.frame.kings[turn as usize], block.frame.kings[!turn as usize]];
        let home = side.home(Placement {
            officers: turner.squares(symmetry, others),
            king: turner.square(symmetry, other_king),
        });
        let (symmetry, group) = (turner.then(symmetry, home.symmetry()), &side.groups[home.group as usize]);
        let (officers, rows) = self.turned(side.mover, symmetry, block.movers, maps);
        let (_, columns) = self.turned(side.waiter, symmetry, others, maps);
        let found = side.find(group, officers.places_among(group.open), turner.square(symmetry, king));
        let start = group.start + side.waiter.first_column(turner.square(symmetry, other_king));
        PageBlock { block: *block, end: 0, start, found, maps: [rows, columns] }
    }

    /// Some officers on the slice's board, and the map of their labels unless they keep their order.
    #[inline(always)]
    fn turned(
        &self,
        camp: &Camp,
        symmetry: Symmetry,
        officers: SquareSet,
        maps: &mut LabelMaps,
    ) -> (SquareSet, Option<LabelMap>) {
        let Turned { squares, forth: order, .. } = self.stage.engine.turner.officers(symmetry, officers);
        if order.is_identity() || camp.labels.len() == 1 {
            return (squares, None);
        }
        (squares, Some(maps.get(camp.id, [&camp.labels; 2], LabelChange::reordering(order))))
    }

    fn copy_all<V: Bytes<S>, const N: usize>(
        &self,
        maps: &LabelMaps,
        WriteScratch { blocks, values }: &mut WriteScratch,
    ) {
        let (side, mut end) = (self.stage.side, 0);
        self.stage.simd.vectorize(
            #[inline(always)]
            || {
                for number in 0..blocks.len() + AHEAD {
                    if let Some(later) = blocks.get(number) {
                        let (band, stride) = (side.band_of(later.found, 0), side.waiter.stride);
                        let rows =
                            later.start + band.first_row as usize * stride..later.start + band.end() * stride;
                        prefetch_lines(self.values.as_ptr(), rows, side.lines_a_band);
                    }
                    if let Some(block) = blocks.get_mut(number.wrapping_sub(AHEAD)) {
                        end += self.copy::<V, N>(block, maps, &mut values[end..]);
                        block.end = end;
                    }
                }
            },
        );
    }

    /// Tells how many values the block has. What spills over the end of a row is overwritten by the next.
    #[inline(always)]
    fn copy<V: Bytes<S>, const N: usize>(
        &self,
        block: &PageBlock,
        maps: &LabelMaps,
        page: &mut [u8],
    ) -> usize {
        let (Stage { simd, side, .. }, layout) = (self.stage, self.layout);
        let (width, mut end) = (layout.others.len(), 0);
        let rows = block.maps[0].map(|map| maps.places(map, layout.movers.len()));
        let shuffles = block.maps[1].map(|map| maps.shuffles(map));
        layout.non_checking.for_each(
            block.block.checks,
            #[inline(always)]
            |label| {
                let slot = rows.map_or(label, |rows| rows[label] as usize);
                let from = &self.values
                    [block.start + side.band_of(block.found, slot / 64).row(slot) * side.waiter.stride..];
                let to = &mut page[end..];
                end += width;
                match shuffles {
                    None if N == LINE && width > N => to[..width].copy_from_slice(&from[..width]),
                    None => to[..N].copy_from_slice(&from[..N]),
                    Some(shuffles) if N == LINE && width > N => {
                        to[..width].fill(0);
                        raise_shuffled::<S, V, N>(simd, to, from, shuffles);
                    }
                    Some(shuffles) => {
                        store(&mut to.as_chunks_mut::<N>().0[0], shuffles[0].of::<S, V, N>(simd, from))
                    }
                }
            },
        );
        end
    }
}

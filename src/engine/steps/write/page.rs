//! Taking the values of one page out of a slice, in the order of a file.

use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{Bytes, Kernel, LINE, RowShuffle, by_width, padded, store};
use crate::engine::layout::{Camp, FoundBlock, LabelMap, LabelMaps, Placement, Stage, Turned};
use crate::format::Layout;
use crate::index::subsets::worth_trying;
use crate::index::{Block, Checks};

/// A block's rows are asked for this many blocks before they are taken.
const AHEAD: usize = 12;

/// Where the slice has a geometry of a page.
struct BlockPlace {
    /// The offset of its first column in its group's first row, and its block.
    start: usize,
    found: FoundBlock,
    /// From the labels of the file to the slice's slots, for the mover and for the waiter.
    maps: [LabelMap; 2],
}

/// A page in the making.
#[derive(Default)]
pub(crate) struct WriteScratch {
    pub(super) rows: PageRows,
    places: Vec<BlockPlace>,
}

/// The values of a page before they are compressed. The last two lists may go on past the last block's end.
#[derive(Default)]
pub(super) struct PageRows {
    pub(super) blocks: Vec<Block>,
    /// For each of those, the row after its last.
    pub(super) ends: Vec<usize>,
    /// For each row, the place of the mover's label.
    pub(super) movers: Vec<u32>,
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
        let (Stage { simd, side, .. }, WriteScratch { rows, places }) = (self.stage, &mut *scratch);
        maps.trim();
        rows.blocks.clear();
        places.clear();
        let unturned = [side.mover, side.waiter].map(|camp| camp.reordering(Default::default(), maps));
        simd.vectorize(
            #[inline(always)]
            || {
                self.layout.walk(
                    page,
                    #[inline(always)]
                    |block| {
                        places.push(self.locate(block, symmetry, unturned, maps));
                        rows.blocks.push(*block);
                    },
                )
            },
        );
        // A row that is illegal may be copied too, before the next takes its place.
        let most_rows = (self.layout.movers.len() << self.layout.shift) + 1;
        rows.ends.resize(rows.blocks.len(), 0);
        rows.movers.resize(most_rows, 0);
        rows.values.resize(most_rows * self.layout.others.len() + LINE, 0);
        by_width!(padded(self.layout.others.len()), self.copy_all(maps, scratch));
    }

    /// `unturned` has the maps for officers who keep their order.
    #[inline(always)]
    fn locate(
        &self,
        block: &Block,
        symmetry: Symmetry,
        unturned: [LabelMap; 2],
        maps: &mut LabelMaps,
    ) -> BlockPlace {
        let (Stage { engine, side, .. }, turn) = (self.stage, self.layout.numbering.turn);
        let (turner, others) = (&engine.turner, block.occupied - block.movers);
        let [king, other_king]: [Square; 2] =
            [block.frame.kings[turn as usize], block.frame.kings[!turn as usize]];
        let home = side.home(Placement {
            officers: turner.squares(symmetry, others),
            king: turner.square(symmetry, other_king),
        });
        let (symmetry, group) = (turner.then(symmetry, home.symmetry()), &side.groups[home.group as usize]);
        let (officers, rows) = self.turned(side.mover, symmetry, block.movers, unturned[0], maps);
        let (_, columns) = self.turned(side.waiter, symmetry, others, unturned[1], maps);
        let found = side.find(group, officers.places_among(group.open), turner.square(symmetry, king));
        let start = group.start + side.waiter.first_column(turner.square(symmetry, other_king));
        side.prefetch_found(found);
        BlockPlace { start, found, maps: [rows, columns] }
    }

    /// Some officers on the slice's board, and the map of their labels.
    #[inline(always)]
    fn turned(
        &self,
        camp: &Camp,
        symmetry: Symmetry,
        officers: SquareSet,
        unturned: LabelMap,
        maps: &mut LabelMaps,
    ) -> (SquareSet, LabelMap) {
        let turner = &self.stage.engine.turner;
        if camp.labels.len() == 1 || camp.officers == 1 || symmetry == Symmetry::IDENTITY {
            return (turner.squares(symmetry, officers), unturned);
        }
        let Turned { squares, forth, .. } = turner.officers(symmetry, officers);
        (squares, camp.reordering(forth, maps))
    }

    fn copy_all<V: Bytes<S>, const N: usize>(
        &self,
        maps: &LabelMaps,
        WriteScratch { rows, places }: &mut WriteScratch,
    ) {
        let (side, mut end) = (self.stage.side, 0);
        self.stage.simd.vectorize(
            #[inline(always)]
            || {
                for number in 0..places.len() + AHEAD {
                    if let Some(later) = places.get(number) {
                        side.prefetch_rows(
                            self.values.as_ptr().wrapping_add(later.start),
                            [side.band_of(later.found, 0); 2],
                        );
                    }
                    if let Some(number) = number.checked_sub(AHEAD) {
                        let (checks, to) =
                            (rows.blocks[number].checks, (&mut *rows.movers, &mut *rows.values));
                        end = self.copy::<V, N>(&places[number], checks, maps, to, end);
                        rows.ends[number] = end;
                    }
                }
            },
        );
    }

    /// Adds a block after so many rows, and tells how many there are then. What spills over the end of a row is
    /// overwritten by the next.
    #[inline(always)]
    fn copy<V: Bytes<S>, const N: usize>(
        &self,
        place: &BlockPlace,
        checks: Checks,
        maps: &LabelMaps,
        (movers, page): (&mut [u32], &mut [u8]),
        mut end: usize,
    ) -> usize {
        let (Stage { simd, side, .. }, layout) = (self.stage, self.layout);
        let (width, stride, values) = (layout.others.len(), side.waiter.stride, &self.values[place.start..]);
        let columns = RowShuffle::<V, N>::new(simd, maps.shuffles(place.maps[1]));
        let (first_band, words) = (side.band_of(place.found, 0), side.mover.words);
        for (word, slots) in maps.places(place.maps[0], layout.movers.len()).chunks(64).enumerate() {
            let legal = layout.non_checking.word(checks, word);
            for bit in worth_trying(legal, if N < LINE { slots.len() } else { 64 }) {
                let slot = slots[bit] as usize;
                let band = if words == 1 { first_band } else { side.band_of(place.found, slot / 64) };
                let (from, to) = (band.row(slot) * stride, end * width);
                if N == LINE && width > N {
                    page[to..to + width].fill(0);
                    columns.raise(simd, (page, to), (values, from));
                } else {
                    let row = columns.of(simd, &values[from..from + N].as_chunks().0[0]);
                    store(&mut page[to..to + N].as_chunks_mut::<N>().0[0], row);
                }
                movers[end] = (64 * word + bit) as u32;
                end += (legal >> bit & 1) as usize;
            }
        }
        end
    }
}

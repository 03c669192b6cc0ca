//! Taking the values of one page out of a slice, in the order of a file.

use super::locate::{BlockLocator, BlockPlace};
use crate::chess::Symmetry;
use crate::engine::kernel::{Bytes, Kernel, LINE, RowShuffle, by_width, store};
use crate::engine::layout::{LabelMaps, Stage};
use crate::format::Layout;
use crate::index::subsets::worth_trying;
use crate::index::{Block, Checks};

/// A block's rows are asked for this many blocks before they are taken.
const AHEAD: usize = 12;

/// A page in the making.
#[derive(Default)]
pub(crate) struct WriteScratch {
    pub(super) rows: PageRows,
    places: Vec<BlockPlace>,
}

/// The values of a page before they are compressed. The last two lists may go on past the last row.
#[derive(Default)]
pub(super) struct PageRows {
    /// How many rows it has.
    pub(super) length: usize,
    /// They may be left out if the counting does not need them.
    pub(super) blocks: Vec<Block>,
    /// For each of those, the row after its last.
    pub(super) ends: Vec<usize>,
    /// For each row, the place of the mover's label.
    pub(super) movers: Vec<u32>,
    pub(super) values: Vec<u8>,
}

impl PageRows {
    /// Starts a page. A row that is illegal may be copied into it too, before the next takes its place.
    pub(super) fn make_room(&mut self, layout: &Layout) {
        let most_rows = (layout.movers.len() << layout.shift) + 1;
        self.blocks.clear();
        self.ends.clear();
        self.movers.resize(most_rows, 0);
        self.values.resize(most_rows * layout.others.len() + LINE, 0);
    }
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
    /// No king of the waiter is in the lanes.
    pub(super) fn take(
        &self,
        page: usize,
        symmetry: Symmetry,
        maps: &mut LabelMaps,
        scratch: &mut WriteScratch,
    ) {
        let (Stage { simd, side, .. }, WriteScratch { rows, places }) = (self.stage, &mut *scratch);
        let (locator, turn) = (BlockLocator::new(self.stage, symmetry, maps), self.layout.numbering.turn);
        rows.make_room(self.layout);
        places.clear();
        simd.vectorize(
            #[inline(always)]
            || {
                self.layout.walk(
                    page,
                    #[inline(always)]
                    |block| {
                        let [mover, waiter] = block.lineups(turn);
                        places.push(locator.locate(mover, waiter, maps));
                        rows.blocks.push(*block);
                    },
                )
            },
        );
        rows.ends.resize(rows.blocks.len(), 0);
        by_width!(side.waiter.stride, self.copy_all(maps, scratch));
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
        rows.length = end;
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

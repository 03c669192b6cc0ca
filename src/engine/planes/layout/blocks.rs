//! Finding a tile's rows. Most of the mover's groups are in the waiter's way, so only the others have a block.

use std::ops::Range;

use crate::engine::kernel::{prefetch, prefetch_lines};
use crate::engine::layout::Band;
use crate::index::subsets::below;

/// The blocks of some tiles. Each has a set of the mover's groups, as bands whose "rows" are blocks.
#[derive(Default)]
pub(crate) struct BlockTable {
    sets: Vec<Band>,
    bands: Vec<Band>,
    /// How many rows each tile has.
    pub(crate) rows: Vec<usize>,
    sets_a_tile: usize,
    bands_a_block: usize,
}

impl BlockTable {
    /// Starts afresh, for so many tiles and groups of the mover.
    pub(crate) fn start(&mut self, tiles: usize, groups: usize, bands_a_block: usize) {
        (self.sets_a_tile, self.bands_a_block) = (groups.div_ceil(64), bands_a_block);
        self.bands.clear();
        self.rows.clear();
        self.rows.resize(tiles, 0);
        self.sets.clear();
        self.sets.resize(tiles * self.sets_a_tile, Band::default());
    }

    /// Adds one of a block's bands, with a set of rows. They come in their order.
    #[inline(always)]
    pub(crate) fn add(&mut self, tile: usize, group: usize, band: usize, rows: u64) {
        let (set, first_row) = (&mut self.sets[tile * self.sets_a_tile + group / 64], self.rows[tile]);
        if set.legal == 0 {
            set.first_row = self.bands.len() as u32;
        }
        if !set.has(group) {
            set.legal |= 1 << (group % 64);
            let empty = Band { legal: 0, first_row: first_row as u32 };
            self.bands.extend(std::iter::repeat_n(empty, self.bands_a_block));
        }
        let (end, at) =
            (first_row + rows.count_ones() as usize, self.bands.len() - self.bands_a_block + band);
        self.bands[at].legal = rows;
        self.bands[at + 1..].iter_mut().for_each(|later| later.first_row = end as u32);
        self.rows[tile] = end;
    }

    pub(crate) fn memory(&self) -> usize {
        (self.sets.capacity() + self.bands.capacity()) * size_of::<Band>()
    }

    pub(crate) fn of(&self, tile: usize) -> Blocks<'_> {
        let sets = &self.sets[tile * self.sets_a_tile..][..self.sets_a_tile];
        Blocks { sets, bands: &self.bands, bands_a_block: self.bands_a_block }
    }
}

/// Those of one tile.
#[derive(Clone, Copy, Default)]
pub(crate) struct Blocks<'a> {
    sets: &'a [Band],
    bands: &'a [Band],
    bands_a_block: usize,
}

impl<'a> Blocks<'a> {
    /// The place of the first band of a group's block, if it has one.
    #[inline(always)]
    pub(crate) fn place(&self, group: usize) -> Option<usize> {
        let set = *self.sets.get(group / 64)?;
        set.has(group).then(|| set.first_row as usize + below(set.legal, group % 64) * self.bands_a_block)
    }

    /// The band at such a place, or at one of those after it.
    #[inline(always)]
    pub(crate) fn band(&self, place: usize) -> Band {
        self.bands[place]
    }

    /// One of a group's bands, which may have no rows.
    #[inline(always)]
    pub(crate) fn find(&self, group: usize, word: usize) -> Band {
        // A branch on whether it has a block would be mispredicted.
        let set = self.sets[group / 64];
        let place = set.first_row as usize + below(set.legal, group % 64) * self.bands_a_block + word;
        let band = self.bands.get(place).copied().unwrap_or_default();
        Band { legal: band.legal & u64::from(set.has(group)).wrapping_neg(), ..band }
    }

    /// Each band that some groups have, after its group and its place in that.
    #[inline(always)]
    pub(crate) fn bands(self, groups: Range<usize>) -> impl Iterator<Item = (usize, usize, Band)> {
        let (mut next, end) = (groups.start / 64, groups.end.div_ceil(64).min(self.sets.len()));
        let (mut left, mut place, mut word) = (0u64, 0, 0);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    if left != 0 {
                        let found =
                            (64 * (next - 1) + left.trailing_zeros() as usize, word, self.bands[place]);
                        (place, word) = (place + 1, word + 1);
                        if word == self.bands_a_block {
                            (left, word) = (left & (left - 1), 0);
                        }
                        if groups.contains(&found.0) && found.2.legal != 0 {
                            return Some(found);
                        }
                    } else if next < end {
                        (left, place) = (self.sets[next].legal, self.sets[next].first_row as usize);
                        next += 1;
                    } else {
                        return None;
                    }
                }
            },
        )
    }

    /// Asks for what [`Blocks::place`] will read.
    #[inline(always)]
    pub(crate) fn prefetch_place(&self, group: usize) {
        prefetch(self.sets.as_ptr().cast(), group / 64 * size_of::<Band>());
    }

    /// Asks for a band.
    #[inline(always)]
    pub(crate) fn prefetch_band(&self, place: usize) {
        prefetch(self.bands.as_ptr().cast(), place * size_of::<Band>());
    }
}

/// A tile's blocks, and its bytes. Those go on for a vector.
#[derive(Clone, Copy, Default)]
pub(crate) struct TileBytes<'a> {
    pub(crate) blocks: Blocks<'a>,
    pub(crate) bytes: &'a [u8],
}

impl TileBytes<'_> {
    /// Asks for a band with so many runs.
    #[inline(always)]
    pub(crate) fn prefetch(&self, band: Band, runs: usize) {
        prefetch_lines(self.bytes.as_ptr(), band.first_row as usize * runs..band.end() * runs, runs * 3 / 4);
    }
}

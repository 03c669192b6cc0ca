//! The bands of a slice in memory.

use std::ops::Range;

use fearless_simd::Simd;

use super::men::{Barred, LaneMen};
use super::shape::PlaneShape;
use super::vectors::rows_in;
use crate::Result;
use crate::format::Pages;
use crate::format::planes::{PageBand, PlanePage};
use crate::store::Pack;

/// About what a page takes in memory, if a tile has all its lanes.
const PAGE_BYTES: usize = 48 << 10;

/// How a pack of planes cuts a slice into pages.
#[derive(Clone, Copy)]
pub(crate) struct Paging {
    blocks: usize,
    /// The blocks that a tile is given, and the pages that a placement is.
    stride: usize,
    pages: usize,
}

impl Paging {
    pub(crate) fn new(shape: &PlaneShape, shift: u8) -> Paging {
        let (blocks, groups) = (1 << shift, shape.sides[0].groups());
        let stride =
            if groups < blocks { groups.next_power_of_two() } else { groups.next_multiple_of(blocks) };
        let tiles =
            if shape.all_pawns() == 0 { shape.sides[1].waiting_tiles() } else { shape.sides[1].tiles() };
        Paging { blocks, stride, pages: (tiles * stride).div_ceil(blocks) }
    }

    /// About what the tiles that share their pages take in memory.
    pub(crate) fn bytes_a_part(self, shape: &PlaneShape) -> usize {
        PAGE_BYTES * shape.tables.lane_bytes / 8 * self.stride.div_ceil(self.blocks)
    }

    /// So many tiles share their pages.
    pub(crate) fn tiles(self) -> usize {
        self.blocks.div_ceil(self.stride)
    }
}

/// The bands of some consecutive tiles. Each has the number of its tile of the mover, and the bytes go on for a vector.
#[derive(Default)]
pub(crate) struct GridPart {
    pub(crate) tiles: Range<usize>,
    /// For each of those, where its bands end.
    ends: Vec<usize>,
    pub(crate) page: PlanePage,
}

impl GridPart {
    /// The places of a tile's bands.
    #[inline(always)]
    pub(crate) fn bands_of(&self, tile: usize) -> Range<usize> {
        let place = tile - self.tiles.start;
        (if place == 0 { 0 } else { self.ends[place - 1] })..self.ends[place]
    }

    pub(crate) fn has_bands_of(&self, other: &GridPart) -> bool {
        self.ends == other.ends && self.page.bands == other.page.bands
    }

    /// Gets the rows that have a legal position, with zeros in them.
    pub(crate) fn lay_out<S: Simd, const P: usize>(
        &mut self,
        simd: S,
        shape: &PlaneShape,
        [mover, waiting]: &mut [LaneMen; 2],
        barred: &mut Barred,
    ) {
        let (movers, mut end) = (&shape.sides[0], 0);
        self.page.bands.clear();
        self.ends.clear();
        simd.vectorize(
            #[inline(always)]
            || {
                for tile in self.tiles.clone() {
                    waiting.set(shape, 1, tile);
                    for numbers in movers.tiles_beside(shape.kings_against(waiting.kings), waiting.fixed) {
                        for number in numbers {
                            mover.set(shape, 0, number);
                            if let rows @ 1.. =
                                rows_in::<S, P>(&barred.others::<S, 0, P>(simd, shape, [mover, waiting]))
                            {
                                self.page.bands.push(PageBand { number: number as u32, start: end, rows });
                                end += 2 * P * rows.count_ones() as usize;
                            }
                        }
                    }
                    self.ends.push(self.page.bands.len());
                }
            },
        );
        self.page.bytes.clear();
        self.page.bytes.resize(end + 64, 0);
    }

    /// Gets its bands from a pack. Its tiles are those that share some pages.
    pub(crate) fn decode(&mut self, pack: &Pack, shape: &PlaneShape, paging: Paging) -> Result<()> {
        let (movers, first, mut fits) = (&shape.sides[0], shape.placement * paging.pages, true);
        let pages = first + self.tiles.start * paging.stride / paging.blocks
            ..first + (self.tiles.end * paging.stride).div_ceil(paging.blocks);
        let (GridPart { tiles, ends, page }, mut known) = (self, 0);
        ends.clear();
        page.clear();
        pack.add_planes(pages, page, |number, page| {
            for (place, band) in page.bands.iter_mut().enumerate().skip(known) {
                let block = (number - first) * paging.blocks + band.number as usize / movers.words;
                let (tile, group) = (block / paging.stride, block % paging.stride);
                fits &= tile < tiles.end && group < movers.groups();
                band.number = (group * movers.words) as u32 + band.number % movers.words as u32;
                ends.resize(tile - tiles.start, place);
            }
            known = page.bands.len();
        })?;
        ends.resize(tiles.len(), known);
        page.bytes.extend([0; 64]);
        if fits { Ok(()) } else { Err(pack.misshapen()) }
    }
}

/// Some or all tiles of a slice.
#[derive(Default)]
pub(crate) struct BandGrid {
    pub(crate) parts: Vec<GridPart>,
}

impl BandGrid {
    /// Gets parts for some tiles, with so many in each. Their bands are still to be made.
    pub(crate) fn cut(&mut self, tiles: Range<usize>, together: usize) {
        self.parts.resize_with(tiles.len().div_ceil(together), GridPart::default);
        for (part, start) in self.parts.iter_mut().zip(tiles.clone().step_by(together)) {
            part.tiles = start..tiles.end.min(start + together);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.parts
            .iter()
            .map(|part| {
                part.page.bytes.len()
                    + part.page.bands.len() * (size_of::<PageBand>() + size_of::<ColumnBand>())
            })
            .sum()
    }
}

/// A band, as one of those that have the same tile of the mover.
#[derive(Clone, Copy, Default)]
pub(crate) struct ColumnBand {
    pub(crate) rows: u64,
    pub(crate) start: usize,
    pub(crate) part: u32,
    pub(crate) tile: u32,
}

/// The bands of a grid by their tile of the mover.
#[derive(Default)]
pub(crate) struct BandColumns {
    starts: Vec<usize>,
    bands: Vec<ColumnBand>,
}

impl BandColumns {
    pub(crate) fn list(&mut self, shape: &PlaneShape, grid: &BandGrid) {
        self.starts.clear();
        self.starts.resize(shape.sides[0].tiles() + 2, 0);
        grid.parts
            .iter()
            .flat_map(|part| &part.page.bands)
            .for_each(|band| self.starts[band.number as usize + 2] += 1);
        (1..self.starts.len()).for_each(|place| self.starts[place] += self.starts[place - 1]);
        self.bands.resize(self.starts[self.starts.len() - 1], ColumnBand::default());
        for (number, part) in (0..).zip(&grid.parts) {
            for tile in part.tiles.clone() {
                for &PageBand { number: column, start, rows } in &part.page.bands[part.bands_of(tile)] {
                    let next = &mut self.starts[column as usize + 1];
                    self.bands[*next] = ColumnBand { rows, start, part: number, tile: tile as u32 };
                    *next += 1;
                }
            }
        }
    }

    #[inline(always)]
    pub(crate) fn of(&self, column: usize) -> &[ColumnBand] {
        &self.bands[self.starts[column]..self.starts[column + 1]]
    }
}

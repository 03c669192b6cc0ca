//! Finding the positions after some moves, for the lanes of one tile.

use fearless_simd::Simd;

use super::hops::{HopList, HopMaker};
use super::listing::Way;
use crate::verify::bulk::planes::layout::vectors::{PlaneBits, among, ask_for, empty, read, transposed};
use crate::verify::bulk::planes::layout::{BandColumns, BandGrid, ColumnBand};

/// Bands are asked for so many tiles before they are read.
const AHEAD: usize = 8;

/// Some tiles of the positions after some moves.
#[derive(Clone, Copy)]
pub(crate) struct ChildSource<'a> {
    pub(crate) way: Way<'a>,
    pub(crate) grid: &'a BandGrid,
    pub(crate) columns: &'a BandColumns,
}

/// A band that has rows for some of our lanes.
#[derive(Clone, Copy)]
struct FoundBand {
    band: ColumnBand,
    hop: u32,
    /// One more than the place of another with the same tile, or else zero.
    other: u32,
}

/// What one thread needs for that.
#[derive(Default)]
pub(crate) struct ChildFinder {
    maker: HopMaker,
    hops: HopList,
    found: Vec<FoundBand>,
    /// For each tile of the source, the latest of those as [`FoundBand::other`] has it; and the tiles that have any.
    latest: Vec<u32>,
    tiles: Vec<u32>,
}

impl ChildFinder {
    /// Visits each wanted tile of a source that has children of one of ours. It gives the first planes of those, with a
    /// row for each of their lanes, and with our lanes.
    #[inline(always)]
    pub(crate) fn each<S: Simd, const PLANES: usize>(
        &mut self,
        simd: S,
        source: &ChildSource,
        tile: usize,
        is_wanted: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize, [PlaneBits<S>; PLANES]),
    ) {
        self.find(source, tile, is_wanted);
        let (ChildFinder { maker, hops, found, latest, tiles }, width) =
            (self, source.way.after.tables.lane_bytes);
        let bytes = |band: &ColumnBand| &source.grid.parts[band.part as usize].page.bytes[band.start..];
        let mut asked = 0;
        for (place, &theirs) in tiles.iter().enumerate() {
            while asked < tiles.len().min(place + AHEAD) {
                let band = &found[latest[tiles[asked] as usize] as usize - 1].band;
                ask_for(bytes(band), band.rows, width);
                asked += 1;
            }
            let (mut planes, mut next) =
                ([empty(simd); PLANES], std::mem::take(&mut latest[theirs as usize]));
            while let Some(FoundBand { band, hop, other }) =
                next.checked_sub(1).map(|place| &found[place as usize])
            {
                let picks = among(simd, band.rows, maker.picks(&hops.of(tile)[*hop as usize]));
                for plane in 0..PLANES {
                    let rows = match width {
                        2 => read::<S, 2>(simd, bytes(band), band.rows, plane, picks),
                        _ => read::<S, 8>(simd, bytes(band), band.rows, plane, picks),
                    };
                    for byte in 0..8 {
                        planes[plane][byte] |= rows[byte];
                    }
                }
                next = *other;
            }
            for plane in 0..PLANES {
                planes[plane] = transposed(simd, &planes[plane]);
            }
            visit(theirs as usize, planes);
        }
    }

    #[inline(always)]
    fn find(
        &mut self,
        ChildSource { way, columns, .. }: &ChildSource,
        tile: usize,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        let (ChildFinder { maker, hops, found, latest, tiles }, theirs) = (self, &way.after.sides[1]);
        way.list_waiting_hops(tile, maker, hops);
        latest.resize(latest.len().max(theirs.tiles()), 0);
        found.clear();
        tiles.clear();
        for (number, hop) in (0..).zip(hops.of(tile)) {
            let victim = hop.victim();
            for &band in columns.of(hop.tiles[1] as usize) {
                let other = latest[band.tile as usize];
                let has_capturer =
                    victim == 0 || victim & theirs.group((band.tile / theirs.words as u32) as usize).any != 0;
                if has_capturer && (other != 0 || is_wanted(band.tile as usize)) {
                    found.push(FoundBand { band, hop: number, other });
                    latest[band.tile as usize] = found.len() as u32;
                    if other == 0 {
                        tiles.push(band.tile);
                    }
                }
            }
        }
    }
}

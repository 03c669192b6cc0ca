//! How the lanes of a block lie in memory.
//!
//! A lane is a pair of labels, White's and Black's. A small block is one flat row of them. A large
//! one is a matrix with a row for each label of one side, so that this side's moves pick whole rows
//! and the other side's shuffle every row alike. The matrix is cut into *tiles* one vector wide,
//! which lie one after another. One row of one tile is a *vector*: 64 lanes, and one cache line.

use crate::Color;
use crate::engine::kernel::LANES;

/// A power of two up to 64, or else a multiple of 64: nothing of that length straddles a vector.
fn padded(length: usize) -> usize {
    if length < LANES { length.next_power_of_two() } else { length.next_multiple_of(LANES) }
}

/// Where a vector is in its block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub(crate) tile: u32,
    pub(crate) row: u32,
}

impl Spot {
    pub(crate) const FIRST: Spot = Spot { tile: 0, row: 0 };
}

/// The dimensions of a block.
#[derive(Clone, Copy)]
pub(crate) struct Dimensions {
    /// The side whose labels are the rows, unless the block is flat or has king lanes.
    pub(crate) row_side: Option<Color>,
    pub(crate) rows: usize,
    pub(crate) tiles: usize,
    /// The bytes of a vector: 64, unless a row is shorter than that.
    pub(crate) width: usize,
}

impl Dimensions {
    /// The best dimensions for this many labels of each colour.
    pub(crate) fn choose(labels: [usize; 2]) -> Dimensions {
        let columns = |row_side: Color| labels[!row_side as usize];
        let room = |row_side| columns(row_side).next_multiple_of(LANES);
        let is_snug = |&row_side: &Color| 4 * room(row_side) <= 5 * columns(row_side);
        let (lanes, fewer) = (labels[0] * labels[1], labels[0].min(labels[1]));
        // Few columns are best, because then a move needs few shuffles.
        let snug = Color::BOTH.into_iter().filter(is_snug).min_by_key(|&side| columns(side));
        let least_room = || Color::BOTH.into_iter().min_by_key(|&side| room(side) * labels[side as usize]);
        let row_side = match lanes {
            ..=256 if fewer.is_power_of_two() => None,
            ..=4096 => snug,
            _ => snug.or_else(least_room),
        };
        Dimensions::with_rows(row_side, labels)
    }

    pub(crate) fn with_rows(row_side: Option<Color>, labels: [usize; 2]) -> Dimensions {
        let rows = row_side.map_or(1, |side| labels[side as usize]);
        let columns = padded(labels[0] * labels[1] / rows);
        Dimensions { row_side, rows, tiles: columns.div_ceil(LANES), width: columns.min(LANES) }
    }

    /// Those of king lanes, with a row for each pair of labels and a column for each square.
    pub(crate) fn of_king_lanes(labels: [usize; 2], squares: usize) -> Dimensions {
        Dimensions {
            row_side: None,
            rows: labels[0] * labels[1],
            tiles: 1,
            width: padded(squares).max(LANES / 2),
        }
    }

    /// The vectors of a block.
    #[inline(always)]
    pub(crate) fn vectors(self) -> usize {
        self.tiles * self.rows
    }

    /// The bytes of a block.
    #[inline(always)]
    pub(crate) fn size(self) -> usize {
        self.vectors() * self.width
    }

    /// Every vector of a block, in their order.
    pub(crate) fn spots(self) -> impl Iterator<Item = Spot> {
        (0..self.tiles as u32).flat_map(move |tile| (0..self.rows as u32).map(move |row| Spot { tile, row }))
    }

    /// The number of a vector in its block.
    #[inline(always)]
    pub(crate) fn vector(self, spot: Spot) -> usize {
        spot.tile as usize * self.rows + spot.row as usize
    }

    /// The offset in a block of a column's lane in the first row.
    pub(super) fn offset(self, column: usize) -> u32 {
        (column / LANES * self.rows * LANES + column % LANES) as u32
    }

    /// The column of the lane at an offset.
    pub(crate) fn column(self, offset: usize) -> usize {
        offset / self.width / self.rows * LANES + offset % self.width
    }
}

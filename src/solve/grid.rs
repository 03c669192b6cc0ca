//! How the lanes of a block lie in memory.
//!
//! A lane is a pair of labels, White's and Black's. A small block is one flat row of them. A large
//! one is a matrix with a row for each label of one side, so that this side's moves pick whole rows
//! and the other side's shuffle every row alike. The matrix is cut into *tiles* one vector wide,
//! which lie one after another. One row of one tile is a *line*: a vector, and a cache line.

use rustc_hash::FxHashMap;

use super::kernel::LANES;
use crate::index::{Checks, Harmless, Label, Labels};
use crate::{Army, Color};

pub(super) const COLORS: [Color; 2] = [Color::White, Color::Black];

/// A power of two up to 64, or else a multiple of 64: nothing of that length straddles a vector.
fn padded(length: usize) -> usize {
    if length < LANES { length.next_power_of_two() } else { length.next_multiple_of(LANES) }
}

/// The dimensions of a block.
#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    /// The side whose labels are the rows, unless the block is flat.
    pub(super) row_side: Option<Color>,
    pub(super) rows: usize,
    pub(super) tiles: usize,
    /// The bytes of a line: a whole vector, unless a row is shorter than that.
    pub(super) width: usize,
}

impl Dimensions {
    /// The best dimensions for this many labels of each colour.
    pub(super) fn choose(labels: [usize; 2]) -> Dimensions {
        let columns = |row_side: Color| labels[!row_side as usize];
        let room = |row_side| columns(row_side).next_multiple_of(LANES);
        let is_snug = |&row_side: &Color| 4 * room(row_side) <= 5 * columns(row_side);
        let row_side = match labels[0] * labels[1] {
            ..=256 => None,
            // Few columns are best, because then a move needs few shuffles.
            lanes => COLORS.into_iter().filter(is_snug).min_by_key(|&side| columns(side)).or_else(|| {
                COLORS
                    .into_iter()
                    .min_by_key(|&side| room(side) * labels[side as usize])
                    .filter(|_| lanes > 4096)
            }),
        };
        Dimensions::with_rows(row_side, labels)
    }

    pub(super) fn with_rows(row_side: Option<Color>, labels: [usize; 2]) -> Dimensions {
        let rows = row_side.map_or(1, |side| labels[side as usize]);
        let columns = padded(labels[0] * labels[1] / rows);
        Dimensions { row_side, rows, tiles: columns.div_ceil(LANES), width: columns.min(LANES) }
    }

    /// The lines of a block.
    #[inline(always)]
    pub(super) fn lines(self) -> usize {
        self.tiles * self.rows
    }

    /// The bytes of a block.
    #[inline(always)]
    pub(super) fn size(self) -> usize {
        self.lines() * self.width
    }

    /// The tile and the row of a line of a block.
    #[inline(always)]
    pub(super) fn tile_and_row(self, line: usize) -> (usize, usize) {
        ((line as u32 / self.rows as u32) as usize, (line as u32 % self.rows as u32) as usize)
    }

    /// Splits some lines, a bit each from `first_line` on, by word and by block. An item has the
    /// block, the word and its part of the word's bits.
    #[inline(always)]
    pub(super) fn blocks_among(
        self,
        first_line: usize,
        lines: &[u64],
    ) -> impl Iterator<Item = (usize, usize, u64)> {
        let (mut next, mut left) = (0, 0u64);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while left == 0 {
                    (left, next) = (*lines.get(next)?, next + 1);
                }
                let (word, first) = (next - 1, first_line + 64 * (next - 1));
                let line = first + left.trailing_zeros() as usize;
                let block = if self.lines() == 1 { line } else { line / self.lines() };
                let bits = left & u64::MAX >> (64 - ((block + 1) * self.lines() - first).min(64));
                left ^= bits;
                Some((block, word, bits))
            },
        )
    }

    /// The offset in a block of a column's lane in the first row.
    fn offset(self, column: usize) -> u32 {
        (column / LANES * self.rows * LANES + column % LANES) as u32
    }

    /// The column of the lane at an offset.
    pub(super) fn column(self, offset: usize) -> usize {
        offset / self.width / self.rows * LANES + offset % self.width
    }
}

/// The lanes of a block. Each array is by colour.
pub(super) struct Grid {
    pub(super) dimensions: Dimensions,
    pub(super) labels: [Labels; 2],
    /// For each label, its part of a lane's offset in the block.
    pub(super) offsets: [Vec<u32>; 2],
    by_label: [FxHashMap<Label, u32>; 2],
    /// For each column, the places of its labels; the row side's is left at zero.
    by_lane: Vec<[u32; 2]>,
}

impl Grid {
    pub(super) fn new(armies: [&[Army]; 2], dimensions: impl FnOnce([usize; 2]) -> Dimensions) -> Grid {
        let labels = armies.map(Labels::new);
        let dimensions = dimensions([labels[0].len(), labels[1].len()]);
        let minor = usize::from(labels[1].len() <= labels[0].len());
        let offsets = COLORS.map(|side| match dimensions.row_side {
            Some(rows) if rows == side => {
                (0..dimensions.rows).map(|row| (row * dimensions.width) as u32).collect()
            }
            None if side as usize != minor => by_army(&labels[side as usize], labels[minor].len()),
            _ => by_army(&labels[side as usize], 1)
                .into_iter()
                .map(|at| dimensions.offset(at as usize))
                .collect(),
        });
        let by_label = [0, 1]
            .map(|side| labels[side].all().iter().copied().zip(offsets[side].iter().copied()).collect());
        let in_strip = |side: Color| {
            let count = if dimensions.row_side == Some(side) { 1 } else { usize::MAX };
            (0..).zip(&offsets[side as usize]).take(count)
        };
        let mut by_lane = vec![[0; 2]; dimensions.tiles * dimensions.width];
        for (white, at) in in_strip(Color::White) {
            in_strip(Color::Black).for_each(|(black, other)| {
                by_lane[dimensions.column((at + other) as usize)] = [white, black]
            });
        }
        Grid { dimensions, labels, offsets, by_label, by_lane }
    }

    /// The places of the labels of the lane at an offset.
    pub(super) fn labels_at(&self, offset: usize) -> [usize; 2] {
        let mut places = self.by_lane[self.dimensions.column(offset)].map(|place| place as usize);
        if let Some(side) = self.dimensions.row_side {
            places[side as usize] = offset / self.dimensions.width % self.dimensions.rows;
        }
        places
    }

    /// The offset of a label that the grid has.
    pub(super) fn offset(&self, side: Color, label: Label) -> u32 {
        self.by_label[side as usize][&label]
    }

    /// A side's labels with their offsets.
    pub(super) fn placed(&self, side: Color) -> impl Iterator<Item = (usize, Label)> + Clone + '_ {
        let offsets = self.offsets[side as usize].iter().map(|&offset| offset as usize);
        offsets.zip(self.labels[side as usize].all().iter().copied())
    }
}

/// Offsets for labels that take `width` bytes each.
///
/// A move never changes an army, only the order of its officers. So each army's labels are kept
/// together, and inside one vector where they fit, and a move needs just one shuffle a vector.
fn by_army(labels: &Labels, width: usize) -> Vec<u32> {
    let bytes = |owner: usize| Labels::count(labels.armies()[owner]) as usize * width;
    let mut left: Vec<(usize, usize)> =
        (0..labels.armies().len()).map(|owner| (bytes(owner), owner)).collect();
    left.sort_unstable();
    let (mut next, mut end) = (vec![0; left.len()], 0);
    while !left.is_empty() {
        let fitting = left.partition_point(|&(bytes, _)| bytes <= LANES - end % LANES);
        let (bytes, owner) = left.remove(if fitting == 0 { left.len() } else { fitting } - 1);
        (next[owner], end) = (end, end + bytes);
    }
    let place = |&owner: &u16| {
        next[usize::from(owner)] += width;
        (next[usize::from(owner)] - width) as u32
    };
    labels.owners().iter().map(place).collect()
}

/// Which lanes of a block are legal.
pub(super) struct Legality {
    row_side: Option<Color>,
    /// By colour: over the rows for the row side, and over the columns otherwise.
    harmless: [Harmless; 2],
}

impl Legality {
    pub(super) fn new(grid: &Grid) -> Legality {
        let dimensions @ Dimensions { row_side, rows, tiles, width } = grid.dimensions;
        let harmless = COLORS.map(|side| {
            let (officers, placed) = (grid.labels[side as usize].officers(), grid.placed(side));
            match row_side {
                Some(row_side) if row_side == side => {
                    Harmless::new(officers, rows, placed.map(|(at, label)| (at / width, label)))
                }
                Some(_) => Harmless::new(
                    officers,
                    tiles * width,
                    placed.map(|(at, label)| (dimensions.column(at), label)),
                ),
                None => {
                    let lanes = placed.flat_map(|(at, label)| {
                        grid.placed(!side).map(move |(other, _)| (at + other, label))
                    });
                    Harmless::new(officers, tiles * width, lanes)
                }
            }
        });
        Legality { row_side, harmless }
    }

    /// Of the 64 rows from `64 * band` on, those that have legal lanes.
    #[inline(always)]
    pub(super) fn rows(&self, turn: Color, checks: Checks, band: usize) -> u64 {
        self.row_side.map_or(1, |side| self.word(side, turn, checks, band))
    }

    /// The legal lanes in one tile of such a row.
    #[inline(always)]
    pub(super) fn lanes(&self, turn: Color, checks: Checks, tile: usize) -> u64 {
        self.word(self.row_side.map_or(turn, |side| !side), turn, checks, tile)
    }

    #[inline(always)]
    fn word(&self, side: Color, turn: Color, checks: Checks, word: usize) -> u64 {
        self.harmless[side as usize].word(if side == turn { checks } else { Checks(0) }, word)
    }
}

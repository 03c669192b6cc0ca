//! How the lanes of a block lie in memory.
//!
//! A lane is a pair of labels, White's and Black's. A small block is one flat *strip* of them. A
//! large one is a matrix with a strip for each label of one side, so that this side's moves pick
//! whole rows and the other side's shuffle every row alike.

use rustc_hash::FxHashMap;

use super::kernel::LANES;
use crate::index::{Checks, Harmless, Label, Labels};
use crate::{Army, Color};

pub(super) const COLORS: [Color; 2] = [Color::White, Color::Black];

/// A power of two up to 64, or else a multiple of 64: nothing of that length straddles a vector.
pub(super) fn padded(length: usize) -> usize {
    if length < LANES { length.next_power_of_two() } else { length.next_multiple_of(LANES) }
}

/// The dimensions of a block.
#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    /// The side whose labels are the rows, unless the block is flat.
    pub(super) row_side: Option<Color>,
    pub(super) rows: usize,
    /// The bytes of a row.
    pub(super) strip: usize,
}

impl Dimensions {
    /// The best dimensions for this many labels of each colour.
    pub(super) fn choose(labels: [usize; 2]) -> Dimensions {
        let columns = |row_side: Color| labels[!row_side as usize];
        let room = |row_side| columns(row_side).next_multiple_of(LANES);
        let is_snug = |&row_side: &Color| 4 * room(row_side) <= 5 * columns(row_side);
        let row_side = match labels[0] * labels[1] {
            ..=256 => None,
            // Short rows are best, because a row is the least that is recomputed.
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
        Dimensions { row_side, rows, strip: padded(labels[0] * labels[1] / rows) }
    }

    /// The bytes of a block.
    #[inline(always)]
    pub(super) fn size(self) -> usize {
        self.rows * self.strip
    }

    /// Rows are handled in *bands* of 64, so that a set of them is one word.
    #[inline(always)]
    pub(super) fn bands(self) -> usize {
        self.rows.div_ceil(64)
    }

    /// The vectors of a row, the only one of which may be short.
    #[inline(always)]
    pub(super) fn vectors(self) -> usize {
        self.strip.div_ceil(LANES)
    }
}

/// The lanes of a block. Each array is by colour.
pub(super) struct Grid {
    pub(super) dimensions: Dimensions,
    pub(super) labels: [Labels; 2],
    /// For each label, its part of a lane's offset in the block.
    pub(super) offsets: [Vec<u32>; 2],
    by_label: [FxHashMap<Label, u32>; 2],
    /// For each lane of a strip, the places of its labels; the row side's is left at zero.
    by_lane: Vec<[u32; 2]>,
}

impl Grid {
    pub(super) fn new(armies: [&[Army]; 2], dimensions: impl FnOnce([usize; 2]) -> Dimensions) -> Grid {
        let labels = armies.map(Labels::new);
        let dimensions = dimensions([labels[0].len(), labels[1].len()]);
        let minor = usize::from(labels[1].len() <= labels[0].len());
        let offsets = COLORS.map(|side| match dimensions.row_side {
            Some(rows) if rows == side => {
                (0..dimensions.rows).map(|row| (row * dimensions.strip) as u32).collect()
            }
            None if side as usize != minor => by_army(&labels[side as usize], labels[minor].len()),
            _ => by_army(&labels[side as usize], 1),
        });
        let by_label = [0, 1]
            .map(|side| labels[side].all().iter().copied().zip(offsets[side].iter().copied()).collect());
        let in_strip = |side: Color| {
            let count = if dimensions.row_side == Some(side) { 1 } else { usize::MAX };
            (0..).zip(&offsets[side as usize]).take(count)
        };
        let mut by_lane = vec![[0; 2]; dimensions.strip];
        for (white, at) in in_strip(Color::White) {
            in_strip(Color::Black).for_each(|(black, other)| by_lane[(at + other) as usize] = [white, black]);
        }
        Grid { dimensions, labels, offsets, by_label, by_lane }
    }

    /// The places of the labels of the lane at an offset.
    pub(super) fn labels_at(&self, offset: usize) -> [usize; 2] {
        let mut places = self.by_lane[offset % self.dimensions.strip].map(|place| place as usize);
        if let Some(side) = self.dimensions.row_side {
            places[side as usize] = offset / self.dimensions.strip;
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
    /// By colour: over the rows for the row side, and over the lanes of a strip otherwise.
    harmless: [Harmless; 2],
}

impl Legality {
    pub(super) fn new(grid: &Grid) -> Legality {
        let Dimensions { row_side, rows, strip } = grid.dimensions;
        let harmless = COLORS.map(|side| {
            let (officers, placed) = (grid.labels[side as usize].officers(), grid.placed(side));
            match row_side {
                Some(row_side) if row_side == side => {
                    Harmless::new(officers, rows, placed.map(|(at, label)| (at / strip, label)))
                }
                Some(_) => Harmless::new(officers, strip, placed),
                None => {
                    let lanes = placed.flat_map(|(at, label)| {
                        grid.placed(!side).map(move |(other, _)| (at + other, label))
                    });
                    Harmless::new(officers, strip, lanes)
                }
            }
        });
        Legality { row_side, harmless }
    }

    /// The rows of a band that have legal lanes.
    #[inline(always)]
    pub(super) fn rows(&self, turn: Color, checks: Checks, band: usize) -> u64 {
        self.row_side.map_or(1, |side| self.word(side, turn, checks, band))
    }

    /// The legal lanes in one vector of such a row.
    #[inline(always)]
    pub(super) fn lanes(&self, turn: Color, checks: Checks, vector: usize) -> u64 {
        self.word(self.row_side.map_or(turn, |side| !side), turn, checks, vector)
    }

    #[inline(always)]
    fn word(&self, side: Color, turn: Color, checks: Checks, word: usize) -> u64 {
        self.harmless[side as usize].word(if side == turn { checks } else { Checks(0) }, word)
    }
}

//! Which pair of labels each lane of a block stands for.

use rustc_hash::FxHashMap;

use super::block::Dimensions;
use crate::engine::kernel::{LANES, NARROW};
use crate::index::{Label, Labels};
use crate::{Army, Color};

/// The lanes of a block. Each array is by colour.
pub(crate) struct Lanes {
    pub(crate) dimensions: Dimensions,
    pub(crate) labels: [Labels; 2],
    /// For each label, its part of a lane's offset in the block.
    pub(crate) offsets: [Vec<u32>; 2],
    /// Whether the columns of each table lie in one tile, so that no quiet move takes a lane to another.
    pub(crate) is_closed: bool,
    by_label: [FxHashMap<Label, u32>; 2],
    /// For each column, the places of its labels; the row side's is left at zero.
    by_lane: Vec<[u32; 2]>,
}

impl Lanes {
    pub(crate) fn new(armies: [&[Army]; 2], dimensions: impl FnOnce([usize; 2]) -> Dimensions) -> Lanes {
        let labels = armies.map(Labels::new);
        let dimensions = dimensions([labels[0].len(), labels[1].len()]);
        let minor = usize::from(labels[1].len() <= labels[0].len());
        let offsets = Color::BOTH.map(|side| match dimensions.row_side {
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
        let (mut tiles, mut is_closed) = (FxHashMap::default(), true);
        for (white, at) in in_strip(Color::White) {
            in_strip(Color::Black).for_each(|(black, other)| {
                let column = dimensions.column((at + other) as usize);
                let table = [labels[0].owners()[white as usize], labels[1].owners()[black as usize]];
                is_closed &= *tiles.entry(table).or_insert(column / LANES) == column / LANES;
                by_lane[column] = [white, black];
            });
        }
        Lanes { dimensions, labels, offsets, is_closed, by_label, by_lane }
    }

    /// The places of the labels of the lane at an offset.
    pub(crate) fn labels_at(&self, offset: usize) -> [usize; 2] {
        let mut places = self.by_lane[self.dimensions.column(offset)].map(|place| place as usize);
        if let Some(side) = self.dimensions.row_side {
            places[side as usize] = offset / self.dimensions.width % self.dimensions.rows;
        }
        places
    }

    /// A label's part of a lane's offset. The label must be one of the side's.
    pub(crate) fn offset(&self, side: Color, label: Label) -> u32 {
        self.by_label[side as usize][&label]
    }

    /// A side's labels with their offsets.
    pub(crate) fn placed(&self, side: Color) -> impl Iterator<Item = (usize, Label)> + Clone + '_ {
        let offsets = self.offsets[side as usize].iter().map(|&offset| offset as usize);
        offsets.zip(self.labels[side as usize].all().iter().copied())
    }
}

/// Offsets for labels that take `width` bytes each.
///
/// A move never changes an army, only the order of its officers. So each army's labels are kept
/// together, and inside one vector where they fit, and a move needs just one shuffle a vector. With AVX2
/// that shuffle is cheaper if they are inside one quarter of it too.
fn by_army(labels: &Labels, width: usize) -> Vec<u32> {
    let sizes = Vec::from_iter(labels.armies().iter().map(|&army| Labels::count(army) as usize * width));
    let is_whole = |(start, size): (&usize, &usize)| start % LANES + size <= LANES;
    let in_quarters = sizes.iter().all(|&size| size <= LANES).then(|| packed(&sizes, &[NARROW, LANES]));
    let in_quarters = in_quarters.filter(|starts| starts.iter().zip(&sizes).all(is_whole));
    let mut next = in_quarters.unwrap_or_else(|| packed(&sizes, &[LANES]));
    let place = |&owner: &u16| {
        next[usize::from(owner)] += width;
        (next[usize::from(owner)] - width) as u32
    };
    labels.owners().iter().map(place).collect()
}

/// The starts of some runs of bytes, with no gaps. Next comes the largest that still fits in the first of some
/// `units` in which any does.
fn packed(sizes: &[usize], units: &[usize]) -> Vec<usize> {
    let mut left: Vec<(usize, usize)> = sizes.iter().copied().zip(0..).collect();
    left.sort_unstable();
    let (mut starts, mut end) = (vec![0; sizes.len()], 0);
    while !left.is_empty() {
        let fitting =
            |unit: &usize| left.partition_point(|&(size, _)| size <= unit - end % unit).checked_sub(1);
        let (size, run) = left.remove(units.iter().find_map(fitting).unwrap_or(left.len() - 1));
        (starts[run], end) = (end, end + size);
    }
    starts
}

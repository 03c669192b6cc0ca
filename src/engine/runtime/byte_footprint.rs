//! How large a batch with a byte for each position is, and how much memory it takes.

use super::batch_size::{BatchSize, Placings};
use super::counters::{COPIES, COUNTERS};
use super::legal_share::legal_labels;
use crate::Army;
use crate::engine::kernel::{LINE, padded, strip_bytes};
use crate::engine::layout::{Band, Group, KingLanes, LabelMaps};
use crate::format::{Layout, TableSet};
use crate::index::subsets::choose;

/// How many entries are compressed before they are written, in their fixed order.
pub(crate) const WINDOW: usize = 4 << 20;
/// With a king in the lanes, a thread decodes about so much of a subtable at a time.
pub(crate) const SHEAF_BYTES: usize = 6 << 20;
/// A group with a larger buffer is visited by all threads together, and not by one.
pub(crate) const LARGEST_OWN_BUFFER: usize = 12 << 20;
/// A change takes 32 bytes, in a list that may be twice as long as it needs to be.
const BYTES_A_CHANGE: f64 = 48.0;
/// The rows of one slice may be this many times the mean.
const MARGIN: f64 = 1.08;

/// Following this many changes back takes about as long as a dense visit to some rows of so many bytes.
#[inline(always)]
pub(crate) fn most_changes(rows: f64, stride: f64) -> f64 {
    rows * (stride + 24.0) / 640.0
}

/// The size of a slice with one side to move. The figures are estimates, which do not overflow.
#[derive(Clone, Copy)]
pub(crate) struct SideSize {
    pub(crate) groups: f64,
    /// Those that have no two men on one square.
    pub(crate) blocks: f64,
    pub(crate) rows: f64,
    /// The bytes of a row.
    pub(crate) stride: f64,
    /// The bytes of the buffer for one group.
    pub(crate) buffer: f64,
    bands: f64,
    homes: f64,
}

/// How large a batch is with some kings in the lanes.
#[derive(Clone, Copy)]
pub(crate) struct ByteFootprint {
    pub(crate) lanes: KingLanes,
    /// By the colour to move.
    pub(crate) sides: [SideSize; 2],
    size: BatchSize,
    officers: [usize; 2],
}

impl ByteFootprint {
    pub(crate) fn new(lanes: KingLanes, batch: &TableSet, size: BatchSize) -> ByteFootprint {
        let (armies, labels) = ([&batch.movers, &batch.others], size.labels);
        let side = |mover: usize| {
            SideSize::new(batch, armies[mover], [labels[mover], labels[1 - mover]], lanes.0[1 - mover])
        };
        ByteFootprint {
            lanes,
            sides: [side(0), side(1)],
            size,
            officers: armies.map(|armies| armies[0].officers()),
        }
    }

    fn sum(&self, of_side: impl Fn(&SideSize) -> f64) -> f64 {
        self.sides.iter().map(of_side).sum()
    }

    /// The bytes of both sides' values in a slice.
    pub(crate) fn slice_bytes(&self) -> u128 {
        self.sum(|side| side.rows * side.stride) as u128
    }

    /// The bytes of the bands, and those of the values and the exits.
    pub(crate) fn arenas(&self) -> [u128; 2] {
        let rows = self.sum(|side| MARGIN * side.rows * side.stride + side.groups * (2 * LINE) as f64);
        [self.sum(|side| MARGIN * side.bands * size_of::<Band>() as f64), 2.0 * rows]
            .map(|bytes| bytes as u128)
    }

    /// How many of the threads can share a slice. Waking them costs more than a small one does.
    pub(crate) fn threads(&self, all: usize) -> u128 {
        if self.sum(|side| side.rows * (side.stride + 32.0)) > f64::from(512 << 10) { all as u128 } else { 1 }
    }

    /// The memory that solving takes.
    pub(crate) fn memory(&self, threads: usize) -> u128 {
        // A group's rows are numbered in 32 bits.
        if self.sides.iter().any(|side| side.buffer / side.stride >= f64::from(u32::MAX)) {
            return u128::MAX;
        }
        let groups = self.sum(|side| side.groups * (size_of::<Group>() + 192) as f64 + 8.0 * side.homes);
        let changes = self.sum(|side| most_changes(side.rows, side.stride) * BYTES_A_CHANGE);
        let moves =
            (0..2).map(|side| self.size.labels[side] as f64 * (64 + 12 * self.officers[side].pow(2)) as f64);
        let pages = self.size.geometries
            >> Layout::shift_for(self.size.labels[0].saturating_mul(self.size.labels[1]));
        let shared = self.buffers().filter(|&bytes| bytes > LARGEST_OWN_BUFFER as f64).fold(0.0, f64::max);
        let rest =
            groups + changes + moves.sum::<f64>() + 20.0 * pages as f64 + 64.0 * self.size.slices + shared;
        let threads = self.threads(threads).saturating_mul(self.memory_a_thread());
        self.arenas().into_iter().chain([rest as u128, threads]).fold(0, u128::saturating_add)
    }

    /// What each thread that takes part adds to that.
    pub(crate) fn memory_a_thread(&self) -> u128 {
        let buffer = self.buffers().fold(0.0, f64::max).min(LARGEST_OWN_BUFFER as f64);
        // A page of a subtable is decoded and turned over. After a promotion it may have far more labels.
        let page = 32.0 * (self.size.labels[0] as f64 * self.size.labels[1] as f64).max(f64::from(16 << 10));
        let sheaves = usize::from(self.lanes != KingLanes::NONE) * SHEAF_BYTES;
        let sheaves = self.slice_bytes().saturating_mul(16).min(sheaves as u128);
        let written = (WINDOW as f64).min(self.slice_bytes() as f64);
        let maps = (LabelMaps::MOST_BYTES as f64)
            .min(f64::from(8 << 10) * (self.size.labels[0] + self.size.labels[1]) as f64);
        (1.5 * buffer + page + written + 2.0 * maps) as u128
            + sheaves
            + (2 * 8 * COUNTERS * COPIES * self.size.tables) as u128
    }

    fn buffers(&self) -> impl Iterator<Item = f64> {
        self.sides.iter().map(|side| side.buffer)
    }
}

impl SideSize {
    /// For some armies of a batch to move, given their number of labels and the waiter's.
    fn new(batch: &TableSet, movers: &[Army], labels: [u128; 2], has_king_in_lanes: bool) -> SideSize {
        let (board, class, [slots, columns]) =
            (batch.board, batch.class(), labels.map(|labels| labels as f64));
        let (own, area) = (movers[0].officers(), board.area());
        let (others, king) =
            (class.mover.officers + class.other.officers - own, usize::from(!has_king_in_lanes));
        let Placings { groups, open, numbered, blocks } = Placings::new(batch, movers, king);
        let columns = columns * if has_king_in_lanes { area as f64 } else { 1.0 };
        let stride = padded(columns.min(f64::from(1 << 30)) as usize);
        SideSize {
            groups,
            blocks,
            rows: blocks * if has_king_in_lanes { slots } else { legal_labels(board, class.men(), movers) },
            stride: stride as f64,
            buffer: choose(open, own) as f64 * slots * strip_bytes(open.min(area - 4 * king), stride) as f64,
            bands: numbered * (slots / 64.0).ceil(),
            homes: choose(area, others) as f64 * area.pow(king as u32) as f64,
        }
    }
}

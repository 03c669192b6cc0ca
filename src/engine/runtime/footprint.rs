//! How much memory a batch takes.

use super::counters::COUNTERS;
use super::memory::array_length;
use super::vector_group::VectorGroup;
use crate::engine::kernel::LANES;
use crate::engine::layout::{Dimensions, LaneKind, SweepOrder};
use crate::engine::moves::{LARGEST_PAGE, MOST_KING_ORDERS, QuietMove, listed_a_block};
use crate::format::{Layout, TableSet};
use crate::index::subsets::choose;
use crate::index::{Labels, Numbering};

/// How many entries are compressed before they are written, in their fixed order.
pub(crate) const WINDOW: usize = 4 << 20;
/// The most pairs of labels with king lanes. Far fewer fill the vectors by themselves.
const MOST_KING_ROWS: u128 = 4096;

/// How large a batch is. The figures saturate, so they can be compared with any budget.
pub(crate) struct Footprint {
    pub(crate) lanes: LaneKind,
    /// Those of a slice's blocks, and those of a geometry's label lanes.
    pub(crate) dimensions: Dimensions,
    pub(crate) label_dimensions: Dimensions,
    pub(crate) tables: usize,
    /// The most blocks of a slice.
    pub(crate) blocks: u128,
    /// How many geometries the whole batch has.
    pub(crate) geometries: u128,
    /// How many labels each colour has.
    pub(crate) labels: [u128; 2],
    /// How many series the sweeps of both sides have in a slice.
    series: u128,
    squares: usize,
    colourings: u128,
    cells: u128,
    placements: u128,
}

impl Footprint {
    /// With label lanes. `numbering` is that of the batch's class.
    pub(crate) fn of(batch: &TableSet, numbering: &Numbering) -> Footprint {
        Footprint::with(LaneKind::Labels, batch, numbering)
    }

    /// With king lanes, unless the batch has too many labels or officers for them.
    pub(crate) fn with_king_lanes(&self, batch: &TableSet, numbering: &Numbering) -> Option<Footprint> {
        let orders: u128 = numbering.officers.iter().flat_map(|&officers| 1..=officers as u128).product();
        (self.labels[0].saturating_mul(self.labels[1]) <= MOST_KING_ROWS && orders <= MOST_KING_ORDERS)
            .then(|| Footprint::with(LaneKind::King, batch, numbering))
    }

    pub(crate) fn with(lanes: LaneKind, batch: &TableSet, numbering: &Numbering) -> Footprint {
        let labels = [&batch.movers, &batch.others]
            .map(|armies| armies.iter().map(|&army| Labels::count(army)).sum::<u128>());
        let lengths = labels.map(|labels| labels.min(1 << 28) as usize);
        let (kings, dimensions) = match lanes {
            LaneKind::Labels => (numbering.kings.all().len(), Dimensions::choose(lengths)),
            LaneKind::King => {
                (numbering.kings.white_squares(), Dimensions::of_king_lanes(lengths, batch.board.area()))
            }
        };
        let frames = kings as u128 * numbering.placements().min(2);
        let sets = |officers| u128::from(choose(lanes.free_squares(batch), officers));
        let (cells, colourings) = (sets(numbering.officers.iter().sum()), u128::from(numbering.colourings));
        Footprint {
            lanes,
            dimensions,
            label_dimensions: Dimensions::choose(lengths),
            tables: batch.movers.len() * batch.others.len(),
            blocks: cells.saturating_mul(colourings).saturating_mul(frames),
            geometries: numbering.per_placement().saturating_mul(numbering.placements()),
            labels,
            series: numbering.officers.iter().map(|&officers| frames * sets(officers)).sum(),
            squares: batch.board.area(),
            colourings,
            cells,
            placements: numbering.placements(),
        }
    }

    /// The bytes of one side's values in a slice.
    pub(crate) fn slice_bytes(&self) -> u128 {
        self.blocks.saturating_mul(self.dimensions.size() as u128)
    }

    /// The length of each array that a slice is solved in.
    pub(crate) fn array_bytes(&self) -> u128 {
        array_length(self.slice_bytes().saturating_add(2 * LANES as u128))
    }

    /// The most vectors of a slice.
    pub(crate) fn vectors(&self) -> u128 {
        self.blocks.saturating_mul(self.dimensions.vectors() as u128)
    }

    /// About how many vectors all slices have together.
    pub(crate) fn all_vectors(&self) -> u128 {
        self.vectors().saturating_mul(self.placements.div_ceil(2))
    }

    /// How many of the threads can share a slice. Waking them costs more than a small one does.
    pub(crate) fn threads(&self, all: usize) -> u128 {
        if self.blocks.saturating_mul(self.dimensions.size() as u128 + 64) > 256 << 10 {
            all as u128
        } else {
            1
        }
    }

    /// A large task keeps a group in the cache of one core, and each thread needs several to stay level.
    pub(crate) fn blocks_per_sweep_task(&self, threads: usize) -> usize {
        let vectors = (self.vectors() / (8 * self.threads(threads))).clamp(1 << 10, 16 << 10);
        (vectors as usize).div_ceil(self.dimensions.vectors()).min(4 << 10)
    }

    /// What one thread may spend on compiled moves.
    pub(crate) fn compiled_bytes(&self) -> u128 {
        let Dimensions { rows, tiles, width, .. } = self.label_dimensions;
        let wanted =
            (12 << 10) * (tiles * width) as u128 + (8 << 10) * rows as u128 + (96 << 10) * self.colourings;
        (wanted + (1 << 20)).min(128 << 20)
    }

    /// The memory that solving takes, without the subtable cache and the list cache.
    pub(crate) fn memory(&self, threads: usize) -> u128 {
        let (size, slice) = (self.dimensions.size() as u128, self.slice_bytes());
        if self.series > u128::from(u32::MAX) || slice >= QuietMove::MOST_BYTES {
            return u128::MAX;
        }
        let flags = 4 * self.vectors() + SweepOrder::BYTES_A_SERIES * self.series;
        let pages = self.geometries >> Layout::shift_for(self.labels[0].saturating_mul(self.labels[1]));
        let lists = [
            (pages, 20),
            (self.placements, 1024),
            (self.cells + self.colourings, 8),
            (self.labels[0] + self.labels[1], 512),
        ];
        let lists = lists
            .into_iter()
            .fold(0u128, |sum, (items, bytes)| sum.saturating_add(items.saturating_mul(bytes)));
        let threads = self.threads(threads).saturating_mul(self.memory_a_thread());
        [self.array_bytes().saturating_mul(4), flags, lists, threads, 2 * size]
            .into_iter()
            .fold(0, u128::saturating_add)
    }

    /// What each thread that takes part adds to that.
    pub(crate) fn memory_a_thread(&self) -> u128 {
        let (size, slice) = (self.dimensions.size() as u128, self.slice_bytes());
        // A block's children may all be loaded after the cache is full, and promotions are larger.
        let pages = if self.lanes == LaneKind::King { 64 } else { 16 };
        let children = (pages * size.max(LARGEST_PAGE as u128)).min(slice.saturating_mul(16));
        let written = (WINDOW as u128).min(slice) + 3 * size;
        let a_block = 2 * listed_a_block(self.squares)
            + 2 * (self.dimensions.vectors() * size_of::<VectorGroup>()) as u128;
        let swept = self.blocks.min(self.blocks_per_sweep_task(1) as u128) * a_block;
        2 * self.compiled_bytes() + swept + (2 * 8 * COUNTERS * self.tables) as u128 + children + written
    }

    /// The most memory that the list cache takes, with the compiled moves that it refers to.
    pub(crate) fn lists(&self, threads: usize) -> u128 {
        // Mates are longer on a larger board, so a list serves more often. With king lanes it serves many rows.
        let most_blocks = match self.lanes {
            LaneKind::Labels => (2 << 20) * self.squares.clamp(16, 32) as u128 / 16,
            LaneKind::King => 1 << 19,
        };
        self.blocks.min(most_blocks) * listed_a_block(self.squares)
            + self.threads(threads) * self.compiled_bytes()
    }

    /// The least subtable cache that works well, and the most that helps. A page is decoded in about the
    /// time that it takes to fetch it from memory, so a cache larger than a few frames need gains nothing.
    /// But a frame of king lanes reads all over a subtable.
    pub(crate) fn cache(&self) -> [u128; 2] {
        let all_slices = self.geometries.saturating_mul(4 * self.label_dimensions.size() as u128);
        let (least, most) = (
            self.slice_bytes() / 2,
            match self.lanes {
                LaneKind::Labels => all_slices.min(24 << 20),
                LaneKind::King => all_slices.saturating_mul(4).min(256 << 20),
            },
        );
        [least, least.max(most)].map(|bytes| bytes.saturating_add(2 << 20))
    }
}

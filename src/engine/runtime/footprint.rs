//! How large a batch is, and how much memory it takes.

use super::counters::{COPIES, COUNTERS};
use super::legal_share::legal_labels;
use super::plane_footprint::PlaneFootprint;
use crate::Army;
use crate::chess::{Attacks, Board, Symmetry};
use crate::engine::kernel::{LINE, padded, strip_bytes};
use crate::engine::layout::{Band, Group, KingLanes, LabelMaps};
use crate::format::{Codec, Layout, TableSet};
use crate::index::subsets::choose;
use crate::index::{Labels, Numbering};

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
    /// The rows that it would have with no king in the lanes.
    legal: f64,
    bands: f64,
    homes: f64,
}

/// How large a batch is.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub(crate) lanes: KingLanes,
    /// By the colour to move.
    pub(crate) sides: [SideSize; 2],
    pub(crate) tables: usize,
    /// How many geometries the whole batch has, and how many slices.
    pub(crate) geometries: u128,
    pub(crate) slices: f64,
    /// How many labels each colour has.
    pub(crate) labels: [u128; 2],
    officers: [usize; 2],
    /// If it is solved in planes. The lanes and the sides then tell only how many positions it has.
    pub(crate) planes: Option<PlaneFootprint>,
}

impl Footprint {
    /// With no king in the lanes. `numbering` is that of the batch's class.
    pub(crate) fn of(batch: &TableSet, numbering: &Numbering) -> Footprint {
        Footprint::with(KingLanes::NONE, batch, numbering)
    }

    /// One for each way to solve a batch.
    pub(crate) fn choices(batch: &TableSet, numbering: &Numbering) -> Vec<Footprint> {
        let first = Footprint::with(KingLanes::ALL[0], batch, numbering);
        let others = match first.planes {
            Some(planes) => vec![Footprint { planes: Some(planes.frugal()), ..first }],
            None => {
                KingLanes::ALL[1..].iter().map(|&lanes| Footprint::with(lanes, batch, numbering)).collect()
            }
        };
        [vec![first], others].concat()
    }

    /// The one of those that takes the least memory.
    pub(crate) fn smallest(batch: &TableSet, numbering: &Numbering) -> Footprint {
        let all = Footprint::choices(batch, numbering).into_iter();
        all.min_by_key(|footprint| footprint.memory(1)).expect("there is a way")
    }

    pub(crate) fn with(lanes: KingLanes, batch: &TableSet, numbering: &Numbering) -> Footprint {
        let armies = [&batch.movers[..], &batch.others[..]];
        let labels = armies.map(|armies| armies.iter().map(|&army| Labels::count(army)).sum::<u128>());
        let side = |mover: usize| {
            SideSize::new(batch, armies[mover], [labels[mover], labels[1 - mover]], lanes.0[1 - mover])
        };
        Footprint {
            lanes,
            sides: [side(0), side(1)],
            tables: batch.movers.len() * batch.others.len(),
            geometries: numbering.per_placement().saturating_mul(numbering.placements()),
            slices: numbering.placements().div_ceil(2) as f64,
            labels,
            officers: numbering.officers,
            planes: (Codec::solved(batch.metric) == Codec::Planes).then(|| PlaneFootprint::of(batch)),
        }
    }

    fn sum(&self, of_side: impl Fn(&SideSize) -> f64) -> f64 {
        self.sides.iter().map(of_side).sum()
    }

    /// About how many positions the batch has, with either side to move.
    pub(crate) fn positions(&self) -> f64 {
        self.slices * (0..2).map(|turn| self.sides[turn].legal * self.labels[1 - turn] as f64).sum::<f64>()
    }

    /// The bytes of both sides' values in a slice.
    pub(crate) fn slice_bytes(&self) -> u128 {
        self.planes.map_or_else(|| self.sum(|side| side.rows * side.stride), |planes| planes.slice_bytes())
            as u128
    }

    /// The bytes of the bands, and those of the values and the exits.
    pub(crate) fn arenas(&self) -> [u128; 2] {
        let rows = self.sum(|side| MARGIN * side.rows * side.stride + side.groups * (2 * LINE) as f64);
        [self.sum(|side| MARGIN * side.bands * size_of::<Band>() as f64), 2.0 * rows]
            .map(|bytes| bytes as u128)
    }

    /// How many of the threads can share a slice. Waking them costs more than a small one does.
    pub(crate) fn threads(&self, all: usize) -> u128 {
        if let Some(planes) = self.planes {
            return (all as u128).min(planes.most_threads() as u128);
        }
        if self.sum(|side| side.rows * (side.stride + 32.0)) > f64::from(512 << 10) { all as u128 } else { 1 }
    }

    /// The memory that solving takes.
    pub(crate) fn memory(&self, threads: usize) -> u128 {
        if let Some(planes) = self.planes {
            return (planes.shared_bytes() + self.threads(threads) as f64 * planes.bytes_a_thread()) as u128;
        }
        // A group's rows are numbered in 32 bits.
        if self.sides.iter().any(|side| side.buffer / side.stride >= f64::from(u32::MAX)) {
            return u128::MAX;
        }
        let groups = self.sum(|side| side.groups * (size_of::<Group>() + 192) as f64 + 8.0 * side.homes);
        let changes = self.sum(|side| most_changes(side.rows, side.stride) * BYTES_A_CHANGE);
        let moves =
            (0..2).map(|side| self.labels[side] as f64 * (64 + 12 * self.officers[side].pow(2)) as f64);
        let pages = self.geometries >> Layout::shift_for(self.labels[0].saturating_mul(self.labels[1]));
        let shared = self.buffers().filter(|&bytes| bytes > LARGEST_OWN_BUFFER as f64).fold(0.0, f64::max);
        let rest = groups + changes + moves.sum::<f64>() + 20.0 * pages as f64 + 64.0 * self.slices + shared;
        let threads = self.threads(threads).saturating_mul(self.memory_a_thread());
        self.arenas().into_iter().chain([rest as u128, threads]).fold(0, u128::saturating_add)
    }

    /// What each thread that takes part adds to that.
    pub(crate) fn memory_a_thread(&self) -> u128 {
        if let Some(planes) = self.planes {
            return planes.bytes_a_thread() as u128;
        }
        let buffer = self.buffers().fold(0.0, f64::max).min(LARGEST_OWN_BUFFER as f64);
        // A page of a subtable is decoded and turned over. After a promotion it may have far more labels.
        let page = 32.0 * (self.labels[0] as f64 * self.labels[1] as f64).max(f64::from(16 << 10));
        let sheaves = usize::from(self.lanes != KingLanes::NONE) * SHEAF_BYTES;
        let sheaves = self.slice_bytes().saturating_mul(16).min(sheaves as u128);
        let written = (WINDOW as f64).min(self.slice_bytes() as f64);
        let maps =
            (LabelMaps::MOST_BYTES as f64).min(f64::from(8 << 10) * (self.labels[0] + self.labels[1]) as f64);
        (1.5 * buffer + page + written + 2.0 * maps) as u128
            + sheaves
            + (2 * 8 * COUNTERS * COPIES * self.tables) as u128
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
        let (free, sets) = (area - class.pawns(), |squares: usize, size| choose(squares, size) as f64);
        let groups = match class.pawns() {
            0 => lowest_images(board, others, king),
            _ => sets(free, king) * sets(free - king, others),
        };
        let open = free - others - king;
        let near = board.squares().map(|square| Attacks::of(board).king(square).len()).sum::<usize>();
        let apart = 1.0 - (king * near) as f64 / (area * (area - 1)) as f64;
        let numbered = groups * sets(open, own) * open as f64 * apart;
        let blocks = numbered * (open - own) as f64 / open as f64;
        let columns = columns * if has_king_in_lanes { area as f64 } else { 1.0 };
        let stride = padded(columns.min(f64::from(1 << 30)) as usize) as f64;
        let legal = legal_labels(board, class.men(), movers);
        let kings = if has_king_in_lanes {
            (open - own - 1) as f64 * (1.0 - near as f64 / (area * (area - 1)) as f64)
        } else {
            1.0
        };
        SideSize {
            legal: blocks * kings * legal,
            groups,
            blocks,
            rows: blocks * if has_king_in_lanes { slots } else { legal },
            stride,
            buffer: sets(open, own) * slots * strip_bytes(open.min(area - 4 * king), stride as usize) as f64,
            bands: numbered * (slots / 64.0).ceil(),
            homes: sets(area, others) * area.pow(king as u32) as f64,
        }
    }
}

/// In how many ways some officers and perhaps a king can stand, up to symmetry. By Burnside's lemma that is
/// the mean number of the ways that a symmetry leaves as they are.
fn lowest_images(board: Board, officers: usize, kings: usize) -> f64 {
    let unchanged = |symmetry: Symmetry| {
        let after = |square, turns| (0..turns).fold(square, |square, _| board.image(symmetry, square));
        // The squares that stay, and the cycles of two and of four.
        let within = |turns| board.squares().filter(|&square| after(square, turns) == square).count();
        let (ones, twos, fours) = (within(1), (within(2) - within(1)) / 2, (board.area() - within(2)) / 4);
        let mut ways = 0.0;
        for (four, two) in
            (0..=officers / 4).flat_map(|four| (0..=(officers - 4 * four) / 2).map(move |two| (four, two)))
        {
            let rest = choose(ones.saturating_sub(kings), officers - 4 * four - 2 * two);
            ways += choose(fours, four) as f64 * choose(twos, two) as f64 * rest as f64;
        }
        ways * choose(ones, kings) as f64
    };
    board.symmetries(false).map(unchanged).sum::<f64>() / board.symmetries(false).len() as f64
}

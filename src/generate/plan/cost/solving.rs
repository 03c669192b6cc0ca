//! How long the engine takes for a batch. The constants are nanoseconds of the nominal core.

use crate::engine::{BatchSize, ByteFootprint, Footprint, PlaneFootprint, PlaneSize, RowSizes, SideSize};
use crate::format::TableSet;
use crate::{Color, PawnRanks};

const A_JOB: f64 = 800_000.0;
const A_SLICE: f64 = 5_000.0;
/// Seeding and writing go through the files. A geometry has more exits with each pawn, and with each two men who
/// may meet on a square.
const A_POSITION: f64 = 4.0;
const A_GEOMETRY: NearAndFar = NearAndFar { near: 10.0, far: 1040.0 };
const A_GEOMETRY_A_PAWN: NearAndFar = NearAndFar { near: 120.0, far: 2370.0 };
const A_GEOMETRY_A_MEETING: f64 = 275.0;
/// The part of those three that is left where the lanes of a king share the work.
const LEFT_BY_LANES: f64 = 0.55;
/// These are for each unit of [`rounds`].
const A_BLOCK_VISITED: f64 = 13.2;
const A_ROW_VISITED: f64 = 7.7;
const A_BYTE_VISITED: NearAndFar = NearAndFar { near: 0.57, far: 1.04 };
/// A slice of so many bytes takes half of each far cost.
const HALF_FAR: f64 = 256e6;

/// The same for planes. Without pawns, each tile and each band is also looked up in the images of the board.
const A_JOB_IN_PLANES: f64 = 2_000_000.0;
const A_SLICE_IN_PLANES: f64 = 170_000.0;
const A_ROW_OF_BITS: f64 = 200.0;
const A_TRANSFER: f64 = 44.0;
/// So many times as long if it is listed for each visit.
const UNLISTED: f64 = 4.0;
const A_TILE_TURNED: f64 = 7_500.0;
const A_BAND_TURNED: f64 = 3_150.0;

/// A cost, and what it gains at most as a slice outgrows the processor's caches.
struct NearAndFar {
    near: f64,
    far: f64,
}

/// The time of a batch.
pub(super) struct Seconds {
    /// For the job that solves it.
    pub(super) job: f64,
    /// For all its slices, with either side to move.
    pub(super) slices: f64,
}

impl Seconds {
    pub(super) fn of(tables: &TableSet, footprint: &Footprint) -> Seconds {
        // With the same armies on both sides, a slice serves its flipped image too.
        let solved = if tables.movers == tables.others && tables.class().pawns() > 0 { 0.5 } else { 1.0 };
        let (job, slices) = match &footprint.rows {
            RowSizes::Bytes(bytes) => (A_JOB, all_slices(tables, footprint.size, bytes)),
            RowSizes::Planes(planes) => {
                (A_JOB_IN_PLANES, footprint.size.slices * a_slice_in_planes(tables, planes))
            }
        };
        let slices = slices * part_of_ranks(tables).powi(tables.class().pawns() as i32) / 1e9;
        Seconds { job: job / 1e9 + solved * slices, slices }
    }
}

/// The part of a pawn's squares that it may stand on.
fn part_of_ranks(tables: &TableSet) -> f64 {
    let squares = |ranks: PawnRanks| ranks.squares(tables.board, Color::White).len() as f64;
    squares(tables.pawn_ranks) / squares(PawnRanks::All)
}

fn all_slices(tables: &TableSet, size: BatchSize, footprint: &ByteFootprint) -> f64 {
    let (class, bytes) = (tables.class(), footprint.slice_bytes() as f64);
    let cost = |NearAndFar { near, far }| near + far * bytes / (bytes + HALF_FAR);
    let visit = |SideSize { blocks, rows, stride, .. }| {
        blocks * A_BLOCK_VISITED + rows * (A_ROW_VISITED + stride * cost(A_BYTE_VISITED))
    };
    let slice = A_SLICE + rounds(tables) * footprint.sides.map(visit).iter().sum::<f64>();
    let meetings = (class.men() - 2).pow(2) as f64 / tables.board.area() as f64;
    // A pawn's dearest move is its promotion, and fewer ranks leave that to more of the slices.
    let pawns = class.pawns() as f64 * cost(A_GEOMETRY_A_PAWN) / part_of_ranks(tables);
    let left = footprint.lanes.0.map(|is_in_lanes| if is_in_lanes { LEFT_BY_LANES } else { 1.0 });
    let geometry = (cost(A_GEOMETRY) + pawns + meetings * A_GEOMETRY_A_MEETING) * left[0].midpoint(left[1]);
    size.slices * slice + size.geometries as f64 * geometry + size.positions * A_POSITION
}

fn a_slice_in_planes(tables: &TableSet, planes: &PlaneFootprint) -> f64 {
    let side = |PlaneSize { tiles, bands, rows, transfers, keeps_moves, .. }| {
        let turning =
            if tables.class().pawns() == 0 { tiles * A_TILE_TURNED + bands * A_BAND_TURNED } else { 0.0 };
        rows * A_ROW_OF_BITS
            + bands * transfers * A_TRANSFER * if keeps_moves { 1.0 } else { UNLISTED }
            + turning
    };
    A_SLICE_IN_PLANES + planes.sides.map(side).iter().sum::<f64>()
}

/// In proportion to the work of all rounds. An empty board has more moves and longer mates, and a pawn's moves
/// settle much before the first round. So does every move that ends the distance.
fn rounds(tables: &TableSet) -> f64 {
    const BY_METRIC: [f64; 3] = [1.0, 0.75, 0.7];
    let (class, empty) = (tables.class(), tables.board.area() - tables.class().men());
    (empty.min(30) + 2) as f64
        * if class.pawns() == 0 { 1.5 } else { 1.0 }
        * BY_METRIC[tables.metric as usize]
}

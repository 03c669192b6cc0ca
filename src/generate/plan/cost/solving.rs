//! How long the engine takes for a batch. The constants are nanoseconds of the nominal core.

use crate::engine::{Footprint, SideSize};
use crate::format::TableSet;

const A_JOB: f64 = 320_000.0;
const A_SLICE: f64 = 22_000.0;
/// Seeding and writing go through the files. Each pair is a constant, and what every pawn adds to it by its exits.
const A_GEOMETRY: [f64; 2] = [150.0, 140.0];
const A_POSITION: [f64; 2] = [2.1, 7.0];
const A_BYTE: f64 = 0.13;
/// These are for each unit of [`rounds`]. A byte has a constant, and what each of the mover's officers adds.
const A_BLOCK_VISITED: f64 = 4.5;
const A_ROW_VISITED: f64 = 2.4;
const A_BYTE_VISITED: [f64; 2] = [0.137, 0.086];

pub(super) fn seconds(tables: &TableSet, footprint: &Footprint) -> f64 {
    let (class, rounds) = (tables.class(), rounds(tables));
    let at = |[constant, slope]: [f64; 2], count: usize| constant + slope * count as f64;
    let of_side = |SideSize { blocks, rows, stride, .. }: SideSize, officers| {
        let visit = blocks * A_BLOCK_VISITED + rows * (A_ROW_VISITED + stride * at(A_BYTE_VISITED, officers));
        rounds * visit + rows * stride * A_BYTE
    };
    let [white, black] = footprint.sides;
    let slice = A_SLICE + of_side(white, class.mover.officers) + of_side(black, class.other.officers);
    let files = footprint.geometries as f64 * at(A_GEOMETRY, class.pawns())
        + footprint.positions() * at(A_POSITION, class.pawns());
    (A_JOB + footprint.slices * slice + files) / 1e9
}

/// In proportion to the work of all rounds. An empty board has more moves and longer mates, and a pawn's moves
/// settle much before the first round. So does every move that ends the distance.
fn rounds(tables: &TableSet) -> f64 {
    const BY_METRIC: [f64; 4] = [1.0, 0.75, 0.7, 0.6];
    let (class, empty) = (tables.class(), tables.board.area() - tables.class().men());
    (empty.min(20) as f64 + 2.0).powf(1.25)
        * if class.pawns() == 0 { 2.0 } else { 1.0 }
        * BY_METRIC[tables.metric as usize]
}

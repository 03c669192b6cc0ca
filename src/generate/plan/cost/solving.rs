//! How long the engine takes for a batch.

use crate::engine::{Footprint, SideSize};
use crate::format::TableSet;

pub(super) fn seconds(tables: &TableSet, footprint: &Footprint) -> f64 {
    let empty = (tables.board.area() - tables.class().men()) as f64;
    let visits = 2.0 + 0.4 * empty;
    let side = |turn: usize| {
        let SideSize { rows, stride, blocks, .. } = footprint.sides[turn];
        let twin = footprint.sides[1 - turn];
        let gathered = if footprint.lanes.0[turn] { twin.rows * twin.stride * 0.05 } else { blocks * 40.0 };
        visits * (rows * (10.0 + 0.1 * stride) + blocks * 10.0 + gathered) + rows * stride * 0.5
    };
    0.0003
        + (footprint.slices * (side(0) + side(1))
            + footprint.geometries as f64 * 200.0
            + footprint.positions() * 3.0)
            / 1e9
}

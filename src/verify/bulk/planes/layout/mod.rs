//! The verifier's own layout of planes, written from docs/internals/formats.md.
//!
//! Each pair has the mover first, and squares are those of the board that a slice is stored on.

mod formations;
mod grid;
mod men;
mod shape;
pub(super) mod vectors;

pub(super) use formations::Formation;
pub(super) use grid::{BandColumns, BandGrid, ColumnBand, GridPart, Paging};
pub(super) use men::{Barred, LaneMen};
pub(super) use shape::{PlaneShape, PlaneTables};

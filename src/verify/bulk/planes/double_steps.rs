//! The double steps of a slice in which one can be taken en passant. They are valued one position at a time.

use fearless_simd::Simd;

use super::layout::vectors::{by_lane_bytes, empty, greater, read_both, set_bits, write_both};
use super::layout::{BandGrid, GridPart, PlaneShape};
use super::worker::{ProofWorker, SliceThreads, each_item, position_at};
use crate::verify::bulk::evaluator::Advance;
use crate::verify::bulk::transition::{DoubleSteps, can_be_taken};
use crate::{Result, Value};

/// Raises each position of a grid to the greatest child that such a step leads to.
pub(super) fn raise_to_double_steps(
    shape: &PlaneShape,
    double_steps: &DoubleSteps,
    grid: &mut BandGrid,
    threads: &mut SliceThreads,
    advance: &Advance,
) -> Result<()> {
    if !can_be_taken(shape.board, &shape.tables.order.tables, shape.upright_pawns()) {
        return Ok(());
    }
    let stepping = Stepping { shape, double_steps };
    each_item(&mut threads.workers, &mut grid.parts, advance, |worker, part| {
        by_lane_bytes!(shape.tables.lane_bytes, stepping.run(part, worker))
    })
}

struct Stepping<'a> {
    shape: &'a PlaneShape<'a>,
    double_steps: &'a DoubleSteps<'a>,
}

impl Stepping<'_> {
    fn run<S: Simd, const P: usize>(
        &self,
        simd: S,
        part: &mut GridPart,
        worker: &mut ProofWorker,
    ) -> Result<()> {
        let (shape, ProofWorker { men: [mover, waiting], barred, .. }) = (self.shape, worker);
        for tile in part.tiles.clone() {
            waiting.set(shape, 1, tile);
            for place in part.bands_of(tile) {
                let (band, mut children) = (part.page.bands[place], [empty(simd), empty(simd)]);
                mover.set(shape, 0, band.number as usize);
                for (row, lane) in set_bits(&barred.others::<S, 0, P>(simd, shape, [mover, waiting])) {
                    let (position, _) = position_at(shape, [(band.number as usize, row), (tile, lane)]);
                    let Some(after) = (self.double_steps)(&position)? else { continue };
                    for (plane, is_set) in
                        children.iter_mut().zip([after <= Value::Draw, after != Value::Draw])
                    {
                        plane[lane / 8][row] |= u8::from(is_set) << (lane % 8);
                    }
                }
                let bytes = &mut part.page.bytes[band.start..];
                let mut best = read_both::<S, P>(simd, bytes, band.rows);
                for byte in 0..P {
                    [best[0][byte], best[1][byte]] =
                        greater([best[0][byte], best[1][byte]], [children[0][byte], children[1][byte]]);
                }
                write_both::<S, P>(simd, &best, bytes, band.rows);
            }
        }
        Ok(())
    }
}

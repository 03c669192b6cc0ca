//! The first step: finding which rows a side has.

use super::tasks::PlaneWorker;
use crate::Result;
use crate::engine::kernel::{Kernel, by_runs};
use crate::engine::planes::layout::{BlockTable, SideShape, WantedGroups};
use crate::engine::runtime::Workers;
use crate::format::planes::runs::rows_with_any;

/// A task looks at about this many groups of the mover.
const TASK_BLOCKS: usize = 16 << 10;

/// Fills some tables with the blocks of the waiter's groups.
pub(crate) fn index<S: Kernel>(
    simd: S,
    workers: &Workers<PlaneWorker>,
    side: &SideShape,
    tables: &mut Vec<BlockTable>,
) -> Result<()> {
    let (groups, per_task) = (side.waiters.waiting, (TASK_BLOCKS / side.movers.groups.len()).max(1));
    tables.resize_with(groups.div_ceil(per_task), BlockTable::default);
    workers.each((0..).step_by(per_task).zip(tables), |worker, (first, table)| {
        table.start(per_task.min(groups - first), side.movers.groups.len(), side.mover.words);
        let indexing = Indexing { simd, side, first };
        by_runs!(side.runs(), indexing.fill(table, worker));
        Ok(())
    })
}

/// The groups of one table.
struct Indexing<'a, S> {
    simd: S,
    side: &'a SideShape<'a>,
    first: usize,
}

impl<S: Kernel> Indexing<'_, S> {
    fn fill<const N: usize>(&self, table: &mut BlockTable, worker: &mut PlaneWorker) {
        let (&Indexing { simd, side, first }, PlaneWorker { tile, band, rectangles, gatherer, .. }) =
            (self, worker);
        simd.vectorize(
            #[inline(always)]
            || {
                for place in 0..table.rows.len() {
                    side.enter(tile, (first + place) * side.waiter.words);
                    side.movers.find(
                        0..side.movers.groups.len(),
                        WantedGroups::fitting(side.kings_against(tile), tile.taken),
                        &mut gatherer.groups,
                    );
                    for group in gatherer.groups.iter().map(|&group| group as usize) {
                        for word in 0..side.mover.words {
                            band.enter((side.mover, side.movers), group, word);
                            rectangles.set_illegal(side, band, tile);
                            let mut rows = !rectangles.rows;
                            if !rectangles.is_by_rows() {
                                let mut legal = rectangles.complement::<S, N>(simd);
                                for byte in 1..N / 2 {
                                    legal[0] |= legal[byte];
                                }
                                rows = rows_with_any(legal[0]);
                            }
                            if rows != 0 {
                                table.add(place, group, word, rows);
                            }
                        }
                    }
                }
            },
        );
    }
}

//! Seeding blocks of king lanes.

use super::task::{SeedTask, Seeding};
use crate::Result;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{KingLanes, KingLegality, SliceFrame};
use crate::engine::moves::KingExits;
use crate::engine::runtime::Worker;

impl<K: Kernel> Seeding<'_, K> {
    /// Does a task's blocks until they are done or the cache is full.
    #[inline(always)]
    pub(super) fn work_by_king(
        &self,
        lanes: &KingLanes<K>,
        worker: &mut Worker<K>,
        task: &mut SeedTask,
    ) -> Result<()> {
        let (engine, numbering) = (self.stage.engine, self.from.numbering);
        let (k, SliceFrame { frame, free, .. }) = (engine.kernel, self.stage.slice.frames[task.frame]);
        let mut legality = KingLegality::new(numbering, &engine.lanes, &lanes.passed, frame);
        let mut exits = KingExits::new(self.from, (frame, legality.kings()), self.subtables, self.usage);
        let (mut departures, mut places) = (Vec::with_capacity(32), Vec::new());
        for (cell, numbers) in engine.cells_of(task.blocks.clone()) {
            worker.bound_compiled();
            self.starts.locate(task.frame, cell, numbers.clone(), &mut places);
            let occupied = k.deposit(cell, free);
            self.cell_exits(frame, occupied).departures(exits.all(), &mut worker.compiled, &mut departures);

            for (number, &places) in numbers.zip(&places) {
                let movers = numbering.officers_of(numbering.turn, engine.colourings[number]);
                let kings = legality.go_to(k.deposit(movers, occupied), occupied);
                exits.make((engine, lanes, &worker.compiled), (&departures, number, kings), self.usage)?;
                for (row, legal) in legality.rows().enumerate() {
                    self.starts.fill(places, row, legal, k.load(exits.best(row)));
                }
                task.blocks.start += 1;
                if self.usage.is_full() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

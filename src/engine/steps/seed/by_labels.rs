//! Seeding blocks of label lanes.

use super::start::Places;
use super::task::{SeedTask, Seeding};
use crate::Result;
use crate::chess::SquareSet;
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{SliceFrame, Spot};
use crate::engine::moves::{BlockExits, CompiledMoves, list_exits};
use crate::engine::runtime::Worker;
use crate::index::Checks;
use crate::index::subsets::ones;

impl<K: Kernel> Seeding<'_, K> {
    /// Does a task's blocks until they are done or the cache is full.
    #[inline(always)]
    pub(super) fn work_by_labels(&self, worker: &mut Worker<K>, task: &mut SeedTask) -> Result<()> {
        let (engine, numbering) = (self.stage.engine, self.from.numbering);
        let (k, SliceFrame { frame, free, .. }) = (engine.kernel, self.stage.slice.frames[task.frame]);
        let is_allowed = frame.allows(numbering.attacks, numbering.turn);
        let exits =
            if is_allowed { list_exits(self.from, frame, self.subtables, self.usage) } else { Vec::new() };
        let (mut departures, mut moves, mut places) =
            (Vec::with_capacity(32), BlockExits::default(), Vec::new());
        for (cell, numbers) in engine.cells_of(task.blocks.clone()) {
            worker.bound_compiled();
            self.starts.locate(task.frame, cell, numbers.clone(), &mut places);
            let occupied = k.deposit(cell, free);
            let kinds = numbering.kinds_to_king(&frame, SquareSet::from_bits(occupied));
            self.cell_exits(frame, occupied).departures(&exits, &mut worker.compiled, &mut departures);

            for (number, &places) in numbers.zip(&places) {
                let checks =
                    numbering.checks(k, kinds, SquareSet::from_bits(occupied), engine.colourings[number]);
                self.clear_block(places, is_allowed.then_some(checks), &mut worker.spots);
                if !worker.spots.is_empty() {
                    moves.find(&worker.compiled, (&exits, &departures), number, self.usage)?;
                    self.fill_block(&worker.compiled, places, checks, &worker.spots, &moves);
                }
                task.blocks.start += 1;
                if self.usage.is_full() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Finishes the vectors of a block that have no legal lane, and lists the others. The block has no
    /// `checks` if it is illegal as a whole.
    #[inline(always)]
    fn clear_block(&self, places: Places, checks: Option<Checks>, legal: &mut Vec<Spot>) {
        let (engine, turn) = (self.stage.engine, self.from.numbering.turn);
        let dimensions = engine.dimensions;
        legal.clear();
        for tile in 0..dimensions.tiles {
            let checks = checks.filter(|&checks| engine.legality.lanes(turn, checks, tile) != 0);
            for band in 0..dimensions.rows.div_ceil(LANES) {
                let rows = checks.map_or(0, |checks| engine.legality.rows(turn, checks, band));
                let first = tile * dimensions.rows + LANES * band;
                ones(rows).for_each(|row| legal.push(engine.spots[first + row]));
                for row in ones(u64::MAX >> (LANES - (dimensions.rows - LANES * band).min(LANES)) & !rows) {
                    self.starts.clear(places, first + row);
                }
            }
        }
    }

    #[inline(always)]
    fn fill_block(
        &self,
        compiled: &CompiledMoves<K>,
        places: Places,
        checks: Checks,
        legal: &[Spot],
        exits: &BlockExits,
    ) {
        let (engine, turn, mut columns) = (self.stage.engine, self.from.numbering.turn, (u32::MAX, 0));
        exits.moves().best(
            (engine.kernel, compiled),
            legal,
            #[inline(always)]
            |number, best| {
                let spot = legal[number];
                if columns.0 != spot.tile {
                    columns = (spot.tile, engine.legality.lanes(turn, checks, spot.tile as usize));
                }
                self.starts.fill(places, engine.dimensions.vector(spot), columns.1, best);
            },
        );
    }
}

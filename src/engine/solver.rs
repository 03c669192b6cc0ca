//! Solving a batch from start to finish.

use std::sync::Arc;

use super::batch::Batch;
use super::kernel::{Kernel, KernelChoice, KernelWork};
use super::layout::{Flag, LaneKind, MaterialChange, Side, Slice, SweepOrder};
use super::moves::{CacheUsage, ListCache, Subtable, Supplier};
use super::outputs::Outputs;
use super::runtime::{Footprint, SpareArrays, Workers};
use super::shared::{Engine, Stage};
use super::steps::{self, Changes, SideWriter, SubtableCache};
use crate::format::{Layout, Pages, TableSet};
use crate::heap::release_freed;
use crate::store::{Catalog, Pack, Staged};
use crate::{Color, Fingerprint, Observer, Result};

/// One batch to solve, and the means to do it.
pub(crate) struct Solver<'a> {
    pub(crate) batch: &'a Batch,
    /// Where the subtables are, and where the packs go.
    pub(crate) catalog: &'a Catalog,
    pub(crate) lanes: LaneKind,
    /// How many threads may share the work.
    pub(crate) threads: usize,
    /// The bytes of decoded subtables to keep.
    pub(crate) cache: usize,
    /// The bytes of listed moves to keep.
    pub(crate) lists: usize,
    /// Whether to work out the fingerprint of the tables.
    pub(crate) takes_fingerprint: bool,
    pub(crate) spares: &'a SpareArrays,
    /// Is only asked whether to stop.
    pub(crate) observer: &'a dyn Observer,
    /// Is told what fraction of the batch is done.
    pub(crate) report: &'a (dyn Fn(f64) + Sync),
}

/// A batch that is solved.
pub(crate) struct Solution {
    /// The finished files of [`Batch::outputs`], for the caller to publish.
    pub(crate) files: Vec<Staged>,
    /// That of all their tables together, if it was wanted.
    pub(crate) fingerprint: Fingerprint,
}

/// The tables that one material change leads to, and the packs that have them.
type Input = (TableSet, Vec<Arc<Pack>>);

impl Solver<'_> {
    pub(crate) fn solve(self, kernel: KernelChoice) -> Result<Solution> {
        let solution = kernel.run(self);
        release_freed();
        solution
    }

    /// For each material change of one side's exits, what it reads. A plain pawn move reads no
    /// finished pack, but the slices that are already written.
    fn inputs(&self, turn: Color) -> Result<Vec<Option<Input>>> {
        let input = |change: MaterialChange| {
            let Some(wanted) = change.after(&self.batch.tables(turn)) else { return Ok(None) };
            let packs = if change.index() == 0 { Vec::new() } else { self.catalog.suppliers(&wanted)? };
            Ok(Some((wanted, packs)))
        };
        MaterialChange::ALL.into_iter().map(input).collect()
    }

    fn subtables<'s, K: Kernel + 's>(
        &self,
        engine: &Engine<K>,
        inputs: &'s [Vec<Option<Input>>; 2],
        outputs: &'s Outputs,
    ) -> SubtableCache<'s> {
        let subtables = Color::BOTH.map(|turn| {
            std::array::from_fn(|change| {
                let (wanted, packs) = inputs[turn as usize][change].as_ref()?;
                let (layout, writer) = outputs.of(!turn);
                let own: Supplier = (layout, writer);
                let suppliers = packs.iter().map(|pack| (pack.layout(), &**pack as &dyn Pages));
                let suppliers = suppliers.chain((change == 0).then_some(own)).collect();
                Some(Subtable::new(engine, MaterialChange::ALL[change], turn, wanted, suppliers))
            })
        });
        SubtableCache { subtables, usage: CacheUsage::new(self.cache) }
    }

    /// Takes each slice through the steps.
    fn solve_slices<K: Kernel>(
        &self,
        (engine, footprint): (&Engine<K>, &Footprint),
        workers: &Workers<K>,
        outputs: &Outputs,
    ) -> Result<()> {
        let (numbering, vectors) = (&engine.layouts[0].numbering, footprint.vectors() as usize);
        let [first, second, third, fourth] = self.spares.take(footprint.array_bytes() as usize)?;
        let side = |(bounds, values)| Side { bounds, values, live: Flag::many(vectors) };
        let (mut sides, mut changes) = ([(first, second), (third, fourth)].map(side), Changes::new(vectors));
        let inputs = [self.inputs(Color::White)?, self.inputs(Color::Black)?];
        let mut cache = self.subtables(engine, &inputs, outputs);
        let mut list_cache = ListCache::new(workers.size(), footprint.label_dimensions, self.lists);
        let writers = Color::BOTH.map(|turn| {
            SideWriter::new(engine, turn, outputs.of(turn), self.takes_fingerprint && outputs.keeps(turn))
        });

        let (slices, mut orders) = (outputs.slices(), <[SweepOrder; 2]>::default());
        for (done, &(placement, written)) in slices.iter().enumerate() {
            let report = |part: f64| (self.report)((done as f64 + part) / slices.len() as f64);
            let slice = &Slice::new(numbering, placement, self.lanes);
            let to_write = Color::BOTH.into_iter().zip(&writers).filter(|&(turn, _)| written[turn as usize]);
            if let Some(narrower) = outputs.narrower(placement) {
                to_write
                    .clone()
                    .try_for_each(|(turn, writer)| writer.copy(slice, workers, narrower[turn as usize]))?;
                continue;
            }
            workers.each(orders.iter_mut().zip(engine.layouts), |_, (order, layout)| {
                engine.kernel.run(
                    #[inline(always)]
                    || order.arrange(engine.kernel, &layout.numbering, slice),
                );
                Ok(())
            })?;
            let stage = Stage { engine, slice, orders: &orders };
            for (turn, side) in Color::BOTH.into_iter().zip(&mut sides) {
                steps::seed(stage, workers, turn, side, &mut cache)?;
            }
            report(0.3);
            steps::list(stage, workers, &mut list_cache)?;
            steps::relax(stage, workers, &list_cache, &mut sides, &mut changes, written)?;
            report(0.7);
            for (turn, writer) in to_write {
                writer.write(stage, workers, &sides[turn as usize].values)?;
            }
            report(1.0);
        }
        self.spares.give(sides.into_iter().flat_map(|side| [side.bounds, side.values]));
        Ok(())
    }
}

impl KernelWork for Solver<'_> {
    type Output = Result<Solution>;

    fn with<K: Kernel>(self, kernel: K) -> Result<Solution> {
        let lead = &self.batch.lead;
        let footprint = Footprint::with(self.lanes, lead, &self.batch.numbering());
        let shift = Layout::shift_for(footprint.labels[0] * footprint.labels[1]);
        let layouts = Color::BOTH.map(|turn| Layout::new(&self.batch.tables(turn), turn, shift));
        let engine = Engine::new(
            kernel,
            lead,
            &layouts,
            self.lanes,
            footprint.dimensions,
            footprint.blocks_per_sweep_task(self.threads),
        );
        let outputs = Outputs::new(self.batch, self.catalog, shift)?;
        let workers = Workers::new(&footprint, self.threads, self.observer);
        self.solve_slices((&engine, &footprint), &workers, &outputs)?;

        let counters = workers.into_counters();
        Ok(Solution {
            files: outputs.finish(&counters)?,
            fingerprint: counters.iter().flatten().map(|counters| counters.fingerprint).sum(),
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::store::tamper;
    use crate::{Board, Configuration, Error, Position, Selection, Tablebase, Value, generate};

    /// The longest win of KRvKR on 3x3, if every loss of KvKR, where its captures lead, took this long.
    fn after_a_loss_in(moves: u16) -> crate::Result<u16> {
        let (board, folder) = (Board::new(3, 3)?, tempfile::tempdir().unwrap());
        let (table, next): (Configuration, Configuration) = ("KRvKR".parse()?, "KvKR".parse()?);
        generate(&Selection::named(board, [next]), &folder)?;
        let (tablebase, lost) = (Tablebase::open(&folder), parking_lot::Mutex::new(Vec::new()));
        let note = |&found: &Position, _| {
            lost.lock().push(found);
            Ok(())
        };
        crate::probe::scan(&tablebase, board, &[next], |_, value| value < Value::Draw, note)?;
        lost.lock().iter().for_each(|found| tamper(folder.path(), found, Value::Loss(2 * moves)));
        generate(&Selection::named(board, [table]), &folder)?;
        let tables = Tablebase::open(&folder).tables(board)?;
        let solved = tables.iter().find(|info| info.configuration == table).unwrap();
        Ok(solved.stats.longest_win())
    }

    #[test]
    fn a_mate_too_long_for_a_byte_is_an_error() {
        assert!(matches!(after_a_loss_in(100), Ok(201..)));
        assert!(
            matches!(after_a_loss_in(126), Err(Error::Limit(limit)) if limit.to_string().contains("more than 126 moves"))
        );
    }
}

//! Solving a batch from start to finish.

use std::sync::Arc;

use super::batch::Batch;
use super::kernel::Kernel;
use super::layout::{Band, EnPassant, Engine, KingLanes, MaterialChange, Side, SideGroups, Slice, Stage};
use super::outputs::Outputs;
use super::planes;
use super::runtime::{Arena, BatchSize, ByteFootprint, Method, Workers};
use super::steps::{self, SideRows, SideWriter, Subtable, Subtables, Supplier, Worker};
use super::task::{Solution, Solver, en_passant};
use crate::format::{Layout, Pages};
use crate::heap::release_freed;
use crate::index::Numbering;
use crate::processor::{Processor, with_token};
use crate::store::Pack;
use crate::{Color, PawnRanks, Result};

/// What serves from one slice to the next. Each pair is by the colour to move.
struct SliceSolver<'a> {
    engine: &'a Engine,
    workers: &'a Workers<'a, Worker>,
    subtables: [Subtables<'a>; 2],
    en_passant: [EnPassant<'a>; 2],
    writers: [SideWriter<'a>; 2],
    sides: [SideGroups<'a>; 2],
    /// For the bands and for the rows.
    arenas: [Arena; 2],
    buffer: Arena,
}

impl Solver<'_> {
    pub(crate) fn solve(self, processor: Processor) -> Result<Solution> {
        let solution = match self.method {
            Method::Bytes(lanes) => self.solve_slices(lanes, processor),
            Method::Planes { is_frugal } => planes::solve(&self, is_frugal, processor),
        };
        release_freed();
        solution
    }

    fn solve_slices(&self, lanes: KingLanes, processor: Processor) -> Result<Solution> {
        let lead = &self.batch.lead;
        let numberings = [(lead.class(), Color::White), (lead.class().twin(), Color::Black)]
            .map(|(class, turn)| Numbering::new(lead.board, class, turn, PawnRanks::All));
        let size = BatchSize::of(lead, &numberings[0]);
        let (footprint, shift) =
            (ByteFootprint::new(lanes, lead, size), Layout::shift_for(size.labels[0] * size.labels[1]));
        let (engine, outputs) = (Engine::new(lead, lanes), Outputs::new(self.batch, self.catalog, shift)?);
        let tables = [lead.clone(), lead.twin()];
        let inputs = [self.inputs(&tables[0])?, self.inputs(&tables[1])?];
        let en_passant = en_passant(&tables, &inputs);
        let workers = Workers::new(self.threads, self.observer);
        let writer = |turn| {
            SideWriter::new(
                lead.metric,
                turn,
                outputs.of(turn),
                self.takes_fingerprint && outputs.keeps(turn),
            )
        };
        let mut solver = SliceSolver {
            engine: &engine,
            workers: &workers,
            subtables: subtables(self.batch, &engine, &inputs, &outputs),
            en_passant,
            writers: Color::BOTH.map(writer),
            sides: numberings
                .each_ref()
                .map(|numbering| SideGroups::new(numbering, &engine.camps, lead.class().pawns())),
            arenas: self.spares.take(footprint.arenas().map(|bytes| bytes as usize)),
            buffer: Arena::default(),
        };
        let slices = outputs.slices();
        for (done, &(placement, written)) in slices.iter().enumerate() {
            let report = |part: f64| (self.report)((done as f64 + part) / slices.len() as f64);
            let slice = Slice::new(&numberings[0], placement);
            match outputs.narrower(placement) {
                Some(narrower) => solver.copy(&slice, written, narrower)?,
                None => with_token!(processor, |simd| solver.solve(simd, &slice, written, &report))?,
            }
        }
        self.spares.give(std::mem::take(&mut solver.arenas));
        drop(solver);

        let counters = Vec::from_iter(workers.into_inner().map(|worker| worker.counters));
        let (files, mut fingerprint) = outputs.finish(&counters, en_passant, self.observer)?;
        fingerprint += counters.iter().flatten().map(|counters| counters.fingerprint).sum();
        Ok(Solution { files, fingerprint })
    }
}

/// A plain pawn move reads no finished pack, but the slices that are already written.
fn subtables<'a>(
    batch: &Batch,
    engine: &Engine,
    inputs: &'a [Vec<Vec<Arc<Pack>>>; 2],
    outputs: &'a Outputs,
) -> [Subtables<'a>; 2] {
    let mut ids = 0;
    Color::BOTH.map(|turn| {
        MaterialChange::ALL.map(|change| {
            let (layout, writer) = outputs.of(!turn);
            let own: Option<Supplier> = (change == MaterialChange::NONE).then_some((layout, writer));
            let packs = inputs[turn as usize][change.index()]
                .iter()
                .map(|pack| (pack.layout(), &**pack as &dyn Pages));
            let (wanted, squares) =
                (change.after(&batch.tables(turn)), engine.camps[!turn as usize].king_squares());
            wanted
                .map(|wanted| Subtable::all(&wanted, packs.chain(own).collect(), squares, &mut ids))
                .unwrap_or_default()
        })
    })
}

impl SliceSolver<'_> {
    /// Takes a slice through the steps, and writes the sides that are `written`.
    fn solve<S: Kernel>(
        &mut self,
        simd: S,
        slice: &Slice,
        written: [bool; 2],
        report: &dyn Fn(f64),
    ) -> Result<()> {
        let SliceSolver { engine, workers, sides: [white, black], arenas: [bands, rows], .. } = self;
        let counts = [white.arrange(slice, &engine.turner), black.arrange(slice, &engine.turner)];
        let bands = bands.take((counts[0] + counts[1]) * size_of::<Band>())?;
        let (white_bands, black_bands) = bytemuck::cast_slice_mut(bands).split_at_mut(counts[0]);
        let bytes = [
            steps::index(simd, workers, white, white_bands)?,
            steps::index(simd, workers, black, black_bands)?,
        ];
        let (side, twin) =
            (Side { layout: white, bands: white_bands }, Side { layout: black, bands: black_bands });
        let stage = Stage { simd, engine, slice, side, twin };

        // The exits' memory is spare once the values are known.
        let spare = self.writers[0].spare_bytes(slice, white).max(self.writers[1].spare_bytes(slice, black));
        let both = bytes[0] + bytes[1];
        let (values, spare) = rows.take(both + both.max(spare))?.split_at_mut(both);
        let (values, exits) = (values.split_at_mut(bytes[0]), spare[..both].split_at_mut(bytes[0]));
        steps::seed(stage, workers, (&self.subtables[0], self.en_passant[1]), exits.0)?;
        steps::seed(stage.reversed(), workers, (&self.subtables[1], self.en_passant[0]), exits.1)?;
        report(0.35);
        let mut sides = [
            SideRows { values: values.0, exits: exits.0, is_counted: written[0] },
            SideRows { values: values.1, exits: exits.1, is_counted: written[1] },
        ];
        steps::relax(stage, workers, &mut sides, &mut self.buffer)?;
        report(0.75);
        for (turn, (stage, values)) in
            [(stage, values.0), (stage.reversed(), values.1)].into_iter().enumerate()
        {
            if written[turn] {
                self.writers[turn].write(stage, workers, values, spare)?;
            }
        }
        report(1.0);
        Ok(())
    }

    /// Writes a slice that some finished packs have.
    fn copy(&self, slice: &Slice, written: [bool; 2], narrower: [&Pack; 2]) -> Result<()> {
        let mut turns = (0..2).filter(|&turn| written[turn]);
        turns.try_for_each(|turn| self.writers[turn].copy(slice, self.workers, narrower[turn]))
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

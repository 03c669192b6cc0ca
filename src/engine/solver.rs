//! Solving a batch from start to finish.

use std::sync::Arc;

use super::batch::Batch;
use super::kernel::Kernel;
use super::layout::{Band, EnPassant, Engine, KingLanes, MaterialChange, Side, SideGroups, Slice, Stage};
use super::outputs::Outputs;
use super::planes;
use super::runtime::{Arena, BatchSize, ByteFootprint, Counters, Method, Workers};
use super::steps::{self, SideRows, SideWriter, Subtable, Subtables, Supplier, Worker};
use super::task::{Solution, Solver, en_passant};
use crate::format::{Layout, Pages};
use crate::heap::release_freed;
use crate::index::Numbering;
use crate::processor::{Processor, with_token};
use crate::store::Pack;
use crate::{Color, PawnRanks, Result};

/// What serves from one slice to the next. Each pair is by the colour to move.
pub(super) struct SliceSolver<'a> {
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

/// What the slices of a batch read and write. Each pair is by the colour to move.
pub(super) struct Slices<'a> {
    pub(super) lanes: KingLanes,
    pub(super) inputs: &'a [Vec<Vec<Arc<Pack>>>; 2],
    /// Where the other side's pawn moves find its values.
    pub(super) own: [Supplier<'a>; 2],
    pub(super) writers: [SideWriter<'a>; 2],
}

/// The arrays of one slice, by the colour to move.
struct SliceArrays<'a, S> {
    /// With White to move.
    stage: Stage<'a, S>,
    values: [&'a mut [u8]; 2],
    /// That of the exits, which is spare once the values are known.
    spare: &'a mut [u8],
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
        let (lead, tables) = (&self.batch.lead, [self.batch.lead.clone(), self.batch.lead.twin()]);
        let BatchSize { labels, .. } = BatchSize::of(lead, &self.batch.numbering());
        let (outputs, inputs) =
            (Outputs::new(self, Layout::shift_for(labels[0] * labels[1]))?, self.inputs_of(&tables)?);
        let writer = |turn| {
            SideWriter::new(
                lead.metric,
                turn,
                outputs.of(turn),
                self.takes_fingerprint && outputs.keeps(turn),
            )
        };
        let own =
            Color::BOTH.map(|turn| outputs.of(turn)).map(|(layout, writer)| (layout, writer as &dyn Pages));
        let slices = Slices { lanes, inputs: &inputs, own, writers: Color::BOTH.map(writer) };
        let counters = self.with_slices(slices, |solver, numbering| {
            let slices = outputs.slices();
            slices.iter().enumerate().try_for_each(|(done, &(placement, written))| {
                let report = |part: f64| (self.report)((done as f64 + part) / slices.len() as f64);
                let slice = Slice::new(numbering, placement);
                match outputs.narrower(placement) {
                    Some(narrower) => solver.copy(&slice, written, narrower),
                    None => with_token!(processor, |simd| solver.solve(simd, &slice, written, &report)),
                }
            })
        })?;
        let (files, mut fingerprint) =
            outputs.finish(&counters, en_passant(&tables, &inputs), self.observer)?;
        fingerprint += counters.iter().flatten().map(|counters| counters.fingerprint).sum();
        Ok(Solution { files, fingerprint: self.takes_fingerprint.then_some(fingerprint) })
    }

    /// Does some work on slices, which is given White's numbering, and gives what each thread has counted.
    pub(super) fn with_slices(
        &self,
        Slices { lanes, inputs, own, writers }: Slices,
        work: impl FnOnce(&mut SliceSolver, &Numbering) -> Result<()>,
    ) -> Result<Vec<[Counters; 2]>> {
        let (lead, tables) = (&self.batch.lead, [self.batch.lead.clone(), self.batch.lead.twin()]);
        let numberings = [(lead.class(), Color::White), (lead.class().twin(), Color::Black)]
            .map(|(class, turn)| Numbering::new(lead.board, class, turn, PawnRanks::All));
        let footprint = ByteFootprint::new(lanes, lead, BatchSize::of(lead, &numberings[0]));
        let (engine, workers) = (Engine::new(lead, lanes), Workers::new(self.threads, self.observer));
        let mut solver = SliceSolver {
            engine: &engine,
            workers: &workers,
            subtables: subtables(self.batch, &engine, inputs, own),
            en_passant: en_passant(&tables, inputs),
            writers,
            sides: numberings
                .each_ref()
                .map(|numbering| SideGroups::new(numbering, &engine.camps, lead.class().pawns())),
            arenas: self.spares.take(footprint.arenas().map(|bytes| bytes as usize)),
            buffer: Arena::default(),
        };
        work(&mut solver, &numberings[0])?;
        self.spares.give(std::mem::take(&mut solver.arenas));
        drop(solver);
        Ok(workers.into_inner().map(|worker| worker.counters).collect())
    }
}

/// A plain pawn move reads no finished pack, but the slices that are already written.
fn subtables<'a>(
    batch: &Batch,
    engine: &Engine,
    inputs: &'a [Vec<Vec<Arc<Pack>>>; 2],
    own: [Supplier<'a>; 2],
) -> [Subtables<'a>; 2] {
    let mut ids = 0;
    Color::BOTH.map(|turn| {
        MaterialChange::ALL.map(|change| {
            let own = (change == MaterialChange::NONE).then_some(own[!turn as usize]);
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

impl<'a, S: Kernel> SliceArrays<'a, S> {
    /// Takes a slice through the first step.
    fn new<'b: 'a>(
        (simd, slice): (S, &'a Slice),
        (engine, workers, writers): (&'a Engine, &Workers<Worker>, &[SideWriter; 2]),
        [white, black]: &'a mut [SideGroups<'b>; 2],
        [bands, rows]: &'a mut [Arena; 2],
    ) -> Result<Self> {
        let counts = [white.arrange(slice, &engine.turner), black.arrange(slice, &engine.turner)];
        let bands = bands.take((counts[0] + counts[1]) * size_of::<Band>())?;
        let (white_bands, black_bands) = bytemuck::cast_slice_mut(bands).split_at_mut(counts[0]);
        let bytes = [
            steps::index(simd, workers, white, white_bands)?,
            steps::index(simd, workers, black, black_bands)?,
        ];
        let (side, twin) =
            (Side { layout: white, bands: white_bands }, Side { layout: black, bands: black_bands });
        let spare = writers[0].spare_bytes(slice, white).max(writers[1].spare_bytes(slice, black));
        let both = bytes[0] + bytes[1];
        let (values, spare) = rows.take(both + both.max(spare))?.split_at_mut(both);
        let stage = Stage { simd, engine, slice, side, twin };
        Ok(SliceArrays { stage, values: values.split_at_mut(bytes[0]).into(), spare })
    }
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
        let (workers, shared) = (self.workers, (self.engine, self.workers, &self.writers));
        let SliceArrays { stage, values: [white, black], spare } =
            SliceArrays::new((simd, slice), shared, &mut self.sides, &mut self.arenas)?;
        let exits = spare[..white.len() + black.len()].split_at_mut(white.len());
        steps::seed(stage, workers, (&self.subtables[0], self.en_passant[1]), exits.0)?;
        steps::seed(stage.reversed(), workers, (&self.subtables[1], self.en_passant[0]), exits.1)?;
        report(0.35);
        let mut sides = [
            SideRows { values: white, exits: exits.0, is_counted: written[0] },
            SideRows { values: black, exits: exits.1, is_counted: written[1] },
        ];
        steps::relax(stage, workers, &mut sides, &mut self.buffer)?;
        report(0.75);
        for (turn, (stage, values)) in [(stage, white), (stage.reversed(), black)].into_iter().enumerate() {
            if written[turn] {
                self.writers[turn].write(stage, workers, values, spare)?;
            }
        }
        report(1.0);
        Ok(())
    }

    /// Works one side of a slice out from the pack of the other, and writes it.
    pub(super) fn derive<S: Kernel>(
        &mut self,
        simd: S,
        slice: &Slice,
        turn: Color,
        twin: &Pack,
    ) -> Result<()> {
        let (workers, shared) = (self.workers, (self.engine, self.workers, &self.writers));
        let SliceArrays { stage, values: [white, black], spare } =
            SliceArrays::new((simd, slice), shared, &mut self.sides, &mut self.arenas)?;
        let (stage, values, children) =
            if turn == Color::White { (stage, white, black) } else { (stage.reversed(), black, white) };
        steps::load(stage.reversed(), workers, twin, children)?;
        let exits = &mut spare[..values.len()];
        steps::seed(
            stage,
            workers,
            (&self.subtables[turn as usize], self.en_passant[!turn as usize]),
            exits,
        )?;
        steps::one_round(
            stage,
            workers,
            (&mut SideRows { values, exits, is_counted: true }, children),
            &mut self.buffer,
        )?;
        self.writers[turn as usize].write(stage, workers, values, spare)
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

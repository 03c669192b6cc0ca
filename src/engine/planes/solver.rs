//! Solving a batch from start to finish.

use std::sync::Arc;

use super::layout::{BlockTable, Lineups, PlaneSide, PlaneStage, QuietTransfers, Shuffles, SideShape};
use super::steps::{self, Counts, PlaneSupplier, PlaneTarget, PlaneWorker, TileWindow};
use crate::Result;
use crate::chess::{Color, SquareSet, Symmetry};
use crate::engine::kernel::Kernel;
use crate::engine::layout::{EnPassant, Engine, KingLanes, MaterialChange, Slice};
use crate::engine::runtime::{Arena, PlaneFootprint, Workers};
use crate::engine::task::{Solution, Solver, en_passant};
use crate::format::TableSet;
use crate::format::planes::{LANES, Packing, PlaneOrder, PlanePages, SliceOrder};
use crate::processor::{Processor, with_token};
use crate::store::{Pack, PackWriter};

/// A pack in the making.
struct PlaneOutput {
    tables: TableSet,
    order: PlaneOrder,
    writer: PackWriter,
    /// One that is not only serves the other side's pawn moves.
    is_kept: bool,
}

/// What serves from one slice to the next. Each pair is by the colour to move.
struct PlaneSolver<'a> {
    engine: &'a Engine,
    workers: &'a Workers<'a, PlaneWorker>,
    outputs: [&'a PlaneOutput; 2],
    suppliers: [Vec<PlaneSupplier<'a>>; 2],
    en_passant: [EnPassant<'a>; 2],
    takes_fingerprint: bool,
    tables: [Vec<BlockTable>; 2],
    /// For each side that keeps them.
    moves: [Option<QuietTransfers>; 2],
    /// Those of the exits.
    shuffles: Shuffles,
    rows: Arena,
    window: TileWindow,
}

pub(crate) fn solve(task: &Solver, is_frugal: bool, processor: Processor) -> Result<Solution> {
    let (batch, kept) = (task.batch, task.batch.outputs());
    let mut sides = [batch.lead.clone(), batch.lead.twin()];
    if PlaneOrder::turn_of(&batch.lead) == Some(Color::Black) {
        sides.reverse();
    }
    let output = |tables: &TableSet| {
        let order = PlaneOrder::usual(tables);
        let writer = PackWriter::of_planes(task.folder, tables, &order)?;
        Ok(PlaneOutput { tables: tables.clone(), order, writer, is_kept: kept.contains(tables) })
    };
    let outputs =
        sides[..if sides[0] == sides[1] { 1 } else { 2 }].iter().map(output).collect::<Result<Vec<_>>>()?;
    let by_turn = [&outputs[0], &outputs[outputs.len() - 1]];
    let (engine, footprint) =
        (Engine::new(&sides[0], KingLanes::NONE), PlaneFootprint::new(&sides[0], is_frugal));
    let (inputs, mut id) = (task.inputs_of(&sides)?, 4);
    let workers = Workers::new(task.threads, task.observer);
    let [_, rows] = task.spares.take([0, footprint.slice_bytes() as usize]);
    let mut solver = PlaneSolver {
        engine: &engine,
        workers: &workers,
        outputs: by_turn,
        suppliers: Color::BOTH.map(|turn| suppliers(turn, by_turn, &inputs[turn as usize], &mut id)),
        en_passant: en_passant(&sides, &inputs),
        takes_fingerprint: task.takes_fingerprint,
        tables: Default::default(),
        moves: footprint.sides.map(|side| side.keeps_moves.then(QuietTransfers::default)),
        shuffles: Default::default(),
        rows,
        window: TileWindow::new(footprint.window_bytes as usize),
    };
    let numbering = batch.numbering();
    let slices = Slice::order(&numbering, |pawns| batch.lead.pawn_ranks.admits(numbering.board, pawns));
    for (done, &placement) in slices.iter().enumerate() {
        let report = |part: f64| (task.report)((done as f64 + part) / slices.len() as f64);
        let slice = SliceOrder::new(numbering.board, numbering.pawns_of(placement as u128));
        with_token!(processor, |simd| solver.solve(simd, &slice, &report))?;
    }
    task.spares.give([Arena::default(), std::mem::take(&mut solver.rows)]);
    drop(solver);

    let (counts, packs) = (Vec::from_iter(workers.into_inner().map(|worker| worker.counts)), outputs.len());
    let mut files = Vec::new();
    for (turn, output) in outputs.into_iter().enumerate().filter(|(_, output)| output.is_kept) {
        let own = counts.iter().flat_map(|sides| sides[turn..].iter().step_by(packs));
        let stats = Counts::stats(own, [turn, 1 - turn].map(|color| &engine.camps[color].labels));
        files.push((output.tables != batch.lead, output.writer.finish(&[], &stats)?));
    }
    files.sort_by_key(|&(is_twin, _)| is_twin);
    let fingerprint = task.takes_fingerprint.then(|| counts.iter().flatten().map(|it| it.fingerprint).sum());
    Ok(Solution { files: files.into_iter().map(|(_, file)| file).collect(), fingerprint })
}

/// The packs that one side's exits lead to. A plain pawn move reads the slices that are already written.
fn suppliers<'a>(
    turn: Color,
    outputs: [&'a PlaneOutput; 2],
    inputs: &'a [Vec<Arc<Pack>>],
    id: &mut usize,
) -> Vec<PlaneSupplier<'a>> {
    let (tables, twin, mut all) = (&outputs[turn as usize].tables, outputs[!turn as usize], Vec::new());
    for (change, packs) in MaterialChange::ALL.into_iter().zip(inputs) {
        let Some(wanted) = change.after(tables) else { continue };
        let mut add = |order: &'a PlaneOrder, pages: &'a dyn PlanePages| {
            let labels = order.labels();
            let is_wanted = |&army: &u16| wanted.others.contains(&labels[1].armies()[usize::from(army)]);
            let is_wanted =
                labels[1].owners().chunks(LANES).map(|armies| armies.iter().any(is_wanted)).collect();
            *id += 2;
            all.push(PlaneSupplier { id: *id, change, order, pages, is_wanted });
        };
        if change == MaterialChange::NONE {
            add(&twin.order, &twin.writer);
        }
        for pack in packs {
            add(pack.plane_order(), &**pack);
        }
    }
    all
}

impl<'a> PlaneSolver<'a> {
    /// Where a side of a slice goes. If both sides have the same armies, the slice may be the flipped image of another.
    fn target(&self, slice: &SliceOrder, turn: Color) -> Option<PlaneTarget<'a>> {
        let PlaneOutput { order, writer, is_kept, .. } = self.outputs[turn as usize];
        let upright = Symmetry::upright(turn);
        let pawns =
            [turn, !turn].map(|color| self.engine.turner.squares(upright, slice.pawns[color as usize]));
        let stored = order
            .side(pawns)
            .filter(|side| side.turn == turn && (*is_kept || pawns != [SquareSet::EMPTY; 2]))?;
        let takes_fingerprint = self.takes_fingerprint && *is_kept;
        Some(PlaneTarget { order, writer, placement: stored.placement, takes_fingerprint })
    }

    /// Takes a slice through the steps.
    fn solve<S: Kernel>(&mut self, simd: S, slice: &SliceOrder, report: &dyn Fn(f64)) -> Result<()> {
        let (engine, workers, targets) =
            (self.engine, self.workers, Color::BOTH.map(|turn| self.target(slice, turn)));
        if targets.iter().all(Option::is_none) {
            return Ok(());
        }
        let lineups = engine.camps.each_ref().map(|camp| {
            Lineups::new(engine.board, slice, camp.officers, Packing::of(engine.board, camp.labels.armies()))
        });
        let shapes = Color::BOTH.map(|turn| SideShape::new(engine, slice, &lineups, turn));
        for ((shape, tables), moves) in shapes.iter().zip(&mut self.tables).zip(&mut self.moves) {
            steps::index(simd, workers, shape, tables)?;
            if let Some(moves) = moves {
                simd.vectorize(
                    #[inline(always)]
                    || shape.list_moves(0..shape.movers.groups.len(), shape.movers.pawns, moves),
                );
            }
        }
        let sides =
            [0, 1].map(|turn| PlaneSide::new(shapes[turn], &self.tables[turn], self.moves[turn].as_ref()));
        let mut rows = <[_; 2]>::from(
            self.rows.take(sides[0].bytes() + sides[1].bytes())?.split_at_mut(sides[0].bytes()),
        );
        for (turn, rows) in rows.iter_mut().enumerate() {
            steps::seed(
                simd,
                workers,
                (&sides[turn], rows),
                (&self.suppliers[turn], self.en_passant[1 - turn]),
                (&mut self.window, &mut self.shuffles),
            )?;
            steps::start(simd, workers, (&sides[turn], rows), targets[turn].is_some())?;
            report(0.2 * (1 + turn) as f64);
        }
        let [white, black] = &mut rows;
        steps::relax(PlaneStage { simd, side: &sides[0], twin: &sides[1] }, workers, [white, black])?;
        report(0.85);
        for ((side, rows), target) in sides.iter().zip(rows).zip(targets) {
            target.map_or(Ok(()), |target| steps::write(simd, workers, (side, rows), &target))?;
        }
        report(1.0);
        Ok(())
    }
}

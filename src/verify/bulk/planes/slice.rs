//! Taking one slice through both steps of the proof.

use fearless_simd::Simd;

use super::confirm::{ConfirmingSide, confirm};
use super::double_steps::raise_to_double_steps;
use super::expected::{TILES_A_PART, Twin, Valuing, WHOLE, laid_out, raise_to_exits};
use super::input::{Input, InputForm, Successors};
use super::layout::vectors::{PlaneBits, by_lane_bytes, empty, read_both, rows_in, set_bits, write_both};
use super::layout::{BandGrid, GridPart, Paging, PlaneShape, PlaneTables};
use super::moves::QuietMoves;
use super::worker::{ProofWorker, SliceThreads, at_fault, each_item};
use crate::error::WrongValue;
use crate::format::Pages;
use crate::store::Pack;
use crate::verify::bulk::transition::DoubleSteps;
use crate::verify::findings::Findings;
use crate::{Evaluation, Metric, Result, Value};

/// What is done for each slice of some tables.
pub(super) struct SliceProof<'a> {
    pub(super) tables: &'a PlaneTables<'a>,
    /// Their values as they are stored, unless they are derived.
    pub(super) own: Option<&'a Input<'a>>,
    /// What their moves lead to, unless the values are only read.
    pub(super) successors: Option<&'a Successors<'a>>,
    pub(super) confirms: bool,
    pub(super) double_steps: &'a DoubleSteps<'a>,
    /// Is told the part of the slice that is done.
    pub(super) report: &'a (dyn Fn(f64) -> Result<()> + Sync),
}

/// Where the stored values of a slice are.
enum StoredValues<'a> {
    Nowhere,
    /// They are decoded a part at a time.
    Pages(&'a Pack, Paging),
    Loaded(BandGrid),
}

impl SliceProof<'_> {
    /// Does the slice with some pawns, of which the mover's go up the board.
    pub(super) fn run(&self, pawns: [u64; 2], threads: &mut SliceThreads) -> Result<()> {
        let shape = &PlaneShape::new(self.tables, pawns);
        let (stored, together) = match self.own {
            None => (StoredValues::Nowhere, TILES_A_PART),
            Some(Input { form: InputForm::Planes(pack), .. }) => {
                let paging = Paging::new(shape, pack.shift());
                (StoredValues::Pages(pack, paging), paging.tiles())
            }
            Some(own) => (
                StoredValues::Loaded(own.load(shape, WHOLE, threads, &|_| (self.report)(0.0))?),
                TILES_A_PART,
            ),
        };
        let Some(successors) = self.successors else {
            let (comparing, mut parts) =
                (Comparing { shape, stored: &stored, valuing: None, together }, BandGrid::default());
            parts.cut(0..shape.sides[1].waiting_tiles(), together);
            return each_item(
                &mut threads.workers,
                &mut parts.parts,
                &|_| (self.report)(0.0),
                |worker, part| comparing.part(part, worker),
            );
        };
        let mut grid = laid_out(shape, together, threads)?;
        raise_to_exits(shape, successors, &mut grid, threads, &|_| (self.report)(0.1))?;
        raise_to_double_steps(shape, self.double_steps, &mut grid, threads, &|_| (self.report)(0.3))?;
        let mut twin = Twin::load(shape, successors, threads, &|_| (self.report)(0.35))?;
        let room = threads.room_beside([&grid, &twin.grid]);

        let (SliceThreads { workers, quiet: [own_lists, other_lists], columns: spare, .. }, id) =
            (&mut *threads, successors.twin().id);
        let moves = QuietMoves::new([shape, &twin.shape], id, room, own_lists);
        let valuing = Valuing { shape, moves: &moves, twin: (&twin.grid, &twin.columns) };
        let comparing = Comparing { shape, stored: &stored, valuing: Some(valuing), together };
        each_item(workers, &mut grid.parts, &|_| (self.report)(0.4), |worker, part| {
            comparing.part(part, worker)
        })?;
        if self.confirms {
            let (mut columns, their_moves) = (
                spare.pop().unwrap_or_default(),
                QuietMoves::new([&twin.shape, shape], 0, room, other_lists),
            );
            columns.list(shape, &grid);
            let winner = ConfirmingSide { shape, moves: &moves, grid: &mut grid, columns: &columns };
            let loser = ConfirmingSide {
                shape: &twin.shape,
                moves: &their_moves,
                grid: &mut twin.grid,
                columns: &twin.columns,
            };
            confirm(winner, loser, workers, &|_| (self.report)(0.7))?;
            spare.push(columns);
        }
        spare.push(twin.columns);
        threads.grids.extend([twin.grid, grid]);
        Ok(())
    }
}

/// The first step.
struct Comparing<'a> {
    shape: &'a PlaneShape<'a>,
    stored: &'a StoredValues<'a>,
    valuing: Option<Valuing<'a>>,
    /// The tiles of a part.
    together: usize,
}

impl Comparing<'_> {
    /// Given the best exits of a part, it leaves there the wins that those do not give.
    fn part(&self, part: &mut GridPart, worker: &mut ProofWorker) -> Result<()> {
        let mut decoded = std::mem::take(&mut worker.stored);
        let stored = match self.stored {
            StoredValues::Nowhere => None,
            StoredValues::Loaded(grid) => Some(&grid.parts[part.tiles.start / self.together]),
            &StoredValues::Pages(pack, paging) => {
                decoded.tiles = part.tiles.clone();
                decoded.decode(pack, self.shape, paging)?;
                if self.valuing.is_some() && !decoded.has_bands_of(part) {
                    return Err(pack.misshapen());
                }
                Some(&decoded)
            }
        };
        match (&self.valuing, stored) {
            (Some(valuing), _) => {
                by_lane_bytes!(self.shape.tables.lane_bytes, self.check(valuing, part, stored, worker))
            }
            (None, Some(stored)) => by_lane_bytes!(self.shape.tables.lane_bytes, self.read(stored, worker)),
            (None, None) => {}
        }
        worker.stored = decoded;
        match self.stored {
            StoredValues::Pages(pack, _) if worker.has_strays => Err(pack.misshapen()),
            _ => Ok(()),
        }
    }

    fn check<S: Simd, const P: usize>(
        &self,
        simd: S,
        valuing: &Valuing,
        part: &mut GridPart,
        stored: Option<&GridPart>,
        worker: &mut ProofWorker,
    ) {
        for tile in part.tiles.clone() {
            if part.bands_of(tile).is_empty() {
                continue;
            }
            simd.vectorize(
                #[inline(always)]
                || valuing.enter::<S, P>(simd, tile, worker),
            );
            simd.vectorize(
                #[inline(always)]
                || {
                    for place in part.bands_of(tile) {
                        let (band, bytes) = (part.page.bands[place], &mut part.page.bytes);
                        let right = valuing.band::<S, P>(
                            simd,
                            (band.number, band.rows),
                            &bytes[band.start..],
                            worker,
                        );
                        worker.tally.add::<S, P>(
                            simd,
                            self.shape,
                            &worker.men,
                            &right.values,
                            &right.without_move,
                        );
                        worker.keys.add::<S, P>(simd, self.shape, &worker.men, band.rows, &right.values);
                        let (mut wrong, mut unconfirmed) = (empty(simd), empty(simd));
                        let values = match stored {
                            Some(stored) => {
                                read_both::<S, P>(simd, &stored.page.bytes[band.start..], band.rows)
                            }
                            None => right.values,
                        };
                        for byte in 0..P {
                            wrong[byte] = (values[0][byte] ^ right.values[0][byte])
                                | (values[1][byte] ^ right.values[1][byte]);
                            unconfirmed[byte] =
                                right.legal[byte] & !right.values[0][byte] & !right.won_by_exit[byte];
                        }
                        if rows_in::<S, P>(&wrong) != 0 {
                            self.note(&wrong, [&values, &right.values], worker);
                        }
                        write_both::<S, P>(
                            simd,
                            &[unconfirmed, empty(simd)],
                            &mut bytes[band.start..],
                            band.rows,
                        );
                    }
                    worker.keys.close_tile(self.shape, tile);
                },
            );
        }
    }

    /// Only takes the fingerprints.
    fn read<S: Simd, const P: usize>(
        &self,
        simd: S,
        stored: &GridPart,
        ProofWorker { men, keys, .. }: &mut ProofWorker,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for tile in stored.tiles.clone() {
                    men[1].set(self.shape, 1, tile);
                    for band in &stored.page.bands[stored.bands_of(tile)] {
                        men[0].set(self.shape, 0, band.number as usize);
                        let values = read_both::<S, P>(simd, &stored.page.bytes[band.start..], band.rows);
                        keys.add::<S, P>(simd, self.shape, men, band.rows & men[0].lanes, &values);
                    }
                    keys.close_tile(self.shape, tile);
                }
            },
        );
    }

    /// Notes the wrong values of the worker's band, given the stored ones and the right ones.
    #[cold]
    fn note<S: Simd>(&self, wrong: &PlaneBits<S>, both: [&[PlaneBits<S>; 2]; 2], worker: &mut ProofWorker) {
        for (row, lane) in set_bits(wrong) {
            let [stored, right] = both.map(|planes| {
                let [high, low] =
                    planes.each_ref().map(|plane| usize::from(plane[lane / 8][row] >> (lane % 8) & 1));
                [None, Some(Value::Win(1)), Some(Value::Draw), Some(Value::Loss(1))][2 * high + low]
                    .map(|it| Evaluation::of(Metric::Wdl, it))
            });
            let Some(right) = right else {
                worker.has_strays = true;
                continue;
            };
            let (position, findings) = at_fault(
                self.shape,
                [(worker.men[0].tile, row), (worker.men[1].tile, lane)],
                &mut worker.faults,
            );
            findings.wrong += 1;
            if findings.examples.len() < Findings::MOST_EXAMPLES {
                findings.examples.push(WrongValue { position, stored, right });
            }
        }
    }
}

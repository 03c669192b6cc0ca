//! Confirming that each win of a slice ends.
//!
//! The winner's grid has its unconfirmed wins in the first plane. The loser's has its confirmed losses there, and the
//! unconfirmed ones in the second. The sides take turns, and a round looks only at the bands that have any left.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::Simd;

use super::layout::vectors::{ask_for, by_lane_bytes, empty, read_both, rows_in, set_bits, write_both};
use super::layout::{BandColumns, BandGrid, GridPart, PlaneShape};
use super::moves::QuietMoves;
use super::worker::{ProofWorker, at_fault, each_item};
use crate::Result;
use crate::verify::bulk::evaluator::Advance;

/// With more than this part of its bands left, a tile needs nearly all its children.
const FEW_BANDS: usize = 8;

/// A band with positions that are not confirmed.
#[derive(Clone, Copy)]
struct UnconfirmedBand {
    tile: u32,
    /// Its place in its part.
    place: u32,
    rows: u64,
}

/// One side of the slice.
pub(super) struct ConfirmingSide<'a> {
    pub(super) shape: &'a PlaneShape<'a>,
    pub(super) moves: &'a QuietMoves<'a>,
    pub(super) grid: &'a mut BandGrid,
    pub(super) columns: &'a BandColumns,
}

/// Confirms all that can be, and notes each win that is left as a fault. The loser has the values of a file.
pub(super) fn confirm(
    winner: ConfirmingSide,
    loser: ConfirmingSide,
    workers: &mut [ProofWorker],
    advance: &Advance,
) -> Result<()> {
    let mut sides = [winner, loser];
    let mut left = sides.each_ref().map(|own| vec![Vec::new(); own.grid.parts.len()]);
    for (side, (own, left)) in sides.iter_mut().zip(&mut left).enumerate() {
        let (listing, mut parts) =
            (FirstBands { is_loser: side == 1 }, Vec::from_iter(own.grid.parts.iter_mut().zip(left)));
        each_item(workers, &mut parts, &|_| advance(0.0), |_, (part, left)| {
            by_lane_bytes!(own.shape.tables.lane_bytes, listing.run(part, left));
            Ok(())
        })?;
    }
    // The loser begins, since no win can be confirmed before a loss is.
    for side in [1, 0].into_iter().cycle() {
        let [winner, loser] = sides.each_mut();
        let (own, other) = if side == 0 { (winner, loser) } else { (loser, winner) };
        let (shape, has_confirmed) = (own.shape, AtomicBool::new(false));
        let round = ConfirmingRound {
            shape,
            moves: own.moves,
            twin: (other.grid, other.columns),
            is_loser: side == 1,
            has_confirmed: &has_confirmed,
        };
        let mut parts = Vec::from_iter(
            own.grid.parts.iter_mut().zip(&mut left[side]).filter(|(_, left)| !left.is_empty()),
        );
        each_item(workers, &mut parts, &|_| advance(0.0), |worker, (part, left)| {
            by_lane_bytes!(shape.tables.lane_bytes, round.run(part, left, worker));
            Ok(())
        })?;
        if !has_confirmed.into_inner() || left[0].iter().all(Vec::is_empty) {
            break;
        }
    }
    let winner = &sides[0];
    for (part, left) in winner.grid.parts.iter().zip(&left[0]).filter(|(_, left)| !left.is_empty()) {
        by_lane_bytes!(winner.shape.tables.lane_bytes, winner.note_endless(part, left, &mut workers[0]));
    }
    Ok(())
}

/// Finds the bands that a side starts with.
struct FirstBands {
    is_loser: bool,
}

impl FirstBands {
    fn run<S: Simd, const P: usize>(&self, simd: S, part: &mut GridPart, left: &mut Vec<UnconfirmedBand>) {
        simd.vectorize(
            #[inline(always)]
            || {
                for tile in part.tiles.clone() {
                    for place in part.bands_of(tile) {
                        let (band, bytes) = (part.page.bands[place], &mut part.page.bytes);
                        let [mut unconfirmed, low] = read_both::<S, P>(simd, &bytes[band.start..], band.rows);
                        if self.is_loser {
                            for byte in 0..P {
                                unconfirmed[byte] &= low[byte];
                            }
                            write_both::<S, P>(
                                simd,
                                &[empty(simd), unconfirmed],
                                &mut bytes[band.start..],
                                band.rows,
                            );
                        }
                        if let rows @ 1.. = rows_in::<S, P>(&unconfirmed) {
                            left.push(UnconfirmedBand { tile: tile as u32, place: place as u32, rows });
                        }
                    }
                }
            },
        );
    }
}

/// A round of one side.
struct ConfirmingRound<'a> {
    shape: &'a PlaneShape<'a>,
    moves: &'a QuietMoves<'a>,
    twin: (&'a BandGrid, &'a BandColumns),
    is_loser: bool,
    has_confirmed: &'a AtomicBool,
}

impl ConfirmingRound<'_> {
    fn run<S: Simd, const P: usize>(
        &self,
        simd: S,
        part: &mut GridPart,
        left: &mut Vec<UnconfirmedBand>,
        worker: &mut ProofWorker,
    ) {
        let (ProofWorker { men: [_, waiting], finder, children, .. }, mut has_confirmed) = (worker, false);
        for bands in left.chunk_by_mut(|one, other| one.tile == other.tile) {
            let tile = bands[0].tile as usize;
            simd.vectorize(
                #[inline(always)]
                || {
                    waiting.set(self.shape, 1, tile);
                    children.start(self.shape);
                    if FEW_BANDS * bands.len() > part.bands_of(tile).len() {
                        children.need_all(self.shape, waiting);
                    } else {
                        bands.iter().for_each(|it| {
                            children.need_after(
                                self.moves,
                                part.page.bands[it.place as usize].number,
                                it.rows,
                            )
                        });
                    }
                    children.fill::<S, 1, P>(simd, self.moves, self.twin, tile, finder);
                },
            );
            simd.vectorize(
                #[inline(always)]
                || {
                    for unconfirmed in bands {
                        let (band, bytes) =
                            (part.page.bands[unconfirmed.place as usize], &mut part.page.bytes);
                        ask_for(&bytes[band.start..], band.rows, P);
                        let [reached] = children.best::<S, 1, P>(
                            simd,
                            self.moves,
                            waiting,
                            (band.number, unconfirmed.rows),
                        );
                        if !self.is_loser && rows_in::<S, P>(&reached) & unconfirmed.rows == 0 {
                            continue;
                        }
                        let ([mut first, mut second], mut new) =
                            (read_both::<S, P>(simd, &bytes[band.start..], band.rows), empty(simd));
                        for byte in 0..P {
                            new[byte] = if self.is_loser {
                                second[byte] & !reached[byte]
                            } else {
                                first[byte] & reached[byte]
                            };
                            first[byte] ^= new[byte];
                            second[byte] &= !new[byte];
                        }
                        if rows_in::<S, P>(&new) != 0 {
                            (unconfirmed.rows, has_confirmed) =
                                (rows_in::<S, P>(if self.is_loser { &second } else { &first }), true);
                            write_both::<S, P>(simd, &[first, second], &mut bytes[band.start..], band.rows);
                        }
                    }
                },
            );
        }
        left.retain(|band| band.rows != 0);
        self.has_confirmed.fetch_or(has_confirmed, Relaxed);
    }
}

impl ConfirmingSide<'_> {
    #[cold]
    fn note_endless<S: Simd, const P: usize>(
        &self,
        simd: S,
        part: &GridPart,
        left: &[UnconfirmedBand],
        worker: &mut ProofWorker,
    ) {
        for &UnconfirmedBand { tile, place, .. } in left {
            let band = part.page.bands[place as usize];
            for (row, lane) in
                set_bits(&read_both::<S, P>(simd, &part.page.bytes[band.start..], band.rows)[0])
            {
                let (position, findings) = at_fault(
                    self.shape,
                    [(band.number as usize, row), (tile as usize, lane)],
                    &mut worker.faults,
                );
                findings.endless.get_or_insert((0, position)).0 += 1;
            }
        }
    }
}

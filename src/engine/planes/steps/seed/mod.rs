//! The second step: finding the best exit of each position.
//!
//! A *window* of a subtable's tiles is decoded at a time, and each tile of ours looks its children up there. A capture
//! is then taken back, into the rows that it comes from.

mod exits;
mod window;

use std::collections::BTreeMap;

use exits::{ExitLookup, TurnedExit};
use window::TileSource;
pub(crate) use window::TileWindow;

use super::gather::ChildTiles;
use super::tasks::{PlaneWorker, each_tile};
use crate::Result;
use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{Kernel, by_runs};
use crate::engine::layout::{EnPassant, Exit, MaterialChange};
use crate::engine::planes::layout::{Frames, Lineups, PlaneSide, Shuffles, SideShape, Transfer, Transfers};
use crate::engine::runtime::{MOST_SHUFFLE_BYTES, Workers};
use crate::format::planes::{PlaneOrder, PlanePages, StoredSide};
use crate::index::Labels;

/// A pack that exits lead to.
pub(crate) struct PlaneSupplier<'a> {
    /// This number and the next tell its maps of labels from all others.
    pub(crate) id: usize,
    pub(crate) change: MaterialChange,
    pub(crate) order: &'a PlaneOrder,
    pub(crate) pages: &'a dyn PlanePages,
    /// For each tile of one of its groups, whether an exit can lead there.
    pub(crate) is_wanted: Vec<bool>,
}

/// Fills the rows of a side with the best child that an exit leads to, or with zero where there is none. The captures
/// en passant are the other side's.
pub(crate) fn seed<S: Kernel>(
    simd: S,
    workers: &Workers<PlaneWorker>,
    (side, bytes): (&PlaneSide, &mut [u8]),
    (suppliers, en_passant): (&[PlaneSupplier], EnPassant),
    (window, shuffles): (&mut TileWindow, &mut Shuffles),
) -> Result<()> {
    each_tile(workers, side, bytes, |_, _, bytes| {
        bytes.fill(0);
        Ok(())
    })?;
    let (mut transfers, most_shuffle_bytes) = (Vec::new(), window.bytes.max(MOST_SHUFFLE_BYTES));
    for supplier in suppliers {
        for ((_, passed), (stored, exits)) in routes(side, supplier) {
            let (order, slice) = (supplier.order, &stored.slice);
            let [movers, waiters] = [(0, order.movers), (1, order.waiters)].map(|(at, packing)| {
                Lineups::new(side.board(), slice, order.labels()[at].officers(), packing)
            });
            let frames = &Frames::new(side.engine, slice, stored.turn, order.labels().map(Labels::officers));
            let targets = exits.iter().fold(SquareSet::EMPTY, |all, exit| {
                all | side.engine.turner.squares(exit.symmetry, exit.arrives(side))
            });
            let is_needed = |tile: usize| {
                let (group, word) = (tile / order.waiters.tiles, tile % order.waiters.tiles);
                group < waiters.waiting
                    && supplier.is_wanted[word]
                    && waiters.groups[group].any.intersects(targets)
            };
            let (mut first, bytes_a_tile) =
                (0, exits.iter().map(TurnedExit::transfers).sum::<usize>() * size_of::<Transfer>());
            while first < waiters.waiting {
                let shape = [&movers, &waiters];
                let tiles = window.fill(
                    workers,
                    &TileSource {
                        supplier,
                        stored,
                        lineups: shape,
                        en_passant: passed.map(|passed| (en_passant, passed)),
                    },
                    first,
                    (&is_needed, bytes_a_tile),
                )?;
                let children = &ChildTiles {
                    id: supplier.id,
                    labels: order.labels(),
                    lineups: shape,
                    frames,
                    tiles: &tiles,
                    first,
                };
                shuffles.trim(most_shuffle_bytes);
                transfers.resize_with(transfers.len().max(exits.len()), Transfers::default);
                exits
                    .iter()
                    .zip(&mut transfers)
                    .for_each(|(exit, list)| exit.list(side, children, (shuffles, list)));
                let lookup =
                    ExitLookup { simd, side, children, exits: &exits, transfers: &transfers, shuffles };
                each_tile(workers, side, bytes, |worker, tile, bytes| {
                    by_runs!(side.runs(), lookup.run(tile, bytes, worker));
                    Ok(())
                })?;
                first += tiles.len() / order.waiters.tiles;
            }
        }
    }
    Ok(())
}

/// The number of a placement, and the square on it where a pawn may be taken en passant.
type RouteKey = (usize, Option<Square>);

/// The placements of a supplier that a side's exits lead to, each with those exits.
fn routes(side: &SideShape, supplier: &PlaneSupplier) -> BTreeMap<RouteKey, (StoredSide, Vec<TurnedExit>)> {
    let (turner, rules, turn, mut routes) =
        (&side.engine.turner, side.engine.rules, side.turn, BTreeMap::new());
    let upright = Symmetry::upright(!turn);
    for (exit, change, pawns) in Exit::all(rules, side.slice.pawns, turn) {
        let passed = exit.passed(rules.board).first().filter(|_| exit.can_be_taken(rules, pawns, turn));
        let pawns = [!turn, turn].map(|color| turner.squares(upright, pawns[color as usize]));
        if let Some(stored) = (change == supplier.change).then(|| supplier.order.side(pawns)).flatten() {
            for symmetry in stored.slice.symmetries().map(|own| own.after(stored.symmetry.after(upright))) {
                let key = (stored.placement, passed.map(|passed| turner.square(symmetry, passed)));
                routes.entry(key).or_insert((stored, Vec::new())).1.push(TurnedExit {
                    exit,
                    change,
                    symmetry,
                });
            }
        }
    }
    routes
}

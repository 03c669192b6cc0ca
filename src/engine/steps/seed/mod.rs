//! The second step: finding the best exit of each position.
//!
//! Looking each exit up would decode a subtable many times over, and a pawnless one in all its eight images.
//! So it goes the other way: each page is decoded once, and its values are pushed back to their parents.

mod parents;
pub(super) mod push;
mod routes;
mod sheaves;
mod subtable;

use parking_lot::Mutex;
pub(crate) use routes::Subtables;
pub(crate) use subtable::{Subtable, Supplier};

use super::worker::Worker;
use crate::Result;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{EnPassant, Stage};
use crate::engine::runtime::Workers;
use push::Seeding;
use sheaves::SheafPart;

/// A task reads pages with about this many entries, or clears this many bytes.
const TASK_ENTRIES: usize = 1 << 20;

/// Fills `exits` with the best child that an exit leads to, or with zero where there is none. The captures en passant
/// are the other side's.
pub(crate) fn seed<S: Kernel>(
    stage: Stage<S>,
    workers: &Workers<Worker>,
    (subtables, en_passant): (&Subtables, EnPassant),
    exits: &mut [u8],
) -> Result<()> {
    workers.each(exits.chunks_mut(TASK_ENTRIES), |_, bytes| {
        bytes.fill(0);
        Ok(())
    })?;
    let (routes, start) = (routes::of_slice(stage, subtables), exits.as_ptr().addr());
    let groups = Vec::from_iter(stage.side.split(exits).map(Mutex::new));
    let seeding = |route| Seeding { stage, route, en_passant, groups: &groups, start };
    if stage.side.waiter.has_king_in_lanes {
        let tasks =
            routes.iter().flat_map(|route| SheafPart::all(route).into_iter().map(move |part| (route, part)));
        return workers.each(Vec::from_iter(tasks).into_iter(), |worker, (route, part)| {
            seeding(route).push_sheaves(&part, &mut worker.maps, &mut worker.seed)
        });
    }
    let mut tasks = Vec::new();
    for route in &routes {
        let (all, shift) = (route.subtable.numbering.per_placement() as usize, route.subtable.shift);
        let per_task = ((TASK_ENTRIES / route.subtable.entries()) >> shift).clamp(1, 32) << shift;
        tasks.extend((0..all).step_by(per_task).map(|first| (route, first..all.min(first + per_task))));
    }
    workers.each(tasks.into_iter(), |worker, (route, offsets)| {
        let (seeding, length) = (seeding(route), 1 << route.subtable.shift);
        let mut pages = offsets.clone().step_by(length).map(|first| first..offsets.end.min(first + length));
        pages.try_for_each(|offsets| seeding.push_pages(offsets, &mut worker.maps, &mut worker.seed))
    })
}

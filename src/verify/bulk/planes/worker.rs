//! The threads that share a slice, and what each keeps.

use parking_lot::Mutex;

use super::keys::KeySums;
use super::layout::{BandColumns, BandGrid, Barred, GridPart, LaneMen, PlaneShape, PlaneTables};
use super::moves::{ChildFinder, HopList, HopMaker, QuietChildren, QuietLists};
use super::tally::ResultTally;
use crate::verify::bulk::cache::PageCache;
use crate::verify::bulk::evaluator::{Advance, share};
use crate::verify::bulk::reference::entry::EntryMen;
use crate::verify::findings::Findings;
use crate::{Position, Result};

/// What one thread keeps between its tasks.
#[derive(Default)]
pub(super) struct ProofWorker {
    /// The mover's men in the current band, and the others in the current tile.
    pub(super) men: [LaneMen; 2],
    pub(super) barred: Barred,
    pub(super) finder: ChildFinder,
    pub(super) children: QuietChildren,
    /// For each tile of the mover, one more than the place of its band in the current tile, or else zero.
    pub(super) places: Vec<u32>,
    /// The numbers of the hops that lead to one tile and that some lane allows, each with one of those places.
    pub(super) open: Vec<[u32; 2]>,
    pub(super) stored: GridPart,
    pub(super) tally: ResultTally,
    pub(super) keys: KeySums,
    /// By table, from the first that has any on.
    pub(super) faults: Vec<Findings>,
    /// Whether an illegal position has had a value.
    pub(super) has_strays: bool,
}

/// The threads of one slice.
pub(super) struct SliceThreads<'a> {
    pub(super) workers: Vec<ProofWorker>,
    pub(super) cache: &'a PageCache,
    /// The hops of the exits, and those of each side's quiet moves.
    pub(super) exits: (HopMaker, Vec<HopList>),
    pub(super) quiet: [QuietLists; 2],
    /// Those that are not in use, whose memory serves again.
    pub(super) grids: Vec<BandGrid>,
    pub(super) columns: Vec<BandColumns>,
    /// The bytes that it may take.
    memory: usize,
    /// The most that a slice and its twin have taken.
    most_bytes: usize,
}

impl<'a> SliceThreads<'a> {
    pub(super) fn new(threads: usize, cache: &'a PageCache, memory: usize) -> SliceThreads<'a> {
        let workers = (0..threads).map(|_| ProofWorker::default()).collect();
        SliceThreads {
            workers,
            cache,
            exits: Default::default(),
            quiet: Default::default(),
            columns: Vec::new(),
            grids: Vec::new(),
            memory,
            most_bytes: 0,
        }
    }

    /// What it has not been able to do without.
    pub(super) fn least_memory(&self) -> usize {
        self.most_bytes + self.workers.iter().map(|worker| worker.children.bytes()).sum::<usize>()
    }

    /// A subtable is decoded in parts of about so many bytes.
    pub(super) fn window(&self) -> usize {
        (self.memory / 16).clamp(1 << 20, 128 << 20)
    }

    /// Notes the bytes of a slice and its twin, and tells how many are left for each one's list of quiet moves.
    pub(super) fn room_beside(&mut self, grids: [&BandGrid; 2]) -> usize {
        let bytes = grids[0].bytes() + grids[1].bytes();
        self.most_bytes = self.most_bytes.max(bytes);
        self.memory.saturating_sub(bytes + 2 * self.window()) / 4
    }
}

/// Does some work for each of some items, on a thread for each worker.
pub(super) fn each_item<T: Send>(
    workers: &mut [ProofWorker],
    items: &mut [T],
    advance: &Advance,
    work: impl Fn(&mut ProofWorker, &mut T) -> Result<()> + Sync,
) -> Result<()> {
    let items = Vec::from_iter(items.iter_mut().map(Mutex::new));
    share(workers, items.len(), advance, |worker, number| work(worker, &mut items[number].lock()))
}

/// A position with White to move, and the place of its table, given the tile and the lane of each side.
pub(super) fn position_at(shape: &PlaneShape, places: [(usize, usize); 2]) -> (Position, usize) {
    let (order, sides) =
        (&shape.tables.order, [0, 1].map(|side| shape.sides[side].in_lane(places[side].0, places[side].1)));
    let sides = sides.map(|found| found.expect("a legal position has its formations"));
    let (kings, officers) = (sides.map(|(it, _)| it.king), sides.map(|(it, _)| it.officers));
    let men = EntryMen {
        pawns: shape.pawns,
        kings,
        officers,
        labels: [0, 1].map(|side| order.labels[side].list[sides[side].1]),
    };
    let [mover, other] = [0, 1].map(|side| order.labels[side].armies[sides[side].1]);
    (
        men.turned(&shape.board.images[shape.upright]).position(order.tables.rules),
        mover * order.tables.others.len() + other,
    )
}

/// The same with the findings of that table.
pub(super) fn at_fault<'f>(
    shape: &PlaneShape,
    places: [(usize, usize); 2],
    faults: &'f mut Vec<Findings>,
) -> (Position, &'f mut Findings) {
    let (tables, (position, table)) = (&shape.tables.order.tables, position_at(shape, places));
    faults.resize_with(tables.movers.len() * tables.others.len(), Findings::default);
    (position, &mut faults[table])
}

/// What all threads have found, for each table.
pub(super) fn findings(tables: &PlaneTables, all_threads: Vec<SliceThreads>) -> Vec<Findings> {
    let mut workers = Vec::from_iter(all_threads.into_iter().flat_map(|threads| threads.workers));
    let stats = ResultTally::stats(tables, workers.iter().map(|worker| &worker.tally));
    let fingerprints = KeySums::fingerprints(stats.len(), workers.iter().map(|worker| &worker.keys));
    let of_table = |(table, (stats, fingerprint))| {
        let faults = workers.iter_mut().filter_map(|worker| worker.faults.get_mut(table).map(std::mem::take));
        Findings {
            stats,
            fingerprint: Some(fingerprint),
            ..faults.fold(Findings::default(), Findings::merge)
        }
    };
    stats.into_iter().zip(fingerprints).enumerate().map(of_table).collect()
}

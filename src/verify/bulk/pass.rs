//! Going through every batch of some tables of one pack, on all threads and within a budget.

use std::sync::Arc;

use parking_lot::Mutex;

use super::batch::{KingSquares, ReferenceBatch};
use super::cache::PageCache;
use super::compare::Mismatches;
use super::delivery::Mail;
use super::evaluator::{AMPLE_BATCH, GroupEvaluator, Team};
use super::group::ReferenceGroup;
use super::recount::Recount;
use super::reference::board::ReferenceBoard;
use super::reference::order::ReferenceOrder;
use super::reference::sets::image_of;
use super::supply::{FindPacks, SupplyFinder};
use super::transition::DoubleSteps;
use crate::Result;
use crate::format::{Codec, TableSet};
use crate::machine::with_idle_threads;
use crate::store::Pack;
use crate::verify::findings::Findings;

/// The least that the cache and a batch get, whatever the budget.
const LEAST_CACHE: usize = 1 << 20;
const LEAST_BATCH: usize = 1 << 20;
/// A larger cache than this helps only with pages that take long to decode.
const AMPLE_CACHE: usize = 256 << 20;
/// A thread is not worth waking for a batch smaller than this.
const BYTES_A_THREAD: usize = 1 << 20;
/// A placement with inboxes of up to this size is too little work to share among threads.
const SMALL_PLACEMENT: usize = 32 << 20;
/// So many placements are looked at to tell how large the batches are.
const SAMPLE: usize = 64;

/// What is done with each value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PassGoal {
    /// It is compared with those one move later, and counted.
    Check,
    /// It is only read, for its table's fingerprint.
    Read,
}

/// One pass over some tables.
pub(crate) struct Pass<'a> {
    pub(crate) pack: &'a Arc<Pack>,
    /// Some or all of the pack's.
    pub(crate) tables: &'a TableSet,
    pub(crate) goal: PassGoal,
    /// The bytes that it may take.
    pub(crate) memory: u64,
    /// Is told the part that is done, and ends the pass by failing.
    pub(crate) report: &'a (dyn Fn(f64) -> Result<()> + Sync),
    pub(crate) double_steps: &'a DoubleSteps<'a>,
}

/// What a pass has found.
pub(crate) struct PassResult {
    /// For each of its tables.
    pub(crate) findings: Vec<Findings>,
    /// The bytes that it needed at least, which it took even if it was given fewer.
    pub(crate) least_memory: u64,
}

/// How a pass uses its threads and its memory.
struct Allotment {
    /// Each team has a batch at a time.
    teams: usize,
    threads_a_team: usize,
    batch_bytes: usize,
    cache_bytes: usize,
    least_memory: usize,
}

impl Pass<'_> {
    /// `find` is asked for all tables that a move leads to.
    pub(crate) fn run(&self, find: &mut FindPacks) -> Result<PassResult> {
        let board = ReferenceBoard::new(self.tables.board);
        let mut finder = SupplyFinder::new(&board, self.double_steps, find);
        let own =
            (self.pack.codec() != Codec::Derived).then(|| finder.supply(self.pack, self.tables.clone()));
        let (compares, by_moves) =
            (own.is_some() && self.goal == PassGoal::Check, own.is_none() || self.goal == PassGoal::Check);
        let evaluator = &GroupEvaluator::new(self.tables, own, by_moves, &mut finder)?;
        let (shape, placements) = (evaluator.shape(), placements(&evaluator.shape().order));
        let Allotment { teams, threads_a_team, batch_bytes, cache_bytes, least_memory } =
            self.allot(evaluator, &placements, finder.has_shrunk_packs());

        // Each batch with its part of the work, and whether it is the first of its placement.
        let batches = placements.iter().flat_map(|&pawns| {
            let whole = ReferenceBatch::whole(&shape.order, pawns);
            let frames = whole.frames().max(1.0) * placements.len() as f64;
            let batches = evaluator.divide(whole, threads_a_team, batch_bytes).into_iter().enumerate();
            batches.map(move |(place, batch)| (batch.frames() / frames, place == 0, batch))
        });
        let (batches, done, cache) =
            (Mutex::new(Some(batches)), Mutex::new(0.0), PageCache::new(cache_bytes));
        let next = || batches.lock().as_mut()?.next();
        let visit =
            |(recount, mismatches): &mut (Recount, Mismatches), group: &mut ReferenceGroup, mail: Mail| {
                recount.count(group);
                if compares {
                    mismatches.compare(group, mail);
                }
            };
        let work = || {
            let mut team = Team::new(threads_a_team, &cache, batch_bytes);
            let mut found: Vec<_> =
                (0..threads_a_team).map(|_| (Recount::new(shape), Mismatches::new(shape))).collect();
            while let Some((share, is_first, batch)) = next() {
                let advance = |part: f64| (self.report)(add(&done, part * share).min(1.0));
                let own = evaluator.supplies.own.filter(|_| is_first);
                own.map_or(Ok(()), |own| evaluator.supplies.all[own].check_idle_pages(batch.pawns))
                    .and_then(|()| evaluator.evaluate(&batch, &mut team, &mut found, &visit, &advance))
                    .inspect_err(|_| *batches.lock() = None)?;
            }
            Ok(found)
        };
        let found = with_idle_threads(teams, work).into_iter().collect::<Result<Vec<_>>>()?;
        let all = found.into_iter().flatten().reduce(|all, more| (all.0.merge(more.0), all.1.merge(more.1)));
        let (recount, mismatches) = all.expect("this thread takes part");
        let mut findings = recount.finish();
        mismatches.add_to(&mut findings);
        Ok(PassResult { findings, least_memory: least_memory as u64 })
    }

    fn allot(&self, evaluator: &GroupEvaluator, placements: &[[u64; 2]], is_shrunk: bool) -> Allotment {
        let sample = placements.iter().step_by(placements.len().div_ceil(SAMPLE).max(1));
        let sample: Vec<_> =
            sample.map(|&pawns| ReferenceBatch::whole(&evaluator.shape().order, pawns)).collect();
        let largest = |cut: &dyn Fn(ReferenceBatch) -> ReferenceBatch| {
            sample.iter().map(|whole| evaluator.batch_bytes(&cut(whole.clone()), 1)).max().unwrap_or(0)
        };
        let of_placement = largest(&|whole| whole);
        let of_king = largest(&|mut batch| {
            batch.kings = Vec::from_iter(
                batch.kings.iter().copied().max_by_key(|it: &KingSquares| it.movers.count_ones()),
            );
            batch
        });
        let least_batch = LEAST_BATCH.max(largest(&|mut batch| {
            while let Some([half, _]) = batch.halves(evaluator.groups()) {
                batch = half;
            }
            batch
        }));

        let (a_thread, depth) =
            (evaluator.thread_bytes() + Recount::bytes(evaluator.shape()), evaluator.depth());
        let shared = evaluator.shared_bytes() + size_of_val(placements) + LEAST_CACHE;
        let least_memory = shared + a_thread + depth * least_batch;
        // The allocator wastes some, so a quarter is left unused.
        let mut spare =
            usize::try_from(self.memory).unwrap_or(usize::MAX).saturating_sub(least_memory) / 4 * 3;
        let useful = of_placement.saturating_mul(placements.len()).div_ceil(BYTES_A_THREAD);
        let threads = rayon::current_num_threads().min(useful).min(1 + spare / 2 / a_thread).max(1);
        spare -= (threads - 1) * a_thread;
        let cache_bytes = if is_shrunk { spare / 2 } else { (spare / 4).min(AMPLE_CACHE) };
        let for_batches = (spare - cache_bytes) / depth + least_batch;

        // Threads that share a batch wait for each other twice in it, and each needs groups of its own.
        let batches = placements.len() * (of_placement / of_king.max(AMPLE_BATCH)).max(1);
        let is_small = of_placement <= SMALL_PLACEMENT && batches >= threads;
        let has_few_groups = of_placement > SMALL_PLACEMENT && evaluator.groups() < 4 * threads;
        let work_alone = (is_small || has_few_groups) && of_king <= for_batches / threads;
        let (teams, threads_a_team) = if work_alone { (threads, 1) } else { (1, threads) };
        let (batch_bytes, cache_bytes) = (for_batches / teams, LEAST_CACHE + cache_bytes);
        Allotment { teams, threads_a_team, batch_bytes, cache_bytes, least_memory }
    }
}

/// All placements of the pawns. Mirror images read the same pages, and so do many with the same waiting pawns, so
/// those follow each other.
fn placements(order: &ReferenceOrder) -> Vec<[u64; 2]> {
    let mut placements: Vec<[u64; 2]> = order.placements().collect();
    placements.sort_by_cached_key(|&[movers, waiting]| {
        [waiting, movers].min([waiting, movers].map(|pawns| image_of(pawns, &order.board.images[1])))
    });
    placements
}

/// Adds to a sum, and gives the new one.
fn add(sum: &Mutex<f64>, more: f64) -> f64 {
    let mut sum = sum.lock();
    *sum += more;
    *sum
}

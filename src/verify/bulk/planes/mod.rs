//! Proving wins, draws and losses, in planes of bits.
//!
//! Without distances it is not enough that each value follows from the moves: draws could pass for wins and losses that
//! lead to each other in a circle. So each slice of a pack takes two steps:
//!
//! 1. Each position gets the value of its best move, which is compared with the stored one and counted.
//! 2. Its wins are *confirmed* from the ends back. A win is confirmed by an exit that wins, or by a move to a loss that
//!    is confirmed, and a loss once all its quiet moves lead to wins that are. A win that is left over never ends.
//!
//! | File | Job |
//! |---|---|
//! | [`layout`] | Where a slice has its positions, which of them are legal, and its bands in memory |
//! | [`moves`] | What moves do to bands |
//! | [`input`], [`from_bytes`] | The tables that are read, in whatever form they are stored |
//! | [`expected`], [`double_steps`] | The values that a slice must have |
//! | [`tally`], [`keys`] | Counting those |
//! | [`confirm`] | The second step |
//! | [`slice`](mod@slice) | Both steps |

#![expect(
    clippy::needless_range_loop,
    reason = "a loop over a constant range keeps its vectors in registers"
)]

mod confirm;
mod double_steps;
mod expected;
mod from_bytes;
mod input;
mod keys;
mod layout;
mod moves;
mod slice;
mod tally;
mod worker;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use input::{Input, Successors};
use layout::PlaneTables;
use slice::SliceProof;
use worker::SliceThreads;

use super::cache::PageCache;
use super::evaluator::share;
use super::pass::{Pass, PassGoal, PassResult};
use super::reference::board::ReferenceBoard;
use super::reference::sets::image_of;
use super::supply::FindPacks;
use crate::Result;

/// A slice with no more entries than this is too little work to share among threads. It takes about a byte for each.
const SMALL_SLICE: usize = 32 << 20;
/// A thread is not worth waking for fewer entries than this.
const ENTRIES_A_THREAD: usize = 1 << 20;

/// Does a pass over some tables of WDL. `find` is asked for all tables that a move leads to.
pub(crate) fn prove_results(pass: &Pass, find: &mut FindPacks) -> Result<PassResult> {
    let (board, memory) =
        (ReferenceBoard::new(pass.tables.board), usize::try_from(pass.memory).unwrap_or(usize::MAX));
    let tables = PlaneTables::new(&board, pass.tables.clone());
    let own = Input::own(&board, pass.tables, pass.pack);
    let successors = (pass.goal == PassGoal::Check || own.is_none())
        .then(|| Successors::new(&tables, find))
        .transpose()?;
    let is_lower = |&pawns: &[u64; 2]| pawns <= pawns.map(|pawns| image_of(pawns, &board.images[1]));
    let slices = Vec::from_iter(tables.order.placements().filter(is_lower));

    let entries = tables
        .order
        .per_placement()
        .saturating_mul(tables.order.labels[0].len() * tables.order.labels[1].len());
    let threads = rayon::current_num_threads()
        .min(entries.saturating_mul(slices.len()).div_ceil(ENTRIES_A_THREAD))
        .max(1);
    let work_alone = entries <= SMALL_SLICE && slices.len() >= threads && entries * threads <= memory / 4;
    let (at_once, each) = if work_alone { (threads, 1) } else { (1, threads) };
    let (cache, done) = (PageCache::new(memory / 8), AtomicUsize::new(0));
    let mut all_threads =
        Vec::from_iter((0..at_once).map(|_| SliceThreads::new(each, &cache, memory / at_once)));
    share(&mut all_threads, slices.len(), &|_| Ok(()), |threads, number| {
        let report =
            |part: f64| (pass.report)(((done.load(Relaxed) as f64 + part) / slices.len() as f64).min(1.0));
        let (own, successors, confirms) = (own.as_ref(), successors.as_ref(), pass.goal == PassGoal::Check);
        SliceProof {
            tables: &tables,
            own,
            successors,
            confirms,
            double_steps: pass.double_steps,
            report: &report,
        }
        .run(slices[number], threads)?;
        done.fetch_add(1, Relaxed);
        Ok(())
    })?;
    let least_memory = all_threads.iter().map(SliceThreads::least_memory).max().unwrap_or(0) as u64;
    Ok(PassResult { findings: worker::findings(&tables, all_threads), least_memory })
}

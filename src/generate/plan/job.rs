//! A batch, and what it takes to solve it.

use super::cost::{Workload, by_speed};
use crate::engine::{Batch, Footprint, KingLanes, Method};
use crate::format::TableSet;
use crate::format::planes::{FullPlanes, PlaneOrder};
use crate::generate::options::Shrink;
use crate::generate::run::budget::Budget;

/// The bytes of the pages that a thread has decoded, or encoded as planes.
const CONVERTING_A_THREAD: u128 = 4 << 20;

/// A batch, and what it takes.
#[derive(Clone)]
pub(crate) struct Job {
    pub(crate) batch: Batch,
    /// With the positions of all its packs.
    pub(crate) load: Workload,
    /// The positions of each of [`Batch::outputs`].
    pub(crate) counts: Vec<u128>,
    /// Its tables and their positions, without those that are counted for another job of the run. A table
    /// is solved twice if the order takes some of its positions first, or if leaving it out would be slower.
    pub(crate) distinct: (usize, u128),
    /// How many threads can share its work.
    pub(crate) threads: usize,
    /// Whether more would, if it left room for their buffers.
    pub(crate) is_cramped: bool,
    pub(crate) method: Method,
    /// The bytes that it holds while it runs.
    pub(crate) memory: u128,
    pub(crate) fits: bool,
    pub(crate) is_done: bool,
    /// Whether it takes its results from the tables of another metric.
    pub(crate) converts: bool,
    /// Whether the run's order puts it before the rest of the selection.
    pub(crate) is_early: bool,
}

impl Job {
    /// A job that is not done, and whose positions are still to be counted.
    ///
    /// It takes the fastest method that leaves room for all threads, or else that with the least memory. Any lanes
    /// that are asked for come first.
    pub(crate) fn new(batch: Batch, budget: Budget, asked: Option<KingLanes>) -> Job {
        let mut choices = by_speed(&batch);
        choices.sort_by_key(|footprint| Some(footprint.method) != asked.map(Method::Bytes));
        let has_room = |footprint: &Footprint| {
            let [wanted, threads] = budget.workers(footprint);
            Budget::least(footprint) <= budget.for_jobs() && threads == wanted
        };
        let footprint =
            choices.iter().copied().find(has_room).unwrap_or_else(|| Footprint::smallest(choices));
        Job::with(batch, &footprint, budget)
    }

    fn with(batch: Batch, footprint: &Footprint, budget: Budget) -> Job {
        let [wanted, threads] = budget.workers(footprint);
        Job {
            load: Workload::new(&batch.lead, footprint),
            batch,
            counts: Vec::new(),
            distinct: (0, 0),
            threads,
            is_cramped: threads < wanted,
            method: footprint.method,
            memory: footprint.memory(threads),
            fits: Budget::least(footprint) <= budget.for_jobs(),
            is_done: false,
            converts: false,
            is_early: false,
        }
    }

    /// The same by way of another metric, if the budget allows that.
    pub(crate) fn converting(self, budget: Budget) -> Job {
        let full = |tables: &TableSet| FullPlanes::bytes(&PlaneOrder::usual(tables));
        let memory = self
            .batch
            .outputs()
            .iter()
            .map(full)
            .max()
            .unwrap_or(0)
            .saturating_add(CONVERTING_A_THREAD * budget.threads as u128);
        if memory > budget.for_jobs() {
            self
        } else {
            Job { converts: true, memory: memory.max(self.memory), ..self }
        }
    }

    /// Each pack that it writes, with its workload.
    pub(crate) fn packs(&self) -> impl Iterator<Item = (TableSet, Workload)> {
        let loads = self.counts.iter().map(|&positions| Workload { positions, ..self.load });
        self.batch.outputs().into_iter().zip(loads)
    }

    /// The nominal core's time for solving it.
    pub(crate) fn seconds(&self) -> f64 {
        self.load.seconds_to_solve
    }

    /// The size of its files.
    pub(crate) fn disk(&self, shrink: Option<Shrink>) -> u128 {
        self.load.disk(&self.batch.lead, shrink)
    }

    pub(crate) fn men(&self) -> usize {
        self.batch.lead.class().men()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{PawnRanks, Selection};

    fn lanes(board: &str, armies: &str, mebibytes: u64, asked: Option<KingLanes>) -> KingLanes {
        let batch = Batch::parse(armies, &Selection::through(board.parse().unwrap(), 2)).unwrap();
        let job = Job::new(batch, Budget::new(mebibytes << 20, 2), asked);
        assert!(job.fits);
        let Method::Bytes(lanes) = job.method else { panic!("DTM has bytes") };
        lanes
    }

    #[test]
    fn kings_go_into_the_lanes_where_labels_are_few() {
        for (board, armies) in [("8x8", "KQRvKR"), ("5x5", "KRPvKRP"), ("4x4", "KPPvKP")] {
            assert_eq!(lanes(board, armies, 4096, None), KingLanes([true; 2]));
            assert_eq!(lanes(board, armies, 4096, Some(KingLanes::NONE)), KingLanes::NONE);
        }
        assert_eq!(lanes("4x4", "KQRBNvKRBN", 4096, None), KingLanes::NONE);
    }

    #[test]
    fn pawns_that_keep_off_their_first_rank_take_less_time() {
        let seconds = |pawn_ranks| {
            let selection = Selection { pawn_ranks, ..Selection::through("4x4".parse().unwrap(), 2) };
            Job::new(Batch::parse("KRBNPvKRNP", &selection).unwrap(), Budget::new(4 << 30, 2), None).seconds()
        };
        // They have 56 of the 136 placements.
        let part = seconds(PawnRanks::Middle) / seconds(PawnRanks::All);
        assert!((0.41..0.65).contains(&part), "{part}");
    }

    #[test]
    fn a_budget_that_is_too_small_for_them_leaves_them_out() {
        let both = KingLanes([true; 2]);
        assert_eq!(lanes("4x4", "KRBNvKRB", 4096, Some(both)), both);
        assert_ne!(lanes("4x4", "KRBNvKRB", 100, Some(both)), both);
    }
}

//! What work is expected to take in time, memory and disk.
//!
//! The constants are fitted to the runs in docs/performance.md, and times are those of one nominal core.
//! [`calibration`] compares this machine's cores with that one, and [`selection`] prices a whole selection
//! without listing its jobs.

pub(crate) mod calibration;
pub(crate) mod selection;
mod solving;

use crate::Metric;
use crate::engine::{Batch, Footprint, RowSizes};
use crate::format::{Codec, TableSet};
use crate::generate::options::Shrink;
use crate::generate::run::budget::Budget;
use crate::index::Class;
use solving::Seconds;

/// A proof meets the same exits and the same narrow rows as solving, and takes this part of its time.
const PROVING: f64 = 0.7;
/// In planes it also has to find the wins again.
const PROVING_PLANES: f64 = 1.4;
/// The seconds that it takes to begin one.
const A_PROOF: f64 = 0.0003;
const RECODING: Rate = Rate { start: 0.03, position: 25.0 };
const DECODING: Rate = Rate { start: 0.001, position: 60.0 };
/// One round for one side takes this part of the time of solving both.
const ONE_ROUND: f64 = 0.35;
const DERIVING: Rate = Rate { start: 0.0005, position: 0.0 };

/// The bits of a position in the fast form, what each empty square adds to them, and their most.
const BITS: f64 = 1.7;
const BITS_A_SQUARE: f64 = 0.3;
const MOST_BITS: f64 = 3.2;
/// The part of those that each metric takes.
const BITS_BY_METRIC: [f64; 4] = [1.0, 0.6, 0.55, 0.25];
/// Planes take twice as many if the two sides have so many pairs of labels, since they predict one label from another.
const FEW_LABELS: f64 = 36.0;
/// The part of the bytes that is left by deriving one side, and by recoding.
const LEFT_BY_DERIVING: f64 = 0.42;
const LEFT_BY_RECODING: f64 = 0.55;

/// The bytes that a proof takes for each thread, and the cache that is ample for it.
const PROOF_A_THREAD: u128 = 12 << 20;
const PROOF_CACHE: u128 = 768 << 20;
/// The bytes that recoding takes for its sample, and for each thread.
const RECODING_SAMPLE: u128 = 192 << 20;
const RECODING_A_THREAD: u128 = 8 << 20;

/// The time of one kind of work.
#[derive(Clone, Copy)]
struct Rate {
    /// In seconds.
    start: f64,
    /// In nanoseconds for each.
    position: f64,
}

impl Rate {
    fn seconds(self, load: Workload) -> f64 {
        self.start + load.positions as f64 * self.position / 1e9
    }
}

/// The bits of a position in the fast form. Crowded boards have more checkmates and shorter mates.
fn bits_a_position(metric: Metric, empty_squares: usize) -> f64 {
    (BITS + BITS_A_SQUARE * empty_squares as f64).min(MOST_BITS) * BITS_BY_METRIC[metric as usize]
}

/// The figures that the cost of working on some tables of one class depends on.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    /// The unique legal positions.
    pub(crate) positions: u128,
    /// Those of one pack, legal or not.
    pub(crate) entries: u128,
    /// The bytes with which a proof reads nothing twice, and those that each of its threads adds.
    pub(crate) proof_bytes: [u128; 2],
    /// Those of a position in the fast form.
    pub(crate) bits: f64,
    /// The time of the job that solves them.
    pub(crate) seconds_to_solve: f64,
    /// That of the proof of one of its packs.
    pub(crate) seconds_to_prove: f64,
}

impl Workload {
    /// The positions are left for the caller to count.
    pub(crate) fn new(tables: &TableSet, footprint: &Footprint) -> Workload {
        let seconds = Seconds::of(tables, footprint);
        let pairs = footprint.size.labels[0] * footprint.size.labels[1];
        let (proving, proof_bytes, narrowness) = match footprint.rows {
            RowSizes::Bytes(_) => (PROVING, [footprint.slice_bytes().saturating_mul(2), 0], 1.0),
            RowSizes::Planes(planes) => (
                PROVING_PLANES,
                [1.5 * planes.shared_bytes(), planes.bytes_a_thread()].map(|bytes| bytes as u128),
                1.0 + (FEW_LABELS / pairs as f64).sqrt(),
            ),
        };
        Workload {
            positions: 0,
            entries: footprint.size.geometries.saturating_mul(pairs),
            proof_bytes,
            bits: narrowness * bits_a_position(tables.metric, tables.board.area() - tables.class().men()),
            seconds_to_solve: seconds.job,
            seconds_to_prove: A_PROOF + proving * seconds.slices / 2.0,
        }
    }

    /// The size of the files of the batch with this lead.
    pub(crate) fn disk(self, lead: &TableSet, shrink: Option<Shrink>) -> u128 {
        let (bits, class) = (self.bits, lead.class());
        let derives = Codec::derives(class) || Codec::derives(class.twin());
        let stored = if shrink.is_some() && derives { LEFT_BY_DERIVING } else { 1.0 };
        let recoded = if shrink == Some(Shrink::Full) { LEFT_BY_RECODING } else { 1.0 };
        (self.positions as f64 * bits * stored * recoded / 8.0) as u128 + 400
    }

    /// For a pack that shrinking changes.
    pub(crate) fn seconds_to_shrink(self, class: Class) -> f64 {
        if Codec::derives(class) { DERIVING } else { RECODING }.seconds(self)
    }

    /// For the fast form of a shrunk pack with so many positions.
    pub(crate) fn seconds_to_restore(self, codec: Codec, positions: u64) -> f64 {
        match codec {
            Codec::Derived => ONE_ROUND * self.seconds_to_solve,
            _ => DECODING.seconds(Workload { positions: positions.into(), ..self }),
        }
    }

    /// The memory that the proof of a pack is given. It can do with less, and takes longer then.
    pub(crate) fn memory_to_prove(self, budget: Budget) -> u128 {
        let threads = (1 + (self.entries >> 16)).min(budget.threads as u128);
        let cache = PROOF_CACHE.max(self.proof_bytes[0]);
        let cache = cache.min(self.entries.saturating_mul(16));
        cache
            .saturating_add(threads.saturating_mul(PROOF_A_THREAD + self.proof_bytes[1]))
            .min(budget.for_jobs())
    }

    /// The memory that shrinking a pack takes, as far as the budget has it.
    pub(crate) fn memory_to_shrink(self, class: Class, budget: Budget) -> u128 {
        let most = RECODING_SAMPLE + budget.threads as u128 * RECODING_A_THREAD;
        let entries = if Codec::derives(class) { 0 } else { self.entries };
        entries.saturating_mul(64).saturating_add(RECODING_A_THREAD).min(most).min(budget.for_jobs())
    }
}

/// A batch's footprints for each way to solve it, the fastest first.
pub(crate) fn by_speed(batch: &Batch) -> Vec<Footprint> {
    let (lead, numbering) = (&batch.lead, batch.numbering());
    let footprints = Footprint::choices(lead, &numbering);
    let mut timed =
        Vec::from_iter(footprints.map(|footprint| (Seconds::of(lead, &footprint).job, footprint)));
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.into_iter().map(|(_, footprint)| footprint).collect()
}

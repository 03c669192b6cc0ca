//! What work is expected to take in time, memory and disk.
//!
//! The constants are fitted to the runs in docs/performance.md, and times are those of one nominal core.
//! [`calibration`] compares this machine's cores with that one, and [`selection`] prices a whole selection
//! without listing its jobs.

pub(crate) mod calibration;
pub(crate) mod selection;

use crate::Metric;
use crate::engine::{Batch, Footprint, LaneKind};
use crate::format::{Codec, TableSet};
use crate::generate::options::Shrink;
use crate::generate::run::budget::Budget;
use crate::index::Class;

const SOLVING: Rate = Rate { start: 0.0005, position: [4.0, 2.6], geometry: [950.0, 40.0] };
/// On a crowded board more lanes are illegal, so a position takes at least this.
const SOLVING_CROWDED: [f64; 2] = [30.0, -3.0];
/// With king lanes a geometry is only seeded and written, and each vector takes the rest.
const SOLVING_BY_KING: Rate = Rate { start: 0.001, position: [15.0, 0.0], geometry: [600.0, 0.0] };
const A_VECTOR_BY_KING: [f64; 2] = [50.0, 62.0];
/// The share of entries that stay legal with each further man of the side to move.
const LEGAL_A_MAN: f64 = 0.75;
/// How much longer a position takes if its job solves both sides and stores only one.
const ONE_SIDE_STORED: f64 = 1.7;
const PROVING: Rate = Rate { start: 0.001, position: [28.0, 0.0], geometry: [450.0, 35.0] };
const RECODING: Rate = Rate { start: 0.05, position: [60.0, 0.0], geometry: [0.0, 0.0] };
const DERIVING: Rate = Rate { start: 0.0005, position: [0.0, 0.0], geometry: [0.0, 0.0] };

/// The bits of a position in the fast form, and their most.
const BITS: [f64; 2] = [1.7, 0.3];
const MOST_BITS: f64 = 3.2;
/// The part of those that each metric takes.
const BITS_BY_METRIC: [f64; 4] = [1.0, 0.6, 0.55, 0.3];
/// The part of the bytes that is left by deriving one side, and by recoding.
const LEFT_BY_DERIVING: f64 = 0.42;
const LEFT_BY_RECODING: f64 = 0.55;

/// The bytes that a proof takes for each thread, and the cache that is ample for it.
const PROOF_A_THREAD: u128 = 12 << 20;
const PROOF_CACHE: u128 = 768 << 20;
/// The bytes that recoding takes for its sample, and for each thread.
const RECODING_SAMPLE: u128 = 192 << 20;
const RECODING_A_THREAD: u128 = 8 << 20;

/// The time of one kind of work. A pair is a constant, and what each empty square adds to it: those
/// mean more moves and longer mates.
#[derive(Clone, Copy)]
struct Rate {
    /// In seconds.
    start: f64,
    /// In nanoseconds for each.
    position: [f64; 2],
    geometry: [f64; 2],
}

impl Rate {
    fn seconds(self, positions: f64, geometries: f64, empty_squares: usize) -> f64 {
        let [position, geometry] = [self.position, self.geometry].map(|pair| at(pair, empty_squares));
        self.start + (positions * position + geometries * geometry) / 1e9
    }
}

fn at([constant, slope]: [f64; 2], empty_squares: usize) -> f64 {
    constant + slope * empty_squares as f64
}

/// The bits of a position in the fast form. Crowded boards have more checkmates and shorter mates.
fn bits_a_position(metric: Metric, empty_squares: usize) -> f64 {
    at(BITS, empty_squares).min(MOST_BITS) * BITS_BY_METRIC[metric as usize]
}

/// The figures that the cost of working on some tables of one class depends on.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    /// The unique legal positions.
    pub(crate) positions: u128,
    pub(crate) geometries: u128,
    /// Those of one pack, legal or not.
    pub(crate) entries: u128,
    pub(crate) slice_bytes: u128,
    pub(crate) empty_squares: usize,
    /// What the engine fills its vectors with, and how many it then has.
    pub(crate) lanes: LaneKind,
    pub(crate) vectors: u128,
}

impl Workload {
    /// The positions are left for the caller to count.
    pub(crate) fn new(tables: &TableSet, footprint: &Footprint) -> Workload {
        Workload {
            positions: 0,
            geometries: footprint.geometries,
            entries: footprint.geometries.saturating_mul(footprint.labels[0] * footprint.labels[1]),
            slice_bytes: footprint.slice_bytes(),
            empty_squares: tables.board.area() - tables.class().men(),
            lanes: footprint.lanes,
            vectors: footprint.all_vectors(),
        }
    }

    /// The size of the files of the batch with this lead.
    pub(crate) fn disk(self, lead: &TableSet, shrink: Option<Shrink>) -> u128 {
        let (bits, class) = (bits_a_position(lead.metric, self.empty_squares), lead.class());
        let derives = Codec::derives(class) || Codec::derives(class.twin());
        let stored = if shrink.is_some() && derives { LEFT_BY_DERIVING } else { 1.0 };
        let recoded = if shrink == Some(Shrink::Full) { LEFT_BY_RECODING } else { 1.0 };
        (self.positions as f64 * bits * stored * recoded / 8.0) as u128 + 400
    }

    /// The time of a job that writes its positions to this many packs.
    pub(crate) fn seconds_to_solve(self, packs: usize) -> f64 {
        self.seconds_for(self.positions as f64 * if packs == 1 { ONE_SIDE_STORED } else { 1.0 })
    }

    /// The time of solving so many positions, of both sides to move together.
    fn seconds_for(self, positions: f64) -> f64 {
        let at_rate = |rate: Rate| rate.seconds(positions, self.geometries as f64, self.empty_squares);
        match self.lanes {
            LaneKind::Labels => at_rate(SOLVING).max(at_rate(Rate { position: SOLVING_CROWDED, ..SOLVING })),
            LaneKind::King => {
                at_rate(SOLVING_BY_KING)
                    + self.vectors as f64 * at(A_VECTOR_BY_KING, self.empty_squares) / 1e9
            }
        }
    }

    pub(crate) fn seconds_to_prove(self) -> f64 {
        PROVING.seconds(self.positions as f64, self.geometries as f64, self.empty_squares)
    }

    /// For a pack that shrinking changes.
    pub(crate) fn seconds_to_shrink(self, class: Class) -> f64 {
        let rate = if Codec::derives(class) { DERIVING } else { RECODING };
        rate.seconds(self.positions as f64, self.geometries as f64, self.empty_squares)
    }

    /// The memory that the proof of a pack is given. It can do with less, and takes longer then.
    pub(crate) fn memory_to_prove(self, budget: Budget) -> u128 {
        let threads = (1 + (self.entries >> 16)).min(budget.threads as u128);
        let cache = PROOF_CACHE.max(self.slice_bytes.saturating_mul(2));
        let cache = cache.min(self.entries.saturating_mul(16));
        cache.saturating_add(threads * PROOF_A_THREAD).min(budget.for_jobs())
    }

    /// The memory that shrinking a pack takes, as far as the budget has it.
    pub(crate) fn memory_to_shrink(self, class: Class, budget: Budget) -> u128 {
        let most = RECODING_SAMPLE + budget.threads as u128 * RECODING_A_THREAD;
        let entries = if Codec::derives(class) { 0 } else { self.entries };
        entries.saturating_mul(64).saturating_add(RECODING_A_THREAD).min(most).min(budget.for_jobs())
    }
}

/// About how many of a batch's entries are legal with one side to move.
fn legal_entries(footprint: &Footprint, men: usize) -> f64 {
    let labels = footprint.labels[0] as f64 * footprint.labels[1] as f64;
    LEGAL_A_MAN.powf(men as f64 / 2.0) * footprint.geometries as f64 * labels
}

/// A batch's footprint with king lanes, given that with label lanes, if they are expected to be faster.
pub(crate) fn faster_with_king(batch: &Batch, by_labels: &Footprint) -> Option<Footprint> {
    let by_king = by_labels.with_king_lanes(&batch.lead, &batch.numbering())?;
    let positions = 2.0 * legal_entries(by_labels, batch.lead.class().men());
    let seconds = |footprint| Workload::new(&batch.lead, footprint).seconds_for(positions);
    (seconds(&by_king) < seconds(by_labels)).then_some(by_king)
}

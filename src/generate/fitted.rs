//! Every figure that is fitted to the runs in docs/performance.md. Times are those of a nominal core.

use crate::solve::{Batch, Footprint, LaneKind};

const SOLVING: Rate = Rate { start: 0.0005, position: [16.0, 2.7], geometry: [200.0, 45.0] };
/// On a crowded board more lanes are illegal, so a position takes at least this.
const SOLVING_CROWDED: [f64; 2] = [30.0, -3.0];
/// With king lanes a geometry is only seeded and written, and each vector takes the rest.
const SOLVING_BY_KING: Rate = Rate { start: 0.001, position: [20.0, 0.0], geometry: [200.0, 0.0] };
const A_VECTOR_BY_KING: [f64; 2] = [200.0, 20.0];
/// The share of entries that stay legal with each further man of the side to move.
const LEGAL_A_MAN: f64 = 0.75;
/// How much longer a position takes if its job solves both sides and stores only one.
pub(super) const ONE_SIDE_STORED: f64 = 1.7;
pub(super) const PROVING: Rate = Rate { start: 0.001, position: [28.0, 0.0], geometry: [490.0, 85.0] };
pub(super) const RECODING: Rate = Rate { start: 0.05, position: [60.0, 0.0], geometry: [0.0, 0.0] };
pub(super) const DERIVING: Rate = Rate { start: 0.0005, position: [0.0, 0.0], geometry: [0.0, 0.0] };
/// How many times their expected time the small jobs take by which a core is gauged.
pub(super) const SMALL_JOBS: f64 = 1.35;

/// The bits of a position in the fast form, and their most.
pub(super) const BITS: [f64; 2] = [1.7, 0.3];
pub(super) const MOST_BITS: f64 = 3.2;
/// The part of the bytes that is left by deriving one side, and by recoding.
pub(super) const LEFT_BY_DERIVING: f64 = 0.42;
pub(super) const LEFT_BY_RECODING: f64 = 0.55;

/// The bytes that a proof takes for each thread, and the cache that is ample for it.
pub(super) const PROOF_A_THREAD: u128 = 12 << 20;
pub(super) const PROOF_CACHE: u128 = 768 << 20;
/// The bytes that recoding takes for its sample, and for each thread.
pub(super) const RECODING_SAMPLE: u128 = 192 << 20;
pub(super) const RECODING_A_THREAD: u128 = 8 << 20;

/// The time of one kind of work. A pair is a constant, and what each empty square adds to it: those
/// mean more moves and longer mates.
#[derive(Clone, Copy)]
pub(super) struct Rate {
    /// In seconds.
    start: f64,
    /// In nanoseconds for each.
    position: [f64; 2],
    geometry: [f64; 2],
}

impl Rate {
    pub(super) fn seconds(self, positions: f64, geometries: f64, empty_squares: usize) -> f64 {
        let [position, geometry] = [self.position, self.geometry].map(|pair| at(pair, empty_squares));
        self.start + (positions * position + geometries * geometry) / 1e9
    }
}

pub(super) fn at([constant, slope]: [f64; 2], empty_squares: usize) -> f64 {
    constant + slope * empty_squares as f64
}

/// About how many of a batch's entries are legal with one side to move.
pub(super) fn legal_entries(footprint: &Footprint, men: usize) -> f64 {
    let labels = footprint.labels[0] as f64 * footprint.labels[1] as f64;
    LEGAL_A_MAN.powf(men as f64 / 2.0) * footprint.geometries as f64 * labels
}

/// What the time of solving a batch depends on, beside its positions.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) lanes: LaneKind,
    geometries: f64,
    vectors: f64,
    empty_squares: usize,
}

impl Effort {
    pub(super) fn of(footprint: &Footprint, empty_squares: usize) -> Effort {
        let (geometries, vectors) = (footprint.geometries as f64, footprint.all_vectors() as f64);
        Effort { lanes: footprint.lanes, geometries, vectors, empty_squares }
    }

    /// The time for so many positions, of both sides to move together.
    pub(super) fn seconds(self, positions: f64) -> f64 {
        let at_rate = |rate: Rate| rate.seconds(positions, self.geometries, self.empty_squares);
        match self.lanes {
            LaneKind::Labels => at_rate(SOLVING).max(at_rate(Rate { position: SOLVING_CROWDED, ..SOLVING })),
            LaneKind::King => {
                at_rate(SOLVING_BY_KING) + self.vectors * at(A_VECTOR_BY_KING, self.empty_squares) / 1e9
            }
        }
    }
}

/// A batch's footprint with king lanes, given that with label lanes, if they are expected to be faster.
pub(super) fn faster_with_king(batch: &Batch, by_labels: &Footprint) -> Option<Footprint> {
    let (men, by_king) =
        (batch.lead.class().men(), by_labels.with_king_lanes(&batch.lead, &batch.numbering())?);
    let seconds = |footprint| {
        Effort::of(footprint, batch.lead.board.area() - men).seconds(2.0 * legal_entries(footprint, men))
    };
    (seconds(&by_king) < seconds(by_labels)).then_some(by_king)
}

//! Every figure that is fitted to the runs in docs/performance.md. Times are those of a nominal core.

pub(crate) const SOLVING: Rate = Rate { start: 0.0005, position: [4.0, 2.6], geometry: [950.0, 40.0] };
/// On a crowded board more lanes are illegal, so a position takes at least this.
pub(crate) const SOLVING_CROWDED: [f64; 2] = [30.0, -3.0];
/// With king lanes a geometry is only seeded and written, and each vector takes the rest.
pub(crate) const SOLVING_BY_KING: Rate = Rate { start: 0.001, position: [15.0, 0.0], geometry: [600.0, 0.0] };
pub(crate) const A_VECTOR_BY_KING: [f64; 2] = [50.0, 62.0];
/// The share of entries that stay legal with each further man of the side to move.
pub(crate) const LEGAL_A_MAN: f64 = 0.75;
/// How much longer a position takes if its job solves both sides and stores only one.
pub(crate) const ONE_SIDE_STORED: f64 = 1.7;
pub(crate) const PROVING: Rate = Rate { start: 0.001, position: [28.0, 0.0], geometry: [450.0, 35.0] };
pub(crate) const RECODING: Rate = Rate { start: 0.05, position: [60.0, 0.0], geometry: [0.0, 0.0] };
pub(crate) const DERIVING: Rate = Rate { start: 0.0005, position: [0.0, 0.0], geometry: [0.0, 0.0] };
/// How many times their expected time the small jobs take by which a core is gauged.
pub(crate) const SMALL_JOBS: f64 = 1.35;

/// The bits of a position in the fast form, and their most.
pub(crate) const BITS: [f64; 2] = [1.7, 0.3];
pub(crate) const MOST_BITS: f64 = 3.2;
/// The part of those that each metric takes.
pub(crate) const BITS_BY_METRIC: [f64; 4] = [1.0, 0.6, 0.55, 0.3];
/// The part of the bytes that is left by deriving one side, and by recoding.
pub(crate) const LEFT_BY_DERIVING: f64 = 0.42;
pub(crate) const LEFT_BY_RECODING: f64 = 0.55;

/// The bytes that a proof takes for each thread, and the cache that is ample for it.
pub(crate) const PROOF_A_THREAD: u128 = 12 << 20;
pub(crate) const PROOF_CACHE: u128 = 768 << 20;
/// The bytes that recoding takes for its sample, and for each thread.
pub(crate) const RECODING_SAMPLE: u128 = 192 << 20;
pub(crate) const RECODING_A_THREAD: u128 = 8 << 20;

/// The time of one kind of work. A pair is a constant, and what each empty square adds to it: those
/// mean more moves and longer mates.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    /// In seconds.
    pub(crate) start: f64,
    /// In nanoseconds for each.
    pub(crate) position: [f64; 2],
    pub(crate) geometry: [f64; 2],
}

impl Rate {
    pub(crate) fn seconds(self, positions: f64, geometries: f64, empty_squares: usize) -> f64 {
        let [position, geometry] = [self.position, self.geometry].map(|pair| at(pair, empty_squares));
        self.start + (positions * position + geometries * geometry) / 1e9
    }
}

pub(crate) fn at([constant, slope]: [f64; 2], empty_squares: usize) -> f64 {
    constant + slope * empty_squares as f64
}

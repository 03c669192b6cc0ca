//! Counting positions by their table, without taking a band apart.
//!
//! A row and a lane have the same labels in all bands of a kind. So bands are added up as binary numbers, with a vector
//! for each digit, and only the sums are sorted into tables.

use fearless_simd::{Simd, SimdBase, u8x64};
use smallvec::SmallVec;

use crate::chess::Symmetry;
use crate::engine::kernel::of_rows;
use crate::engine::layout::{Camp, MoveCode};
use crate::engine::planes::layout::{Lineups, SideShape, Tile};
use crate::format::planes::LANES;
use crate::format::planes::runs::zeros;
use crate::index::Labels;
use crate::index::subsets::ones;
use crate::{Fingerprint, Metric, Stats, Value};

/// What one thread has counted with one side to move.
#[derive(Default)]
pub(crate) struct Counts {
    /// The checkmates and the stalemates.
    pub(super) ends: Tally,
    /// The wins and the draws, and then the losses.
    pub(super) values: [Tally; 2],
    pub(crate) fingerprint: Fingerprint,
}

impl Counts {
    /// Each table's figures, given the counts of all threads and the labels of the mover and of the other side.
    pub(crate) fn stats<'a>(all: impl Iterator<Item = &'a Counts>, labels: [&Labels; 2]) -> Vec<Stats> {
        let mut sums = [(); 3].map(|()| vec![[0; 2]; labels[0].armies().len() * labels[1].armies().len()]);
        for Counts { ends, values: [first, second], .. } in all {
            [ends, first, second]
                .into_iter()
                .zip(&mut sums)
                .for_each(|(tally, sums)| tally.add_to(labels, sums));
        }
        let stats = |table: usize| {
            let [[checkmates, stalemates], [wins, draws], [losses, _]] =
                sums.each_ref().map(|sums| sums[table].map(|twice| twice / 2));
            let mut stats = Stats::default();
            stats.add(Metric::Wdl, Value::Win(1), wins);
            stats.add(Metric::Wdl, Value::Draw, draws);
            stats.add(Metric::Wdl, Value::Loss(1), losses - checkmates);
            stats.add(Metric::Wdl, Value::Loss(0), checkmates);
            stats.add_stalemates(stalemates);
            stats
        };
        (0..sums[0].len()).map(stats).collect()
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CountedRun([u8; LANES]);

/// The sum of some spread bands. Each digit has a band, and a second if the next digit of `bands` is set.
#[derive(Clone, Default)]
struct BandSum {
    bands: u64,
    runs: usize,
    digits: Vec<CountedRun>,
}

impl BandSum {
    #[inline(always)]
    fn add<S: Simd, const N: usize>(&mut self, simd: S, mut carried: [u8x64<S>; N]) {
        let full = self.bands.trailing_ones() as usize;
        (self.bands, self.runs) = (self.bands + 1, N);
        if self.digits.len() < (full + 1) * 2 * N {
            self.digits.resize((full + 1) * 2 * N, CountedRun([0; LANES]));
        }
        let digits = self.digits.as_chunks_mut::<N>().0.as_chunks_mut::<2>().0;
        for [sum, waiting] in &mut digits[..full] {
            for run in 0..N {
                let (first, second) =
                    (u8x64::load_array_ref(simd, &sum[run].0), u8x64::load_array_ref(simd, &waiting[run].0));
                (first ^ second ^ carried[run]).store_array(&mut sum[run].0);
                carried[run] = first & second | (first | second) & carried[run];
            }
        }
        for run in 0..N {
            carried[run].store_array(&mut digits[full][1][run].0);
        }
    }

    /// Visits each bit that is set, with its row, its lane, its plane and what it is worth.
    fn each_bit(&self, mut visit: impl FnMut(usize, usize, usize, u64)) {
        for (number, band) in self.digits.chunks(self.runs.max(1)).enumerate() {
            let digit = number / 2;
            for (run, CountedRun(bytes)) in
                band.iter().enumerate().filter(|_| number % 2 == 0 || self.bands >> digit & 1 != 0)
            {
                for (eighth, &bits) in bytes.as_chunks().0.iter().enumerate() {
                    ones(u64::from_le_bytes(bits)).for_each(|bit| {
                        visit(8 * eighth + bit / 8, run / 2 * 8 + bit % 8, run % 2, 1 << digit)
                    });
                }
            }
        }
    }
}

/// For each kind of band, the sums of two sets of positions: of all, and of those that are stored twice.
#[derive(Default)]
pub(super) struct Tally(Vec<[BandSum; 2]>);

impl Tally {
    /// Counts a spread band, whose planes are the two sets. The pair has the mover's men and the waiter's.
    #[inline(always)]
    pub(super) fn add<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        side: &SideShape,
        [mover, waiter]: [&Tile; 2],
        mirrors: &Mirrors,
        band: &[u8x64<S>; N],
    ) {
        if self.0.is_empty() {
            self.0.resize(side.mover.words * side.waiter.words, Default::default());
        }
        let [all, twice] = &mut self.0[mover.word * side.waiter.words + waiter.word];
        all.add(simd, *band);
        for &(symmetry, lanes) in &mirrors.0 {
            let rows = Mirrored::of((side.mover, side.movers), side, mover, symmetry);
            if rows.kings != 0 {
                let (mut doubles, kings, all) =
                    (zeros::<S, N>(simd), of_rows(simd, rows.kings), of_rows(simd, rows.all));
                for run in 0..N {
                    doubles[run] = band[run]
                        & kings
                        & lanes.kings.to_le_bytes()[run / 2]
                        & !(all & lanes.all.to_le_bytes()[run / 2]);
                }
                twice.add(simd, doubles);
            }
        }
    }

    /// Adds twice the number of unique positions to each table's sums.
    fn add_to(&self, [movers, others]: [&Labels; 2], sums: &mut [[u64; 2]]) {
        let armies = |labels: &Labels, word: usize| -> [usize; LANES] {
            std::array::from_fn(|bit| labels.owners()[(LANES * word + bit) % labels.len()].into())
        };
        let words = others.len().div_ceil(LANES);
        for (kind, [all, twice]) in self.0.iter().enumerate() {
            let (rows, lanes) = (
                armies(movers, kind / words).map(|army| army * others.armies().len()),
                armies(others, kind % words),
            );
            all.each_bit(|row, lane, set, worth| sums[rows[row] + lanes[lane]][set] += 2 * worth);
            twice.each_bit(|row, lane, set, worth| sums[rows[row] + lanes[lane]][set] -= worth);
        }
    }
}

/// The lanes of a tile in which a symmetry leaves the king where he is, and those in which it leaves all men.
#[derive(Clone, Copy)]
struct Mirrored {
    kings: u64,
    all: u64,
}

impl Mirrored {
    #[inline(always)]
    fn of((camp, lineups): (&Camp, &Lineups), side: &SideShape, tile: &Tile, symmetry: Symmetry) -> Mirrored {
        let (turner, slots) = (&side.engine.turner, camp.moves(MoveCode::NO_OFFICER, tile.word).able);
        let mut mirrored = Mirrored { kings: 0, all: 0 };
        for (first, lineup) in
            lineups.of(tile.group).filter(|(_, it)| turner.square(symmetry, it.king) == it.king)
        {
            mirrored.kings |= slots << first;
            if turner.squares(symmetry, lineup.officers) == lineup.officers {
                let order = turner.officers(symmetry, lineup.officers).forth;
                let stays = |slot| camp.labels.reordered(slot, order) == slot;
                mirrored.all |=
                    ones(slots).map(|bit| u64::from(stays(LANES * tile.word + bit)) << bit).sum::<u64>()
                        << first;
            }
        }
        mirrored
    }
}

/// The symmetries of a slice that have a king of one tile on their axis. With the other king there too, a position is
/// stored twice, unless it is its own image.
pub(super) struct Mirrors(SmallVec<[(Symmetry, Mirrored); 4]>);

impl Mirrors {
    pub(super) fn new(side: &SideShape, tile: &Tile) -> Mirrors {
        let all = side
            .slice
            .symmetries()
            .skip(1)
            .map(|it| (it, Mirrored::of((side.waiter, side.waiters), side, tile, it)));
        Mirrors(all.filter(|(_, lanes)| lanes.kings != 0).collect())
    }
}

//! The fingerprint of a band, four lanes at a time.
//!
//! A position's key is that of its row times that of its lane, on the board that the definition takes. Which board that
//! is depends on both kings.

use fearless_simd::{Simd, SimdBase, u8x64};

use crate::Fingerprint;
use crate::chess::{Role, SquareSet, Symmetry};
use crate::engine::kernel::of_rows;
use crate::engine::layout::Camp;
use crate::engine::planes::layout::{Lineups, SideShape, Tile};
use crate::format::man_key;
use crate::format::planes::runs::zeros;
use crate::format::planes::{LANES, RUNS};
use crate::index::KingPairs;
use crate::index::subsets::ones;

const WEIGHTS: [u64; 3] = Fingerprint::WDL_WEIGHTS;

/// For each four lanes, and each byte with their high bits above their low ones: the sum of key times weight.
type LaneSums = [[u64; 256]; RUNS];

/// What one thread needs for that.
#[derive(Default)]
pub(crate) struct BandFingerprints {
    /// By the symmetry, and the set of those that are the current tile's.
    sums: Vec<LaneSums>,
    known: u8,
    /// For each square of the mover's king and each symmetry, the lanes that count on that board; and the squares for
    /// which those are the current tile's.
    views: Vec<[u64; 8]>,
    viewed: SquareSet,
}

impl BandFingerprints {
    pub(super) fn leave_tile(&mut self) {
        (self.known, self.viewed) = (0, SquareSet::EMPTY);
    }

    /// That of some rows of a spread band, as a file has it. The pair has the mover's men and the waiter's.
    #[inline(always)]
    pub(super) fn of_band<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        side: &SideShape,
        [mover, waiter]: [&Tile; 2],
        rows: u64,
        band: &[u8x64<S>; N],
    ) -> Fingerprint {
        let (mut symmetries, mut total) = (0, 0u64);
        for king in mover.kings.iter() {
            if !self.viewed.contains(king) {
                self.add_view(side, waiter, king);
            }
            symmetries |=
                (0..8).map(|number| u64::from(self.views[king.index()][number] != 0) << number).sum::<u64>();
        }
        for symmetry in ones(symmetries) {
            let (mut counting, mut wanted, mut bytes) = (zeros::<S, 8>(simd), 0, [[0; LANES]; N]);
            for king in mover.kings.iter() {
                let (own, lanes) = (mover.with_king(king), self.views[king.index()][symmetry]);
                wanted |= if lanes == 0 { 0 } else { own & rows };
                for byte in 0..N / 2 {
                    counting[byte] |= of_rows(simd, own) & lanes.to_le_bytes()[byte];
                }
            }
            for byte in 0..N / 2 {
                let (high, low) = (band[2 * byte] & counting[byte], band[2 * byte + 1] & counting[byte]);
                (high << 4 | low & 0x0f).store_array(&mut bytes[2 * byte]);
                (high & 0xf0 | low >> 4).store_array(&mut bytes[2 * byte + 1]);
            }
            let (rows, symmetry) =
                (keys(side, 0, mover, Symmetry::numbered(symmetry)), Symmetry::numbered(symmetry));
            if side.mover.officers == 0 {
                total =
                    total.wrapping_add(sum_each(&bytes, wanted, [&rows, &keys(side, 1, waiter, symmetry)]));
                continue;
            } else if self.known >> symmetry.index() & 1 == 0 {
                self.add_sums(side, waiter, symmetry);
            }
            let (keys, sums) = (rows, &self.sums[symmetry.index()]);
            for row in ones(wanted) {
                let mut sum = 0u64;
                for run in 0..N {
                    sum = sum.wrapping_add(sums[run][usize::from(bytes[run][row])]);
                    // Gathering them into a vector would be slower.
                    std::hint::black_box(());
                }
                total = total.wrapping_add(sum.wrapping_mul(keys[row]));
            }
        }
        Fingerprint::from_sum(total)
    }

    fn add_view(&mut self, side: &SideShape, tile: &Tile, king: crate::Square) {
        let (turner, pairs) =
            (&side.engine.turner, KingPairs::of(side.board(), !side.movers.pawns.is_empty()));
        let upright = Symmetry::upright(side.turn);
        self.views.resize(64, [0; 8]);
        (self.views[king.index()], self.viewed) = ([0; 8], self.viewed | king);
        for waiter in tile.kings.iter() {
            let Some(turning) = pairs.turning([king, waiter].map(|king| turner.square(upright, king))) else {
                continue;
            };
            // With the kings on an axis both images count, and a symmetric slice has both.
            for symmetry in
                [turning.symmetry].into_iter().chain(turning.second.filter(|_| !side.slice.is_symmetric()))
            {
                self.views[king.index()][symmetry.after(upright).index()] |= tile.with_king(waiter);
            }
        }
    }

    #[inline(always)]
    fn add_sums(&mut self, side: &SideShape, tile: &Tile, symmetry: Symmetry) {
        self.sums.resize(self.sums.len().max(symmetry.index() + 1), [[0; 256]; RUNS]);
        let [win, draw, loss] = WEIGHTS;
        let keys = keys(side, 1, tile, symmetry);
        for (sums, keys) in
            self.sums[symmetry.index()].iter_mut().zip(keys.as_chunks::<4>().0).take(side.runs())
        {
            // By the high bits: what the lanes give if their low ones are clear, and then what each adds if it is set.
            let sums = sums.as_chunks_mut::<16>().0;
            let mut of_sets = [0u64; 16];
            for set in 1..16usize {
                of_sets[set] = of_sets[set & (set - 1)].wrapping_add(keys[set.trailing_zeros() as usize]);
            }
            for low in 0..16 {
                sums[0][low] = of_sets[low].wrapping_mul(win);
            }
            for (lane, key) in keys.iter().enumerate() {
                let mut gains = [key.wrapping_mul(draw); 16];
                for low in 0..16 {
                    gains[low] = if low >> lane & 1 == 0 {
                        gains[low]
                    } else {
                        key.wrapping_mul(loss.wrapping_sub(win))
                    };
                }
                for high in 0..1 << lane {
                    for low in 0..16 {
                        sums[high + (1 << lane)][low] = sums[high][low].wrapping_add(gains[low]);
                    }
                }
            }
        }
        self.known |= 1 << symmetry.index();
    }
}

/// The same a position at a time, for a tile whose rows are too few to be worth the sums.
#[inline(always)]
fn sum_each<const N: usize>(
    bytes: &[[u8; LANES]; N],
    rows: u64,
    [row_keys, lane_keys]: [&[u64; LANES]; 2],
) -> u64 {
    let ([win, draw, loss], mut total) = (WEIGHTS, 0u64);
    for row in ones(rows) {
        let (mut high, mut low, mut sum) = (0, 0, 0u64);
        for run in 0..N {
            (high, low) = (
                high | u64::from(bytes[run][row] >> 4) << (4 * run),
                low | u64::from(bytes[run][row] % 16) << (4 * run),
            );
        }
        for (lane, key) in lane_keys.iter().enumerate() {
            let [without, with] = if low >> lane & 1 == 0 { [0, draw] } else { [win, loss] };
            sum = sum.wrapping_add(key.wrapping_mul(if high >> lane & 1 == 0 { without } else { with }));
        }
        total = total.wrapping_add(sum.wrapping_mul(row_keys[row]));
    }
    total
}

/// The key of each lane of a tile of the mover (0) or of the waiter (1).
#[inline(always)]
fn keys(side: &SideShape, whose: usize, tile: &Tile, symmetry: Symmetry) -> [u64; LANES] {
    let (camp, lineups): (&Camp, &Lineups) = [(side.mover, side.movers), (side.waiter, side.waiters)][whose];
    let key = |square, role| man_key(side.engine.turner.square(symmetry, square), whose, role);
    let pawns = side.slice.pawns[side.turn as usize ^ whose]
        .iter()
        .fold(1u64, |all, pawn| all.wrapping_mul(key(pawn, Role::Pawn)));
    let (mut keys, labels) = ([0u64; LANES], &camp.labels.all()[LANES * tile.word..]);
    for (first, lineup) in lineups.of(tile.group) {
        let keys = &mut keys[first..][..labels.len().min(LANES)];
        keys.fill(pawns.wrapping_mul(key(lineup.king, Role::King)));
        for (place, square) in lineup.officers.iter().enumerate() {
            let [queen, rook, bishop, knight] = [
                key(square, Role::Queen),
                key(square, Role::Rook),
                key(square, Role::Bishop),
                key(square, Role::Knight),
            ];
            for (key, label) in keys.iter_mut().zip(labels) {
                let (is_odd, is_high) = (label.digit(place) % 2 == 1, label.digit(place) >= 2);
                let [low, high] = if is_odd { [rook, knight] } else { [queen, bishop] };
                *key = key.wrapping_mul(if is_high { high } else { low });
            }
        }
    }
    keys
}

//! Recounting the results of each table.
//!
//! Each place of a band has a counter, whose binary digits are in separate vectors. They are read out only in the end.

use fearless_simd::{Simd, SimdBase, u8x64};

use super::layout::vectors::{PlaneBits, whole_rows};
use super::layout::{LaneMen, PlaneShape, PlaneTables};
use crate::verify::bulk::reference::entry::EntryMen;
use crate::verify::bulk::reference::sets::{image_of, members};
use crate::{Metric, Stats, Value};

/// The wins, the draws, the losses, the stalemates and the checkmates.
const SETS: usize = 5;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct CounterDigit([[[u8; 64]; 8]; SETS]);

/// How many bands have each position in each set.
#[derive(Clone, Default)]
struct PlaceCounters {
    /// For each power of two, up to two bands that each stand for so many.
    digits: Vec<([CounterDigit; 2], usize)>,
}

impl PlaceCounters {
    /// Three bands of one worth become one of that worth and one of twice as much.
    #[inline(always)]
    fn add<S: Simd, const P: usize>(&mut self, simd: S, sets: &[PlaneBits<S>; SETS]) {
        let full = self.digits.iter().take_while(|(_, count)| *count == 2).count();
        if full == self.digits.len() {
            self.digits.push(([CounterDigit([[[0; 64]; 8]; SETS]); 2], 0));
        }
        let (lower, [(last, count), ..]) = self.digits.split_at_mut(full) else {
            unreachable!("one is not full")
        };
        for set in 0..SETS {
            let mut carried = sets[set];
            for ([first, second], _) in lower.iter_mut() {
                for byte in 0..P {
                    let (one, other) = (
                        u8x64::load_array_ref(simd, &first.0[set][byte]),
                        u8x64::load_array_ref(simd, &second.0[set][byte]),
                    );
                    (one ^ other ^ carried[byte]).store_array(&mut first.0[set][byte]);
                    carried[byte] = one & other | (one ^ other) & carried[byte];
                }
            }
            for byte in 0..P {
                carried[byte].store_array(&mut last[*count].0[set][byte]);
            }
        }
        *count += 1;
        lower.iter_mut().for_each(|(_, count)| *count = 1);
    }
}

/// What one thread has counted. For each pair of words of labels it has all entries, and then those that are only half
/// a position: with both kings on an axis there are two, unless the position is its own image.
#[derive(Default)]
pub(super) struct ResultTally(Vec<[PlaceCounters; 2]>);

impl ResultTally {
    /// Counts a band, given its values as a file has them.
    #[inline(always)]
    pub(super) fn add<S: Simd, const P: usize>(
        &mut self,
        simd: S,
        shape: &PlaneShape,
        men: &[LaneMen; 2],
        [high, low]: &[PlaneBits<S>; 2],
        without_move: &PlaneBits<S>,
    ) {
        let (words, mut sets) = ([shape.sides[0].words, shape.sides[1].words], [*high; SETS]);
        for byte in 0..P {
            let (won, drawn, lost) =
                (low[byte] & !high[byte], high[byte] & !low[byte], high[byte] & low[byte]);
            [sets[0][byte], sets[1][byte], sets[2][byte], sets[3][byte], sets[4][byte]] = [
                won,
                drawn,
                lost & !without_move[byte],
                drawn & without_move[byte],
                lost & without_move[byte],
            ];
        }
        if self.0.is_empty() {
            self.0.resize(words[0] * words[1], Default::default());
        }
        let [all, halves] = &mut self.0[men[0].tile % words[0] * words[1] + men[1].tile % words[1]];
        all.add::<S, P>(simd, &sets);
        for &mirror in &shape.symmetries[1..] {
            let images = &shape.board.images[mirror];
            let on_axis = |men: &LaneMen| {
                members(men.kings)
                    .filter(|&king| usize::from(images[king]) == king)
                    .map(|king| men.king_on[king])
                    .sum::<u64>()
            };
            if let (rows @ 1.., lanes @ 1..) = (on_axis(&men[0]), on_axis(&men[1])) {
                let (own_rows, mut twice) = (own_images(shape, 0, men[0].tile, mirror), sets);
                let own_lanes = if own_rows == 0 { 0 } else { own_images(shape, 1, men[1].tile, mirror) };
                for byte in 0..P {
                    let kept = whole_rows(simd, rows)
                        & (lanes >> (8 * byte)) as u8
                        & !(whole_rows(simd, own_rows) & (own_lanes >> (8 * byte)) as u8);
                    for set in 0..SETS {
                        twice[set][byte] &= kept;
                    }
                }
                halves.add::<S, P>(simd, &twice);
            }
        }
    }

    /// The figures of each table, by the counts of all threads.
    pub(super) fn stats<'a>(tables: &PlaneTables, all: impl Iterator<Item = &'a ResultTally>) -> Vec<Stats> {
        let ([movers, others], armies) = (&tables.order.labels, tables.order.tables.others.len());
        let (mut halves, words) =
            (vec![[0i64; SETS]; tables.order.tables.movers.len() * armies], others.len().div_ceil(64));
        for (pair, counters) in all.flat_map(|tally| tally.0.iter().enumerate()) {
            let rows = Vec::from_iter(
                (0..64).map(|row| movers.armies[(64 * (pair / words) + row) % movers.len()] * armies),
            );
            let lanes = Vec::from_iter(
                (0..64).map(|lane| others.armies[(64 * (pair % words) + lane) % others.len()]),
            );
            for (counters, worth) in counters.iter().zip([2, -1]) {
                let digits = (0..).zip(&counters.digits).flat_map(|(power, (bands, count))| {
                    bands[..*count].iter().map(move |band| (band, worth << power))
                });
                for ((digit, worth), set) in digits.flat_map(|digit| (0..SETS).map(move |set| (digit, set))) {
                    for (byte, vector) in digit.0[set].iter().enumerate() {
                        for (row, &bits) in vector.iter().enumerate().filter(|(_, bits)| **bits != 0) {
                            members(bits.into())
                                .for_each(|bit| halves[rows[row] + lanes[8 * byte + bit]][set] += worth);
                        }
                    }
                }
            }
        }
        let stats = |halves: [i64; SETS]| {
            let ([wins, draws, losses, stalemates, checkmates], mut stats) =
                (halves.map(|halves| halves as u64 / 2), Stats::default());
            for (value, count) in [
                (Value::Win(1), wins),
                (Value::Draw, draws),
                (Value::Loss(1), losses),
                (Value::Loss(0), checkmates),
            ] {
                stats.add(Metric::Wdl, value, count);
            }
            stats.add_stalemates(stalemates);
            stats
        };
        halves.into_iter().map(stats).collect()
    }
}

/// The lanes of a side's tile whose officers are their own image.
fn own_images(shape: &PlaneShape, side: usize, tile: usize, mirror: usize) -> u64 {
    let (formations, images, mut lanes) = (&shape.sides[side], &shape.board.images[mirror], 0);
    let labels = shape.tables.order.labels[side].list.iter().skip(64 * (tile % formations.words)).take(64);
    for formation in formations
        .of_group(tile / formations.words)
        .iter()
        .filter(|it| image_of(it.officers, images) == it.officers)
    {
        for (lane, &label) in (formation.lane % 64..).zip(labels.clone()) {
            lanes |= u64::from(EntryMen::turned_label(formation.officers, label, images) == label) << lane;
        }
    }
    lanes
}

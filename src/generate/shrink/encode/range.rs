//! Range coding many chunks at once, one in each lane.
//!
//! Each step of a range coder waits for the division of the step before, so a single chunk would leave
//! the processor idle.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, u64x8};

use super::intervals::{CERTAIN, PackedInterval, transposed, unpacked};
use crate::format::codec::modelled::range::{CodeWords, NARROW};
use crate::index::subsets::ones;
use crate::processor::{Processor, vectorised};

/// The lanes of a vector, and so the steps that are turned into lanes at a time.
const TILE: usize = 8;
const VECTORS: usize = 4;
/// The chunks that are coded at once.
const LANES: usize = VECTORS * TILE;

/// The finished codes of some chunks.
#[derive(Default)]
pub(super) struct ChunkCodes {
    bytes: Vec<u8>,
    places: Vec<Range<usize>>,
}

/// Chunks that wait to be coded together.
#[derive(Default)]
pub(super) struct ChunkLanes {
    chunks: [Vec<PackedInterval>; LANES],
    waiting: usize,
    /// By how much the low end of each chunk's range rose at each word.
    rises: [Vec<u64>; LANES],
}

impl ChunkCodes {
    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.places.iter().map(|place| &self.bytes[place.clone()])
    }
}

impl ChunkLanes {
    /// The empty list for one more chunk's intervals.
    pub(super) fn next_chunk(&mut self) -> &mut Vec<PackedInterval> {
        self.waiting += 1;
        &mut self.chunks[self.waiting - 1]
    }

    pub(super) fn are_full(&self) -> bool {
        self.waiting == LANES
    }

    /// Adds the codes of the waiting chunks to some others, unless one fails its check.
    pub(super) fn code(&mut self, processor: Processor, codes: &mut ChunkCodes) -> Option<()> {
        let ranges = vectorised!(processor, |simd| narrow(simd, &mut self.chunks, &mut self.rises))?;
        for (rises, range) in self.rises.iter().zip(ranges).take(std::mem::take(&mut self.waiting)) {
            let start = codes.bytes.len();
            append_shortest(rises, range, &mut codes.bytes);
            codes.places.push(start..codes.bytes.len());
            is_within(&codes.bytes[start..], rises, range).then_some(())?;
        }
        self.chunks.iter_mut().for_each(Vec::clear);
        Some(())
    }
}

/// Narrows a range by each chunk's intervals, and sets its rises. Returns the last ranges, unless the remainder
/// of some division shows that it is wrong.
#[inline(always)]
fn narrow<S: Simd>(
    simd: S,
    chunks: &mut [Vec<PackedInterval>; LANES],
    rises: &mut [Vec<u64>; LANES],
) -> Option<[u64; LANES]> {
    let tiles = chunks.iter().map(Vec::len).max()?.div_ceil(TILE);
    chunks.iter_mut().for_each(|chunk| chunk.resize(tiles * TILE, CERTAIN));
    let zero = u64x8::splat(simd, 0);
    let mut coders = [LaneCoders { range: !zero, rise: zero }; VECTORS];
    rises.iter_mut().for_each(Vec::clear);
    let (mut steps, mut risen, mut has_failed) = ([[zero; TILE]; VECTORS], [[zero; TILE]; VECTORS], false);
    for tile in 0..tiles {
        for vector in 0..VECTORS {
            let mut own = [zero; TILE];
            for lane in 0..TILE {
                own[lane] = u64x8::load_array_ref(simd, &chunks[vector * TILE + lane].as_chunks().0[tile]);
            }
            steps[vector] = transposed(own);
        }
        let (mut ended, mut is_wrong) = ([[0; TILE]; VECTORS], zero.simd_ne(zero));
        for step in 0..TILE {
            for vector in 0..VECTORS {
                let (coders, [below, frequency, total]) =
                    (&mut coders[vector], unpacked(steps[vector][step]));
                let size = quotient(coders.range, total);
                is_wrong |= (coders.range - size * total).simd_ge(total);
                let (rise, range) = (coders.rise + size * below, size * frequency);
                let is_narrow = range.simd_lt(NARROW);
                *coders = LaneCoders {
                    range: is_narrow.select(range << 32, range),
                    rise: is_narrow.select(zero, rise),
                };
                (risen[vector][step], ended[vector][step]) = (rise, is_narrow.to_bitmask() as u8);
            }
        }
        has_failed |= is_wrong.any_true();
        for vector in 0..VECTORS {
            for at in ones(u64::from_le_bytes(ended[vector])) {
                rises[vector * TILE + at % TILE].push(risen[vector][at / TILE][at % TILE]);
            }
        }
    }
    for (lane, rises) in rises.iter_mut().enumerate() {
        rises.push(coders[lane / TILE].rise[lane % TILE]);
    }
    (!has_failed).then(|| std::array::from_fn(|lane| coders[lane / TILE].range[lane % TILE]))
}

/// A coder in each lane.
#[derive(Clone, Copy)]
struct LaneCoders<S: Simd> {
    range: u64x8<S>,
    /// By how much the low end of the range has risen at this word. That stays within the range, so nothing
    /// carries until the end.
    rise: u64x8<S>,
}

/// `range / total`, rounded down, for totals up to 2^24. It is a long division with two digits, since a float
/// has too few bits for one.
#[inline(always)]
fn quotient<S: Simd>(range: u64x8<S>, total: u64x8<S>) -> u64x8<S> {
    // A float plus this is rounded, and has the number in its low bits. AVX2 has no other way to convert.
    const WHOLE: f64 = (1u64 << 52) as f64;
    const SIGNED: f64 = 1.5 * WHOLE;
    let high = ((range >> 12) | WHOLE.to_bits()).bitcast::<f64x8<S>>() - WHOLE;
    // The half keeps the second digit's fraction away from a whole number, which rounding could cross.
    let low = ((range & 0xfff) | WHOLE.to_bits()).bitcast::<f64x8<S>>() - (WHOLE - 0.5);
    let total = (total | WHOLE.to_bits()).bitcast::<f64x8<S>>() - WHOLE;
    let inverse = f64x8::splat(range.token(), 1.0) / total;
    let first = high.mul_add(inverse, WHOLE);
    let rest = (first - WHOLE).mul_add(-total, high).mul_add(4096.0, low);
    let second = rest.mul_add(inverse, -0.5) + SIGNED;
    (first.bitcast::<u64x8<S>>() << 12) + second.bitcast::<u64x8<S>>() - SIGNED.to_bits()
}

/// The roundest number in the last range is the shortest, since the decoder supplies zeros past the end.
fn append_shortest(rises: &[u64], range: u64, bytes: &mut Vec<u8>) {
    let low = rises.iter().fold(0u64, |low, &rise| (low << 32).wrapping_add(rise));
    let mut sum = u128::from(low.wrapping_neg() & ((1 << range.ilog2()) - 1));
    let start = bytes.len();
    bytes.resize(start + 4 * (rises.len() + 1), 0);
    let words = bytes[start..].as_chunks_mut().0;
    for (word, &rise) in words[1..].iter_mut().zip(rises).rev() {
        sum += u128::from(rise);
        (*word, sum) = ((sum as u32).to_be_bytes(), sum >> 32);
    }
    words[0] = (sum as u32).to_be_bytes();
    while bytes.len() > start && bytes.pop_if(|&mut byte| byte == 0).is_some() {}
}

/// Whether some bytes, read as a decoder reads them, are a number in the last range. Each range lies within the
/// one before, so the number is then in every value's interval.
fn is_within(bytes: &[u8], rises: &[u64], range: u64) -> bool {
    let mut words = CodeWords(bytes);
    let first = words.take();
    let pass = |excess: u64, &rise: &u64| (excess.checked_mul(NARROW)? | words.take()).checked_sub(rise);
    rises.iter().try_fold(first, pass).is_some_and(|excess| excess < range)
}

#[cfg(test)]
mod tests {
    use super::super::intervals::packed;
    use super::*;
    use crate::format::codec::modelled::range::Decoder;

    /// Some frequencies, and the place of one.
    type Choice = ([u32; 4], usize);

    fn drawn(random: &mut fastrand::Rng, length: usize) -> Vec<Choice> {
        let frequency = |random: &mut fastrand::Rng| random.u32(1..=256) << random.u32(..15);
        (0..length).map(|_| ([(); 4].map(|()| frequency(random)), random.usize(..4))).collect()
    }

    #[test]
    fn symbols_come_back_whatever_their_frequencies() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..20 {
            let chunks: [_; LANES] = std::array::from_fn(|lane| drawn(&mut random, round * lane));
            let interval = |(frequencies, symbol): &Choice| packed(frequencies, *symbol);
            for processor in Processor::available() {
                let (mut lanes, mut codes) = (ChunkLanes::default(), ChunkCodes::default());
                chunks.iter().for_each(|chunk| lanes.next_chunk().extend(chunk.iter().map(interval)));
                lanes.code(processor, &mut codes).unwrap();
                assert_eq!(codes.iter().count(), LANES);
                for (chunk, bytes) in chunks.iter().zip(codes.iter()) {
                    let mut decoder = Decoder::new(bytes);
                    assert!(chunk.iter().all(|(frequencies, symbol)| decoder.take(frequencies) == *symbol));
                }
            }
        }
    }

    #[test]
    fn quotients_are_exact_on_either_side_of_a_multiple() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let total = (random.u64(..=1 << 24) >> random.u32(..24)).max(1);
            let multiple = (random.u64(..) >> random.u32(..32)) / total * total;
            let near = |by: u64| multiple.wrapping_add(by);
            let ranges =
                [near(0), near(1), near(u64::MAX), near(total - 1), near(total / 2), NARROW, u64::MAX, 0];
            for processor in Processor::available() {
                let found =
                    vectorised!(processor, |simd| *quotient(ranges.simd_into(simd), total.simd_into(simd)));
                assert_eq!(found, ranges.map(|range| range / total), "{processor:?}, {total}");
            }
        }
    }

    #[test]
    fn the_check_passes_just_the_numbers_in_the_last_range() {
        let (rises, range) = ([5 << 32 | 7, u64::MAX - (1 << 33), 9], 1 << 40);
        let low = rises.iter().fold(0, |low, &rise| (low << 32) + u128::from(rise));
        let passes = |number: u128| is_within(&number.to_be_bytes(), &rises, range);
        assert!(passes(low) && passes(low + u128::from(range) - 1));
        assert!(!passes(low - 1) && !passes(low + u128::from(range)));
        assert!((40..128).all(|bit| !passes(low ^ 1 << bit)));
        let mut bytes = Vec::new();
        append_shortest(&rises, range, &mut bytes);
        assert!(is_within(&bytes, &rises, range));
    }
}

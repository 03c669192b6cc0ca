//! From sums of costs to each value's part of the range, 16 values at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x64, u16x32, u32x16, u64x8};

use crate::format::codec::modelled::contexts::SYMBOLS;

/// The values that are worked on at once.
pub(super) const GROUP: usize = 16;
/// Added to an exponent, so that it makes a normal float.
const BIAS: u8 = 64;
/// A lane holds the bytes of four symbols.
const QUADS: usize = SYMBOLS / 4;

/// For each value of a group, what each symbol costs.
pub(super) type GroupSums = [[u8; SYMBOLS]; GROUP];

/// One symbol's part of a range. From the low end it has the total of the frequencies in 25 bits, a shift in 7,
/// the sum of those below in 24, and in 8 the frequency before the shift, less one.
pub(super) type PackedInterval = u64;

/// Takes no room, and clears only bits of the range that are too low to change the code.
pub(super) const CERTAIN: PackedInterval = 24 << 25 | 1 << 24;

/// The interval of a place among some frequencies, of which each is a power of two times 1 to 256.
#[inline(always)]
pub(super) fn packed<const N: usize>(frequencies: &[u32; N], symbol: usize) -> PackedInterval {
    let (mut below, mut total) = (0, 0);
    for (place, &frequency) in frequencies.iter().enumerate() {
        (below, total) = (below + frequency * u32::from(place < symbol), total + frequency);
    }
    let shift = frequencies[symbol].trailing_zeros();
    let high = ((frequencies[symbol] >> shift) - 1) << 24 | below;
    u64::from(high) << 32 | u64::from(shift << 25 | total)
}

/// The sum below, the frequency and the total of an interval in each lane.
#[inline(always)]
pub(super) fn unpacked<S: Simd>(all: u64x8<S>) -> [u64x8<S>; 3] {
    [all >> 32 & 0xff_ffff, ((all >> 56) + 1) << (all >> 25 & 31), all & 0x1ff_ffff]
}

/// The intervals of some symbols, and a bit for each that may be wrong because sums have stopped at 255.
#[inline(always)]
pub(super) fn intervals_of<S: Simd>(
    simd: S,
    sums: &GroupSums,
    symbols: u32x16<S>,
) -> ([PackedInterval; GROUP], u64) {
    let mut quads = [u32x16::splat(simd, 0); QUADS];
    for (pair, quad) in quads.iter_mut().enumerate() {
        *quad = u8x64::load_array_ref(simd, &sums.as_flattened().as_chunks().0[pair]).bitcast();
    }
    // Now each value has a lane, and nothing below needs to add across lanes.
    let quads = transposed(quads);
    let mut least = quads[0].to_bytes();
    for quad in &quads[1..] {
        least = least.min(quad.to_bytes());
    }
    for bits in [8, 16] {
        let lanes: u32x16<S> = least.bitcast();
        least = least.min((lanes << bits | lanes >> (32 - bits)).to_bytes());
    }
    let inexact = least.bitcast::<i32x16<S>>().simd_lt(0).to_bitmask();

    let (top, mut exponents) = (least + 128, quads);
    let mut totals = [f32x16::splat(simd, 0.0); QUADS];
    for quad in 0..QUADS {
        exponents[quad] = (top.saturating_sub(quads[quad].to_bytes()) + BIAS).bitcast();
        let [a, b, c, d] = frequencies(exponents[quad]);
        totals[quad] = (a + b) + (c + d);
    }

    // Each bit of a symbol chooses one of two runs of quads, and in the second adds the first to those below.
    // Unlike 0, the compiler need not add -0.
    let mut belows = [f32x16::splat(simd, -0.0); QUADS];
    for bit in 0..3 {
        let is_second = (symbols & 4 << bit).simd_ne(0);
        for run in 0..QUADS >> (bit + 1) {
            let (first, second) = (2 * run, 2 * run + 1);
            exponents[run] = is_second.select(exponents[second], exponents[first]);
            belows[run] = is_second.select(belows[second] + totals[first], belows[first]);
            totals[run] = totals[first] + totals[second];
        }
    }
    let (own, mut below, total) = (exponents[0], belows[0], totals[0]);
    for (place, frequency) in frequencies(own)[..3].iter().enumerate() {
        below = (symbols & 3).simd_gt(place as u32).select(below + *frequency, below);
    }
    let exponent = (own >> ((symbols & 3) << 3) & 0xff) - u32::from(BIAS);
    let low = exponent >> 3 << 25 | whole(total);
    let high = ((exponent & 7) + 7) << 24 | whole(below);
    let (first, second) = low.interleave(high);
    (bytemuck::cast([*first, *second]), inexact)
}

/// The frequencies of the four exponents in each lane, times 2^-122. No total has over 24 bits, so floats add
/// them exactly, in any order. The product moves the high half of a lane as the shift does the low one.
#[inline(always)]
fn frequencies<S: Simd>(exponents: u32x16<S>) -> [f32x16<S>; 4] {
    let pairs: u16x32<S> = exponents.bitcast();
    let (even, odd) = (pairs & 0xff, pairs >> 8);
    let high: u16x32<S> = u32x16::splat(pairs.token(), 16 << 16).bitcast();
    let (first, second) = (even.bitcast::<u32x16<S>>() << 20, odd.bitcast::<u32x16<S>>() << 20);
    [first.bitcast(), second.bitcast(), (even * high).bitcast(), (odd * high).bitcast()]
}

#[inline(always)]
fn whole<S: Simd>(frequencies: f32x16<S>) -> u32x16<S> {
    (frequencies * (1u128 << 122) as f32).to_int::<i32x16<S>>().cast_unsigned()
}

/// From vectors that hold items of eight lanes one after another, a vector for each lane of the items.
#[inline(always)]
pub(super) fn transposed<S: Simd, V: SimdBase<S>>(mut vectors: [V; 8]) -> [V; 8] {
    for _ in 0..3 {
        let before = vectors;
        for pair in 0..4 {
            (vectors[pair], vectors[4 + pair]) = before[2 * pair].deinterleave(before[2 * pair + 1]);
        }
    }
    vectors
}

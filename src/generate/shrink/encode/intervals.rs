//! From contexts to each value's interval, 16 values at a time.
//!
//! The decoder adds rows of 16-bit costs. Here a cost is a byte and sums stop at 255, which halves the work.
//! That changes no frequency as long as the least sum is below 128, since a symbol that costs 128 more has the
//! smallest frequency anyway. Any other value goes the decoder's way.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u8x32, u8x64, u32x16, u64x8};

use super::planes::{Planes, SCALE};
use crate::format::codec::modelled::contexts::{
    CHUNK, ESCAPE, ROWS, SQUARES, SYMBOLS, TABLE_PLACE, THREATS, THREATS_PLACE, far_squares,
};
use crate::format::codec::modelled::model::Model;
use crate::format::codec::modelled::probabilities::{Costs, Frequencies};
use crate::index::subsets::ones;

/// The values that are worked on at once.
const GROUP: usize = 16;
/// Rows are added up so many groups before they are needed.
const AHEAD: usize = 2;
/// A lane holds the bytes of four symbols.
const QUADS: usize = SYMBOLS / 4;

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

/// Room for a row at any [`Planes`] number, so that none needs a test. Only the start is ever touched.
const TABLE: usize = (1 << 16) * (SYMBOLS / SCALE as usize) + SYMBOLS;
/// How far behind each row of threats its twin is, which includes two square neighbours that are unknown.
const TWINS: usize = (ROWS - THREATS as usize) * SYMBOLS;

/// A model's costs in eighths of a bit, with a zero in each row.
pub(super) struct ByteCosts {
    bytes: Vec<u8>,
    /// The first byte that starts a cache line.
    start: usize,
    /// The second interval of each value that has no symbol of its own.
    rare: [PackedInterval; 256],
}

impl ByteCosts {
    pub(super) fn new(model: &Model) -> ByteCosts {
        let mut bytes = vec![0; 64 + TWINS + TABLE];
        let start = bytes.as_ptr().addr().wrapping_neg() % 64;
        let twin = |threats: u16| {
            let [near, far] = far_squares(threats % 2 == 1, false);
            let rows = [threats, near, far].map(|row| model.costs[usize::from(row)].0);
            Costs(std::array::from_fn(|symbol| rows.iter().map(|row| row[symbol]).sum()))
        };
        let rows = model.costs.iter().copied().chain((THREATS..THREATS + 512).map(twin));
        for (bytes, costs) in bytes[start..].as_chunks_mut().0.iter_mut().zip(rows) {
            *bytes = costs.in_eighths();
        }
        let mut rare = [CERTAIN; 256];
        for (place, &value) in model.ranking[ESCAPE..].iter().enumerate() {
            rare[usize::from(value)] = packed(&model.rare, place);
        }
        ByteCosts { bytes, start, rare }
    }

    /// Appends the intervals of a chunk, in which an escape takes two.
    #[inline(always)]
    pub(super) fn intervals<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        planes: &Planes,
        values: &[u8],
        intervals: &mut Vec<PackedInterval>,
    ) {
        let (rows, mut sums) = (self.rows(planes), Sums([[[0; _]; _]; _]));
        for place in 0..AHEAD * GROUP {
            sums.0[place / GROUP][place % GROUP] = rows.sum(simd, place);
        }
        for (group, values) in values.chunks(GROUP).enumerate() {
            if planes.has_squares {
                rows.add_squares(simd, group, &mut sums.0[group % AHEAD]);
            }
            let symbols = planes.symbols().as_chunks::<GROUP>().0[group];
            let symbols = u32x16::from_fn(simd, |lane| u32::from(symbols[lane])) >> SCALE.ilog2();
            let later = (group + AHEAD) % (CHUNK / GROUP) * GROUP;
            let (mut found, inexact) = intervals_of(
                simd,
                &mut sums.0[group % AHEAD],
                symbols,
                #[inline(always)]
                |lane| rows.sum(simd, later + lane),
            );
            // The first value's square neighbours may agree though they are unknown.
            for lane in ones((inexact | u64::from(group == 0)) & ((1 << values.len()) - 1)) {
                let frequencies = Frequencies::of(simd, &model.costs, &planes.contexts(group * GROUP + lane));
                found[lane] = packed(&frequencies.0, symbols[lane] as usize);
            }
            let escapes = symbols.simd_eq(ESCAPE as u32).to_bitmask();
            if escapes == 0 && values.len() == GROUP {
                intervals.extend_from_slice(&found);
            } else {
                self.append_with_escapes(&found, values, escapes, intervals);
            }
        }
    }

    /// Writes both intervals of every value, and keeps the second only after an escape.
    #[inline(always)]
    fn append_with_escapes(
        &self,
        found: &[PackedInterval; GROUP],
        values: &[u8],
        escapes: u64,
        intervals: &mut Vec<PackedInterval>,
    ) {
        let (start, mut count) = (intervals.len(), 0);
        intervals.extend_from_slice(&[0; 2 * GROUP]);
        let room = &mut intervals[start..][..2 * GROUP];
        for lane in 0..values.len().min(GROUP) {
            (room[count], room[count + 1]) = (found[lane], self.rare[usize::from(values[lane])]);
            count += 1 + (escapes >> lane & 1) as usize;
        }
        intervals.truncate(start + count);
    }

    #[inline(always)]
    fn rows<'a>(&'a self, planes: &'a Planes) -> ChunkRows<'a> {
        let table = &self.bytes[self.start..];
        let threats = if planes.has_squares { table } else { &table[TWINS..] };
        ChunkRows {
            table: &table[..TABLE].as_chunks().0[0],
            threats: &threats[..TABLE].as_chunks().0[0],
            planes,
        }
    }
}

/// The rows of costs of a chunk's values.
struct ChunkRows<'a> {
    table: &'a [u8; TABLE],
    /// The same, or moved on to the twins.
    threats: &'a [u8; TABLE],
    planes: &'a Planes,
}

impl ChunkRows<'_> {
    /// The sum of a value's rows, except those of square neighbours that may be known.
    #[inline(always)]
    fn sum(&self, simd: impl Simd, place: usize) -> [u8; SYMBOLS] {
        let mut sum = row(simd, self.threats, self.planes.plane(THREATS_PLACE)[place]);
        for context in [0, 1, 2, 3, TABLE_PLACE] {
            sum = sum.saturating_add(row(simd, self.table, self.planes.plane(context)[place]));
        }
        *sum
    }

    #[inline(always)]
    fn add_squares(&self, simd: impl Simd, group: usize, sums: &mut GroupSums) {
        let [near, far] = [SQUARES.start, SQUARES.start + 1]
            .map(|context| &self.planes.plane(context).as_chunks::<GROUP>().0[group]);
        for (lane, sum) in sums.iter_mut().enumerate() {
            let both = row(simd, self.table, near[lane]).saturating_add(row(simd, self.table, far[lane]));
            *sum = *both.saturating_add(*sum);
        }
    }
}

type GroupSums = [[u8; SYMBOLS]; GROUP];

#[repr(align(64))]
struct Sums([GroupSums; AHEAD]);

#[inline(always)]
fn row<S: Simd>(simd: S, table: &[u8; TABLE], number: u16) -> u8x32<S> {
    u8x32::from_slice(simd, &table[usize::from(number) * (SYMBOLS / SCALE as usize)..][..SYMBOLS])
}

/// The intervals of some symbols, and a bit for each that may be wrong because sums have stopped at 255.
///
/// Meanwhile it replaces the sums with the `next`. That is mostly loads, and costs little between arithmetic.
#[inline(always)]
fn intervals_of<S: Simd>(
    simd: S,
    sums: &mut GroupSums,
    symbols: u32x16<S>,
    next: impl Fn(usize) -> [u8; SYMBOLS],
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

    let (top, zero) = (least + 128, f32x16::splat(simd, 0.0));
    let (mut total, mut below, mut own) = (zero, zero, symbols);
    for (number, quad) in quads.iter().enumerate() {
        let exponents: u32x16<S> = top.saturating_sub(quad.to_bytes()).bitcast();
        let [a, b, c, d] = frequencies(exponents);
        let is_own = (symbols >> 2).simd_eq(number as u32);
        (below, own) = (is_own.select(total, below), is_own.select(exponents, own));
        total += (a + b) + (c + d);
        (sums[2 * number], sums[2 * number + 1]) = (next(2 * number), next(2 * number + 1));
    }
    for (place, frequency) in frequencies(own)[..3].iter().enumerate() {
        below = (symbols & 3).simd_gt(place as u32).select(below + *frequency, below);
    }
    let exponent = own >> ((symbols & 3) << 3) & 0xff;
    let low = exponent >> 3 << 25 | whole(total);
    let high = ((exponent & 7) + 7) << 24 | whole(below);
    let (first, second) = low.interleave(high);
    (bytemuck::cast([*first, *second]), inexact)
}

/// The frequencies of the four exponents in each lane, times 2^-98. No total has over 24 bits, so floats add
/// them exactly, in any order.
#[inline(always)]
fn frequencies<S: Simd>(exponents: u32x16<S>) -> [f32x16<S>; 4] {
    let float = |moved: u32x16<S>| (moved & 0xff << 20 | 1 << 28).bitcast();
    [float(exponents << 20), float(exponents << 12), float(exponents << 4), float(exponents >> 4)]
}

#[inline(always)]
fn whole<S: Simd>(frequencies: f32x16<S>) -> u32x16<S> {
    (frequencies * (1u128 << 98) as f32).to_int::<i32x16<S>>().cast_unsigned()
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

//! From the weights of some contexts to the frequencies of the symbols, in whole numbers that every
//! machine agrees on.
//!
//! A frequency is `(8 + e % 8) << (e / 8)` for an exponent `e` in eighths of a bit. That is the float whose
//! exponent and first three binary places spell `e`, so weights are kept ready to be a float's high half.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i16x32, i32x16};

use super::contexts::{Contexts, ROWS, SYMBOLS};

/// Weights count in eighths of a bit.
pub(crate) const UNIT: i16 = 8;
/// No symbol costs more than this many bits beyond the likeliest.
const SPREAD: i16 = 16;

/// An eighth of a bit, in the high half of a float.
const EIGHTH: i16 = 1 << 4;
/// The high halves of the smallest frequency, which is 8, and of the likeliest symbol's.
const LEAST: i16 = (127 + 3) * UNIT * EIGHTH;
const MOST: i16 = LEAST + SPREAD * UNIT * EIGHTH;

/// How strongly a context speaks against each symbol. None is negative, and eight add up without overflow.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Costs(pub(crate) [i16; SYMBOLS]);

/// Each symbol's probability, times their sum.
#[repr(align(64))]
pub(crate) struct Frequencies(pub(crate) [u32; SYMBOLS]);

impl Costs {
    /// From a row of weights as it is stored.
    pub(crate) fn new(weights: &[u8; SYMBOLS]) -> Costs {
        Costs(weights.map(|weight| (127 - i16::from(weight.cast_signed())) * EIGHTH))
    }

    /// How many eighths of a bit each symbol costs more than the cheapest, up to 255.
    pub(crate) fn in_eighths(&self) -> [u8; SYMBOLS] {
        let least = self.0.into_iter().fold(i16::MAX, i16::min);
        self.0.map(|cost| ((cost - least) / EIGHTH).min(255) as u8)
    }
}

impl Frequencies {
    /// Those that some contexts give together.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(simd: S, costs: &[Costs; ROWS], contexts: &Contexts) -> Frequencies {
        let mut sums = i16x32::splat(simd, 0);
        for &context in contexts {
            sums += i16x32::load_array_ref(simd, &costs[usize::from(context)].0);
        }
        let excess = sums - least(sums);
        let (zero, halves) = (i16x32::splat(simd, 0), (i16x32::splat(simd, MOST) - excess).max(LEAST));
        let (low, high) = zero.interleave(halves);
        let low: i32x16<S> = low.bitcast::<f32x16<S>>().to_int();
        let high: i32x16<S> = high.bitcast::<f32x16<S>>().to_int();
        Frequencies(bytemuck::cast([*low, *high]))
    }
}

/// The least of some sums, none of which is negative.
#[inline(always)]
fn least<S: Simd>(sums: i16x32<S>) -> i16 {
    let (low, high) = sums.split();
    let (low, high) = low.min(high).split();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = sums.token().level().as_avx2() {
        return least_of_eight(avx2, *low.min(high));
    }
    low.min(high).reduce_min()
}

// The next value waits for this, and the compiler does not always find the one instruction.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn least_of_eight(avx2: Avx2, sums: [i16; 8]) -> i16 {
        bytemuck::cast::<_, [i16; 8]>(std::arch::x86_64::_mm_minpos_epu16(bytemuck::cast(sums)))[0]
    }
);

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::processor::{Processor, vectorised};

    #[test]
    fn every_kind_of_vector_gives_the_frequencies_that_the_format_defines() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut costs: Box<[Costs; ROWS]> = vec![Costs::new(&[0; _]); ROWS].try_into().ok().unwrap();
        for round in 0..2000 {
            let weights: [[i8; 32]; 8] = from_fn(|_| {
                from_fn(|symbol| match round {
                    0 => [i8::MIN, i8::MAX][symbol % 2],
                    _ => random.i8(..) >> (round % 8),
                })
            });
            let contexts: Contexts = from_fn(|context| 500 * context as u16 + random.u16(..500));
            for (context, weights) in contexts.into_iter().zip(weights) {
                costs[usize::from(context)] = Costs::new(&weights.map(i8::cast_unsigned));
            }
            let sums: [i32; 32] = from_fn(|symbol| weights.iter().map(|row| i32::from(row[symbol])).sum());
            let exponents = sums.map(|sum| (sum - sums.iter().max().unwrap() + 128).max(0) as u32);
            let right = exponents.map(|exponent| (8 + exponent % 8) << (exponent / 8));
            for processor in Processor::available() {
                let frequencies = vectorised!(processor, |simd| Frequencies::of(simd, &costs, &contexts));
                assert_eq!(frequencies.0, right, "{processor:?}");
            }
        }
    }
}

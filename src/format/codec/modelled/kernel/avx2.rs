//! The frequencies with AVX2, where a context's costs are two registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Contexts, Costs, Extension, Frequencies, Interval, ROWS, Vectors};
use crate::format::codec::modelled::probabilities::{LEAST, MOST};

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Avx2))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn frequencies(costs: &[Costs; ROWS], contexts: &Contexts) -> Frequencies {
    let zero = _mm256_setzero_si256();
    let mut sums = [zero; 2];
    for &context in contexts {
        let costs: [__m256i; 2] = cast(costs[usize::from(context)].0);
        sums = [_mm256_add_epi16(sums[0], costs[0]), _mm256_add_epi16(sums[1], costs[1])];
    }
    let top = _mm256_broadcastw_epi16(top(_mm256_min_epu16(sums[0], sums[1])));
    let frequencies = |sums| {
        let halves = _mm256_max_epi16(_mm256_sub_epi16(top, sums), _mm256_set1_epi16(LEAST));
        // Unpacking stays within 128 bits, so the middle quarters change places first.
        let halves = _mm256_permute4x64_epi64::<0b11_01_10_00>(halves);
        let whole = |floats| _mm256_cvttps_epi32(_mm256_castsi256_ps(floats));
        [whole(_mm256_unpacklo_epi16(zero, halves)), whole(_mm256_unpackhi_epi16(zero, halves))]
    };
    Frequencies(cast([frequencies(sums[0]), frequencies(sums[1])]))
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn interval(Frequencies(frequencies): &Frequencies, symbol: usize) -> Interval {
    let (quarters, own): ([__m256i; 4], _) = (cast(*frequencies), _mm256_set1_epi32(symbol as i32));
    let (mut below, mut total) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for (first, quarter) in [0, 8, 16, 24].into_iter().zip(quarters) {
        let places = _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        below = _mm256_add_epi32(below, _mm256_and_si256(quarter, _mm256_cmpgt_epi32(own, places)));
        total = _mm256_add_epi32(total, quarter);
    }
    let pairs = _mm256_add_epi32(_mm256_unpacklo_epi32(below, total), _mm256_unpackhi_epi32(below, total));
    from_pairs(pairs, frequencies[symbol])
}

/// [`MOST`] more than the least of some sums, in the first lane.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn top(sums: __m256i) -> __m128i {
    let least =
        _mm_minpos_epu16(_mm_min_epu16(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums)));
    _mm_add_epi16(least, _mm_set1_epi16(MOST))
}

/// The interval whose `below` is the sum of the even lanes, and whose `total` that of the odd ones.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn from_pairs(pairs: __m256i, frequency: u32) -> Interval {
    let pairs = _mm_add_epi32(_mm256_castsi256_si128(pairs), _mm256_extracti128_si256::<1>(pairs));
    let pair = _mm_cvtsi128_si64(_mm_add_epi32(pairs, _mm_unpackhi_epi64(pairs, pairs)));
    Interval { below: pair as u32, frequency, total: (pair >> 32) as u32 }
}

//! The frequencies with AVX-512, where a context's costs are one register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::{from_pairs, top};
use super::{Contexts, Costs, Extension, Frequencies, Interval, ROWS, Vectors};
use crate::format::codec::modelled::probabilities::LEAST;

#[target_feature(enable = "avx512bw,avx512cd,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Avx512))
}

#[inline]
#[target_feature(enable = "avx512bw")]
pub(super) fn frequencies(costs: &[Costs; ROWS], contexts: &Contexts) -> Frequencies {
    let mut sums = _mm512_setzero_si512();
    for &context in contexts {
        sums = _mm512_add_epi16(sums, cast(costs[usize::from(context)].0));
    }
    let top = top(_mm256_min_epu16(_mm512_castsi512_si256(sums), _mm512_extracti64x4_epi64::<1>(sums)));
    let halves = _mm512_sub_epi16(_mm512_broadcastw_epi16(top), sums);
    let halves = _mm512_max_epi16(halves, _mm512_set1_epi16(LEAST));
    // Each half goes to the high end of its float, and the mask clears the low end.
    let places =
        _mm512_slli_epi32::<16>(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    let frequencies = |first: i32| {
        let places = _mm512_add_epi32(places, _mm512_set1_epi32(first << 16));
        _mm512_cvttps_epi32(_mm512_castsi512_ps(_mm512_maskz_permutexvar_epi16(0xaaaa_aaaa, places, halves)))
    };
    Frequencies(cast([frequencies(0), frequencies(16)]))
}

#[inline]
#[target_feature(enable = "avx512bw")]
pub(super) fn interval(Frequencies(frequencies): &Frequencies, symbol: usize) -> Interval {
    let ([low, high], before): ([__m512i; 2], _) = (cast(*frequencies), (1u32 << symbol) - 1);
    let below = _mm512_maskz_mov_epi32(before as u16, low);
    let below = _mm512_mask_add_epi32(below, (before >> 16) as u16, below, high);
    let total = _mm512_add_epi32(low, high);
    let pairs = _mm512_add_epi32(_mm512_unpacklo_epi32(below, total), _mm512_unpackhi_epi32(below, total));
    from_pairs(
        _mm256_add_epi32(_mm512_castsi512_si256(pairs), _mm512_extracti64x4_epi64::<1>(pairs)),
        frequencies[symbol],
    )
}

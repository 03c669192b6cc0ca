//! AVX-512, where a strip is one register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Extension, STRIP, Vectors, strip, strip_mut};

const STEPS: usize = STRIP.ilog2() as usize;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct DistanceShuffles {
    /// The lane of the strip before that a lane repeats if no packed value intervenes.
    repeat: [u8; STRIP],
    /// The lane 1, 2, 4 and so on distances back, or the lane itself if there is none.
    steps: [[u8; STRIP]; STEPS],
}

/// For distances 1 to 64.
static SHUFFLES: [DistanceShuffles; STRIP] = {
    let (mut all, mut i) = ([DistanceShuffles { repeat: [0; _], steps: [[0; _]; _] }; _], 0);
    while i < STRIP * STEPS * STRIP {
        let (distance, step, lane) = (i / STRIP / STEPS + 1, i / STRIP % STEPS, i % STRIP);
        let (shuffles, back) = (&mut all[distance - 1], distance << step);
        shuffles.repeat[lane] = (STRIP - distance + lane % distance) as u8;
        shuffles.steps[step][lane] = (if lane < back { lane } else { lane - back }) as u8;
        i += 1;
    }
    all
};

#[target_feature(enable = "avx512bw,avx512vbmi,avx512vbmi2,bmi1,bmi2,popcnt")]
pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Avx512))
}

#[inline]
#[target_feature(enable = "avx512bw")]
pub(super) fn differences(a: &[u8; STRIP], b: &[u8; STRIP]) -> u64 {
    _mm512_cmpneq_epi8_mask(cast(*a), cast(*b))
}

#[inline]
#[target_feature(enable = "avx512vbmi2")]
pub(super) fn pack(values: &[u8; STRIP], mask: u64, packed: &mut [u8; STRIP]) {
    *packed = cast(_mm512_maskz_compress_epi8(mask, cast(*values)));
}

#[inline]
#[target_feature(enable = "avx512vbmi,avx512vbmi2")]
pub(super) fn unpack(packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
    // Unlike `min` and `max`, this never becomes a branch.
    let (near, far) = std::hint::select_unpredictable(distance < STRIP, (distance, STRIP), (STRIP, distance));
    let (at, shuffles) = (window.len() - STRIP, &SHUFFLES[near - 1]);
    // Sources from 64 on are packed values, and a later one is higher. So a running maximum finds
    // the last for each lane. Steps that leave the strip cost less than a branch would.
    let ranks = cast(std::array::from_fn::<u8, STRIP, _>(|rank| (STRIP + rank) as u8));
    let mut sources = _mm512_mask_expand_epi8(cast(shuffles.repeat), mask, ranks);
    for step in &shuffles.steps {
        sources = _mm512_max_epu8(sources, _mm512_permutexvar_epi8(cast(*step), sources));
    }
    let before = cast(*strip(window, at - far));
    *strip_mut(window, at) = cast(_mm512_permutex2var_epi8(before, sources, cast(*packed)));
}

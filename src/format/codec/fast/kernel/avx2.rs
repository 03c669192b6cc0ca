//! AVX2, which cannot pack bytes: tables give the shuffle for each eight bits of a mask.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Extension, STRIP, Vectors};

static PACK: [[u8; 8]; 256] = {
    let (mut shuffles, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        let (mask, lane) = (i / 8, i % 8);
        shuffles[mask][rank(mask, lane)] = lane as u8;
        i += 1;
    }
    shuffles
};

/// For distances 1 to 8. The source is the eight values before, and then eight packed ones.
static UNPACK: [[[u8; 8]; 256]; 8] = {
    let (mut shuffles, mut i) = ([[[0; 8]; 256]; 8], 0);
    while i < 8 * 256 * 8 {
        let (distance, mask, lane) = (i / 2048 + 1, i / 8 % 256, i % 8);
        let shuffle = &mut shuffles[distance - 1][mask];
        shuffle[lane] = match lane.checked_sub(distance) {
            _ if mask >> lane & 1 == 1 => 8 + rank(mask, lane) as u8,
            Some(earlier) => shuffle[earlier],
            None => (8 + lane - distance) as u8,
        };
        i += 1;
    }
    shuffles
};

/// The number of a mask's bits below a lane.
const fn rank(mask: usize, lane: usize) -> usize {
    (mask % (1 << lane)).count_ones() as usize
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Avx2))
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8]) -> __m128i {
    _mm_cvtsi64_si128(i64::from_le_bytes(bytes.as_chunks().0[0]))
}

#[inline]
#[target_feature(enable = "avx2")]
fn store(bytes: &mut [u8], vector: __m128i) {
    bytes[..8].copy_from_slice(&_mm_cvtsi128_si64(vector).to_le_bytes());
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn differences(a: &[u8; STRIP], b: &[u8; STRIP]) -> u64 {
    let (a, b): ([__m256i; 2], [__m256i; 2]) = (cast(*a), cast(*b));
    let equal = |half: usize| u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(a[half], b[half])) as u32);
    !(equal(0) | equal(1) << 32)
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn pack(values: &[u8; STRIP], mask: u64, packed: &mut [u8; STRIP]) {
    let mut next = 0;
    for (i, bits) in mask.to_le_bytes().into_iter().enumerate() {
        let shuffle = load(&PACK[usize::from(bits)]);
        store(&mut packed[next..], _mm_shuffle_epi8(load(&values[8 * i..]), shuffle));
        next += bits.count_ones() as usize;
    }
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub(super) fn unpack(packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
    let (at, shuffles) = (window.len() - STRIP, &UNPACK[distance.min(8) - 1]);
    let (mut before, mut next) = (load(&window[at - 8..]), 0);
    for (i, bits) in mask.to_le_bytes().into_iter().enumerate() {
        if distance > 8 {
            before = load(&window[at + 8 * i - distance..]);
        }
        let source = _mm_unpacklo_epi64(before, load(&packed[next..]));
        before = _mm_shuffle_epi8(source, load(&shuffles[usize::from(bits)]));
        store(&mut window[at + 8 * i..], before);
        next += bits.count_ones() as usize;
    }
}

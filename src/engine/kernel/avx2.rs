//! AVX2, where a vector is two registers and a shuffle reaches only 16 bytes at a time.

use std::arch::x86_64::*;

use super::{Kernel, LANES, NARROW, Picks};
use crate::index::subsets::BitOps;
use crate::processor::with_avx2;

/// Made only once the processor's features were detected, which is what the comments below refer to.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

/// The picks as the instruction takes them: within 16 bytes, and with the high bit for none.
///
/// Five cache lines, unlike four, spread the first lines of many shuffles over all sets of the cache.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct QuarterPicks {
    /// All of them if no lane leaves its quarter, and otherwise [`CROSSES`].
    within: [u8; LANES],
    /// For each quarter of the source, those that lie in it.
    by_source: [[u8; LANES]; 4],
}

const NO_PICK: u8 = 0x80;
const CROSSES: u8 = 0xff;

type Halves = [__m256i; 2];

impl Avx2 {
    pub(super) const DETECTED: Avx2 = Avx2(());

    #[inline(always)]
    fn negate_half(self, best: __m256i) -> __m256i {
        // SAFETY: the features were detected.
        unsafe {
            let from_draw_up = _mm256_cmpgt_epi8(_mm256_setzero_si256(), best);
            _mm256_sub_epi8(_mm256_xor_si256(best, _mm256_set1_epi8(-1)), from_draw_up)
        }
    }

    /// The maximum of the first half of the lanes and what they pick from one quarter of the source.
    #[inline(always)]
    fn pull_quarter(
        self,
        low: __m256i,
        source: &[u8; LANES],
        quarter: usize,
        shuffle: &QuarterPicks,
    ) -> __m256i {
        let ([picks, _], bytes) =
            (self.load(&shuffle.by_source[quarter]), &source.as_chunks::<NARROW>().0[quarter]);
        // SAFETY: the features were detected, and a quarter has 16 bytes.
        unsafe {
            let bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast()));
            _mm256_max_epu8(low, _mm256_shuffle_epi8(bytes, picks))
        }
    }

    /// For eight lanes: how many of a set come before them, and all bits of the bytes that are in it.
    #[inline(always)]
    fn eighth(self, lanes: u64, eighth: usize) -> (usize, u64) {
        let before = (lanes & ((1 << (8 * eighth)) - 1)).count_ones() as usize;
        (before.min(LANES - 8), self.deposit(lanes >> (8 * eighth), 0x0101_0101_0101_0101) * 0xff)
    }

    #[inline(always)]
    fn mask_half(self, bits: u32) -> __m256i {
        const EACH: i64 = 0x0101_0101_0101_0101;
        // SAFETY: the features were detected.
        unsafe {
            let bytes = _mm256_shuffle_epi8(
                _mm256_set1_epi32(bits as i32),
                _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH),
            );
            let own_bit = _mm256_set1_epi64x(i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]));
            _mm256_cmpeq_epi8(_mm256_and_si256(bytes, own_bit), own_bit)
        }
    }
}

impl Kernel for Avx2 {
    type Vector = Halves;
    type Mask = Halves;
    type Shuffle = QuarterPicks;

    const CYCLES_A_PULL: usize = 6;
    const CYCLES_A_PACKING: usize = 32;

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the features were detected.
        unsafe { with_avx2(work) }
    }

    fn shuffle(picks: &Picks) -> QuarterPicks {
        let mut shuffle = QuarterPicks { within: [NO_PICK; LANES], by_source: [[NO_PICK; LANES]; 4] };
        let picked = (0..).zip(picks).filter_map(|(to, &from)| Some((to, from?)));
        for (to, from) in picked.clone() {
            (shuffle.within[to], shuffle.by_source[usize::from(from / 16)][to]) = (from % 16, from % 16);
        }
        if picked.into_iter().any(|(to, from)| to / 16 != usize::from(from / 16)) {
            shuffle.within = [CROSSES; LANES];
        }
        shuffle
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Halves {
        // SAFETY: the features were detected.
        [unsafe { _mm256_set1_epi8(byte as i8) }; 2]
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> Halves {
        // SAFETY: the features were detected, and each half of the array has 32 bytes.
        unsafe {
            [_mm256_loadu_si256(bytes.as_ptr().cast()), _mm256_loadu_si256(bytes[32..].as_ptr().cast())]
        }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; LANES], [low, high]: Halves) {
        // SAFETY: the features were detected, and each half of the array has 32 bytes.
        unsafe {
            _mm256_storeu_si256(bytes.as_mut_ptr().cast(), low);
            _mm256_storeu_si256(bytes[32..].as_mut_ptr().cast(), high);
        }
    }

    #[inline(always)]
    fn max(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the features were detected.
        unsafe { [_mm256_max_epu8(a[0], b[0]), _mm256_max_epu8(a[1], b[1])] }
    }

    #[inline(always)]
    fn pull(self, best: Halves, source: &[u8; LANES], shuffle: &QuarterPicks) -> Halves {
        if shuffle.within[0] != CROSSES {
            let ([low, high], picks) = (self.load(source), self.load(&shuffle.within));
            // SAFETY: the features were detected.
            let picked = unsafe { [_mm256_shuffle_epi8(low, picks[0]), _mm256_shuffle_epi8(high, picks[1])] };
            return self.max(best, picked);
        }
        let mut picked = self.splat(0);
        for quarter in 0..4 {
            let picks = self.load(&shuffle.by_source[quarter]);
            // SAFETY: the features were detected, and each quarter of the array has 16 bytes.
            unsafe {
                let bytes =
                    _mm256_broadcastsi128_si256(_mm_loadu_si128(source[16 * quarter..].as_ptr().cast()));
                picked[0] = _mm256_or_si256(picked[0], _mm256_shuffle_epi8(bytes, picks[0]));
                picked[1] = _mm256_or_si256(picked[1], _mm256_shuffle_epi8(bytes, picks[1]));
            }
        }
        self.max(best, picked)
    }

    #[inline(always)]
    fn pull_within(self, width: usize, best: Halves, source: &[u8; LANES], shuffle: &QuarterPicks) -> Halves {
        if width > 2 * NARROW {
            return self.pull(best, source, shuffle);
        }
        let mut low = self.pull_quarter(best[0], source, 0, shuffle);
        if width > NARROW {
            low = self.pull_quarter(low, source, 1, shuffle);
        }
        [low, best[1]]
    }

    #[inline(always)]
    fn keep(self, lanes: Halves, vector: Halves) -> Halves {
        // SAFETY: the features were detected.
        unsafe { [_mm256_and_si256(lanes[0], vector[0]), _mm256_and_si256(lanes[1], vector[1])] }
    }

    #[inline(always)]
    fn pull_masked(self, width: usize, best: Halves, source: &[u8; LANES], lanes: Halves) -> Halves {
        let [low, high] = self.max(best, self.keep(lanes, self.load(source)));
        [low, if width > 2 * NARROW { high } else { best[1] }]
    }

    #[inline(always)]
    fn negate(self, [low, high]: Halves) -> Halves {
        [self.negate_half(low), self.negate_half(high)]
    }

    #[inline(always)]
    fn not(self, vector: Halves) -> Halves {
        let [ones, _] = self.splat(255);
        // SAFETY: the features were detected.
        unsafe { [_mm256_xor_si256(vector[0], ones), _mm256_xor_si256(vector[1], ones)] }
    }

    #[inline(always)]
    fn equal(self, a: Halves, b: Halves) -> Halves {
        // SAFETY: the features were detected.
        unsafe { [_mm256_cmpeq_epi8(a[0], b[0]), _mm256_cmpeq_epi8(a[1], b[1])] }
    }

    #[inline(always)]
    fn select(self, mask: Halves, yes: Halves, no: Halves) -> Halves {
        // SAFETY: the features were detected.
        unsafe { [_mm256_blendv_epi8(no[0], yes[0], mask[0]), _mm256_blendv_epi8(no[1], yes[1], mask[1])] }
    }

    #[inline(always)]
    fn bits(self, [low, high]: Halves) -> u64 {
        // SAFETY: the features were detected.
        let [low, high] = unsafe { [_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)] };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> Halves {
        [self.mask_half(bits as u32), self.mask_half((bits >> 32) as u32)]
    }

    #[inline(always)]
    fn pack(self, vector: Halves, lanes: u64, packed: &mut [u8; LANES]) {
        let mut bytes = [0; LANES];
        self.store(&mut bytes, vector);
        for (eighth, &word) in bytes.as_chunks().0.iter().enumerate() {
            let (at, wanted) = self.eighth(lanes, eighth);
            packed[at..at + 8].copy_from_slice(&self.extract(u64::from_le_bytes(word), wanted).to_le_bytes());
        }
    }

    #[inline(always)]
    fn unpack(self, packed: &[u8; LANES], lanes: u64) -> Halves {
        let mut words = [0; 8];
        for (eighth, word) in words.iter_mut().enumerate() {
            let (at, wanted) = self.eighth(lanes, eighth);
            *word = self.deposit(bytemuck::pod_read_unaligned(&packed[at..at + 8]), wanted);
        }
        bytemuck::cast(words)
    }
}

impl BitOps for Avx2 {
    const ARE_INSTRUCTIONS: bool = true;

    #[inline(always)]
    fn extract(self, set: u64, among: u64) -> u64 {
        // SAFETY: the features were detected.
        unsafe { _pext_u64(set, among) }
    }

    #[inline(always)]
    fn deposit(self, packed: u64, among: u64) -> u64 {
        // SAFETY: the features were detected.
        unsafe { _pdep_u64(packed, among) }
    }
}

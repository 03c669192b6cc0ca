//! AVX-512 with VBMI and VBMI2, where a vector is one register and a shuffle one instruction.

use std::arch::x86_64::*;

use super::{Kernel, LANES, NARROW, Picks};
use crate::index::subsets::BitOps;

/// Made only once the processor's features were detected, which is what the comments below refer to.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

/// A source lane in the low six bits, or else the high bit, for which a shuffle of 16 lanes gives zero.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct MaskedPicks([u8; LANES]);

impl Avx512 {
    pub(super) const DETECTED: Avx512 = Avx512(());
}

#[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
fn enabled<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The mask of the first lanes, one for each of these bytes.
#[inline(always)]
fn first_lanes(bytes: &[u8]) -> u64 {
    u64::MAX.checked_shl(bytes.len().min(LANES) as u32).map_or(u64::MAX, |rest| !rest)
}

impl Kernel for Avx512 {
    type Vector = __m512i;
    type Mask = u64;
    type Shuffle = MaskedPicks;

    const CYCLES_A_PULL: usize = 2;
    const CYCLES_A_PACKING: usize = 6;

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: the features were detected.
        unsafe { enabled(work) }
    }

    fn shuffle(picks: &Picks) -> MaskedPicks {
        MaskedPicks(picks.map(|pick| pick.unwrap_or(0x80)))
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> __m512i {
        // SAFETY: the features were detected.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> __m512i {
        // SAFETY: the features were detected, and the array has 64 bytes.
        unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; LANES], vector: __m512i) {
        // SAFETY: the features were detected, and the array has 64 bytes.
        unsafe { _mm512_storeu_si512(bytes.as_mut_ptr().cast(), vector) }
    }

    /// A masked load would wait for the store to the block before, so the usual lengths have plain ones.
    #[inline(always)]
    fn load_part(self, bytes: &[u8]) -> __m512i {
        // SAFETY: the features were detected, and each load stays within `bytes`.
        unsafe {
            match bytes.len() {
                LANES => _mm512_loadu_si512(bytes.as_ptr().cast()),
                16 => _mm512_zextsi128_si512(_mm_loadu_si128(bytes.as_ptr().cast())),
                4 => _mm512_zextsi128_si512(_mm_loadu_si32(bytes.as_ptr())),
                1 => _mm512_zextsi128_si512(_mm_cvtsi32_si128(bytes[0].into())),
                _ => _mm512_maskz_loadu_epi8(first_lanes(bytes), bytes.as_ptr().cast()),
            }
        }
    }

    #[inline(always)]
    fn store_part(self, bytes: &mut [u8], vector: __m512i) {
        // SAFETY: the features were detected, and each store stays within `bytes`.
        unsafe {
            match bytes.len() {
                LANES => _mm512_storeu_si512(bytes.as_mut_ptr().cast(), vector),
                16 => _mm_storeu_si128(bytes.as_mut_ptr().cast(), _mm512_castsi512_si128(vector)),
                4 => _mm_storeu_si32(bytes.as_mut_ptr(), _mm512_castsi512_si128(vector)),
                1 => bytes[0] = _mm512_cvtsi512_si32(vector) as u8,
                _ => _mm512_mask_storeu_epi8(bytes.as_mut_ptr().cast(), first_lanes(bytes), vector),
            }
        }
    }

    #[inline(always)]
    fn max(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: the features were detected.
        unsafe { _mm512_max_epu8(a, b) }
    }

    #[inline(always)]
    fn pull(self, best: __m512i, source: &[u8; LANES], shuffle: &MaskedPicks) -> __m512i {
        let (picks, source) = (self.load(&shuffle.0), self.load(source));
        // SAFETY: the features were detected.
        unsafe {
            let picked = _mm512_testn_epi8_mask(picks, self.splat(0x80));
            _mm512_mask_max_epu8(best, picked, best, _mm512_permutexvar_epi8(picks, source))
        }
    }

    #[inline(always)]
    fn pull_within(
        self,
        width: usize,
        best: __m512i,
        source: &[u8; LANES],
        shuffle: &MaskedPicks,
    ) -> __m512i {
        if width > NARROW {
            return self.pull(best, source, shuffle);
        }
        // SAFETY: the features were detected, and both arrays have more than 16 bytes.
        self.max(best, unsafe {
            let (source, picks) =
                (_mm_loadu_si128(source.as_ptr().cast()), _mm_loadu_si128(shuffle.0.as_ptr().cast()));
            _mm512_zextsi128_si512(_mm_shuffle_epi8(source, picks))
        })
    }

    #[inline(always)]
    fn negate(self, best: __m512i) -> __m512i {
        // SAFETY: the features were detected.
        unsafe {
            let complement = _mm512_xor_si512(best, self.splat(255));
            _mm512_mask_add_epi8(complement, _mm512_movepi8_mask(best), complement, self.splat(1))
        }
    }

    #[inline(always)]
    fn not(self, vector: __m512i) -> __m512i {
        // SAFETY: the features were detected.
        unsafe { _mm512_xor_si512(vector, self.splat(255)) }
    }

    #[inline(always)]
    fn equal(self, a: __m512i, b: __m512i) -> u64 {
        // SAFETY: the features were detected.
        unsafe { _mm512_cmpeq_epi8_mask(a, b) }
    }

    #[inline(always)]
    fn select(self, mask: u64, yes: __m512i, no: __m512i) -> __m512i {
        // SAFETY: the features were detected.
        unsafe { _mm512_mask_blend_epi8(mask, no, yes) }
    }

    #[inline(always)]
    fn bits(self, mask: u64) -> u64 {
        mask
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> u64 {
        bits
    }

    #[inline(always)]
    fn pack(self, vector: __m512i, lanes: u64, packed: &mut [u8; LANES]) {
        // SAFETY: the features were detected.
        self.store(packed, unsafe { _mm512_maskz_compress_epi8(lanes, vector) });
    }

    #[inline(always)]
    fn unpack(self, packed: &[u8; LANES], lanes: u64) -> __m512i {
        // SAFETY: the features were detected.
        unsafe { _mm512_maskz_expand_epi8(lanes, self.load(packed)) }
    }
}

impl BitOps for Avx512 {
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

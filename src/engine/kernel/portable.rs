//! Plain loops over 64 bytes, which the compiler turns into whatever vectors the target always has.

use super::{Kernel, LANES, Picks};
use crate::index::subsets::BitOps;

#[derive(Clone, Copy)]
pub(crate) struct Portable;

type Bytes = [u8; LANES];

/// A one in each of eight bytes.
const EACH: u64 = 0x0101_0101_0101_0101;
/// Bit `n` in byte `n`.
const OWN_BIT: u64 = 0x8040_2010_0804_0201;

#[inline(always)]
fn lanewise(lane: impl Fn(usize) -> u8) -> Bytes {
    let mut result = [0; LANES];
    for (place, byte) in result.iter_mut().enumerate() {
        *byte = lane(place);
    }
    result
}

/// Compilers do not vectorise a shuffle, so on Arm it is spelled out: NEON has one of 64 bytes.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[inline(always)]
fn look_up(source: &Bytes, picks: &Bytes) -> Bytes {
    use std::arch::aarch64::{vld1q_u8, vld1q_u8_x4, vqtbl4q_u8, vst1q_u8};
    let mut result = [0; LANES];
    for (picked, picks) in result.chunks_exact_mut(16).zip(picks.chunks_exact(16)) {
        // SAFETY: the target has NEON, the source has 64 bytes, and `picked` and `picks` have 16.
        unsafe {
            vst1q_u8(picked.as_mut_ptr(), vqtbl4q_u8(vld1q_u8_x4(source.as_ptr()), vld1q_u8(picks.as_ptr())))
        };
    }
    result
}

#[cfg(not(all(target_arch = "aarch64", target_feature = "neon")))]
#[inline(always)]
fn look_up(source: &Bytes, picks: &Bytes) -> Bytes {
    let picked = lanewise(|i| source[usize::from(picks[i]) % LANES]);
    lanewise(|i| if usize::from(picks[i]) < LANES { picked[i] } else { 0 })
}

impl BitOps for Portable {}

impl Kernel for Portable {
    type Vector = Bytes;
    /// 255 for yes and 0 for no.
    type Mask = Bytes;
    /// 255 where no lane is picked.
    type Shuffle = Bytes;

    const CYCLES_A_PULL: usize = if cfg!(target_arch = "aarch64") { 10 } else { 64 };
    const CYCLES_A_PACKING: usize = 64;

    #[inline(never)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    fn shuffle(picks: &Picks) -> Bytes {
        picks.map(|pick| pick.unwrap_or(255))
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Bytes {
        [byte; LANES]
    }

    #[inline(always)]
    fn load(self, bytes: &Bytes) -> Bytes {
        *bytes
    }

    #[inline(always)]
    fn store(self, bytes: &mut Bytes, vector: Bytes) {
        *bytes = vector;
    }

    #[inline(always)]
    fn max(self, a: Bytes, b: Bytes) -> Bytes {
        lanewise(|i| a[i].max(b[i]))
    }

    #[inline(always)]
    fn pull(self, best: Bytes, source: &Bytes, shuffle: &Bytes) -> Bytes {
        self.max(best, look_up(source, shuffle))
    }

    #[inline(always)]
    fn negate(self, best: Bytes) -> Bytes {
        lanewise(|i| (!best[i]).wrapping_add(best[i] >> 7))
    }

    #[inline(always)]
    fn not(self, vector: Bytes) -> Bytes {
        lanewise(|i| !vector[i])
    }

    #[inline(always)]
    fn equal(self, a: Bytes, b: Bytes) -> Bytes {
        lanewise(|i| if a[i] == b[i] { 255 } else { 0 })
    }

    #[inline(always)]
    fn differ(self, a: Bytes, b: Bytes) -> bool {
        a != b
    }

    #[inline(always)]
    fn select(self, mask: Bytes, yes: Bytes, no: Bytes) -> Bytes {
        lanewise(|i| yes[i] & mask[i] | no[i] & !mask[i])
    }

    #[inline(always)]
    fn bits(self, mask: Bytes) -> u64 {
        // Multiplying adds eight bytes up in the top one.
        let eight = |bytes: &[u8; 8]| (u64::from_le_bytes(*bytes) & OWN_BIT).wrapping_mul(EACH) >> 56;
        mask.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | eight(bytes))
    }

    #[inline(always)]
    fn mask(self, bits: u64) -> Bytes {
        let mut spread = [0; LANES];
        for (bytes, eight) in spread.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
            *bytes = ((u64::from(eight) * EACH) & OWN_BIT).to_le_bytes();
        }
        lanewise(|i| if spread[i] == 0 { 0 } else { 255 })
    }
}

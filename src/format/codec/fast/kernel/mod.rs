//! Comparing, packing and unpacking a strip, for each kind of processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use crate::format::codec::vectors::{Vectors, dispatch};
use crate::processor::Extension;

/// The values of a strip, and so the bits of a mask.
pub(super) const STRIP: usize = 64;

#[inline(always)]
pub(super) fn strip(bytes: &[u8], at: usize) -> &[u8; STRIP] {
    &bytes[at..at + STRIP].as_chunks().0[0]
}

#[inline(always)]
pub(super) fn strip_mut(bytes: &mut [u8], at: usize) -> &mut [u8; STRIP] {
    &mut bytes[at..at + STRIP].as_chunks_mut().0[0]
}

impl Vectors {
    /// Runs `work` with the instructions enabled, and gives them to it as a constant. Both reach only
    /// code that is inlined into it, which is why the codec's loops are `#[inline(always)]`.
    #[inline(always)]
    pub(super) fn run_fast<T>(self, work: impl FnOnce(Vectors) -> T) -> T {
        dispatch!(self, run(work))
    }

    /// A bit for each place in which two strips differ.
    #[inline(always)]
    pub(super) fn differences(self, a: &[u8; STRIP], b: &[u8; STRIP]) -> u64 {
        dispatch!(self, differences(a, b))
    }

    #[inline(always)]
    pub(super) fn count_differences(self, a: &[u8; STRIP], b: &[u8; STRIP]) -> u32 {
        if matches!(self.0, Extension::Portable) {
            // Compilers make vector code of this, but not of gathering bits.
            return STRIP as u32 - u32::from(a.iter().zip(b).map(|(a, b)| u8::from(a == b)).sum::<u8>());
        }
        self.differences(a, b).count_ones()
    }

    /// Puts the values that have a bit in the mask at the start of `packed`, and anything after them.
    #[inline(always)]
    pub(super) fn pack(self, values: &[u8; STRIP], mask: u64, packed: &mut [u8; STRIP]) {
        dispatch!(self, pack(values, mask, packed));
    }

    /// Fills the last strip of a window, which reaches back a strip and the distance. A place with a bit in
    /// the mask takes the next packed value, and any other repeats the one `distance` before it.
    #[inline(always)]
    pub(super) fn unpack(self, packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
        dispatch!(self, unpack(packed, mask, distance, window));
    }
}

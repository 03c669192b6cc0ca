//! The runs of a band in vectors.
//!
//! A band is *spread* if each run has a byte for each of the 64 rows, with zeros for those that it lacks.

use fearless_simd::{Simd, SimdBase, SimdMask, mask8x64, u8x64};

use super::band::LANES;

static NUMBERS: [u8; LANES] = {
    let (mut numbers, mut at) = ([0; LANES], 0);
    while at < LANES {
        numbers[at] = at as u8;
        at += 1;
    }
    numbers
};

#[inline(always)]
pub(crate) fn zeros<S: Simd, const N: usize>(simd: S) -> [u8x64<S>; N] {
    [u8x64::splat(simd, 0); N]
}

/// For each row of a spread band, its place among a set of rows. The others pick a zero.
#[inline(always)]
pub(crate) fn spreading<S: Simd>(simd: S, rows: u64) -> u8x64<S> {
    u8x64::load_array_ref(simd, &NUMBERS).expand_merge(mask8x64::from_bitmask(simd, rows), [u8::MAX; LANES])
}

/// The inverse: the rows of a set in their order, and then picks of zeros.
#[inline(always)]
pub(crate) fn packing<S: Simd>(simd: S, rows: u64) -> u8x64<S> {
    !(!u8x64::load_array_ref(simd, &NUMBERS)).compress(mask8x64::from_bitmask(simd, rows))
}

/// The picks that do what `first` does, and then what `second` does.
#[inline(always)]
pub(crate) fn one_after_another<S: Simd>(first: u8x64<S>, second: u8x64<S>) -> u8x64<S> {
    !(!first).swizzle_dyn_precise(second)
}

/// The set of the rows whose byte is not zero.
#[inline(always)]
pub(crate) fn rows_with_any<S: Simd>(run: u8x64<S>) -> u64 {
    !run.simd_eq(0).to_bitmask()
}

/// The runs of a band that has so many rows. Each goes on with the bytes after it, so `bytes` must for a vector.
#[inline(always)]
pub(crate) fn load_runs<S: Simd, const N: usize>(simd: S, bytes: &[u8], rows: u32) -> [u8x64<S>; N] {
    let (rows, mut runs) = (rows.min(LANES as u32) as usize, zeros(simd));
    let bytes = &bytes[..(N - 1) * rows + LANES];
    for number in 0..N {
        runs[number] = u8x64::from_slice(simd, &bytes[number * rows..number * rows + LANES]);
    }
    runs
}

/// The inverse. What the last run has after its rows is written too.
#[inline(always)]
pub(crate) fn store_runs<S: Simd, const N: usize>(runs: &[u8x64<S>; N], bytes: &mut [u8], rows: u32) {
    let rows = rows.min(LANES as u32) as usize;
    let bytes = &mut bytes[..(N - 1) * rows + LANES];
    for number in 0..N {
        runs[number].store_slice(&mut bytes[number * rows..number * rows + LANES]);
    }
}

//! One plane of a band in vectors. Vector j has a byte for each row, with its lanes from 8j on.

use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdMask, mask8x64, u8x64, u64x8};

use crate::verify::bulk::delivery::prefetch_past;

/// Only the first vectors count where a tile has few lanes.
pub(crate) type PlaneBits<S> = [u8x64<S>; 8];

/// Calls a function whose last generic argument is how many bytes the lanes of a tile take.
macro_rules! by_lane_bytes {
    ($bytes:expr, $receiver:ident.$method:ident($($argument:expr),*)) => {
        $crate::processor::with_token!(<$crate::processor::Processor>::chosen(), |simd| match $bytes {
            2 => $receiver.$method::<_, 2>(simd, $($argument),*),
            _ => $receiver.$method::<_, 8>(simd, $($argument),*),
        })
    };
}
pub(crate) use by_lane_bytes;

#[inline(always)]
pub(crate) fn empty<S: Simd>(simd: S) -> PlaneBits<S> {
    [u8x64::splat(simd, 0); 8]
}

/// The byte of each of some rows has all its bits.
#[inline(always)]
pub(crate) fn whole_rows<S: Simd>(simd: S, rows: u64) -> u8x64<S> {
    mask8x64::from_bitmask(simd, rows).select(u8x64::splat(simd, 0xff), u8x64::splat(simd, 0))
}

/// The rows that have any of the lanes of the first `P` vectors.
#[inline(always)]
pub(crate) fn rows_in<S: Simd, const P: usize>(plane: &PlaneBits<S>) -> u64 {
    let mut any = plane[0];
    for &vector in &plane[1..P] {
        any |= vector;
    }
    any.simd_ne(0).to_bitmask()
}

static FROM_ONE: [u8; 64] = {
    let (mut all, mut place) = ([0; 64], 0);
    while place < 64 {
        all[place] = place as u8 + 1;
        place += 1;
    }
    all
};

/// For each row, its place in a band that has a set of them. Any other has 255, which a shuffle makes a zero of.
#[inline(always)]
pub(crate) fn places<S: Simd>(simd: S, rows: u64) -> u8x64<S> {
    u8x64::load_array_ref(simd, &FROM_ONE).expand(mask8x64::from_bitmask(simd, rows)) - 1
}

/// The shuffle that takes from a band with a set of rows what another takes from one with all.
#[inline(always)]
pub(crate) fn among<S: Simd>(simd: S, rows: u64, picks: &[u8; 64]) -> u8x64<S> {
    (places(simd, rows) + 1).swizzle_dyn_precise(*picks) - 1
}

/// Has the processor fetch most of a band that will soon be read, given its rows and the bytes of its lanes.
#[inline(always)]
pub(crate) fn ask_for(bytes: &[u8], rows: u64, lane_bytes: usize) {
    let last = 2 * lane_bytes * rows.count_ones() as usize - 1;
    for line in 0..lane_bytes * 3 / 2 {
        prefetch_past(&bytes[..0], last.min(64 * line));
    }
}

/// Shuffles one plane of a band with so many rows. Its bytes go on for a vector.
#[inline(always)]
pub(crate) fn read<S: Simd, const P: usize>(
    simd: S,
    bytes: &[u8],
    rows: u64,
    plane: usize,
    picks: u8x64<S>,
) -> PlaneBits<S> {
    let (count, mut vectors) = (rows.count_ones() as usize, empty(simd));
    let bytes = &bytes[plane * count..][..(2 * P - 2) * count + 64];
    for byte in 0..P {
        vectors[byte] = u8x64::from_slice(simd, &bytes[2 * byte * count..][..64]).swizzle_dyn_precise(picks);
    }
    vectors
}

/// Both planes of a band, with each row in its own place.
#[inline(always)]
pub(crate) fn read_both<S: Simd, const P: usize>(simd: S, bytes: &[u8], rows: u64) -> [PlaneBits<S>; 2] {
    let picks = places(simd, rows);
    [read::<S, P>(simd, bytes, rows, 0, picks), read::<S, P>(simd, bytes, rows, 1, picks)]
}

/// The inverse. The bytes after the band stay as they are.
#[inline(always)]
pub(crate) fn write_both<S: Simd, const P: usize>(
    simd: S,
    planes: &[PlaneBits<S>; 2],
    bytes: &mut [u8],
    rows: u64,
) {
    let (count, picks) = (
        rows.count_ones() as usize,
        u8x64::load_array_ref(simd, &FROM_ONE).compress(mask8x64::from_bitmask(simd, rows)) - 1,
    );
    let bytes = &mut bytes[..2 * P * count + 64];
    let after = u8x64::from_slice(simd, &bytes[2 * P * count..]);
    for run in 0..2 * P {
        planes[run % 2][run / 2].swizzle_dyn_precise(picks).store_slice(&mut bytes[run * count..][..64]);
    }
    after.store_slice(&mut bytes[2 * P * count..]);
}

/// Swaps rows with lanes.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(simd: S, plane: &PlaneBits<S>) -> PlaneBits<S> {
    let (mut words, mut turned) = ([u64x8::splat(simd, 0); 8], empty(simd));
    for byte in 0..8 {
        words[byte] = plane[byte].bitcast();
    }
    // Each word is a square of eight rows and lanes. First those change places, and then each is turned over.
    for _ in 0..3 {
        let before = words;
        for half in 0..4 {
            (words[half], words[half + 4]) = before[2 * half].deinterleave(before[2 * half + 1]);
        }
    }
    for byte in 0..8 {
        let mut word = words[byte];
        for (distance, quarter) in [(28, 0xf0f0_f0f0), (14, 0xcccc_0000_cccc), (7, 0xaa_00aa_00aa_00aa)] {
            let swapped = (word >> distance ^ word) & quarter;
            word ^= swapped | swapped << distance;
        }
        turned[byte] = word.bitcast();
    }
    turned
}

/// In each place, the greater of two numbers of two bits. The high ones come first.
#[inline(always)]
pub(crate) fn greater<S: Simd>(
    [high, low]: [u8x64<S>; 2],
    [other_high, other_low]: [u8x64<S>; 2],
) -> [u8x64<S>; 2] {
    let top = high | other_high;
    [top, low & !(top ^ high) | other_low & !(top ^ other_high)]
}

/// The row and the lane of each bit that is set.
pub(crate) fn set_bits<S: Simd>(plane: &PlaneBits<S>) -> impl Iterator<Item = (usize, usize)> + use<S> {
    let bytes = plane.map(<[u8; 64]>::from);
    (0..64 * 64)
        .map(|both| (both / 64, both % 64))
        .filter(move |&(row, lane)| bytes[lane / 8][row] >> (lane % 8) & 1 != 0)
}

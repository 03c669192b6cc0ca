//! Comparing, packing and unpacking a strip.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64, u64x2};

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

/// A bit for each place in which two strips differ.
#[inline(always)]
pub(super) fn differences<S: Simd>(simd: S, a: &[u8; STRIP], b: &[u8; STRIP]) -> u64 {
    !u8x64::load_array_ref(simd, a).simd_eq(*b).to_bitmask()
}

/// Puts the values that have a bit in the mask at the start of `packed`, and anything after them.
#[inline(always)]
pub(super) fn pack<S: Simd>(simd: S, values: &[u8; STRIP], mask: u64, packed: &mut [u8; STRIP]) {
    if S::u8s::LEN == STRIP {
        u8x64::load_array_ref(simd, values).compress(mask8x64::from_bitmask(simd, mask)).store_array(packed);
        return;
    }
    // On narrower vectors `compress` takes longer than this.
    let mut next = 0;
    for (i, bits) in mask.to_le_bytes().into_iter().enumerate() {
        let shuffle = eight(simd, &PACKINGS[usize::from(bits)]).to_bytes();
        packed[next..][..8]
            .copy_from_slice(&eight(simd, &values[8 * i..]).swizzle_dyn(shuffle)[0].to_ne_bytes());
        next += bits.count_ones() as usize;
    }
}

/// For each eight bits of a mask, the lanes that have one.
static PACKINGS: [[u8; 8]; 256] = {
    let (mut shuffles, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        let (mask, lane) = (i / 8, i % 8);
        shuffles[mask][rank(mask, lane)] = lane as u8;
        i += 1;
    }
    shuffles
};

/// The number of a mask's bits below a lane.
const fn rank(mask: usize, lane: usize) -> usize {
    (mask % (1 << lane)).count_ones() as usize
}

/// Fills the last strip of a window, which reaches back a strip and the distance. A place with a bit in
/// the mask takes the next packed value, and any other repeats the one `distance` before it.
#[inline(always)]
pub(super) fn unpack<S: Simd>(simd: S, packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
    if S::u8s::LEN == STRIP {
        unpack_at_once(simd, packed, mask, distance, window);
    } else {
        unpack_by_eights(simd, packed, mask, distance, window);
    }
}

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

/// For processors on which a strip is one register.
#[inline(always)]
fn unpack_at_once<S: Simd>(simd: S, packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
    // Unlike `min` and `max`, this never becomes a branch.
    let (near, far) = select_unpredictable(distance < STRIP, (distance, STRIP), (STRIP, distance));
    let (at, shuffles) = (window.len() - STRIP, &SHUFFLES[near - 1]);
    // Sources from 64 on are packed values, and a later one is higher. So a running maximum finds
    // the last for each lane. Steps that leave the strip cost less than a branch would.
    let ranks = u8x64::from_fn(simd, |rank| (STRIP + rank) as u8);
    let mut sources = ranks.expand_merge(mask8x64::from_bitmask(simd, mask), shuffles.repeat);
    for &step in &shuffles.steps {
        sources = sources.max(sources.swizzle_dyn(step));
    }
    let before = u8x64::load_array_ref(simd, strip(window, at - far));
    before.concat_swizzle_dyn(*packed, sources).store_array(strip_mut(window, at));
}

/// For distances 1 to 8 and each eight bits of a mask. The source is the eight values before, and then
/// eight packed ones.
static EIGHTS: [[[u8; 8]; 256]; 8] = {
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

/// For processors that shuffle only 16 bytes.
#[inline(always)]
fn unpack_by_eights<S: Simd>(simd: S, packed: &[u8; STRIP], mask: u64, distance: usize, window: &mut [u8]) {
    let (at, shuffles) = (window.len() - STRIP, &EIGHTS[distance.min(8) - 1]);
    let (mut before, mut next) = (eight(simd, &window[at - 8..]), 0);
    for (i, bits) in mask.to_le_bytes().into_iter().enumerate() {
        if distance > 8 {
            before = eight(simd, &window[at + 8 * i - distance..]);
        }
        let source: u8x16<S> = before.zip_low(eight(simd, &packed[next..])).bitcast();
        before = source.swizzle_dyn(eight(simd, &shuffles[usize::from(bits)]).to_bytes()).bitcast();
        window[at + 8 * i..][..8].copy_from_slice(&before[0].to_ne_bytes());
        next += bits.count_ones() as usize;
    }
}

/// A vector that starts with the first eight of some bytes.
#[inline(always)]
fn eight<S: Simd>(simd: S, bytes: &[u8]) -> u64x2<S> {
    [u64::from_ne_bytes(bytes.as_chunks().0[0]), 0].simd_into(simd)
}

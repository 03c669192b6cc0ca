//! Plain code, for any processor.

use super::{Extension, STRIP, Vectors};

pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Portable))
}

#[inline]
pub(super) fn differences(a: &[u8; STRIP], b: &[u8; STRIP]) -> u64 {
    let differs: [u8; STRIP] = std::array::from_fn(|i| u8::from(a[i] != b[i]));
    // The product has the low bits of all eight bytes in its top byte.
    let gather = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(std::array::from_fn(|i| gather(differs.as_chunks().0[i])))
}

#[inline]
pub(super) fn pack(values: &[u8; STRIP], mut mask: u64, packed: &mut [u8; STRIP]) {
    for slot in &mut packed[..mask.count_ones() as usize] {
        *slot = values[mask.trailing_zeros() as usize % STRIP];
        mask &= mask - 1;
    }
}

/// Works on eight values at a time, as the bytes of a word.
#[inline]
pub(super) fn unpack(packed: &[u8; STRIP], mut mask: u64, distance: usize, window: &mut [u8]) {
    let (mut spread, mut is_packed) = ([0; STRIP], [0; STRIP]);
    for &value in &packed[..mask.count_ones() as usize] {
        let lane = mask.trailing_zeros() as usize % STRIP;
        (spread[lane], is_packed[lane]) = (value, 0xff);
        mask &= mask - 1;
    }
    let word = |bytes: &[u8]| u64::from_le_bytes(bytes.as_chunks().0[0]);
    let (start, near) = (window.len() - STRIP, 8 * distance.min(8));
    for i in (0..STRIP).step_by(8) {
        let before = word(&window[start + i - distance.max(8)..]) >> (64 - near);
        let mut values = word(&spread[i..]) | before & !word(&is_packed[i..]);
        let mut known = word(&is_packed[i..]) | u64::MAX >> (64 - near);
        let mut shift = near;
        while shift < 64 {
            values |= values << shift & !known;
            known |= known << shift;
            shift *= 2;
        }
        window[start + i..][..8].copy_from_slice(&values.to_le_bytes());
    }
}

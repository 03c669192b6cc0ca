//! Leaving out the zeros of an outline, which has many where the predictions are good.
//!
//! A *round* replaces bytes by a flag for each and those that are not zero. The flags may again be
//! mostly zeros, so the next round takes them.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use super::strips::{STRIP, differences, pack, strip, strip_mut};

/// This many leave two bytes of the longest outline.
const MOST_ROUNDS: u8 = 4;

/// Uses `bytes` up. Each round's bytes go before those of the round before, as the reader needs them first.
#[inline(always)]
pub(super) fn write(simd: impl Simd, bytes: &mut Vec<u8>, out: &mut Vec<u8>) {
    let (start, mut rounds) = (out.len(), 0);
    while rounds < MOST_ROUNDS {
        let (length, flags) = (bytes.len(), bytes.len().div_ceil(8));
        let zeros: u16 = bytes.iter().map(|&byte| u16::from(byte == 0)).sum();
        if usize::from(zeros) <= flags {
            break;
        }
        bytes.resize(length.next_multiple_of(STRIP), 0);
        let (before, mut end) = (out.len(), out.len());
        out.resize(before + bytes.len(), 0);
        for at in (0..length).step_by(STRIP) {
            let mask = differences(simd, strip(bytes, at), &[0; STRIP]);
            pack(simd, strip(bytes, at), mask, strip_mut(out, end));
            end += mask.count_ones() as usize;
            bytes[at / 8..][..8].copy_from_slice(&mask.to_le_bytes());
        }
        out.truncate(end);
        out[start..].rotate_right(end - before);
        bytes.truncate(flags);
        rounds += 1;
    }
    out.push(rounds);
    out.extend_from_slice(bytes);
    out[start..].rotate_right(1 + bytes.len());
}

/// Takes what stands for `length` bytes from the input.
#[inline(always)]
pub(super) fn read(simd: impl Simd, input: &mut &[u8], length: usize, bytes: &mut Vec<u8>) -> Option<()> {
    let rounds = *input.split_off_first().filter(|&&rounds| rounds <= MOST_ROUNDS)?;
    let length_after = |rounds: u8| length.div_ceil(1 << (3 * rounds));
    bytes.clear();
    bytes.extend_from_slice(input.split_off(..length_after(rounds))?);
    for round in (0..rounds).rev() {
        // The flags stay in front until the bytes behind them are whole.
        let flags = bytes.len().next_multiple_of(8);
        bytes.resize(flags + 8 * flags, 0);
        let (masks, restored) = bytes.split_at_mut(flags);
        for (&mask, restored) in masks.as_chunks().0.iter().zip(restored.as_chunks_mut::<STRIP>().0) {
            let (mask, rest) = (u64::from_le_bytes(mask), *input);
            let kept = input.split_off(..mask.count_ones() as usize)?;
            let packed = match rest.first_chunk() {
                Some(packed) => u8x64::load_array_ref(simd, packed),
                None => u8x64::from_fn(simd, |lane| kept.get(lane).copied().unwrap_or(0)),
            };
            packed.expand(mask8x64::from_bitmask(simd, mask)).store_array(restored);
        }
        bytes.drain(..flags);
        bytes.truncate(length_after(round));
    }
    Some(())
}

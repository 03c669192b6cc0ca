//! The keys and weights of fingerprints, as docs/internals/formats.md defines them.

use crate::{Role, Value};

/// The key of each man: by square, by side with White first, and by type in the order KQRBNP.
static KEYS: [[[u64; 6]; 2]; 64] = {
    let (mut keys, mut man) = ([[[0; 6]; 2]; 64], 0);
    while man < 64 * 12 {
        keys[man / 12][man / 6 % 2][man % 6] = split_mix(1 + man as u64);
        man += 1;
    }
    keys
};

const fn split_mix(number: u64) -> u64 {
    let mut bits = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    (bits ^ (bits >> 31)) | 1
}

pub(crate) fn man_key(square: u8, side: usize, role: Role) -> u64 {
    KEYS[usize::from(square)][side][role as usize]
}

/// That of an officer, by the two bits of his type.
#[inline(always)]
pub(crate) fn officer_key(square: u8, side: usize, bits: usize) -> u64 {
    KEYS[usize::from(square % 64)][side][1 + bits]
}

pub(crate) fn weight_of(value: Value) -> u64 {
    split_mix(match value {
        Value::Draw => 1000,
        Value::Win(plies) => u64::from(plies) + if plies % 2 == 1 { 1001 } else { 2001 },
        Value::Loss(plies) => u64::from(plies) + if plies % 2 == 0 { 1001 } else { 2001 },
    })
}

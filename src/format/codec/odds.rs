//! From the weights of some clues to the shares of the symbols, in whole numbers that every machine
//! agrees on.
//!
//! A share is `(8 + e % 8) << (e / 8)` for an exponent `e` in eighths of a bit. That is the float whose
//! exponent and first three binary places spell `e`, so weights are kept ready to be a float's high half.

use super::clues::SYMBOLS;
use super::clues::{Clues, ROWS};

/// Weights count in eighths of a bit.
pub(super) const UNIT: i16 = 8;
/// No symbol is more than this many bits dearer than the likeliest.
const SPREAD: i16 = 16;

/// An eighth of a bit, in the high half of a float.
const EIGHTH: i16 = 1 << 4;
/// The high halves of the smallest share, which is 8, and of the likeliest symbol's.
pub(super) const LEAST: i16 = (127 + 3) * UNIT * EIGHTH;
pub(super) const MOST: i16 = LEAST + SPREAD * UNIT * EIGHTH;

/// How strongly a clue speaks against each symbol. None is negative, and eight add up without overflow.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Costs(pub(super) [i16; SYMBOLS]);

/// Each symbol's part of the odds.
#[repr(align(64))]
pub(super) struct Shares(pub(super) [u32; SYMBOLS]);

/// One symbol's part of a range, in steps of equal size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Interval {
    pub(super) below: u32,
    pub(super) share: u32,
    pub(super) total: u32,
}

impl Costs {
    /// From a row of weights as it is stored.
    pub(super) fn new(weights: &[u8; SYMBOLS]) -> Costs {
        Costs(weights.map(|weight| (127 - i16::from(weight.cast_signed())) * EIGHTH))
    }
}

impl Interval {
    /// The interval of a place among some shares.
    #[inline]
    pub(super) fn of(shares: &[u32], symbol: usize) -> Interval {
        Interval { below: shares[..symbol].iter().sum(), share: shares[symbol], total: shares.iter().sum() }
    }
}

/// The shares that some clues give together.
#[inline(always)]
pub(super) fn shares(costs: &[Costs; ROWS], clues: &Clues) -> Shares {
    // Adding this to a whole float leaves the number in its low bits.
    const WHOLE: f32 = (1 << 23) as f32;
    let mut sums = [0; SYMBOLS];
    for &clue in clues {
        sums.iter_mut().zip(&costs[usize::from(clue)].0).for_each(|(sum, cost)| *sum += cost);
    }
    let least = sums.iter().fold(i16::MAX, |least, &sum| least.min(sum));
    let mut shares = [0; SYMBOLS];
    for (share, sum) in shares.iter_mut().zip(sums) {
        let half = (MOST - (sum - least)).max(LEAST).cast_unsigned();
        *share = (f32::from_bits(u32::from(half) << 16) + WHOLE).to_bits() - WHOLE.to_bits();
    }
    Shares(shares)
}

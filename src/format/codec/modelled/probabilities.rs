//! From the weights of some contexts to the frequencies of the symbols, in whole numbers that every
//! machine agrees on.
//!
//! A frequency is `(8 + e % 8) << (e / 8)` for an exponent `e` in eighths of a bit. That is the float whose
//! exponent and first three binary places spell `e`, so weights are kept ready to be a float's high half.

use super::contexts::SYMBOLS;

/// Weights count in eighths of a bit.
pub(crate) const UNIT: i16 = 8;
/// No symbol costs more than this many bits beyond the likeliest.
const SPREAD: i16 = 16;

/// An eighth of a bit, in the high half of a float.
const EIGHTH: i16 = 1 << 4;
/// The high halves of the smallest frequency, which is 8, and of the likeliest symbol's.
pub(super) const LEAST: i16 = (127 + 3) * UNIT * EIGHTH;
pub(super) const MOST: i16 = LEAST + SPREAD * UNIT * EIGHTH;

/// How strongly a context speaks against each symbol. None is negative, and eight add up without overflow.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Costs(pub(crate) [i16; SYMBOLS]);

/// Each symbol's probability, times their sum.
#[repr(align(64))]
pub(crate) struct Frequencies(pub(crate) [u32; SYMBOLS]);

/// One symbol's part of a range, in steps of equal size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Interval {
    pub(crate) below: u32,
    pub(crate) frequency: u32,
    pub(crate) total: u32,
}

impl Costs {
    /// From a row of weights as it is stored.
    pub(crate) fn new(weights: &[u8; SYMBOLS]) -> Costs {
        Costs(weights.map(|weight| (127 - i16::from(weight.cast_signed())) * EIGHTH))
    }
}

impl Interval {
    /// The interval of a place among some frequencies.
    #[inline]
    pub(crate) fn of(frequencies: &[u32], symbol: usize) -> Interval {
        Interval {
            below: frequencies[..symbol].iter().sum(),
            frequency: frequencies[symbol],
            total: frequencies.iter().sum(),
        }
    }
}

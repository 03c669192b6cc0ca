//! Where a band has the two bits of each position.
//!
//! A band with n rows is some *runs* of n bytes, with one byte for each row. Runs 0 and 1 have the high and the low
//! bits of lanes 0 to 7, runs 2 and 3 those of the next eight, and so on. So one vector holds a run, and one shuffle of
//! its bytes takes 64 rows to others.
//!
//! In a file the two bits are a number that is higher the better it is for the side that has just moved:
//!
//! | High | Low | The side to move |
//! |---|---|---|
//! | 0 | 0 | (the position is illegal) |
//! | 0 | 1 | wins |
//! | 1 | 0 | draws |
//! | 1 | 1 | loses |

use crate::index::subsets::below;

/// The lanes of a tile, which are also the rows that a band can have.
pub(crate) const LANES: usize = 64;
/// The runs of a band, and those that it has if the waiter is a bare king on at most 16 squares.
pub(crate) const RUNS: usize = 16;
pub(crate) const FEW_RUNS: usize = 4;

/// Where the bits of one position are.
#[derive(Clone, Copy, Default)]
pub(crate) struct BitPlace {
    /// The byte of the high one, and how much later that of the low one comes.
    pub(crate) byte: usize,
    step: u8,
    bit: u8,
}

impl BitPlace {
    /// That of a row and a lane, in a band that starts at some byte and has a set of rows.
    #[inline(always)]
    pub(crate) fn new(start: usize, rows: u64, row: usize, lane: usize) -> BitPlace {
        let step = rows.count_ones() as usize;
        BitPlace {
            byte: start + lane / 8 * 2 * step + below(rows, row),
            step: step as u8,
            bit: 1 << (lane % 8),
        }
    }

    /// The bytes that have the high bit and the low one.
    #[inline(always)]
    pub(super) fn bytes(self, bytes: &[u8]) -> [u8; 2] {
        [bytes[self.byte], bytes[self.byte + usize::from(self.step)]]
    }

    /// Those bits.
    #[inline(always)]
    pub(crate) fn get(self, bytes: &[u8]) -> [bool; 2] {
        let [high, low] = self.bytes(bytes);
        [high & self.bit != 0, low & self.bit != 0]
    }

    #[inline(always)]
    pub(crate) fn set(self, bytes: &mut [u8], bits: [bool; 2]) {
        for (at, is_set) in [self.byte, self.byte + usize::from(self.step)].into_iter().zip(bits) {
            bytes[at] = bytes[at] & !self.bit | if is_set { self.bit } else { 0 };
        }
    }
}

//! The few operations on vectors that the engine is written in. Each is written once, for every processor.

mod bits;
mod own_byte;
mod shuffle;
mod spread;
mod transpose;
mod width;

pub(crate) use bits::{by_runs, of_rows, pick_rows, turn_bits};
pub(crate) use own_byte::OwnByte;
pub(crate) use shuffle::{RowShuffle, Shuffle};
pub(crate) use spread::spread;
pub(crate) use transpose::{DROPPED, Kernel, TILE, transpose};
pub(crate) use width::{LINE, by_width, load, padded, store, strip_bytes};

pub(crate) use crate::processor::{Bytes, prefetch};

/// Prefetches the first few cache lines of some bytes. It always takes that many steps, because a loop
/// that ends with the bytes would be mispredicted.
#[inline(always)]
pub(crate) fn prefetch_lines(start: *const u8, bytes: std::ops::Range<usize>, lines: usize) {
    let last = bytes.end.max(bytes.start + 1) - 1;
    for line in 0..lines {
        prefetch(start, last.min(bytes.start + line * LINE));
    }
}

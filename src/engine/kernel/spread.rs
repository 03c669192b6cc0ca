//! Turning a block of narrow rows over, which a tile would be wasted on.

use fearless_simd::{Bytes, Simd, SimdBase, SimdMask, SimdSplit, mask8x16, mask32x16, u8x16, u8x64, u32x16};

use super::transpose::TILE;

/// Gives `put` each column of some rows of `N` bytes, which is 1 or 4. The rows are those of a set of 16, one
/// after another, and the others count as zeros. `rows` goes on for a vector.
#[inline(always)]
pub(crate) fn spread<S: Simd, const N: usize>(
    simd: S,
    rows: &[u8],
    set: u16,
    mut put: impl FnMut(usize, [u8; TILE]),
) {
    if N == 1 {
        let column = u8x16::from_slice(simd, &rows[..TILE]).expand(mask8x16::from_bitmask(simd, set.into()));
        return put(0, column.into());
    }
    let rows: u32x16<S> = u8x64::from_slice(simd, &rows[..4 * TILE]).bitcast();
    let (low, high) = rows.expand(mask32x16::from_bitmask(simd, set.into())).bitcast::<u8x64<S>>().split();
    let (even, odd) = low.deinterleave(high);
    let ((even_low, even_high), (odd_low, odd_high)) = (even.split(), odd.split());
    let ((first, third), (second, fourth)) =
        (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    put(0, first.into());
    put(1, second.into());
    put(2, third.into());
    put(3, fourth.into());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::processor::{Processor, vectorised};

    #[test]
    fn rows_that_are_left_out_become_zeros_in_each_column() {
        let (rows, set) = (Vec::from_iter(1..=64), 0b1000_0000_0010_0101);
        let column =
            |bytes: [u8; 4]| [bytes[0], 0, bytes[1], 0, 0, bytes[2], 0, 0, 0, 0, 0, 0, 0, 0, 0, bytes[3]];
        for processor in Processor::available() {
            let (mut narrow, mut wide) = ([[9; TILE]; 1], [[9; TILE]; 4]);
            vectorised!(processor, |simd| {
                spread::<_, 1>(simd, &rows, set, |place, bytes| narrow[place] = bytes);
                spread::<_, 4>(simd, &rows, set, |place, bytes| wide[place] = bytes);
            });
            assert_eq!(narrow, [column([1, 2, 3, 4])], "{processor:?}");
            assert_eq!(wide, [1, 2, 3, 4].map(|first| column([first, first + 4, first + 8, first + 12])));
        }
    }
}

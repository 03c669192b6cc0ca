//! Turning a square of bytes over, with the 16-byte vectors that every processor has.

use super::NARROW;

type Sixteen = [u8; NARROW];

/// The columns of the square whose rows `row` gives.
#[inline(always)]
pub(crate) fn transpose<'a>(row: impl Fn(usize) -> &'a Sixteen) -> [Sixteen; NARROW] {
    let mut rows = [[0; NARROW]; NARROW];
    for (number, bytes) in rows.iter_mut().enumerate() {
        *bytes = *row(number);
    }
    // A byte's place has eight bits, of which the row has four, and a riffle rotates them by one.
    riffle(riffle(riffle(riffle(rows))))
}

#[inline(always)]
fn riffle(rows: [Sixteen; NARROW]) -> [Sixteen; NARROW] {
    let mut riffled = [[0; NARROW]; NARROW];
    for (number, pair) in riffled.as_chunks_mut().0.iter_mut().enumerate() {
        *pair = interleave(rows[number], rows[number + NARROW / 2]);
    }
    riffled
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn interleave(a: Sixteen, b: Sixteen) -> [Sixteen; 2] {
    use std::arch::x86_64::{_mm_unpackhi_epi8, _mm_unpacklo_epi8};
    let (a, b) = (bytemuck::cast(a), bytemuck::cast(b));
    // SAFETY: every x86-64 processor has SSE2.
    bytemuck::cast(unsafe { [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)] })
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn interleave(a: Sixteen, b: Sixteen) -> [Sixteen; 2] {
    [0, NARROW / 2].map(|half| std::array::from_fn(|lane| [a, b][lane % 2][half + lane / 2]))
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn rows_become_columns() {
        let square: [Sixteen; NARROW] = from_fn(|row| from_fn(|column| (16 * row + column) as u8));
        assert_eq!(transpose(|row| &square[row]), from_fn(|column| from_fn(|row| square[row][column])));
    }
}

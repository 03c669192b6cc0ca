//! Turning rows into columns, which is how one side comes to see the other's values.

use fearless_simd::{Simd, SimdBase, SimdCombine, SimdSplit, u8x16, u8x32, u8x64};

use super::bits::BitKernel;

/// So many columns are turned at a time. That is also how far a read may pass the end of a row.
pub(crate) const TILE: usize = 16;
/// A place that is past any end, even with an offset added.
pub(crate) const DROPPED: usize = usize::MAX / 2;

/// A processor's token, with the one operation that `fearless_simd` lacks: interleaving two vectors within
/// each 16 bytes. Its own goes across them, which takes twice as long.
pub(crate) trait Kernel: BitKernel {
    #[inline(always)]
    fn riffle_32(self, a: u8x32<Self>, b: u8x32<Self>) -> (u8x32<Self>, u8x32<Self>) {
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let (low, high) = (a_low.interleave(b_low), a_high.interleave(b_high));
        (low.0.combine(high.0), low.1.combine(high.1))
    }

    #[inline(always)]
    fn riffle_64(self, a: u8x64<Self>, b: u8x64<Self>) -> (u8x64<Self>, u8x64<Self>) {
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let (low, high) = (self.riffle_32(a_low, b_low), self.riffle_32(a_high, b_high));
        (low.0.combine(high.0), low.1.combine(high.1))
    }
}

impl Kernel for crate::processor::Baseline {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, Simd, SimdInto, kernel, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        fn unpack_32(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
            (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
        }
    );

    kernel!(
        #[inline(always)]
        fn unpack_64(avx512: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
            (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b))
        }
    );

    impl super::Kernel for Avx2 {
        #[inline(always)]
        fn riffle_32(self, a: u8x32<Self>, b: u8x32<Self>) -> (u8x32<Self>, u8x32<Self>) {
            let (low, high) = unpack_32(self, a.into(), b.into());
            (low.simd_into(self), high.simd_into(self))
        }
    }

    impl super::Kernel for Avx512 {
        #[inline(always)]
        fn riffle_32(self, a: u8x32<Self>, b: u8x32<Self>) -> (u8x32<Self>, u8x32<Self>) {
            let avx2 = self.level().as_avx2().expect("AVX-512 includes AVX2");
            let (low, high) = unpack_32(avx2, a.into(), b.into());
            (low.simd_into(self), high.simd_into(self))
        }

        #[inline(always)]
        fn riffle_64(self, a: u8x64<Self>, b: u8x64<Self>) -> (u8x64<Self>, u8x64<Self>) {
            let (low, high) = unpack_64(self, a.into(), b.into());
            (low.simd_into(self), high.simd_into(self))
        }
    }
}

/// Turns the rows at some offsets of `from`, each of so many columns, into rows of `to`. There is a
/// [`padded`](super::padded) number of offsets. `place` tells where each column goes, and one that would go
/// past the end is [`DROPPED`].
#[inline(always)]
pub(crate) fn transpose<S: Kernel>(
    simd: S,
    (from, rows): (&[u8], &[usize]),
    columns: usize,
    to: &mut [u8],
    place: impl Fn(usize) -> usize,
) {
    let mut to = Destination { bytes: to, place };
    let from = Origin::new(simd, from, rows, columns);
    match rows.len().min(S::u8s::LEN) {
        1 => (0..)
            .zip(&from.bytes[rows[0]..][..columns])
            .for_each(|(column, &byte)| to.put::<1>(column, 0, &[byte])),
        4 => {
            for first in (0..columns).step_by(TILE) {
                let (ac, bd) = (
                    from.sixteen(rows[0], first).interleave(from.sixteen(rows[2], first)),
                    from.sixteen(rows[1], first).interleave(from.sixteen(rows[3], first)),
                );
                let (low, high) = (ac.0.interleave(bd.0), ac.1.interleave(bd.1));
                let turned = [*low.0, *low.1, *high.0, *high.1];
                for (column, bytes) in (first..columns).zip(turned.as_flattened().as_chunks::<4>().0) {
                    to.put::<4>(column, 0, bytes);
                }
            }
        }
        16 => by_tiles::<S, _, 16>(
            (rows, columns),
            #[inline(always)]
            |rows, row, first| from.sixteen(rows[row], first),
            #[inline(always)]
            |a, b| a.interleave(b),
            to,
        ),
        32 => by_tiles::<S, _, 32>(
            (rows, columns),
            #[inline(always)]
            |rows, row, first| from.sixteen(rows[row], first).combine(from.sixteen(rows[row + TILE], first)),
            #[inline(always)]
            |a, b| simd.riffle_32(a, b),
            to,
        ),
        _ => by_tiles::<S, _, 64>(
            (rows, columns),
            #[inline(always)]
            |rows, row, first| {
                let low = from.sixteen(rows[row], first).combine(from.sixteen(rows[row + TILE], first));
                low.combine(
                    from.sixteen(rows[row + 2 * TILE], first)
                        .combine(from.sixteen(rows[row + 3 * TILE], first)),
                )
            },
            #[inline(always)]
            |a, b| simd.riffle_64(a, b),
            to,
        ),
    }
}

/// Some bytes in which every row has room for its whole tiles.
struct Origin<'a, S> {
    simd: S,
    bytes: &'a [u8],
}

impl<'a, S: Simd> Origin<'a, S> {
    #[inline(always)]
    fn new(simd: S, bytes: &'a [u8], rows: &[usize], columns: usize) -> Self {
        let last = rows.iter().fold(0, |last, &row| row.max(last));
        assert!(bytes[last..].len() >= columns.next_multiple_of(TILE), "a row passes the end");
        Origin { simd, bytes }
    }

    /// The tile of one of the rows that begins at one of the columns.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn sixteen(&self, row: usize, first: usize) -> u8x16<S> {
        // SAFETY: `transpose` asks only for the rows and tiles that `new` has checked. Checking each again would
        // double the instructions.
        u8x16::from_slice(self.simd, unsafe { self.bytes.get_unchecked(row + first..row + first + TILE) })
    }
}

struct Destination<'a, F> {
    bytes: &'a mut [u8],
    place: F,
}

impl<F: Fn(usize) -> usize> Destination<'_, F> {
    /// Stores a column from some row on.
    #[inline(always)]
    fn put<const N: usize>(&mut self, column: usize, start: usize, bytes: &[u8]) {
        let at = (self.place)(column) + start;
        if let Some(row) = self.bytes.get_mut(at..at + N) {
            row.copy_from_slice(bytes);
        }
    }
}

/// Takes `N` rows at a time. A vector that is loaded has 16 bytes of every 16th of them, so that it ends
/// as one whole column.
#[inline(always)]
fn by_tiles<S: Simd, V: SimdBase<S, Element = u8>, const N: usize>(
    (rows, columns): (&[usize], usize),
    load: impl Fn(&[usize; N], usize, usize) -> V,
    riffle: impl Fn(V, V) -> (V, V),
    mut to: Destination<impl Fn(usize) -> usize>,
) {
    /// Interleaves each of the first eight vectors with its like among the second.
    macro_rules! round {
        ($v:expr; $($i:literal)*) => {{
            let pairs = [$(riffle($v[$i], $v[$i + TILE / 2])),*];
            [$(pairs[$i].0, pairs[$i].1),*]
        }};
    }
    macro_rules! each {
        ($i:ident => $item:expr; $($number:literal)*) => { [$({ let $i = $number; $item }),*] };
    }
    for (start, rows) in (0..).step_by(N).zip(rows.as_chunks::<N>().0) {
        for first in (0..columns).step_by(TILE) {
            // A byte's place in a tile has eight bits, of which the row has four. A round rotates them by one.
            let tile = each!(row => load(rows, row, first); 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
            let tile = round!(tile; 0 1 2 3 4 5 6 7);
            let tile = round!(tile; 0 1 2 3 4 5 6 7);
            let tile = round!(tile; 0 1 2 3 4 5 6 7);
            let tile = round!(tile; 0 1 2 3 4 5 6 7);
            each!(column => if first + column < columns {
                to.put::<N>(first + column, start, tile[column].as_slice());
            }; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::processor::{Processor, vectorised};

    #[test]
    fn rows_become_columns_on_each_kernel_of_this_processor() {
        let mut random = fastrand::Rng::with_seed(1);
        let from = Vec::from_iter((0..4096).map(|_| random.u8(..)));
        for (height, columns) in
            [1, 4, 16, 32, 64, 192].into_iter().flat_map(|n| [1, 6, 16, 41].map(|m| (n, m)))
        {
            let rows = Vec::from_iter((0..height).map(|_| random.usize(..4000)));
            let column = |column: usize| Vec::from_iter(rows.iter().map(|row| from[row + column]));
            for processor in Processor::available() {
                let mut to = vec![0; height * columns];
                let place = |column| (columns - 1 - column) * height;
                vectorised!(processor, |simd| transpose(simd, (&from, &rows), columns, &mut to, place));
                assert_eq!(to, Vec::from_iter((0..columns).rev().flat_map(column)), "{processor:?}");
            }
        }
    }
}

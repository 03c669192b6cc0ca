//! Taking a block's legal lanes out, as the rows of a file.

use super::method::{Band, Method, Offsets};
use crate::engine::kernel::{Kernel, LANES, NARROW, copy_part, transpose, window_or_zeros};
use crate::format::Layout;
use crate::index::Checks;

/// Reads blocks in the order of one pack.
pub(crate) struct Gather<'a, K: Kernel> {
    kernel: K,
    layout: &'a Layout,
    offsets: [&'a [u32]; 2],
    method: Method<K>,
}

impl<'a, K: Kernel> Gather<'a, K> {
    /// An entry's place in a block is the sum of the `offsets` of the mover's label and the other's.
    pub(crate) fn new(kernel: K, layout: &'a Layout, offsets: [&'a [u32]; 2]) -> Self {
        let all: Offsets = offsets.map(|offsets| offsets.iter().copied().map(Some).collect());
        let method = Method::choose(layout, &all, |in_block, in_rows| (in_rows, in_block));
        Gather { kernel, layout, offsets, method }
    }

    /// The bytes past a block's rows that [`Gather::take`] may write on.
    pub(crate) fn slack(&self) -> usize {
        self.layout.others.len() + LANES
    }

    /// Writes a block's rows to the start of `rows`, and tells how many bytes they have. The block has
    /// a vector to spare, and `starts` is scratch space.
    #[inline(always)]
    pub(crate) fn take(
        &self,
        checks: Checks,
        block: &[u8],
        rows: &mut [u8],
        starts: &mut Vec<usize>,
    ) -> usize {
        let (k, layout, width, mut at) = (self.kernel, self.layout, self.layout.others.len(), 0);
        match &self.method {
            Method::Whole(stored, shuffles) => shuffles.apply(
                k,
                block,
                0,
                #[inline(always)]
                |to, vector| {
                    let lanes = stored.word(checks, to / LANES);
                    k.pack(vector, lanes, vector_at(rows, at));
                    at += lanes.count_ones() as usize;
                },
            ),
            // What spills over the end of a row is overwritten by the next.
            Method::ByRows(shuffles) => layout.non_checking.for_each(
                checks,
                #[inline(always)]
                |mover| {
                    shuffles.apply(
                        k,
                        block,
                        self.offsets[0][mover] as usize,
                        #[inline(always)]
                        |to, vector| k.store(vector_at(rows, at + to), vector),
                    );
                    at += width;
                },
            ),
            Method::Transposed(bands) => {
                // Illegal rows all go to the place after the last.
                let end = layout.non_checking.before(checks, layout.movers.len()) * width;
                starts.clear();
                starts.resize(layout.movers.len() + 1, end);
                layout.non_checking.for_each(checks, |mover| (starts[mover], at) = (at, at + width));
                for band in bands {
                    let starts = band.starts(starts);
                    if starts != [end; NARROW] {
                        self.turn_over(band, starts, block, rows);
                    }
                }
            }
        }
        at
    }

    #[inline(always)]
    fn turn_over(&self, band: &Band, starts: [usize; NARROW], block: &[u8], rows: &mut [u8]) {
        for (first, columns) in (0..).step_by(NARROW).zip(self.offsets[1].chunks(NARROW)) {
            let square = transpose(
                #[inline(always)]
                |column| {
                    let at = band.offset + columns[column.min(columns.len() - 1)] as usize;
                    &window_or_zeros(block, at).as_chunks().0[0]
                },
            );
            for (start, bytes) in starts.into_iter().zip(&square) {
                copy_part(&mut rows[start + first..], bytes, columns.len());
            }
        }
    }
}

#[inline(always)]
fn vector_at(rows: &mut [u8], at: usize) -> &mut [u8; LANES] {
    rows[at..].first_chunk_mut().expect("the rows have a vector to spare")
}

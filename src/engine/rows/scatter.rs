//! Spreading a file's rows out into blocks.

use std::ops::Range;

use super::method::{Band, MOST_WHOLE, Method, Offsets};
use crate::Result;
use crate::engine::kernel::{Kernel, LANES, NARROW, transpose, window_or_zeros};
use crate::format::{Layout, Pages};
use crate::index::{Checks, Labels};

/// In place of a row's start: it is not stored. It lies past any page, where all bytes read as zeros.
const ABSENT: usize = usize::MAX / 2;

/// Reads one pack into blocks of some or all of its labels, leaving illegal entries alone.
pub(crate) struct Scatter<'a, K: Kernel> {
    kernel: K,
    layout: &'a Layout,
    pages: &'a dyn Pages,
    offsets: Offsets,
    method: Method<K>,
    /// The bytes of a block.
    size: usize,
}

impl<'a, K: Kernel> Scatter<'a, K> {
    /// An entry's place in a block of `size` bytes is the sum of the offsets of its two labels.
    pub(crate) fn new(
        kernel: K,
        (layout, pages): (&'a Layout, &'a dyn Pages),
        wanted: [(&Labels, &[u32]); 2],
        size: usize,
    ) -> Self {
        let offsets = [0, 1].map(|side| {
            let (stored, (labels, offsets)) = ([&layout.movers, &layout.others][side], wanted[side]);
            stored.all().iter().map(|&label| Some(offsets[labels.find(label)?])).collect()
        });
        let method = Method::choose(layout, &offsets, |in_block, in_rows| (in_block, in_rows));
        Scatter { kernel, layout, pages, offsets, method, size }
    }

    /// Fills `blocks`, which have a vector to spare, with a range of a placement's offsets.
    pub(crate) fn fill(&self, placement: usize, offsets: Range<usize>, blocks: &mut [u8]) -> Result<()> {
        let (layout, mut starts, mut all) = (self.layout, Vec::new(), [0; MOST_WHOLE]);
        for page in layout.pages_of(placement, &offsets) {
            let mut values = self.pages.decode(page)?;
            let (length, mut at) = (values.len(), 0);
            values.resize(length + LANES, 0);
            self.kernel.run(
                #[inline(always)]
                || {
                    layout.walk_with(
                        self.kernel,
                        page,
                        #[inline(always)]
                        |block| {
                            let rows = values.get(at..).unwrap_or_default();
                            at += if offsets.contains(&block.offset) {
                                let lanes = &mut blocks[(block.offset - offsets.start) * self.size..];
                                self.spread(block.checks, rows, lanes, (&mut starts, &mut all))
                            } else {
                                layout.non_checking.before(block.checks, layout.movers.len())
                                    * layout.others.len()
                            };
                        },
                    )
                },
            );
            if at != length {
                return Err(self.pages.damaged("a page has the wrong length"));
            }
        }
        Ok(())
    }

    /// Fills one block from the start of `rows`, and tells how many bytes those have.
    #[inline(always)]
    fn spread(
        &self,
        checks: Checks,
        rows: &[u8],
        block: &mut [u8],
        (starts, all): (&mut Vec<usize>, &mut [u8; MOST_WHOLE]),
    ) -> usize {
        let (k, layout, width, mut at) = (self.kernel, self.layout, self.layout.others.len(), 0);
        match &self.method {
            Method::Whole(stored, shuffles) => {
                for (word, vector) in all.as_chunks_mut().0.iter_mut().enumerate().take(stored.words()) {
                    let lanes = stored.word(checks, word);
                    k.store(vector, k.unpack(window_or_zeros(rows, at), lanes));
                    at += lanes.count_ones() as usize;
                }
                shuffles.apply(
                    k,
                    all,
                    0,
                    #[inline(always)]
                    |to, vector| raise(k, &mut block[to..], vector),
                );
            }
            Method::ByRows(shuffles) => layout.non_checking.for_each(
                checks,
                #[inline(always)]
                |mover| {
                    if let Some(start) = self.offsets[0][mover] {
                        shuffles.apply(
                            k,
                            rows,
                            at,
                            #[inline(always)]
                            |to, vector| raise(k, &mut block[start as usize + to..], vector),
                        );
                    }
                    at += width;
                },
            ),
            Method::Transposed(bands) => {
                starts.clear();
                starts.resize(layout.movers.len() + 1, ABSENT);
                layout.non_checking.for_each(checks, |mover| (starts[mover], at) = (at, at + width));
                for band in bands {
                    self.turn_over(band, starts, rows, block);
                }
            }
        }
        at
    }

    #[inline(always)]
    fn turn_over(&self, band: &Band, starts: &[usize], rows: &[u8], block: &mut [u8]) {
        let starts = band.starts(starts);
        if starts == [ABSENT; NARROW] {
            return;
        }
        for (first, columns) in (0..).step_by(NARROW).zip(self.offsets[1].chunks(NARROW)) {
            let square = transpose(
                #[inline(always)]
                |row| &window_or_zeros(rows, starts[row] + first).as_chunks().0[0],
            );
            for (&column, bytes) in columns.iter().zip(square) {
                if let Some(column) = column {
                    let lanes = &mut block[band.offset + column as usize..][..NARROW];
                    lanes.iter_mut().zip(bytes).for_each(|(lane, byte)| *lane |= byte);
                }
            }
        }
    }
}

/// Adds a vector to the first lanes, whose other bytes may have come from another row or pack.
#[inline(always)]
fn raise<K: Kernel>(k: K, lanes: &mut [u8], vector: K::Vector) {
    let lanes = lanes.first_chunk_mut().expect("the blocks have a vector to spare");
    let raised = k.max(k.load(lanes), vector);
    k.store(lanes, raised);
}

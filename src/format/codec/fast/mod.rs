//! The fast codec, whose bytes docs/internals/formats.md defines.
//!
//! Positions whose labels differ in one officer often have the same value. So each *strip* of 64
//! values repeats those at some distance before it, except for its *misses*.

mod huffman;
mod kernel;
mod predict;
mod sparse;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use huffman::BitSource;
use predict::Prediction;

use super::Vectors;

/// A page is compressed in chunks of this many values, so that a probe decodes only one of them.
pub(crate) const CHUNK: usize = predict::MOST_VALUES;

thread_local! {
    /// Kept, because many pages take less time to code than these buffers take to clear.
    static BUFFERS: RefCell<Buffers> =
        RefCell::new(Buffers { prediction: Prediction::new(), bits: BitSource::new() });
}

struct Buffers {
    prediction: Prediction,
    bits: BitSource,
}

/// The chunks of a page whose rows have `width` values.
pub(crate) fn compress(vectors: Vectors, values: &[u8], width: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(values.len());
    BUFFERS.with_borrow_mut(|buffers| {
        for chunk in values.chunks(CHUNK) {
            vectors.run_fast(
                #[inline(always)]
                |vectors| buffers.write_chunk(vectors, chunk, width, &mut out),
            );
        }
    });
    out
}

/// The chunks of a page, as far as they are whole.
pub(crate) fn chunks(mut page: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || page.split_off(..2 + usize::from(u16::from_le_bytes(*page.first_chunk()?))))
}

/// The values of consecutive chunks, unless they are malformed or more than `most`.
pub(crate) fn decompress(vectors: Vectors, page: &[u8], width: usize, mut most: usize) -> Option<Vec<u8>> {
    BUFFERS.with_borrow_mut(|buffers| {
        let (mut out, mut unread) = (Vec::new(), page.len());
        for chunk in chunks(page) {
            most -= vectors.run_fast(
                #[inline(always)]
                |vectors| buffers.read_chunk(vectors, chunk, width, most, &mut out),
            )?;
            unread -= chunk.len();
        }
        (unread == 0).then_some(out)
    })
}

impl Buffers {
    #[inline(always)]
    fn write_chunk(&mut self, vectors: Vectors, values: &[u8], width: usize, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend([0; 2]);
        out.extend((values.len() as u16).to_le_bytes());

        let missed = self.prediction.predict(vectors, values, width);
        sparse::write(vectors, &mut self.prediction.outline, out);
        huffman::write(&self.prediction.misses[..missed], out);

        // Even at 11 bits a miss, a chunk stays under 50,000 bytes.
        let length = (out.len() - start - 2) as u16;
        out[start..][..2].copy_from_slice(&length.to_le_bytes());
    }

    /// Returns the number of values.
    #[inline(always)]
    fn read_chunk(
        &mut self,
        vectors: Vectors,
        chunk: &[u8],
        width: usize,
        most: usize,
        out: &mut Vec<u8>,
    ) -> Option<usize> {
        let (&[_, _, low, high], mut rest) = chunk.split_first_chunk()?;
        let count = usize::from(u16::from_le_bytes([low, high]));
        if !(1..=most.min(CHUNK)).contains(&count) {
            return None;
        }
        sparse::read(vectors, &mut rest, predict::outline_length(count), &mut self.prediction.outline)?;
        let missed = self.prediction.count_misses(count);
        huffman::read(rest, &mut self.bits, &mut self.prediction.misses[..missed])?;
        // A reader that works by the vector adds that much.
        out.reserve(count + 64);
        out.extend_from_slice(self.prediction.restore(vectors, count, width));
        Some(count)
    }
}

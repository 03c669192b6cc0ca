//! The fast codec, whose bytes docs/internals/formats.md defines.
//!
//! Positions whose labels differ in one officer often have the same value. So each *strip* of 64
//! values repeats those at some distance before it, except for its *misses*.

mod huffman;
mod predict;
mod sparse;
mod strips;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use fearless_simd::Simd;
use huffman::MissReader;
use predict::Prediction;

use crate::processor::{Processor, vectorised};

/// A page is compressed in chunks of this many values, so that a probe decodes only one of them.
pub(crate) const CHUNK: usize = predict::MOST_VALUES;

thread_local! {
    /// Kept, because many pages take less time to code than these buffers take to clear.
    static BUFFERS: RefCell<Buffers> =
        RefCell::new(Buffers { prediction: Prediction::new(), reader: MissReader::new() });
}

struct Buffers {
    prediction: Prediction,
    reader: Box<MissReader>,
}

/// The chunks of a page whose rows have `width` values.
pub(crate) fn compress(processor: Processor, values: &[u8], width: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(values.len());
    BUFFERS.with_borrow_mut(|buffers| {
        for chunk in values.chunks(CHUNK) {
            vectorised!(processor, |simd| buffers.write_chunk(simd, chunk, width, &mut out));
        }
    });
    out
}

/// The chunks of a page, as far as they are whole.
pub(crate) fn chunks(mut page: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || page.split_off(..2 + usize::from(u16::from_le_bytes(*page.first_chunk()?))))
}

/// The values of consecutive chunks, unless they are malformed or more than `most`.
pub(crate) fn decompress(
    processor: Processor,
    page: &[u8],
    width: usize,
    mut most: usize,
) -> Option<Vec<u8>> {
    BUFFERS.with_borrow_mut(|buffers| {
        let (mut out, mut unread) = (Vec::new(), page.len());
        for chunk in chunks(page) {
            most -= vectorised!(processor, |simd| buffers.read_chunk(simd, chunk, width, most, &mut out))?;
            unread -= chunk.len();
        }
        (unread == 0).then_some(out)
    })
}

impl Buffers {
    #[inline(always)]
    fn write_chunk(&mut self, simd: impl Simd, values: &[u8], width: usize, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend([0; 2]);
        out.extend((values.len() as u16).to_le_bytes());

        let missed = self.prediction.predict(simd, values, width);
        sparse::write(simd, &mut self.prediction.outline, out);
        huffman::write(simd, &self.prediction.misses[..missed], out);

        // Even at 11 bits a miss, a chunk stays under 50,000 bytes.
        let length = (out.len() - start - 2) as u16;
        out[start..][..2].copy_from_slice(&length.to_le_bytes());
    }

    /// Returns the number of values.
    #[inline(always)]
    fn read_chunk(
        &mut self,
        simd: impl Simd,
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
        sparse::read(simd, &mut rest, predict::outline_length(count), &mut self.prediction.outline)?;
        let missed = self.prediction.count_misses(count);
        self.reader.read(rest, &mut self.prediction.misses[..missed])?;
        // A reader that works by the vector adds that much.
        out.reserve(count + 64);
        out.extend_from_slice(self.prediction.restore(simd, count, width));
        Some(count)
    }
}

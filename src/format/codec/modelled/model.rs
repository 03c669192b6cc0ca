//! A pack's model, and decoding under it.

use std::ops::Range;

use super::contexts::{CHUNK, ESCAPE, PackLabels, ROWS, SYMBOLS};
use super::probabilities::{Costs, Frequencies};
use super::range::Decoder;
use super::walk::Walk;
use crate::format::Layout;
use crate::format::codec::zstd_frames;
use crate::processor::{Processor, vectorised};

/// The probabilities of the values of one pack.
pub(crate) struct Model {
    /// All values, the most frequent first.
    pub(crate) ranking: [u8; 256],
    /// The frequencies of the ranks that follow an escape.
    pub(crate) rare: [u32; 256 - ESCAPE],
    pub(crate) costs: Box<[Costs; ROWS]>,
    pub(crate) labels: PackLabels,
    pub(crate) processor: Processor,
}

/// One chunk of a page, still coded.
pub(crate) struct CodedChunk<'a> {
    pub(crate) places: Range<usize>,
    pub(crate) coded: &'a [u8],
}

impl Model {
    /// About the memory that one takes.
    pub(crate) const MEMORY: usize = ROWS * size_of::<Costs>();
    const BYTES: usize = 256 + (256 - ESCAPE) + ROWS * SYMBOLS;

    /// Reads a pack's model section.
    pub(crate) fn from_bytes(mut section: &[u8], layout: &Layout, processor: Processor) -> Option<Model> {
        let bytes = zstd_frames::take_frame(&mut section, Model::BYTES).filter(|_| section.is_empty())?;
        let (&ranking, rest) = bytes.split_first_chunk()?;
        let (rare, weights) = rest.split_first_chunk()?;
        Some(Model {
            ranking,
            rare: rare.map(|frequency: u8| u32::from(frequency) + 1),
            costs: weights.as_chunks().0.iter().map(Costs::new).collect::<Vec<_>>().try_into().ok()?,
            labels: PackLabels::new(layout),
            processor,
        })
    }

    /// The values of a page, unless it claims more than it has entries.
    pub(crate) fn decode(&self, layout: &Layout, page: usize, bytes: &[u8]) -> Option<Vec<u8>> {
        let chunks: Vec<CodedChunk> = chunks(bytes).take(layout.page_entries().div_ceil(CHUNK)).collect();
        self.decode_run(layout, page, &chunks)
    }

    /// The first values of a chunk, `most` at most.
    pub(crate) fn decode_chunk(
        &self,
        layout: &Layout,
        page: usize,
        chunk: &CodedChunk,
        most: usize,
    ) -> Option<Vec<u8>> {
        let places = chunk.places.start..chunk.places.end.min(chunk.places.start + most);
        self.decode_run(layout, page, &[CodedChunk { places, coded: chunk.coded }])
    }

    /// The values of some chunks that follow each other.
    fn decode_run(&self, layout: &Layout, page: usize, chunks: &[CodedChunk]) -> Option<Vec<u8>> {
        let (Some(first), Some(last)) = (chunks.first(), chunks.last()) else { return Some(Vec::new()) };
        let places = first.places.start..last.places.end;
        let mut walk = Walk::new(layout, &self.labels, self.processor, page, places.clone())?;
        vectorised!(self.processor, |simd| {
            let mut values = Vec::with_capacity(places.len());
            for chunk in chunks {
                let mut decoder = Decoder::new(chunk.coded);
                walk.chunk(
                    simd,
                    chunk.places.clone(),
                    #[inline(always)]
                    |contexts| {
                        let symbol = decoder.take(&Frequencies::of(simd, &self.costs, &contexts).0);
                        let rank = if symbol == ESCAPE { ESCAPE + decoder.take(&self.rare) } else { symbol };
                        values.push(self.ranking[rank]);
                        symbol
                    },
                );
            }
            Some(values)
        })
    }
}

/// The chunks in the bytes of a page.
pub(crate) fn chunks(mut bytes: &[u8]) -> impl Iterator<Item = CodedChunk<'_>> {
    let read = |bytes: &mut &[u8]| leb128::read::unsigned(bytes).ok().map(|number| number as usize);
    let values = read(&mut bytes).unwrap_or(0);
    (0..values).step_by(CHUNK).map_while(move |start| {
        let length = read(&mut bytes)?;
        Some(CodedChunk { places: start..values.min(start + CHUNK), coded: bytes.split_off(..length)? })
    })
}

//! The smallest codec: each value is range coded with the odds that a model of its pack gives it.
//!
//! Positions that differ by the type of one officer, or by a step of one, mostly have close values.
//! Say that with a queen on b2 White mates in 3. Then "a queen here instead of this rook mates in 3"
//! is a *clue* to the value with a rook on b2. The model has a weight for each clue and each symbol,
//! which for this clue is high for mates in 3 and 4 and low for a mate in 1. A value has eight
//! clues, and the sum of their weights for a symbol is the logarithm of that symbol's odds.

use std::ops::Range;

use super::clues::{CHUNK, ESCAPE, Kinship, ROWS, SYMBOLS};
use super::odds::Costs;
use super::range::Decoder;
use super::vectors::Vectors;
use super::walk::Walk;
use crate::format::Layout;

/// The odds of the values of one pack.
pub(crate) struct Model {
    /// All values, the most frequent first.
    pub(super) ranking: [u8; 256],
    /// The shares of the ranks that follow an escape.
    pub(super) rare: [u32; 256 - ESCAPE],
    pub(super) costs: Box<[Costs; ROWS]>,
    pub(super) kinship: Kinship,
    pub(super) vectors: Vectors,
}

/// One chunk of a page, still coded.
pub(crate) struct Chunk<'a> {
    pub(super) places: Range<usize>,
    pub(super) coded: &'a [u8],
}

impl Model {
    /// About the memory that one takes.
    pub(crate) const MEMORY: usize = ROWS * size_of::<Costs>();
    const BYTES: usize = 256 + (256 - ESCAPE) + ROWS * SYMBOLS;

    /// Reads a pack's model section.
    pub(crate) fn from_bytes(bytes: &[u8], layout: &Layout, vectors: Vectors) -> Option<Model> {
        let bytes = zstd::bulk::decompress(bytes, Model::BYTES).ok()?;
        let (&ranking, rest) = bytes.split_first_chunk()?;
        let (rare, weights) = rest.split_first_chunk()?;
        Some(Model {
            ranking,
            rare: rare.map(|share: u8| u32::from(share) + 1),
            costs: weights.as_chunks().0.iter().map(Costs::new).collect::<Vec<_>>().try_into().ok()?,
            kinship: Kinship::new(layout),
            vectors,
        })
    }

    /// The values of a page, unless it claims more than it has entries.
    pub(crate) fn decode(&self, layout: &Layout, page: usize, bytes: &[u8]) -> Option<Vec<u8>> {
        let chunks: Vec<Chunk> = chunks(bytes).take(layout.page_entries().div_ceil(CHUNK)).collect();
        self.decode_run(layout, page, &chunks)
    }

    /// The first values of a chunk, `most` at most.
    pub(crate) fn decode_chunk(
        &self,
        layout: &Layout,
        page: usize,
        chunk: &Chunk,
        most: usize,
    ) -> Option<Vec<u8>> {
        let places = chunk.places.start..chunk.places.end.min(chunk.places.start + most);
        self.decode_run(layout, page, &[Chunk { places, coded: chunk.coded }])
    }

    /// The values of some chunks that follow each other.
    fn decode_run(&self, layout: &Layout, page: usize, chunks: &[Chunk]) -> Option<Vec<u8>> {
        let (Some(first), Some(last)) = (chunks.first(), chunks.last()) else { return Some(Vec::new()) };
        let places = first.places.start..last.places.end;
        let mut walk = Walk::new(layout, &self.kinship, self.vectors, page, places.clone())?;
        self.vectors.run(
            #[inline(always)]
            |vectors| {
                let mut values = Vec::with_capacity(places.len());
                for chunk in chunks {
                    let mut decoder = Decoder::new(chunk.coded);
                    walk.chunk(
                        chunk.places.clone(),
                        #[inline(always)]
                        |clues| {
                            let symbol = decoder.take(&vectors.shares(&self.costs, &clues).0);
                            let rank =
                                if symbol == ESCAPE { ESCAPE + decoder.take(&self.rare) } else { symbol };
                            values.push(self.ranking[rank]);
                            symbol
                        },
                    );
                }
                Some(values)
            },
        )
    }
}

/// The chunks in the bytes of a page.
pub(crate) fn chunks(mut bytes: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let read = |bytes: &mut &[u8]| leb128::read::unsigned(bytes).ok().map(|number| number as usize);
    let values = read(&mut bytes).unwrap_or(0);
    (0..values).step_by(CHUNK).map_while(move |start| {
        let length = read(&mut bytes)?;
        Some(Chunk { places: start..values.min(start + CHUNK), coded: bytes.split_off(..length)? })
    })
}

/// The rank of each value.
pub(super) fn inverse(ranking: &[u8; 256]) -> [u8; 256] {
    let mut ranks = [0; 256];
    (0..=u8::MAX).zip(ranking).for_each(|(rank, &value)| ranks[usize::from(value)] = rank);
    ranks
}

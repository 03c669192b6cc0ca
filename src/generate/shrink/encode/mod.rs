//! Coding pages under a model, and making sure that they decode to the same values.
//!
//! The decoder must find each value before it can look at the next. The encoder knows them all, so it works in
//! three passes of vector code: `page` finds the contexts of a chunk, `costs` and `intervals` each value's part
//! of the range, and `range` codes many chunks at once.
//!
//! A decoder that has been right so far is right again if it has the encoder's interval and the coded number
//! lies in that. The second is checked on the finished bytes of every chunk. The first holds because both
//! compute exactly what the format defines. The tests compare them on packs of all shapes, and some
//! chunks of every pack go through the decoder itself.

mod costs;
mod geometry;
mod intervals;
pub(super) mod page;
pub(super) mod planes;
mod range;
mod side;
#[cfg(test)]
mod tests;

use costs::ByteCosts;
use page::PageContexts;
use planes::SymbolTable;
use range::{ChunkCodes, ChunkLanes};

use crate::format::Layout;
use crate::format::codec::modelled::contexts::CHUNK;
use crate::format::codec::modelled::model::{CodedChunk, Model, chunks};
use crate::processor::vectorised;

/// One chunk in this many is decoded as a probe would.
const DECODED: usize = 64;

/// A model in the form that coding needs, for all threads.
pub(super) struct PackCoder<'a> {
    model: &'a Model,
    layout: &'a Layout,
    symbols: SymbolTable,
    costs: ByteCosts,
}

/// Codes a run of pages.
pub(super) struct RunCoder<'a> {
    pack: &'a PackCoder<'a>,
    contexts: PageContexts<'a>,
    lanes: ChunkLanes,
    codes: ChunkCodes,
    pages: Vec<AddedPage>,
}

struct AddedPage {
    number: usize,
    length: usize,
    /// The values of the chunks that are to be decoded.
    kept: Vec<Vec<u8>>,
}

impl<'a> PackCoder<'a> {
    /// `None` if the model leaves some value without a rank.
    pub(super) fn new(model: &'a Model, layout: &'a Layout) -> Option<PackCoder<'a>> {
        let rank_of = inverse(&model.ranking);
        let is_ranked = (0..=u8::MAX).eq(rank_of.map(|rank| model.ranking[usize::from(rank)]));
        let (symbols, costs) = (SymbolTable::new(&rank_of), ByteCosts::new(model));
        is_ranked.then_some(PackCoder { model, layout, symbols, costs })
    }

    pub(super) fn run(&self) -> RunCoder<'_> {
        RunCoder {
            pack: self,
            contexts: PageContexts::new(self.layout, &self.model.labels, self.model.processor),
            lanes: ChunkLanes::default(),
            codes: ChunkCodes::default(),
            pages: Vec::new(),
        }
    }

    /// Whether the bytes of a page split into these codes, and the chosen chunks decode to their values.
    fn confirms(&self, page: &AddedPage, bytes: &[u8], codes: &[&[u8]]) -> bool {
        let found: Vec<CodedChunk> = chunks(bytes).collect();
        let decodes = |(chunk, values): (&CodedChunk, &Vec<u8>)| {
            self.model.decode_chunk(self.layout, page.number, chunk, CHUNK).as_ref() == Some(values)
        };
        found.last().map_or(0, |chunk| chunk.places.end) == page.length
            && found.iter().map(|chunk| &chunk.coded).eq(codes)
            && chosen(page.number, found.iter()).zip(&page.kept).all(decodes)
    }
}

impl RunCoder<'_> {
    /// `None` if the page cannot have these values, or some code has failed its check.
    pub(super) fn add(&mut self, page: usize, values: &[u8]) -> Option<()> {
        let PackCoder { model, symbols, costs, .. } = self.pack;
        self.contexts.open(page, 0..values.len())?;
        for (start, values) in (0..).step_by(CHUNK).zip(values.chunks(CHUNK)) {
            let (planes, lane) = (self.contexts.chunk(symbols, start, values), self.lanes.next_chunk());
            vectorised!(model.processor, |simd| costs.intervals(simd, model, planes, values, lane));
            if self.lanes.are_full() {
                self.lanes.code(model.processor, &mut self.codes)?;
            }
        }
        let kept = chosen(page, values.chunks(CHUNK)).map(Vec::from).collect();
        self.pages.push(AddedPage { number: page, length: values.len(), kept });
        Some(())
    }

    /// The bytes of each page that was added; `None` if any would not decode to its values.
    pub(super) fn finish(mut self) -> Option<Vec<Vec<u8>>> {
        self.lanes.code(self.pack.model.processor, &mut self.codes)?;
        let codes = Vec::from_iter(self.codes.iter());
        let mut rest = &codes[..];
        let bytes_of = |page: &AddedPage| {
            let codes = rest.split_off(..page.length.div_ceil(CHUNK))?;
            Some(join(page.length, codes)).filter(|bytes| self.pack.confirms(page, bytes, codes))
        };
        self.pages.iter().map(bytes_of).collect()
    }
}

/// Those of a page's chunks that are decoded.
fn chosen<T>(page: usize, chunks: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    chunks.skip(page % DECODED).step_by(DECODED)
}

/// The inverse of [`chunks`].
fn join(values: usize, codes: &[&[u8]]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(4 + codes.iter().map(|code| 2 + code.len()).sum::<usize>());
    let write = |bytes: &mut Vec<u8>, number: usize| {
        leb128::write::unsigned(bytes, number as u64).expect("writing to memory succeeds");
    };
    if values > 0 {
        write(&mut bytes, values);
    }
    for code in codes {
        write(&mut bytes, code.len());
        bytes.extend(*code);
    }
    bytes
}

/// The rank of each value.
pub(super) fn inverse(ranking: &[u8; 256]) -> [u8; 256] {
    let mut ranks = [0; 256];
    (0..=u8::MAX).zip(ranking).for_each(|(rank, &value)| ranks[usize::from(value)] = rank);
    ranks
}

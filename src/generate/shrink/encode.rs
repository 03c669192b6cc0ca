//! Coding a page under a model, and making sure that it decodes to the same values.
//!
//! That takes no second evaluation of the model. Both directions get their contexts from [`Walk::chunk`],
//! which sees only the symbols so far, and their frequencies from [`Frequencies::of`]. So a decoder
//! that has been right so far has the encoder's frequencies, and is right again if the coded number lies in
//! the symbol's interval. That is checked on the finished bytes, for every value. Some chunks also go through
//! the decoder itself, which would show a fault in this reasoning or in the compiler.

use std::hint::cold_path;

use crate::format::Layout;
use crate::format::codec::modelled::contexts::{CHUNK, Contexts, ESCAPE};
use crate::format::codec::modelled::model::{CodedChunk, Model, chunks};
use crate::format::codec::modelled::probabilities::{Frequencies, Interval};
use crate::format::codec::modelled::range::{Encoder, EncoderBuffers};
use crate::format::codec::modelled::walk::Walk;
use crate::processor::vectorised;

/// One chunk in this many is decoded as a probe would.
const DECODED: usize = 64;

/// Frequencies take long to work out, so that is begun this many values before they are needed.
const AHEAD: usize = 4;

/// Codes pages of one pack, one after another.
pub(super) struct PageCoder<'a> {
    model: &'a Model,
    layout: &'a Layout,
    rank_of: [u8; 256],
    contexts: Vec<Contexts>,
    buffers: EncoderBuffers,
}

impl<'a> PageCoder<'a> {
    /// `None` if the model leaves some value without a rank.
    pub(super) fn new(model: &'a Model, layout: &'a Layout) -> Option<PageCoder<'a>> {
        let rank_of = inverse(&model.ranking);
        let is_ranked = (0..=u8::MAX).eq(rank_of.map(|rank| model.ranking[usize::from(rank)]));
        is_ranked.then(|| PageCoder {
            model,
            layout,
            rank_of,
            contexts: Vec::new(),
            buffers: EncoderBuffers::new(),
        })
    }

    /// The number of a page's values, and then each chunk after its length; `None` if that would not
    /// decode to these values.
    pub(super) fn encode(&mut self, page: usize, values: &[u8]) -> Option<Vec<u8>> {
        let (model, layout) = (self.model, self.layout);
        let ranks: Vec<u8> = values.iter().map(|&value| self.rank_of[usize::from(value)]).collect();
        let mut walk = Walk::new(layout, &model.labels, model.processor, page, 0..values.len())?;
        let mut codes = Vec::new();
        for (start, ranks) in (0..).step_by(CHUNK).zip(ranks.chunks(CHUNK)) {
            walk.gather(start, ranks, &mut self.contexts);
            codes.push(vectorised!(model.processor, |simd| self.code(simd, ranks))?);
        }
        let bytes = join(values.len(), &codes);

        let found: Vec<CodedChunk> = chunks(&bytes).collect();
        let is_whole = found.last().map_or(0, |chunk| chunk.places.end) == values.len()
            && found.iter().map(|chunk| chunk.coded).eq(&codes);
        let decodes = |chunk: &CodedChunk| {
            model.decode_chunk(layout, page, chunk, CHUNK).as_deref() == Some(&values[chunk.places.clone()])
        };
        (is_whole && found.iter().skip(page % DECODED).step_by(DECODED).all(decodes)).then_some(bytes)
    }

    /// The checked code of the chunk whose contexts have been gathered.
    #[inline(always)]
    fn code(&mut self, simd: impl fearless_simd::Simd, ranks: &[u8]) -> Option<Vec<u8>> {
        let (costs, rare) = (&*self.model.costs, &self.model.rare);
        self.contexts.extend([Contexts::default(); AHEAD]);
        let (first, later) = self.contexts.split_at(AHEAD);
        let mut ahead = [const { Frequencies([0; _]) }; AHEAD];
        for (frequencies, contexts) in ahead.iter_mut().zip(first) {
            *frequencies = Frequencies::of(simd, costs, contexts);
        }
        let mut encoder = Encoder::new(&mut self.buffers);
        for (at, (&rank, contexts)) in ranks.iter().zip(later).enumerate() {
            let (rank, frequencies) = (usize::from(rank), &mut ahead[at % AHEAD]);
            if rank < ESCAPE {
                encoder.put(Interval::of(&frequencies.0, rank));
            } else {
                cold_path();
                encoder.put(Interval::of(&frequencies.0, ESCAPE));
                encoder.put(Interval::of(rare, rank - ESCAPE));
            }
            *frequencies = Frequencies::of(simd, costs, contexts);
        }
        encoder.finish()
    }
}

/// The inverse of [`chunks`].
fn join(values: usize, codes: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let write = |bytes: &mut Vec<u8>, number: usize| {
        leb128::write::unsigned(bytes, number as u64).expect("writing to memory succeeds");
    };
    if values > 0 {
        write(&mut bytes, values);
    }
    for code in codes {
        write(&mut bytes, code.len());
        bytes.extend(code);
    }
    bytes
}

/// The rank of each value.
pub(super) fn inverse(ranking: &[u8; 256]) -> [u8; 256] {
    let mut ranks = [0; 256];
    (0..=u8::MAX).zip(ranking).for_each(|(rank, &value)| ranks[usize::from(value)] = rank);
    ranks
}

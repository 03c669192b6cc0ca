//! The contexts of a chunk, with a *plane* for each of the eight.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x16};

use super::side::BATCH;
use crate::format::codec::modelled::contexts::{
    CHUNK, Contexts, ESCAPE, SQUARES, THREATS_PLACE, UNKNOWN, far_squares,
};

/// Symbols and contexts are kept times this, so that a load can scale them to the address of a row.
pub(super) const SCALE: u16 = 4;

/// Batches reach into the room on either side of a chunk. All symbols are unknown there.
pub(super) const MARGIN: usize = 64;
const PADDED: usize = MARGIN + CHUNK + MARGIN;

/// The symbols of one chunk and their contexts.
#[repr(C, align(64))]
pub(crate) struct ContextPlanes {
    contexts: [[u16; PADDED]; 8],
    symbols: [u8; PADDED],
    /// Whether any square neighbour may be in the chunk. With many labels none is, and their planes are not set.
    pub(super) has_squares: bool,
    pub(super) starts_within_row: bool,
}

/// The symbol of each value, times [`SCALE`].
pub(crate) struct SymbolTable([u8; 256]);

impl SymbolTable {
    pub(crate) fn new(rank_of: &[u8; 256]) -> SymbolTable {
        SymbolTable(rank_of.map(|rank| rank.min(ESCAPE as u8) * SCALE as u8))
    }
}

impl ContextPlanes {
    pub(super) fn new() -> Box<ContextPlanes> {
        Box::new(ContextPlanes {
            contexts: [[0; _]; _],
            symbols: [(SCALE * UNKNOWN) as u8; _],
            has_squares: false,
            starts_within_row: false,
        })
    }

    /// The contexts of the value at a place, as the decoder has them.
    #[inline(always)]
    pub(crate) fn contexts(&self, place: usize) -> Contexts {
        let mut contexts: Contexts = std::array::from_fn(|context| self.plane(context)[place] / SCALE);
        if !self.has_squares {
            let far = far_squares(contexts[THREATS_PLACE] % 2 == 1, place == 0 && self.starts_within_row);
            contexts[SQUARES].copy_from_slice(&far);
        }
        contexts
    }

    #[inline(always)]
    pub(super) fn plane(&self, context: usize) -> &[u16] {
        &self.contexts[context][MARGIN..][..CHUNK]
    }

    #[inline(always)]
    pub(super) fn symbols(&self) -> &[u8] {
        &self.symbols[MARGIN..][..CHUNK]
    }

    #[inline(always)]
    pub(super) fn set_symbols<S: Simd>(&mut self, simd: S, SymbolTable(table): &SymbolTable, values: &[u8]) {
        let (strips, rest) = values.as_chunks::<64>();
        let (symbols, last) = self.symbols[MARGIN..][..values.len()].as_chunks_mut();
        let &[a, b, c, d] = table.as_chunks::<64>().0 else { unreachable!("there are 256 values") };
        for (symbols, strip) in symbols.iter_mut().zip(strips) {
            let values = u8x64::load_array_ref(simd, strip);
            let low = u8x64::load_array(simd, a).concat_swizzle_dyn_precise(b, values);
            (low | u8x64::load_array(simd, c).concat_swizzle_dyn_precise(d, values ^ 128))
                .store_array(symbols);
        }
        last.iter_mut().zip(rest).for_each(|(symbol, &value)| *symbol = table[usize::from(value)]);
    }

    /// The symbols from a place on, which counts from the start of the margin and may be far before it.
    #[inline(always)]
    pub(super) fn symbols_at(&self, place: i32) -> [u8; BATCH] {
        // Symbols are unknown in the margin after the chunk too.
        self.symbols[(place as u32 as usize).min(MARGIN + CHUNK)..][..BATCH].as_chunks().0[0]
    }

    /// Sets a batch of contexts from such a place on.
    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, context: usize, place: i32, batch: u16x16<S>) {
        batch.store_slice(&mut self.contexts[context][place as u32 as usize..][..BATCH]);
    }
}

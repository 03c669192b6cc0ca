//! Adding up the costs that a value's contexts give each symbol.
//!
//! The decoder adds rows of 16-bit costs. Here a cost is a byte and sums stop at 255, which halves the work.
//! That changes no frequency as long as the least sum is below 128, since a symbol that costs 128 more has the
//! smallest frequency anyway. Any other value goes the decoder's way.

use std::sync::atomic::{Ordering, compiler_fence};

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x16};

use super::intervals::{CERTAIN, GROUP, GroupSums, PackedInterval, intervals_of, packed};
use super::planes::{ContextPlanes, SCALE};
use crate::format::codec::modelled::contexts::{
    CHUNK, ESCAPE, ROWS, SQUARES, SYMBOLS, TABLE_PLACE, THREATS, THREATS_PLACE, far_squares,
};
use crate::format::codec::modelled::model::Model;
use crate::format::codec::modelled::probabilities::{Costs, Frequencies};
use crate::index::subsets::ones;

/// Room for a row at any [`ContextPlanes`] number, so that none needs a test. Only the start is ever touched.
const TABLE: usize = (1 << 16) * (SYMBOLS / SCALE as usize) + SYMBOLS;
/// How far behind each row of threats its twin is, which includes two square neighbours that are unknown.
const TWINS: usize = (ROWS - THREATS as usize) * SYMBOLS;

/// A model's costs in eighths of a bit, with a zero in each row.
pub(super) struct ByteCosts {
    bytes: Vec<u8>,
    /// The first byte that starts a cache line.
    start: usize,
    /// The second interval of each value that has no symbol of its own.
    rare: [PackedInterval; 256],
}

impl ByteCosts {
    pub(super) fn new(model: &Model) -> ByteCosts {
        let mut bytes = vec![0; 64 + TWINS + TABLE];
        let start = bytes.as_ptr().addr().wrapping_neg() % 64;
        let twin = |threats: u16| {
            let [near, far] = far_squares(threats % 2 == 1, false);
            let rows = [threats, near, far].map(|row| model.costs[usize::from(row)].0);
            Costs(std::array::from_fn(|symbol| rows.iter().map(|row| row[symbol]).sum()))
        };
        let rows = model.costs.iter().copied().chain((THREATS..THREATS + 512).map(twin));
        for (bytes, costs) in bytes[start..].as_chunks_mut().0.iter_mut().zip(rows) {
            *bytes = costs.in_eighths();
        }
        let mut rare = [CERTAIN; 256];
        for (place, &value) in model.ranking[ESCAPE..].iter().enumerate() {
            rare[usize::from(value)] = packed(&model.rare, place);
        }
        ByteCosts { bytes, start, rare }
    }

    /// Appends the intervals of a chunk, in which an escape takes two.
    #[inline(always)]
    pub(super) fn intervals<S: Simd>(
        &self,
        simd: S,
        model: &Model,
        planes: &ContextPlanes,
        values: &[u8],
        intervals: &mut Vec<PackedInterval>,
    ) {
        let (rows, mut sums) = (self.rows(planes), AlignedSums([[[0; _]; _]; _]));
        rows.add(simd, 0, &mut sums.0[0]);
        for (group, values) in values.chunks(GROUP).enumerate() {
            // A group ahead, so that the processor can load while it computes.
            rows.add(simd, (group + 1) % (CHUNK / GROUP), &mut sums.0[(group + 1) % 2]);
            let symbols = planes.symbols().as_chunks::<GROUP>().0[group];
            let symbols = u32x16::from_fn(simd, |lane| u32::from(symbols[lane])) >> SCALE.ilog2();
            let (mut found, inexact) = intervals_of(simd, &sums.0[group % 2], symbols);
            // The first value's square neighbours may agree though they are unknown.
            for lane in ones((inexact | u64::from(group == 0)) & ((1 << values.len()) - 1)) {
                let frequencies = Frequencies::of(simd, &model.costs, &planes.contexts(group * GROUP + lane));
                found[lane] = packed(&frequencies.0, symbols[lane] as usize);
            }
            let escapes = symbols.simd_eq(ESCAPE as u32).to_bitmask();
            if escapes == 0 && values.len() == GROUP {
                intervals.extend_from_slice(&found);
            } else {
                self.append_with_escapes(&found, values, escapes, intervals);
            }
        }
    }

    /// Writes both intervals of every value, and keeps the second only after an escape.
    #[inline(always)]
    fn append_with_escapes(
        &self,
        found: &[PackedInterval; GROUP],
        values: &[u8],
        escapes: u64,
        intervals: &mut Vec<PackedInterval>,
    ) {
        let (start, mut count) = (intervals.len(), 0);
        intervals.extend_from_slice(&[0; 2 * GROUP]);
        let room = &mut intervals[start..][..2 * GROUP];
        for lane in 0..values.len().min(GROUP) {
            (room[count], room[count + 1]) = (found[lane], self.rare[usize::from(values[lane])]);
            count += 1 + (escapes >> lane & 1) as usize;
        }
        intervals.truncate(start + count);
    }

    #[inline(always)]
    fn rows<'a>(&'a self, planes: &'a ContextPlanes) -> ChunkRows<'a> {
        let table = &self.bytes[self.start..];
        let threats = if planes.has_squares { table } else { &table[TWINS..] };
        ChunkRows {
            table: &table[..TABLE].as_chunks().0[0],
            threats: &threats[..TABLE].as_chunks().0[0],
            planes,
        }
    }
}

/// The rows of costs of a chunk's values.
struct ChunkRows<'a> {
    table: &'a [u8; TABLE],
    /// The same, or moved on to the twins.
    threats: &'a [u8; TABLE],
    planes: &'a ContextPlanes,
}

impl ChunkRows<'_> {
    /// Adds up the rows of each value of a group.
    #[inline(always)]
    fn add(&self, simd: impl Simd, group: usize, sums: &mut GroupSums) {
        let at = |context: usize, lane: usize| self.planes.plane(context)[group * GROUP + lane];
        for (lane, sums) in sums.iter_mut().enumerate() {
            let mut sum = row(simd, self.threats, at(THREATS_PLACE, lane));
            for context in [0, 1, 2, 3, TABLE_PLACE] {
                sum = sum.saturating_add(row(simd, self.table, at(context, lane)));
            }
            *sums = *sum;
            // This takes no instruction. Without it the compiler loads more than the registers hold.
            compiler_fence(Ordering::SeqCst);
        }
        if self.planes.has_squares {
            for (lane, sums) in sums.iter_mut().enumerate() {
                let near = row(simd, self.table, at(SQUARES.start, lane));
                let far = row(simd, self.table, at(SQUARES.start + 1, lane));
                *sums = *near.saturating_add(far).saturating_add(*sums);
            }
        }
    }
}

#[repr(align(64))]
struct AlignedSums([GroupSums; 2]);

#[inline(always)]
fn row<S: Simd>(simd: S, table: &[u8; TABLE], number: u16) -> u8x32<S> {
    u8x32::from_slice(simd, &table[usize::from(number) * (SYMBOLS / SCALE as usize)..][..SYMBOLS])
}

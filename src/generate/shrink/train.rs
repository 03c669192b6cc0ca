//! Fitting a model to a sample of a pack, by gradient descent.
//!
//! It uses only basic arithmetic in a fixed order, so the same pack always gets the same model.

use std::cmp::Reverse;
use std::io;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::encode::inverse;
use super::encode::page::PageContexts;
use super::encode::planes::SymbolTable;
use super::sample::{Sample, SampledChunk};
use crate::format::Layout;
use crate::format::codec::modelled::contexts::{Contexts, ESCAPE, PackLabels, ROWS, SYMBOLS};
use crate::format::codec::modelled::probabilities::UNIT;
use crate::processor::{Processor, vectorised};

/// The most bits by which the first value moves a weight. It falls evenly to nothing at the last.
const FIRST_RATE: f32 = 0.2;
const ZSTD_LEVEL: i32 = 9;
/// So many chunks have their contexts worked out at a time, by all threads.
const BATCH: usize = 128;
/// So many chunks give a value each in turn. Their steps are worked out before any is taken, so
/// that one need not wait for another.
const INTERLEAVED: usize = 8;

/// One context's weight for each symbol, in bits.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bits([f32; SYMBOLS]);

/// The values of one chunk, as ranks, and their contexts.
struct Examples {
    ranks: Vec<u8>,
    contexts: Vec<Contexts>,
}

/// The model section for the pack that a sample is of.
pub(super) fn train(layout: &Layout, Sample(chunks): &Sample, processor: Processor) -> io::Result<Vec<u8>> {
    let mut counts = [0usize; 256];
    chunks.iter().flat_map(|chunk| &chunk.values).for_each(|&value| counts[usize::from(value)] += 1);
    let mut ranking: [u8; 256] = std::array::from_fn(|value| value as u8);
    ranking.sort_by_key(|&value| Reverse(counts[usize::from(value)]));
    let count = |rank: usize| counts[usize::from(ranking[rank])];
    let rare = (ESCAPE..256).map(|rank| (255 * count(rank) / count(ESCAPE).max(1)) as u8);

    let (rank_of, labels) = (inverse(&ranking), &PackLabels::new(layout));
    let (symbols, new_finder) = (SymbolTable::new(&rank_of), || PageContexts::new(layout, labels, processor));
    let examples_of = |finder: &mut PageContexts, SampledChunk { page, start, values }: &SampledChunk| {
        let ranks: Vec<u8> = values.iter().map(|&value| rank_of[usize::from(value)]).collect();
        let mut contexts = Vec::new();
        if finder.open(*page, *start..start + values.len()).is_some() {
            let planes = finder.chunk(&symbols, *start, values);
            contexts.extend((0..values.len()).map(|place| planes.contexts(place)));
        }
        Examples { ranks, contexts }
    };
    let (mut weights, mut left) = (vec![Bits([0.0; SYMBOLS]); ROWS], chunks.len());
    for batch in chunks.chunks(BATCH) {
        for examples in
            batch.par_iter().map_init(new_finder, examples_of).collect::<Vec<_>>().chunks(INTERLEAVED)
        {
            let rate = FIRST_RATE * left as f32 / chunks.len() as f32;
            vectorised!(processor, |simd| learn(simd, &mut weights, examples, rate));
            left -= examples.len();
        }
    }
    let round = |weight: f32| ((weight * f32::from(UNIT)).round() as i8).cast_unsigned();
    let weights = weights.iter().flat_map(|row| row.0).map(round);
    zstd::bulk::compress(&Vec::from_iter(ranking.into_iter().chain(rare).chain(weights)), ZSTD_LEVEL)
}

/// Goes through the examples of some chunks in turn, and moves the weights of their contexts towards the
/// symbol that came and away from those expected.
#[inline(always)]
fn learn(simd: impl Simd, weights: &mut [Bits], chunks: &[Examples], rate: f32) {
    let mut steps = vec![Bits([0.0; SYMBOLS]); chunks.len()];
    for place in 0..chunks.iter().map(|chunk| chunk.contexts.len()).max().unwrap_or(0) {
        for (Bits(step), chunk) in steps.iter_mut().zip(chunks) {
            let Some(contexts) = chunk.contexts.get(place) else { continue };
            let mut sums = weights[usize::from(contexts[0])].0;
            contexts[1..].iter().for_each(|&context| add(&mut sums, &weights[usize::from(context)].0));
            step.iter_mut().zip(sums).for_each(|(frequency, sum)| *frequency = about_exp2(sum));
        }
        for (Bits(step), chunk) in steps.iter_mut().zip(chunks) {
            let Some(&rank) = chunk.ranks.get(place) else { continue };
            let scale = -rate / total(simd, step);
            step.iter_mut().for_each(|frequency| *frequency *= scale);
            step[usize::from(rank).min(ESCAPE)] += rate;
        }
        for (&Bits(step), chunk) in steps.iter().zip(chunks) {
            let Some(contexts) = chunk.contexts.get(place) else { continue };
            contexts.iter().for_each(|&context| add(&mut weights[usize::from(context)].0, &step));
        }
    }
}

/// Floats are only added in the order written, so lanes have to be spelt out.
#[inline(always)]
fn total<S: Simd>(simd: S, frequencies: &[f32; SYMBOLS]) -> f32 {
    let [a, b, c, d, e, f, g, h]: [f32x4<S>; 8] =
        std::array::from_fn(|four| f32x4::from_slice(simd, &frequencies[4 * four..][..4]));
    let [a, b, c, d] = (((a + b) + (c + d)) + ((e + f) + (g + h))).to_array();
    (a + c) + (b + d)
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], more: &[f32; N]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// Exact at whole numbers and straight between them, like the coder's frequencies: the power is moved
/// from the mantissa of a float into its exponent.
#[inline(always)]
fn about_exp2(power: f32) -> f32 {
    f32::from_bits((power.clamp(-40.0, 40.0) + (256.0 + 127.0)).to_bits() << 9 >> 1)
}

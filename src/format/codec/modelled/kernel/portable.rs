//! The frequencies in plain code, for any processor.

use super::{Contexts, Costs, Extension, Frequencies, Interval, ROWS, Vectors};
use crate::format::codec::modelled::contexts::SYMBOLS;
use crate::format::codec::modelled::probabilities::{LEAST, MOST};

#[inline(always)]
pub(super) fn run<T>(work: impl FnOnce(Vectors) -> T) -> T {
    work(Vectors(Extension::Portable))
}

#[inline(always)]
pub(super) fn interval(Frequencies(frequencies): &Frequencies, symbol: usize) -> Interval {
    Interval::of(frequencies, symbol)
}

#[inline(always)]
pub(super) fn frequencies(costs: &[Costs; ROWS], contexts: &Contexts) -> Frequencies {
    // Adding this to a whole float leaves the number in its low bits.
    const WHOLE: f32 = (1 << 23) as f32;
    let mut sums = [0; SYMBOLS];
    for &context in contexts {
        sums.iter_mut().zip(&costs[usize::from(context)].0).for_each(|(sum, cost)| *sum += cost);
    }
    let least = sums.iter().fold(i16::MAX, |least, &sum| least.min(sum));
    let mut frequencies = [0; SYMBOLS];
    for (frequency, sum) in frequencies.iter_mut().zip(sums) {
        let half = (MOST - (sum - least)).max(LEAST).cast_unsigned();
        *frequency = (f32::from_bits(u32::from(half) << 16) + WHOLE).to_bits() - WHOLE.to_bits();
    }
    Frequencies(frequencies)
}

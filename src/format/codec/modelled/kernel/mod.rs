//! The frequencies of a value's symbols, for each kind of processor.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use super::contexts::{Contexts, ROWS};
use super::probabilities::{Costs, Frequencies, Interval};
use crate::format::codec::vectors::{Vectors, dispatch};
use crate::processor::Extension;

impl Vectors {
    /// Runs `work` with the instructions enabled, and gives them to it as a constant. Both reach only
    /// code that is inlined into it, which is why the codec's loops are `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run_modelled<T>(self, work: impl FnOnce(Vectors) -> T) -> T {
        dispatch!(self, run(work))
    }

    /// The frequencies that some contexts give together.
    #[inline(always)]
    pub(crate) fn frequencies(self, costs: &[Costs; ROWS], contexts: &Contexts) -> Frequencies {
        dispatch!(self, frequencies(costs, contexts))
    }

    /// See [`Interval::of`].
    #[inline(always)]
    pub(crate) fn interval(self, frequencies: &Frequencies, symbol: usize) -> Interval {
        dispatch!(self, interval(frequencies, symbol))
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn every_kind_of_vector_gives_the_frequencies_that_the_format_defines() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut costs: Box<[Costs; ROWS]> = vec![Costs::new(&[0; _]); ROWS].try_into().ok().unwrap();
        for round in 0..2000 {
            let weights: [[i8; 32]; 8] = from_fn(|_| {
                from_fn(|symbol| match round {
                    0 => [i8::MIN, i8::MAX][symbol % 2],
                    _ => random.i8(..) >> (round % 8),
                })
            });
            let contexts: Contexts = from_fn(|context| 500 * context as u16 + random.u16(..500));
            for (context, weights) in contexts.into_iter().zip(weights) {
                costs[usize::from(context)] = Costs::new(&weights.map(i8::cast_unsigned));
            }
            let sums: [i32; 32] = from_fn(|symbol| weights.iter().map(|row| i32::from(row[symbol])).sum());
            let exponents = sums.map(|sum| (sum - sums.iter().max().unwrap() + 128).max(0) as u32);
            let right = exponents.map(|exponent| (8 + exponent % 8) << (exponent / 8));
            for vectors in Vectors::available() {
                let frequencies = vectors.frequencies(&costs, &contexts);
                assert_eq!(frequencies.0, right, "{vectors:?}");
                assert!(
                    (0..32)
                        .all(|symbol| vectors.interval(&frequencies, symbol) == Interval::of(&right, symbol))
                );
            }
        }
    }
}

//! Running the modelled codec with the widest vectors that the processor has.
//!
//! Its loops are compiled once for each kind of processor. Only the odds are spelt out for each.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;

use crate::processor::Extension;

use super::clues::{Clues, ROWS};
use super::odds::{self, Costs, Interval, Shares};

/// Vector instructions that this processor has: it is made only from what was detected.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vectors(Extension);

impl Vectors {
    pub(crate) fn chosen() -> Vectors {
        Vectors(Extension::chosen())
    }

    #[cfg(test)]
    pub(crate) fn available() -> impl Iterator<Item = Vectors> {
        Extension::available().map(Vectors)
    }

    /// Runs `work` with the instructions enabled. That only reaches code that is inlined into it,
    /// which is why the codec's inner functions and closures are `#[inline(always)]`. `work` gets `self`
    /// back as a constant, so that no choice is left in its loops.
    #[inline(always)]
    pub(super) fn run<T>(self, work: impl FnOnce(Vectors) -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx512 => unsafe {
                avx512::enabled(
                    #[inline(always)]
                    || work(Vectors(Extension::Avx512)),
                )
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx2 => unsafe {
                crate::processor::with_avx2(
                    #[inline(always)]
                    || work(Vectors(Extension::Avx2)),
                )
            },
            Extension::Portable => work(Vectors(Extension::Portable)),
        }
    }

    /// See [`odds::shares`].
    #[inline(always)]
    pub(super) fn shares(self, costs: &[Costs; ROWS], clues: &Clues) -> Shares {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx512 => unsafe { avx512::shares(costs, clues) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx2 => unsafe { avx2::shares(costs, clues) },
            Extension::Portable => odds::shares(costs, clues),
        }
    }

    /// See [`Interval::of`].
    #[inline(always)]
    pub(super) fn interval(self, shares: &Shares, symbol: usize) -> Interval {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx512 => unsafe { avx512::interval(shares, symbol) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the features were detected.
            Extension::Avx2 => unsafe { avx2::interval(shares, symbol) },
            Extension::Portable => Interval::of(&shares.0, symbol),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn every_kind_of_vector_gives_the_shares_that_the_format_defines() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut costs: Box<[Costs; ROWS]> = vec![Costs::new(&[0; _]); ROWS].try_into().ok().unwrap();
        for round in 0..2000 {
            let weights: [[i8; 32]; 8] = from_fn(|_| {
                from_fn(|symbol| match round {
                    0 => [i8::MIN, i8::MAX][symbol % 2],
                    _ => random.i8(..) >> (round % 8),
                })
            });
            let clues: Clues = from_fn(|clue| 500 * clue as u16 + random.u16(..500));
            for (clue, weights) in clues.into_iter().zip(weights) {
                costs[usize::from(clue)] = Costs::new(&weights.map(i8::cast_unsigned));
            }
            let sums: [i32; 32] = from_fn(|symbol| weights.iter().map(|row| i32::from(row[symbol])).sum());
            let exponents = sums.map(|sum| (sum - sums.iter().max().unwrap() + 128).max(0) as u32);
            let right = exponents.map(|exponent| (8 + exponent % 8) << (exponent / 8));
            for vectors in Vectors::available() {
                let shares = vectors.shares(&costs, &clues);
                assert_eq!(shares.0, right, "{vectors:?}");
                assert!(
                    (0..32).all(|symbol| vectors.interval(&shares, symbol) == Interval::of(&right, symbol))
                );
            }
        }
    }
}

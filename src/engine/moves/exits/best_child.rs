//! Making a block's exits in every lane of some vectors: shuffle each child's bytes and take the maximum.

use crate::engine::kernel::{Kernel, LANES, window_or_zeros};
use crate::engine::layout::Spot;
use crate::engine::moves::compile::CompiledMoves;

/// This many vectors of a block are worked on together, which is what the registers hold.
const TOGETHER: usize = 4;

/// The 64 bytes from an offset on. Arrays of blocks have that many to spare at their end.
#[inline(always)]
pub(crate) fn window(bytes: &[u8], at: usize) -> &[u8; LANES] {
    bytes[at..at + LANES].try_into().expect("the slice has the length of a vector")
}

/// A route, and the bytes from the start of the child on.
pub(crate) type RoutedChild<'a> = (u32, &'a [u8]);

/// Some moves of a block, each with its route and its child.
#[derive(Clone, Copy)]
pub(crate) struct RoutedChildren<'a, 'b> {
    /// Those that need no shuffle.
    pub(crate) unshuffled: &'a [RoutedChild<'b>],
    pub(crate) shuffled: &'a [RoutedChild<'b>],
}

impl RoutedChildren<'_, '_> {
    /// Calls `done` with the number of each spot and the best child in its vector.
    #[inline(always)]
    pub(crate) fn best<K: Kernel>(
        self,
        (k, compiled): (K, &CompiledMoves<K>),
        spots: &[Spot],
        mut done: impl FnMut(usize, K::Vector),
    ) {
        let mut best = [k.splat(0); TOGETHER];
        for (first, spots) in (0..).step_by(TOGETHER).zip(spots.chunks(TOGETHER)) {
            match *spots {
                [a] => best[..1].copy_from_slice(&self.best_of((k, compiled), [a])),
                [a, b] => best[..2].copy_from_slice(&self.best_of((k, compiled), [a, b])),
                [a, b, c] => best[..3].copy_from_slice(&self.best_of((k, compiled), [a, b, c])),
                _ => best = self.best_of((k, compiled), [spots[0], spots[1], spots[2], spots[3]]),
            }
            for (number, &best) in (first..).zip(&best[..spots.len()]) {
                done(number, best);
            }
        }
    }

    #[inline(always)]
    fn best_of<K: Kernel, const N: usize>(
        self,
        (k, compiled): (K, &CompiledMoves<K>),
        spots: [Spot; N],
    ) -> [K::Vector; N] {
        let mut best = [k.splat(0); N];
        for &(route, child) in self.unshuffled {
            let route = compiled.route(route);
            for (best, spot) in best.iter_mut().zip(spots) {
                *best = k.max(*best, k.load(window_or_zeros(child, route.first_read(spot) as usize)));
            }
        }
        for &(route, child) in self.shuffled {
            let route = compiled.route(route);
            for (best, spot) in best.iter_mut().zip(spots) {
                route.reads(
                    spot,
                    #[inline(always)]
                    |at, shuffle| *best = k.pull(*best, window_or_zeros(child, at as usize), shuffle),
                );
            }
        }
        best
    }
}

//! Checkmates and stalemates: the sum over every king pair and every occupancy around it.

mod no_moves;
mod occupancy;
mod product;
mod product_sum;

use std::sync::atomic::{AtomicUsize, Ordering};

use ethnum::U256;

use super::kings::{self, Case};
use super::material_index::MaterialIndex;
use super::piece_set::PieceSet;
use crate::Result;
use crate::chess::{Board, PawnRanks, SquareSet};
use crate::error::Limit;
use crate::index::subsets::choose;
use crate::observer::{Meter, Observer};
use occupancy::Occupancy;
use product::{Product, SLOTS};
use product_sum::ProductSum;

/// The most men, kings included.
pub(super) const MOST_MEN: usize = SLOTS + 2;
/// Weeks of one core's time.
const MOST_OCCUPANCIES: u128 = 1_000_000_000_000;
const REPORTED_AT_ONCE: u64 = 4096;

/// A count of positions without a move.
pub(super) struct TerminalCount<'a> {
    /// Whether it is of checkmates, or else of stalemates.
    pub(super) in_check: bool,
    pub(super) board: Board,
    /// The squares from which a white pawn may step twice.
    pub(super) double_step: SquareSet,
    pub(super) pawn_ranks: PawnRanks,
    pub(super) pieces: PieceSet,
    pub(super) index: &'a MaterialIndex,
}

/// About how many occupancies have one of these numbers of men, kings included.
///
/// # Errors
/// [`Error::Limit`](crate::Error::Limit) if they cannot be counted.
pub(super) fn occupancies(board: Board, levels: &[usize]) -> Result<u64> {
    let pairs = kings::king_pairs(board, true) as u128;
    let occupancies: u128 =
        levels.iter().map(|men| pairs * u128::from(choose(board.area() - 2, men - 2))).sum();
    match levels.iter().copied().max().unwrap_or(0) {
        men if men > MOST_MEN => Err(Limit::CountedMen { board, men, most: MOST_MEN }.into()),
        men if occupancies > MOST_OCCUPANCIES => {
            Err(Limit::Occupancies { board, men, most: MOST_OCCUPANCIES }.into())
        }
        _ => Ok(occupancies as u64),
    }
}

impl TerminalCount<'_> {
    /// The unique positions in each material with one of these numbers of men; 0 in the others.
    pub(super) fn take(&self, levels: &[usize], observer: &dyn Observer) -> Result<Vec<U256>> {
        occupancies(self.board, levels)?;
        let cases = kings::cases(self.board, !(self.pieces & PieceSet::PAWNS).is_empty());
        let plain = cases.iter().filter(|case| !case.is_reflected()).count() as u64;
        let total = levels.iter().map(|men| plain * choose(self.board.area() - 2, men - 2)).sum();
        let meter = Meter::new(observer, total, "square sets");

        let mut sums = vec![0; self.index.len()];
        for &men in levels {
            meter.stage(format!("{men} men"));
            // One sum a thread, since a sum is the cheaper the more products it can merge.
            let next = AtomicUsize::new(0);
            let parts = rayon::broadcast(|_| {
                let mut sum = ProductSum::new(self.index, men - 2);
                while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed))
                    && meter.go_on().is_ok()
                {
                    self.count(case, men - 2, &mut sum, &meter);
                }
                sum.finish()
            });
            meter.go_on()?;
            for part in parts {
                sums[self.index.level(men - 2)].iter_mut().zip(part).for_each(|(sum, more)| *sum += more);
            }
        }
        let divisor = i128::from(kings::divisor(self.board));
        Ok(sums.into_iter().map(|sum| U256::new((sum / divisor) as u128)).collect())
    }

    fn count(&self, case: &Case, men: usize, sum: &mut ProductSum<'_>, meter: &Meter) {
        let mut done = 0;
        Occupancy::each(self, case, men, &mut |occupancy| {
            let sink = |product: &Product, sign: i64| sum.add(occupancy, product, sign * case.weight);
            match self.in_check {
                true => no_moves::checkmates(occupancy, sink),
                false => no_moves::stalemates(occupancy, sink),
            }
            done += u64::from(!case.is_reflected());
            if done == REPORTED_AT_ONCE {
                meter.advance(std::mem::take(&mut done));
                return meter.go_on().is_ok();
            }
            true
        });
        meter.advance(done);
    }
}

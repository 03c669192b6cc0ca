//! Checkmates and stalemates: the sum over every king pair and every crowd around it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use ethnum::U256;

use super::contents::Contents;
use super::crowd::Crowd;
use super::kings::{self, Case};
use super::ledger::Ledger;
use super::product::{Product, SLOTS};
use super::tally::Tally;
use super::trap;
use crate::chess::{Board, PawnRanks};
use crate::index::subsets::choose;
use crate::progress::Progress;
use crate::{Error, Result};

/// The most men, kings included.
pub(super) const MOST_MEN: usize = SLOTS + 2;
/// Weeks of one core's time.
const MOST_CROWDS: u128 = 1_000_000_000_000;
const CROWDS_A_REPORT: u64 = 4096;

/// How a game has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Checkmate,
    Stalemate,
}

/// A count of ended games.
pub(super) struct Census<'a> {
    pub(super) ending: Ending,
    pub(super) board: Board,
    pub(super) pawn_ranks: PawnRanks,
    pub(super) contents: Contents,
    pub(super) ledger: &'a Ledger,
}

/// About how many crowds have one of these numbers of men, kings included.
///
/// # Errors
/// [`Error::Limit`] if they cannot be counted.
pub(super) fn crowds(board: Board, levels: &[usize]) -> Result<u64> {
    let pairs = kings::king_pairs(board, true) as u128;
    let crowds: u128 = levels.iter().map(|men| pairs * u128::from(choose(board.area() - 2, men - 2))).sum();
    let most = levels.iter().copied().max().unwrap_or(0);
    let limit = match () {
        () if most > MOST_MEN => format!("{MOST_MEN} men"),
        () if crowds > MOST_CROWDS => format!("{MOST_CROWDS:e} sets of occupied squares"),
        () => return Ok(crowds as u64),
    };
    Err(Error::Limit(format!(
        "{most} men on {board} are past the limit for checkmates and stalemates, {limit}; use fewer men"
    )))
}

impl Ending {
    /// A rough guess at one core's time for exactly this many men, kings included.
    pub(super) fn cost(self, board: Board, men: usize, by_table: bool) -> Duration {
        let Ok(crowds) = crowds(board, &[men]) else { return Duration::MAX };
        // Fitted to runs on 3x4, 4x4, 5x5 and 8x8.
        let others = (men - 2) as f64;
        let a_man_by_table: f64 = if self == Ending::Checkmate { 1.55 } else { 1.3 };
        let a_crowd = 5e-8 * others.powf(2.7) * if by_table { a_man_by_table.powf(others) } else { 1.0 };
        Duration::try_from_secs_f64(crowds as f64 * a_crowd).unwrap_or(Duration::MAX)
    }
}

impl Census<'_> {
    /// The unique positions in each account with one of these numbers of men; 0 in the others.
    pub(super) fn take(&self, levels: &[usize], shown: bool) -> Result<Vec<U256>> {
        crowds(self.board, levels)?;
        let cases = kings::cases(self.board, !(self.contents & Contents::PAWNS).is_empty());
        let plain = cases.iter().filter(|case| !case.is_reflected()).count() as u64;
        let total = levels.iter().map(|men| plain * choose(self.board.area() - 2, men - 2)).sum();
        let progress = if shown { Progress::new(total, "square sets") } else { Progress::hidden() };

        let mut sums = vec![0; self.ledger.len()];
        for &men in levels {
            progress.stage(format!("{men} men"));
            // One tally a thread, since a tally is the cheaper the more products it can merge.
            let next = AtomicUsize::new(0);
            let tallies = rayon::broadcast(|_| {
                let mut tally = Tally::new(self.ledger, men - 2);
                while let Some(case) = cases.get(next.fetch_add(1, Ordering::Relaxed)) {
                    self.count(case, men - 2, &mut tally, &progress);
                }
                tally.finish()
            });
            for tally in tallies {
                sums[self.ledger.level(men - 2)].iter_mut().zip(tally).for_each(|(sum, part)| *sum += part);
            }
        }
        let divisor = i128::from(kings::divisor(self.board));
        Ok(sums.into_iter().map(|sum| U256::new((sum / divisor) as u128)).collect())
    }

    fn count(&self, case: &Case, men: usize, tally: &mut Tally<'_>, progress: &Progress) {
        let mut done = 0;
        Crowd::each(self.board, self.pawn_ranks, self.contents, case, men, &mut |crowd| {
            let sink = |product: &Product, sign: i64| tally.add(crowd, product, sign * case.weight);
            match self.ending {
                Ending::Checkmate => trap::checkmates(crowd, sink),
                Ending::Stalemate => trap::stalemates(crowd, sink),
            }
            done += u64::from(!case.is_reflected());
            if done == CROWDS_A_REPORT {
                progress.advance(std::mem::take(&mut done));
            }
        });
        progress.advance(done);
    }
}

//! Counting a selection's positions, for users of the library.

use std::fmt;
use std::iter::Sum;

use ethnum::U256;

use super::configurations::Configurations;
use super::positions::{Positions, listed};
use crate::machine::{Threads, threads_and_observer};
use crate::{Configuration, Observer, Result, Selection};

/// A number of positions. On large boards it can pass 128 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) U256);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(self) -> Option<u128> {
        self.0.try_into().ok()
    }
}

impl From<u128> for Count {
    fn from(count: u128) -> Count {
        Count(count.into())
    }
}

impl Sum for Count {
    fn sum<I: Iterator<Item = Count>>(counts: I) -> Count {
        Count(counts.map(|Count(count)| count).sum())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Counts the unique positions of a selection exactly, without any table.
///
/// ```
/// use minitb::{Count, Counter, Positions, Selection};
///
/// let all = Selection::through("3x3".parse()?, 9);
/// let by_men = Counter::new(&all).by_men(Positions::Legal)?;
/// assert_eq!(by_men.iter().map(|&(_, count)| count).sum::<Count>(), 54_687_564.into());
/// # Ok::<(), minitb::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Counter<'a> {
    selection: &'a Selection,
    threads: Option<usize>,
    observer: &'a dyn Observer,
}

impl<'a> Counter<'a> {
    /// A counter that works on rayon's current thread pool.
    pub fn new(selection: &'a Selection) -> Counter<'a> {
        Counter { selection, threads: None, observer: &() }
    }

    threads_and_observer!('a);

    /// The number of selected configurations.
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error::Limit) or [`Error::Usage`](crate::Error::Usage) if the
    /// selection makes no sense.
    pub fn configurations(&self) -> Result<Count> {
        self.selection.check()?;
        Ok(Configurations::of(self.selection).count(|_| true).into())
    }

    /// The count for each number of men that the selection has, in rising order.
    ///
    /// # Errors
    /// Those of [`Counter::configurations`], [`Error::Limit`](crate::Error::Limit) at once for work
    /// that would take weeks, and [`Error::Stopped`](crate::Error::Stopped).
    pub fn by_men(&self, positions: Positions) -> Result<Vec<(usize, Count)>> {
        self.selection.check()?;
        let counts =
            Threads::start(self.threads)?.install(|| positions.by_men(self.selection, self.observer))?;
        let all = Configurations::of(self.selection);
        let is_selected = |&(men, _): &(usize, Count)| all.count(|extent| extent.men == men) > 0;
        Ok(counts.into_iter().map(Count).enumerate().filter(is_selected).collect())
    }

    /// The count for each selected configuration, by rising number of men.
    ///
    /// # Errors
    /// Those of [`Counter::by_men`]. Four million configurations are the limit.
    pub fn by_table(&self, positions: Positions) -> Result<Vec<(Configuration, Count)>> {
        self.selection.check()?;
        let (selection, tables) = (self.selection, listed(self.selection)?);
        let count =
            || positions.by_table(selection.collection().rules, selection.pawn_ranks, &tables, self.observer);
        let counts = Threads::start(self.threads)?.install(count)?;
        Ok(tables.into_iter().zip(counts.into_iter().map(Count)).collect())
    }
}

//! Counting each table's positions by value.

use crate::Metric;
use crate::format::{Fingerprint, PositionKeys, Stats, code};
use crate::index::Labels;

/// A table's counters: one for each byte, then the stalemates. The odd length keeps the same
/// counter of different tables out of the same set of the processor's cache.
pub(crate) const COUNTERS: usize = 256 + 8;
const STALEMATES: usize = 256;

/// Neighbouring columns often have the same table and value, and each count would wait for the last. So where
/// the other side has few armies, a table has this many sets of counters, which the columns take in turn.
pub(super) const COPIES: usize = 4;
const FEW_ARMIES: usize = 16;

/// One thread's counts for the tables of a pack, in their order: by the mover's army, then the other's.
#[derive(Default)]
pub(crate) struct Counters {
    counts: Vec<u64>,
    /// That of all the tables together, if it is wanted.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) keys: PositionKeys,
}

fn copies(others: &Labels) -> usize {
    if others.armies().len() < FEW_ARMIES { COPIES.min(others.len()) } else { 1 }
}

impl Counters {
    /// The counters, for the labels of the mover and of the other side.
    #[inline(always)]
    pub(crate) fn of(&mut self, [movers, others]: [&Labels; 2]) -> &mut [u64] {
        if self.counts.is_empty() {
            self.counts = vec![0; movers.armies().len() * others.armies().len() * copies(others) * COUNTERS];
        }
        &mut self.counts
    }

    /// Where the counters begin of the tables in which the mover has this label.
    pub(crate) fn row([movers, others]: [&Labels; 2], mover: usize) -> usize {
        usize::from(movers.owners()[mover]) * others.armies().len() * copies(others) * COUNTERS
    }

    /// How far on from a [`Counters::row`] they begin for this label of the other side.
    pub(crate) fn column(others: &Labels, other: usize) -> usize {
        (usize::from(others.owners()[other]) * copies(others) + other % copies(others)) * COUNTERS
    }

    pub(crate) fn add_stalemate(&mut self, labels: [&Labels; 2], mover: usize, other: usize) {
        self.of(labels)[Counters::row(labels, mover) + Counters::column(labels[1], other) + STALEMATES] += 1;
    }

    /// Adds the counts to each table's figures.
    pub(crate) fn add_to(&self, metric: Metric, all: &mut [Stats]) {
        let per_table = (self.counts.len() / all.len()).max(1);
        for (stats, copies) in all.iter_mut().zip(self.counts.chunks(per_table)) {
            let total = |counter: usize| copies[counter..].iter().step_by(COUNTERS).sum();
            (1..=u8::MAX).for_each(|byte| stats.add(metric, code::value(metric, byte), total(byte.into())));
            stats.add_stalemates(total(STALEMATES));
        }
    }
}

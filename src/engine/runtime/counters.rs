//! Counting each table's positions by value.

use crate::Metric;
use crate::format::{Fingerprint, Layout, PositionKeys, Stats, code};

/// A table's counters: one for each byte, then the stalemates. The odd length keeps the same
/// counter of different tables out of the same set of the processor's cache.
pub(crate) const COUNTERS: usize = 256 + 8;
const STALEMATES: usize = 256;

/// One thread's counts for the tables of a pack, in their order: by the mover's army, then the other's.
pub(crate) struct Counters {
    pub(crate) counts: Vec<u64>,
    /// That of all the tables together, if it is wanted.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) keys: PositionKeys,
}

impl Counters {
    pub(crate) fn new(tables: usize) -> Counters {
        Counters {
            counts: vec![0; tables * COUNTERS],
            fingerprint: Fingerprint::default(),
            keys: PositionKeys::default(),
        }
    }

    /// Where the counters begin of the tables in which the mover has this label.
    pub(crate) fn row(layout: &Layout, mover: usize) -> usize {
        usize::from(layout.movers.owners()[mover]) * layout.others.armies().len() * COUNTERS
    }

    /// How far on from a [`Counters::row`] they begin for this label of the other side.
    pub(crate) fn column(layout: &Layout, other: usize) -> usize {
        usize::from(layout.others.owners()[other]) * COUNTERS
    }

    pub(crate) fn add_stalemate(&mut self, layout: &Layout, mover: usize, other: usize) {
        self.counts[Counters::row(layout, mover) + Counters::column(layout, other) + STALEMATES] += 1;
    }

    /// Adds the counts to each table's figures.
    pub(crate) fn add_to(&self, metric: Metric, all: &mut [Stats]) {
        for (stats, counters) in all.iter_mut().zip(self.counts.chunks(COUNTERS)) {
            (1..=u8::MAX)
                .for_each(|byte| stats.add(metric, code::value(metric, byte), counters[usize::from(byte)]));
            stats.add_stalemates(counters[STALEMATES]);
        }
    }
}

//! The fingerprints of the levels that have been proved, which ship with the program.
//!
//! They are only ever compared with. A match shortens no check, and proves nothing.

use crate::Fingerprint;
use crate::chess::Collection;
use crate::error::Failure;

const SHIPPED: &str = include_str!("../../../tables/fingerprints.tsv");

/// The fingerprint of all tables of a board with one number of men, beside the shipped one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LevelFingerprint {
    pub(crate) men: usize,
    pub(crate) ours: Fingerprint,
    pub(crate) shipped: Option<Fingerprint>,
}

impl LevelFingerprint {
    pub(crate) fn new(tables: Collection, men: usize, ours: Fingerprint) -> LevelFingerprint {
        LevelFingerprint { men, ours, shipped: shipped(tables, men) }
    }

    /// The error for a level that differs from the shipped one.
    pub(crate) fn problem(self) -> Option<Failure> {
        let shipped = self.shipped.filter(|&shipped| shipped != self.ours)?;
        Some(Failure::Level(self.men, self.ours, shipped))
    }
}

/// A row begins with a board for DTM, and otherwise with a board and a metric: `4x4 WDL`.
pub(crate) fn shipped(tables: Collection, men: usize) -> Option<Fingerprint> {
    let start = format!("{tables}\t{men}\t");
    SHIPPED.lines().find_map(|row| row.strip_prefix(&start)?.parse().ok())
}

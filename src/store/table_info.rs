//! What a folder holds of one table.

use super::pack::Pack;
use crate::format::Stats;
use crate::{Configuration, PawnRanks, Result};

/// What a folder holds of one table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableInfo {
    /// The table's material.
    pub configuration: Configuration,
    /// Which positions it covers.
    pub pawn_ranks: PawnRanks,
    /// Its figures.
    pub stats: Stats,
    /// Its share of the bytes on disk.
    pub bytes: u64,
}

impl TableInfo {
    /// Whether some positions of the configuration are left out.
    pub(crate) fn is_partial(&self) -> bool {
        self.pawn_ranks < PawnRanks::All && self.configuration.pawns() > 0
    }
}

/// A pack's tables, which share its bytes by their numbers of positions.
pub(super) fn tables_of(pack: &Pack) -> Result<Vec<TableInfo>> {
    let (all, pawn_ranks) = (pack.stats()?, pack.contents().pawn_ranks);
    let weight = |stats: &Stats| u128::from(stats.legal()) + 1;
    let (mut weight_left, mut bytes_left) = (all.iter().map(weight).sum::<u128>(), pack.bytes());
    let info = |(configuration, stats): (Configuration, Stats)| {
        let bytes = (u128::from(bytes_left) * weight(&stats) / weight_left) as u64;
        (weight_left, bytes_left) = (weight_left - weight(&stats), bytes_left - bytes);
        TableInfo { configuration, pawn_ranks, stats, bytes }
    };
    Ok(pack.contents().tables().zip(all).map(info).collect())
}

//! What a folder holds of one table.

use super::pack::Pack;
use crate::format::{Stats, TableSet};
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
    /// Its share of the bytes on disk, or of those that it took until it was discarded.
    pub bytes: u64,
}

impl TableInfo {
    /// Whether some positions of the configuration are left out.
    pub(crate) fn is_partial(&self) -> bool {
        self.pawn_ranks < PawnRanks::All && self.configuration.pawns() > 0
    }
}

pub(super) fn tables_of(pack: &Pack) -> Result<Vec<TableInfo>> {
    Ok(sharing(pack.contents(), pack.stats()?, pack.bytes()))
}

/// The tables of a pack with these figures, which share its bytes by their numbers of positions.
pub(super) fn sharing(contents: &TableSet, all: Vec<Stats>, bytes: u64) -> Vec<TableInfo> {
    let pawn_ranks = contents.pawn_ranks;
    let weight = |stats: &Stats| u128::from(stats.legal()) + 1;
    let (mut weight_left, mut bytes_left) = (all.iter().map(weight).sum::<u128>(), bytes);
    let info = |(configuration, stats): (Configuration, Stats)| {
        let bytes = (u128::from(bytes_left) * weight(&stats) / weight_left) as u64;
        (weight_left, bytes_left) = (weight_left - weight(&stats), bytes_left - bytes);
        TableInfo { configuration, pawn_ranks, stats, bytes }
    };
    contents.tables().zip(all).map(info).collect()
}

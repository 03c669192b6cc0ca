//! What a folder already has.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::Batch;
use crate::format::TableSet;
use crate::store::Pack;
use crate::{Configuration, PawnRanks};

/// Some tables, each with the most pawn ranks that it is there for.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Holdings(FxHashMap<Configuration, PawnRanks>);

impl Holdings {
    pub(crate) fn add(&mut self, tables: impl Iterator<Item = Configuration>, ranks: PawnRanks) {
        for table in tables {
            self.0.entry(table).and_modify(|best| *best = ranks.max(*best)).or_insert(ranks);
        }
    }

    /// Adds all that a batch writes.
    pub(crate) fn add_all(&mut self, batch: &Batch) {
        self.add(batch.tables_written(), batch.lead.pawn_ranks);
    }

    pub(crate) fn has(&self, table: Configuration, ranks: PawnRanks) -> bool {
        self.0.get(&table) >= Some(&ranks)
    }

    /// Whether it has all that a batch writes.
    pub(crate) fn has_all(&self, batch: &Batch) -> bool {
        batch.tables_written().all(|table| self.has(table, batch.lead.pawn_ranks))
    }
}

/// The sound packs of some classes.
#[derive(Default)]
pub(crate) struct FolderSurvey {
    pub(crate) packs: Vec<Arc<Pack>>,
    /// Their tables, in any form, and those that the run need not discard again.
    pub(crate) held: Holdings,
    /// Without the packs that the engine cannot read, even once they are restored.
    pub(crate) stored: Holdings,
    /// The tables that another metric has, if this one is WDL.
    pub(crate) convertible: Holdings,
    /// The held tables that have only a summary.
    pub(crate) discarded: FxHashSet<Configuration>,
    /// The tables of that level with a pack whose proof is still to come.
    pub(crate) unproved: FxHashSet<Configuration>,
}

impl FolderSurvey {
    pub(crate) fn of(packs: Vec<Arc<Pack>>) -> FolderSurvey {
        let (mut held, mut stored) = (Holdings::default(), Holdings::default());
        for (pack, contents) in packs.iter().map(|pack| (pack, pack.contents())) {
            held.add(contents.tables(), contents.pawn_ranks);
            if pack.codec().is_solvers(contents.metric) {
                stored.add(contents.tables(), contents.pawn_ranks);
            }
        }
        FolderSurvey { packs, held, stored, ..FolderSurvey::default() }
    }

    /// Adds the tables of a pack that was proved and discarded.
    pub(crate) fn add_discarded(&mut self, tables: &TableSet) {
        self.discarded.extend(tables.tables().filter(|&table| !self.held.has(table, tables.pawn_ranks)));
        self.held.add(tables.tables(), tables.pawn_ranks);
    }
}

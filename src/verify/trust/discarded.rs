//! Tables of which only a summary is left. The [`Ledger`] takes that for one more form of their pack.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Ledger;
use crate::index::Class;
use crate::store::{Inventory, PackSummary};
use crate::{Board, Configuration, PawnRanks, Result, Selection, Tablebase};

impl Ledger {
    /// The summaries that have one of some tables. Of two that have the same table, the first counts.
    pub(super) fn summaries_with(
        &self,
        tablebase: &Tablebase,
        board: Board,
        tables: &FxHashSet<Configuration>,
    ) -> Result<Vec<PackSummary>> {
        let classes: FxHashSet<Class> = tables.iter().copied().map(Class::of).collect();
        let mut all = Vec::new();
        for men in (2..=board.area()).filter(|&men| classes.iter().any(|class| class.men() == men)) {
            all.extend(tablebase.catalog().summaries(board, men, |class| classes.contains(&class))?.0);
        }
        all.retain(|summary| summary.contents.tables().any(|table| tables.contains(&table)));
        Ok(self.best_first(all))
    }

    /// The wanted tables through this many men, with those that were discarded.
    pub(crate) fn inventory(
        &self,
        tablebase: &Tablebase,
        board: Board,
        men: usize,
        wanted: impl Fn(Configuration) -> bool,
    ) -> Result<Inventory> {
        let mut all = tablebase.catalog().inventory(board, men, &wanted)?;
        let mut ranks: FxHashMap<Configuration, PawnRanks> =
            all.tables.iter().map(|table| (table.configuration, table.pawn_ranks)).collect();
        for men in 2..=men {
            let (summaries, mut faults) = tablebase.catalog().summaries(board, men, |_| true)?;
            for table in self.best_first(summaries).into_iter().flat_map(|summary| summary.tables) {
                let name = table.info.configuration;
                if wanted(name) && ranks.get(&name) < Some(&table.info.pawn_ranks) {
                    ranks.insert(name, table.info.pawn_ranks);
                    all.discarded.insert(name, table);
                }
            }
            // A bad summary costs nothing if all wanted tables of its class are known.
            faults.retain(|(class, _)| {
                let level = Selection::of(tablebase.catalog().collection(board)).with_men(men);
                level
                    .into_iter()
                    .any(|table| Class::of(table) == *class && wanted(table) && !ranks.contains_key(&table))
            });
            all.faults.extend(faults.into_iter().map(|(_, fault)| fault));
        }
        Ok(all.listing_discarded())
    }

    /// The same for the tables of a selection, which must be there if it asks for them.
    pub(crate) fn selected(&self, tablebase: &Tablebase, selection: &Selection) -> Result<Inventory> {
        self.inventory(tablebase, selection.board, selection.most_men(), |table| selection.contains(table))?
            .meeting(tablebase, selection)
    }

    /// Those with all pawn ranks first, and then those that have passed here.
    fn best_first(&self, mut summaries: Vec<PackSummary>) -> Vec<PackSummary> {
        summaries.sort_by_cached_key(|summary| {
            (Reverse(summary.contents.pawn_ranks), self.check_of(&summary.pack).is_none())
        });
        summaries
    }
}

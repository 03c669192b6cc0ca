//! DTZ tables that were solved without a limit on moves. They serve under one wherever it cannot have affected them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog::Catalog;
use super::pack::Pack;
use crate::format::TableSet;
use crate::index::Class;
use crate::{Board, Configuration, Result, Rules};

impl Catalog {
    /// The wanted packs without the game's limit that have the same values under it.
    pub(super) fn holding_under_limit(
        &self,
        board: Board,
        men: usize,
        wanted: &dyn Fn(Class) -> bool,
    ) -> Result<Vec<Arc<Pack>>> {
        let tables = self.collection(board);
        if tables.rules.measured_in(tables.metric).move_limit.is_none() {
            return Ok(Vec::new());
        }
        let unlimited = self.under(Rules { move_limit: None, ..tables.rules });
        let mut packs = unlimited.of_men(board, men, wanted)?.packs;
        packs.retain(|pack| unlimited.are_exits_short(pack.contents(), tables.rules));
        Ok(packs)
    }

    /// Whether all that captures and pawn moves lead to from some tables is here, and keeps within the limit of `rules`.
    fn are_exits_short(&self, tables: &TableSet, rules: Rules) -> bool {
        let (ranks, promotions) = (tables.pawn_ranks, tables.promotions());
        let exits = |table: Configuration| table.successors(promotions).skip(usize::from(table.pawns() == 0));
        let mut open = Vec::from_iter(tables.tables().flat_map(exits));
        let (mut seen, mut longest) = (FxHashSet::default(), FxHashMap::default());
        while let Some(table) = open.pop() {
            if self.shared.short.lock().contains(&(rules, ranks, table)) || !seen.insert(table) {
                continue;
            }
            if !longest.contains_key(&table) {
                let packs = self.of_class(tables.board, Class::of(table)).unwrap_or_default().packs;
                for pack in packs.iter().filter(|pack| pack.contents().pawn_ranks >= ranks) {
                    let plies = pack
                        .stats()
                        .unwrap_or_default()
                        .into_iter()
                        .map(|it| it.longest_win().max(it.longest_loss()));
                    longest.extend(pack.contents().tables().zip(plies));
                }
            }
            if longest.get(&table).is_none_or(|&plies| Some(plies) > rules.limit()) {
                return false;
            }
            open.extend(table.successors(promotions));
        }
        self.shared.short.lock().extend(seen.into_iter().map(|table| (rules, ranks, table)));
        true
    }
}

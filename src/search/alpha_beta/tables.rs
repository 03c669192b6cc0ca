//! The leaves of the search: positions in a table, and those with men that cannot mate.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::proved::Proved;
use crate::probe::{split, value_by_rules};
use crate::{
    Board, Configuration, Evaluation, Metric, PawnRanks, Pieces, Position, Result, Role, Tablebase, Value,
};

/// One thread's access to the tables. Asking for one that is missing reads the folders, so it asks once.
#[derive(Clone)]
pub(crate) struct SearchTables {
    /// The tables of each metric, the best first, and their most men.
    tables: Arc<[(Tablebase, usize)]>,
    most_men: usize,
    /// Up to so many men there seem to be all tables, and not only those of some endings.
    whole_men: usize,
    /// Each with whether the position had its pawns on the middle ranks, and whether another game's table could serve.
    missing: FxHashSet<(Metric, Configuration, [bool; 2])>,
}

impl SearchTables {
    fn new(tables: Arc<[(Tablebase, usize)]>, whole_men: usize) -> SearchTables {
        let most_men = tables.iter().map(|&(_, men)| men).max().unwrap_or(0);
        SearchTables { tables, most_men, whole_men, missing: FxHashSet::default() }
    }

    pub(crate) fn of(tablebase: &Tablebase) -> SearchTables {
        let tables = tablebase.metrics().iter().map(|&metric| (tablebase.only(metric), usize::MAX));
        SearchTables::new(tables.collect(), 0)
    }

    /// The same, but it never asks for more men than a board's tables have.
    pub(crate) fn for_board(tablebase: &Tablebase, board: Board) -> Result<SearchTables> {
        let all = tablebase.metrics().iter().map(|&metric| tablebase.only(metric));
        let tables = all.map(|tables| tables.catalog().most_men(board).map(|men| (tables, men)));
        let (tables, mut whole_men) = (tables.collect::<Result<Arc<[_]>>>()?, 0);
        for (tables, most) in tables.iter() {
            whole_men = tables.catalog().whole_men(board, *most)?.max(whole_men);
        }
        Ok(SearchTables::new(tables, whole_men))
    }

    /// The same, as if there were none of more men.
    #[cfg(any(unix, windows))]
    pub(crate) fn through(&self, men: usize) -> SearchTables {
        let tables = self.tables.iter().map(|(tables, most)| (tables.share(), men.min(*most)));
        SearchTables::new(tables.collect(), men.min(self.whole_men))
    }

    pub(super) fn whole_men(&self) -> usize {
        self.whole_men
    }

    pub(crate) fn pieces(&self) -> Pieces {
        self.tables[0].0.pieces()
    }

    /// What the rules or a table say of a position, if either has its result.
    pub(crate) fn evaluate(&mut self, position: &Position) -> Result<Option<Evaluation>> {
        value_by_rules(position).map_or_else(|| self.read(position), |value| Ok(Some(value.into())))
    }

    /// What the material alone says.
    pub(crate) fn by_material(position: &Position) -> Proved {
        let is_bare = |color| position.by_color(color).is_subset(position.by_role(Role::King));
        match position.turn() {
            _ if position.has_insufficient_material() => Proved::exactly(Value::Draw),
            mover if is_bare(mover) => Proved::NOT_WON,
            mover if is_bare(!mover) => Proved::NOT_LOST,
            _ => Proved::NOTHING,
        }
    }

    /// What a table says of a position, if one has it.
    pub(crate) fn by_table(&mut self, position: &Position) -> Result<Option<Proved>> {
        if position.men() > self.most_men {
            return Ok(None);
        }
        // A right to castle takes long to value, and a certificate must spell out the moves of any right.
        let is_strict = self.tables[0].0.is_strict();
        let rights = if is_strict { position.rights() } else { position.castling_rooks() };
        Ok(if rights.is_empty() { self.read(position)?.map(Proved::of) } else { None })
    }

    #[cfg(feature = "page")]
    pub(crate) fn has(&mut self, position: &Position) -> Result<bool> {
        Ok(self.by_table(position)?.is_some())
    }

    fn read(&mut self, position: &Position) -> Result<Option<Evaluation>> {
        let men = position.men();
        for (tables, _) in self.tables.iter().filter(|&&(_, most_men)| men <= most_men) {
            let kind = [PawnRanks::Middle.has(position), tables.may_borrow(position)];
            let table = (tables.metric(), position.configuration(), kind);
            if self.missing.contains(&table) {
                continue;
            } else if let (Some(value), _) = split(tables.value(position))? {
                return Ok(Some(Evaluation::of(tables.metric(), value)));
            }
            self.missing.extend(position.rights().is_empty().then_some(table));
        }
        Ok(None)
    }
}

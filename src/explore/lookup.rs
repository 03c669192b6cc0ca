//! Values by the million: the tables that are asked most are decoded whole, on first use.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::store::LoadedTable;
use crate::{Board, Configuration, PawnRanks, Pieces, Position, Result, TableInfo, Tablebase, Value};

/// Every game drifts to few men, so those tables are held, up to this many positions in all.
const HELD_POSITIONS: u64 = 60_000_000;

pub(super) struct Lookup<'a> {
    tablebase: &'a Tablebase,
    /// A table that fails to load is left to single probes, which name the fault.
    held: FxHashMap<Configuration, OnceLock<Option<LoadedTable>>>,
}

impl<'a> Lookup<'a> {
    pub(super) fn new(tablebase: &'a Tablebase, board: Board) -> Result<Lookup<'a>> {
        let tables = tablebase.tables(board)?;
        let mut lookup = Lookup { tablebase, held: FxHashMap::default() };
        let mut positions = 0;
        for level in tables.chunk_by(|left, right| left.configuration.men() == right.configuration.men()) {
            positions += super::positions(level);
            if positions <= HELD_POSITIONS {
                level.iter().for_each(|table| _ = lookup.hold(table));
            }
        }
        Ok(lookup)
    }

    /// Runs `work` with one more table held.
    pub(super) fn with_held<T>(&mut self, table: &TableInfo, work: impl FnOnce(&Lookup) -> T) -> T {
        let is_new = self.hold(table);
        let outcome = work(self);
        if is_new {
            self.held.remove(&table.configuration);
        }
        outcome
    }

    /// Says whether it added the table. A loaded table must have every position that it is asked.
    fn hold(&mut self, table: &TableInfo) -> bool {
        let is_whole = table.pawn_ranks == PawnRanks::All || table.configuration.pawns() == 0;
        is_whole
            && !self.held.contains_key(&table.configuration)
            && self.held.insert(table.configuration, OnceLock::new()).is_none()
    }

    pub(super) fn pieces(&self) -> Pieces {
        self.tablebase.pieces()
    }

    pub(super) fn value(&self, position: &Position) -> Result<Value> {
        let table = position.configuration();
        let load = || self.tablebase.load(position.board(), table).ok();
        match self.held.get(&table).and_then(|slot| slot.get_or_init(load).as_ref()) {
            Some(loaded) => Ok(loaded.value(position)),
            None => self.tablebase.judge(position),
        }
    }
}

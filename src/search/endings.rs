//! Where the search ends: in a table, or with men that cannot mate.

use rustc_hash::FxHashSet;

use super::proved::Proved;
use crate::{Board, Configuration, Error, PawnRanks, Position, Result, Tablebase, Value};

/// One thread's way to the tables. Asking for one that is missing reads the folders, so it asks once.
#[derive(Clone)]
pub(super) struct Endings<'a> {
    tablebase: &'a Tablebase,
    most_men: usize,
    /// Each with whether the position had its pawns on the middle ranks.
    missing: FxHashSet<(Configuration, bool)>,
}

impl<'a> Endings<'a> {
    pub(super) fn new(tablebase: &'a Tablebase, board: Board) -> Result<Endings<'a>> {
        Ok(Endings {
            tablebase,
            most_men: tablebase.catalog().most_men(board)?,
            missing: FxHashSet::default(),
        })
    }

    /// What the material alone says.
    pub(super) fn by_material(position: &Position) -> Proved {
        let is_bare = |color| position.by_color(color).is_power_of_two();
        match position.turn() {
            _ if position.has_insufficient_material() => Proved::exactly(Value::Draw),
            mover if is_bare(mover) => Proved::NOT_WON,
            mover if is_bare(!mover) => Proved::NOT_LOST,
            _ => Proved::NOTHING,
        }
    }

    /// The value of a position, if a table has it.
    pub(super) fn by_table(&mut self, position: &Position) -> Result<Option<Value>> {
        if position.men() > self.most_men {
            return Ok(None);
        }
        let table = (position.configuration(), PawnRanks::Middle.has(position));
        if self.missing.contains(&table) {
            return Ok(None);
        }
        match self.tablebase.value(position) {
            Err(Error::Missing { .. }) => {
                self.missing.insert(table);
                Ok(None)
            }
            value => value.map(Some),
        }
    }
}

//! Where the search ends: in a table, or with men that cannot mate.

use rustc_hash::FxHashSet;

use super::proved::Proved;
use crate::probe::split;
use crate::{Board, Configuration, Evaluation, Metric, PawnRanks, Position, Result, Tablebase, Value};

/// One thread's way to the tables. Asking for one that is missing reads the folders, so it asks once.
#[derive(Clone)]
pub(super) struct Endings<'a> {
    /// The tables of each metric, the best first, and their most men.
    tables: &'a [(Tablebase, usize)],
    /// Each with whether the position had its pawns on the middle ranks.
    missing: FxHashSet<(Metric, Configuration, bool)>,
}

impl<'a> Endings<'a> {
    pub(super) fn new(tables: &'a [(Tablebase, usize)]) -> Endings<'a> {
        Endings { tables, missing: FxHashSet::default() }
    }

    /// What [`Endings::new`] takes.
    pub(super) fn survey(tablebase: &Tablebase, board: Board) -> Result<Vec<(Tablebase, usize)>> {
        let all = tablebase.metrics().iter().map(|&metric| tablebase.only(metric));
        all.map(|tables| tables.catalog().most_men(board).map(|men| (tables, men))).collect()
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

    /// What a table says of a position, if one has it.
    pub(super) fn by_table(&mut self, position: &Position) -> Result<Option<Proved>> {
        let men = position.men();
        for (tables, _) in self.tables.iter().filter(|&&(_, most_men)| men <= most_men) {
            let table = (tables.metric(), position.configuration(), PawnRanks::Middle.has(position));
            if self.missing.contains(&table) {
                continue;
            } else if let (Some(value), _) = split(tables.value(position))? {
                return Ok(Some(Proved::of(Evaluation::of(tables.metric(), value))));
            }
            self.missing.insert(table);
        }
        Ok(None)
    }
}

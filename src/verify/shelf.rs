//! The tables that a check is about to read, decoded in memory as far as a budget allows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::placements::Placements;
use crate::store::LoadedTable;
use crate::{Board, Configuration, PawnRanks, Pieces, Position, Result, Role, Tablebase, Value};

/// Answers from decoded tables where it has them, and by single probes where it does not.
pub(super) struct Shelf<'a> {
    tablebase: &'a Tablebase,
    loaded: FxHashMap<Configuration, LoadedTable>,
}

impl<'a> Shelf<'a> {
    pub(super) fn empty(tablebase: &'a Tablebase) -> Shelf<'a> {
        Shelf { tablebase, loaded: FxHashMap::default() }
    }

    pub(super) fn pieces(&self) -> Pieces {
        self.tablebase.pieces()
    }

    pub(super) fn value(&self, position: &Position) -> Result<Value> {
        // Whatever fails in bulk is left to a single probe, which names the file or the table.
        match self.loaded.get(&position.configuration()).map(|table| table.find(position)) {
            Some(Ok(value)) => Ok(value),
            _ => self.tablebase.value(position),
        }
    }

    /// Loads what the first of these tables need until `budget` bytes are held, and returns how many
    /// are then served. That is at least one, whose needs may be met only in part.
    pub(super) fn stock(&mut self, board: Board, tables: &[Configuration], budget: u64) -> usize {
        let (mut counted, mut held) = (FxHashSet::default(), 0);
        for (served, &table) in tables.iter().enumerate() {
            if held > budget {
                return served;
            }
            let mut room = budget as f64;
            let mut needs: Vec<_> = [table].into_iter().chain(table.successors(self.pieces())).collect();
            needs.retain(|&need| {
                let left = room - bytes(board, need);
                room = if left >= 0.0 { left } else { room };
                left >= 0.0
            });
            if served == 0 {
                self.loaded.retain(|table, _| needs.contains(table));
            }
            for need in needs {
                let loaded = self.loaded.remove(&need).or_else(|| self.tablebase.load(board, need).ok());
                let Some(loaded) = loaded else { continue };
                let fresh = loaded.allocations().into_iter().filter(|&(address, _)| counted.insert(address));
                held += fresh.map(|(_, bytes)| bytes as u64).sum::<u64>();
                self.loaded.insert(need, loaded);
            }
        }
        tables.len()
    }
}

/// The size of a decoded table: a byte for each way to put the men beside each pair of kings.
fn bytes(board: Board, configuration: Configuration) -> f64 {
    let pairs = Placements { board, configuration, pawn_ranks: PawnRanks::All }.unique_kings().count();
    let (mut ways, mut free) = (pairs as f64, board.area() as f64 - 2.0);
    for army in [configuration.white, configuration.black] {
        for like_men in Role::MEN.into_iter().flat_map(|role| 1..=army.count(role)) {
            ways *= free / like_men as f64;
            free -= 1.0;
        }
    }
    ways
}

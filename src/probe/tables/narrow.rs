//! The statistics of a part of a table.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::scan::scan;
use crate::{Board, Configuration, PawnRanks, Position, Result, Stats, TableInfo, Tablebase, Value};

/// Narrows the figures of complete tables to the positions with pawns on these ranks. The files
/// carry only the figures of the whole, so this reads every position.
pub(crate) fn narrow_stats(
    tablebase: &Tablebase,
    board: Board,
    tables: &mut [TableInfo],
    ranks: PawnRanks,
) -> Result<()> {
    let is_wider = |table: &&mut TableInfo| table.pawn_ranks > ranks && table.configuration.pawns() > 0;
    let mut wider: Vec<&mut TableInfo> = tables.iter_mut().filter(is_wider).collect();
    let names: Vec<Configuration> = wider.iter().map(|table| table.configuration).collect();
    let counts: FxHashMap<_, Mutex<Stats>> = names.iter().map(|&name| (name, Mutex::default())).collect();
    let count = |position: &Position, value: Value| {
        if ranks.has(position) {
            let stalemates = u64::from(value == Value::Draw && position.is_stalemate());
            let mut stats = counts[&position.configuration()].lock();
            stats.add(tablebase.metric(), if position.is_checkmate() { Value::Loss(0) } else { value }, 1);
            stats.add_stalemates(stalemates);
        }
        Ok(())
    };
    scan(tablebase, board, &names, |_, _| true, count)?;
    for table in &mut wider {
        (table.stats, table.pawn_ranks) = (counts[&table.configuration].lock().clone(), ranks);
    }
    Ok(())
}

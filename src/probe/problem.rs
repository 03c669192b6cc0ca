//! A mate as a composer sees it: its keys and its duals.

use rustc_hash::FxHashSet;

use crate::{Move, Position, Result, Tablebase, Value, Wdl};

/// The value after a move that keeps a win or a loss, for the other side.
pub(super) fn one_ply_on(value: Value) -> Value {
    (-Wdl::from(value)).after(value.plies().unwrap_or(0).saturating_sub(1))
}

/// The moves that keep a position's value. Each is looked up only when the one before it is taken.
pub(crate) fn best_moves(
    tablebase: &Tablebase,
    position: &Position,
    value: Value,
) -> impl Iterator<Item = Result<Move>> {
    let is_best = move |played: Move| match position.play(played) {
        after if value == Value::Win(1) && !tablebase.metric().ends_with(played.effect()) => {
            Ok(after.is_checkmate())
        }
        after => {
            Ok(tablebase.metric().move_value(played.effect(), tablebase.judge(&after)?, after.rules())
                == value)
        }
    };
    let best = move |played| is_best(played).map(|is_best: bool| is_best.then_some(played)).transpose();
    position.legal_moves(tablebase.pieces()).filter_map(best)
}

/// The best move, if there is exactly one.
pub(crate) fn only_best_move(
    tablebase: &Tablebase,
    position: &Position,
    value: Value,
) -> Result<Option<Move>> {
    let mut best = best_moves(tablebase, position, value);
    let first = best.next().transpose()?;
    Ok(if best.next().transpose()?.is_none() { first } else { None })
}

/// Whether the winner has just one fastest move: now, and up to the mate after any longest defences.
pub(crate) fn is_sound(tablebase: &Tablebase, position: &Position, mate: Value) -> Result<bool> {
    let (mut level, mut value) = (FxHashSet::from_iter([*position]), mate);
    while !level.is_empty() {
        let mut next = FxHashSet::default();
        for position in level {
            let Some(key) = only_best_move(tablebase, &position, value)? else { return Ok(false) };
            let after = position.play(key);
            for defence in best_moves(tablebase, &after, one_ply_on(value)) {
                next.insert(after.play(defence?));
            }
        }
        (level, value) = (next, one_ply_on(one_ply_on(value)));
    }
    Ok(true)
}

//! The plain method: checking one position at a time against its successors, read as a probe would.
//!
//! If every position has the value of its best move, all are right: checkmates are seen on the
//! board, and each longer mate rests on shorter ones. A draw cannot hide a mate, because the
//! shortest hidden one would have a move that shows it. DTC and DTZ rest in the same way on shorter
//! distances, and on moves that cannot be taken back. WDL has less; see docs/verifying.md.

pub(super) mod grid;
pub(super) mod positions;

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;
use rayon::prelude::*;

use super::findings::Findings;
use crate::chess::Effect;
use crate::observer::Meter;
use crate::{Color, Position, Result, Role, Tablebase, Value};
use grid::Grid;
use positions::{Kings, TablePositions};

/// Checks every position of a table.
pub(super) fn check_all(tablebase: &Tablebase, table: TablePositions, meter: &Meter) -> Findings {
    let check_kings = |kings: Kings| {
        check_part(tablebase, meter, |checker| {
            let check = |grid: &Grid, counts| checker.check(grid, counts).map_or_else(Break, Continue);
            table.each(kings, check).break_value().map_or(Ok(()), Err)
        })
    };
    let kings: Vec<Kings> = table.unique_kings().collect();
    kings.into_par_iter().map(check_kings).reduce(Findings::default, Findings::merge)
}

/// Checks random positions of a table: the same ones for a seed, whatever else is being checked.
pub(super) fn check_sample(
    tablebase: &Tablebase,
    table: TablePositions,
    size: u64,
    seed: u64,
    meter: &Meter,
) -> Findings {
    const SHARE: u64 = 4096;
    let name = table.configuration.to_string();
    let check_share = |share: u64| {
        let mix = |seed: u64, part: u64| Rng::with_seed(seed).u64(..) ^ part;
        let seed = name.bytes().map(u64::from).chain([share]).fold(seed, mix);
        let mut grids = table.random(Rng::with_seed(seed)).take((size - share * SHARE).min(SHARE) as usize);
        check_part(tablebase, meter, |checker| grids.try_for_each(|grid| checker.check(&grid, true)))
    };
    (0..size.div_ceil(SHARE)).into_par_iter().map(check_share).reduce(Findings::default, Findings::merge)
}

/// What `check` finds before it ends, which it does early if a table cannot be read.
fn check_part(
    tablebase: &Tablebase,
    meter: &Meter,
    check: impl FnOnce(&mut Checker) -> Result<()>,
) -> Findings {
    let mut checker = Checker { tablebase, successors: Vec::new(), findings: Findings::default() };
    let error = meter.go_on().and_then(|()| check(&mut checker)).err();
    meter.advance(checker.findings.stats.legal());
    Findings { error, ..checker.findings }
}

struct Checker<'a> {
    tablebase: &'a Tablebase,
    successors: Vec<Position>,
    findings: Findings,
}

impl Checker<'_> {
    fn check(&mut self, grid: &Grid, counts: bool) -> Result<()> {
        let (metric, position) = (self.tablebase.metric(), grid.position(Color::White));
        let best = best_move(self.tablebase, grid, &mut self.successors)?;
        let (right, findings) = (best.unwrap_or_else(|| value_without_moves(grid)), &mut self.findings);
        findings.compare(metric, &position, self.tablebase.value(&position)?, right);
        if counts {
            findings.stats.add(metric, right, 1);
            findings.stats.add_stalemates(u64::from(best.is_none() && right == Value::Draw));
        }
        Ok(())
    }
}

/// What the best of White's moves is worth, if there is one. `successors` is only room to work in.
pub(super) fn best_move(
    tablebase: &Tablebase,
    grid: &Grid,
    successors: &mut Vec<Position>,
) -> Result<Option<Value>> {
    successors.clear();
    grid.successors(tablebase.pieces(), successors);
    let (metric, position) = (tablebase.metric(), grid.position(Color::White));
    successors.iter().try_fold(None, |best, successor| {
        let after = value_after(tablebase, successor)?;
        Ok(best.max(Some(metric.move_value(effect(&position, successor), after, position.rules()))))
    })
}

/// The value of the position after White's best double step, as that move sees it; `None` if there is no such move.
pub(super) fn best_double_step(tablebase: &Tablebase, position: &Position) -> Result<Option<Value>> {
    let position = position.under(tablebase.collection(position.board()).rules);
    Grid::for_mover(&position).after_double_steps().try_fold(None, |best: Option<Value>, after| {
        let seen =
            tablebase.metric().seen_by(Effect::PawnStep, value_after(tablebase, &after)?, position.rules());
        Ok(best.into_iter().chain([seen]).min())
    })
}

/// That of a position after a move. If it can take en passant, that is the better of the stored value and each such
/// capture, but a stored stalemate does not count.
fn value_after(tablebase: &Tablebase, after: &Position) -> Result<Value> {
    let stored = tablebase.value(&after.without_rights())?;
    if after.rights().is_empty() {
        return Ok(stored);
    }
    let (mut best, mut others) = (Value::Loss(0), Vec::new());
    for taken in Grid::for_mover(after).after_en_passant() {
        best = best.max(tablebase.metric().move_value(
            Effect::Conversion,
            tablebase.value(&taken)?,
            after.rules(),
        ));
    }
    if stored == Value::Draw && best < stored {
        Grid::for_mover(&after.without_rights()).successors(tablebase.pieces(), &mut others);
        return Ok(if others.is_empty() { best } else { stored });
    }
    Ok(best.max(stored))
}

pub(super) fn value_without_moves(grid: &Grid) -> Value {
    if grid.in_check() { Value::Loss(0) } else { Value::Draw }
}

/// What the move from one position to another has done.
fn effect(before: &Position, after: &Position) -> Effect {
    let [pawns, later] = [before, after].map(|position| position.by_role(Role::Pawn));
    if after.men() < before.men() || later.len() < pawns.len() {
        Effect::Conversion
    } else if later != pawns {
        Effect::PawnStep
    } else {
        Effect::Quiet
    }
}

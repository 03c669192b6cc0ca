//! What a search can ask of a position.

use crate::error::Usage;
use crate::probe::{best_moves, is_sound, only_best_move};
use crate::{Color, Metric, Move, Position, Result, Role, TableInfo, Tablebase, Value, Wdl};

/// Conditions, all of which a position must meet. The methods of a `Finder` say what each means.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    pub(super) longest: bool,
    pub(super) per_table: bool,
    pub(super) mate: Option<u16>,
    pub(super) unique: bool,
    pub(super) sound: bool,
    pub(super) quiet_key: bool,
    pub(super) underpromotion: bool,
    pub(super) zugzwang: bool,
    pub(super) stalemate: bool,
    pub(super) result: Option<Wdl>,
}

impl Conditions {
    /// Refuses those that ask for more than a metric has.
    pub(super) fn check(&self, metric: Metric) -> Result<()> {
        match metric {
            Metric::Wdl if self.longest => Err(Usage::NoLongest.into()),
            _ if self.mate.is_some() || self.sound || self.quiet_key => check_mate_metric(metric),
            _ => Ok(()),
        }
    }

    /// Whether a position's value and its table's figures are not all that counts.
    pub(super) fn need_probes(&self) -> bool {
        self.unique || self.sound || self.quiet_key || self.underpromotion || self.zugzwang
    }

    /// Whether a position of this value can be a find.
    pub(super) fn admits(&self, value: Value, floor: u16) -> bool {
        let category = Wdl::from(value);
        self.mate.is_none_or(|moves| value == Value::Win(mate_plies(moves)))
            && self.result.is_none_or(|result| result == category)
            && (category == Wdl::Win
                || !(self.longest || self.underpromotion || self.sound || self.quiet_key))
            && (category != Wdl::Win || !self.zugzwang)
            && (category == Wdl::Draw || !self.stalemate)
            && value.plies().unwrap_or(0) >= floor
    }

    /// How many positions of a table its figures do not rule out.
    pub(super) fn candidates(&self, table: &TableInfo, floor: u16) -> u64 {
        if self.stalemate {
            return table.stats.stalemates();
        }
        if self.underpromotion && table.configuration.white.pawns() == 0 {
            return 0;
        }
        let admitted = table.stats.by_value().filter(|&(value, _)| self.admits(value, floor));
        admitted.map(|(_, positions)| positions).sum()
    }

    /// Whether a position whose value is admitted meets the rest.
    pub(super) fn are_met(&self, tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
        Ok((!self.stalemate || position.is_stalemate())
            && (!self.zugzwang || is_mutual_zugzwang(tablebase, position, value)?)
            && (!self.underpromotion || wins_only_by_underpromotion(tablebase, position)?)
            && (!self.unique || has_one_best_move(tablebase, position, value)?)
            && (!self.quiet_key || has_quiet_keys(tablebase, position, value)?)
            && (!self.sound || is_sound(tablebase, position, value)?))
    }
}

/// The plies of a mate in so many moves.
pub(crate) fn mate_plies(moves: u16) -> u16 {
    moves.saturating_mul(2).saturating_sub(1)
}

/// Refuses a metric that knows nothing of mates.
pub(crate) fn check_mate_metric(metric: Metric) -> Result<()> {
    let refusal = |metric| Err(Usage::NoMates(metric).into());
    metric.unusual().map_or(Ok(()), refusal)
}

/// If passing would help the side to move, it would then help the other side too.
fn is_mutual_zugzwang(tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
    let Some(passed) = position.passed() else { return Ok(false) };
    Ok(Wdl::from(tablebase.judge(&passed)?.for_parent()) > Wdl::from(value))
}

/// The position is won, so it is enough that no other move wins.
fn wins_only_by_underpromotion(tablebase: &Tablebase, position: &Position) -> Result<bool> {
    let strongest = (tablebase.pieces() & position.rules().promotions).officers().next();
    let is_under = |played: &Move| played.promotion().is_some() && played.promotion() != strongest;
    let about_to_promote = position.board().rank_set(position.board().ranks() - 2);
    if !position.by_piece(Color::White, Role::Pawn).intersects(about_to_promote) {
        return Ok(false);
    }
    for played in position.legal_moves(tablebase.pieces()).filter(|played| !is_under(played)) {
        if tablebase.judge(&position.play(played))? < Value::Draw {
            return Ok(false);
        }
    }
    Ok(true)
}

fn has_one_best_move(tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
    let has_choice = position.legal_moves(tablebase.pieces()).nth(1).is_some();
    Ok(has_choice && only_best_move(tablebase, position, value)?.is_some())
}

fn has_quiet_keys(tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
    let is_forcing = |key: &Move| key.is_capture() || position.gives_check(*key);
    let forcing = best_moves(tablebase, position, value).find(|key| key.as_ref().map_or(true, is_forcing));
    Ok(forcing.transpose()?.is_none())
}

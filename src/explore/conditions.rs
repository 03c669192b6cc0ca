//! What a search can ask of a position.

use crate::{Color, Error, Metric, Move, Position, Result, Role, TableInfo, Tablebase, Value, Wdl};

/// Conditions, all of which a position must meet. The methods of a `Finder` say what each means.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    pub(super) longest: bool,
    pub(super) mate: Option<u16>,
    pub(super) unique: bool,
    pub(super) underpromotion: bool,
    pub(super) zugzwang: bool,
    pub(super) stalemate: bool,
    pub(super) result: Option<Wdl>,
}

impl Conditions {
    /// Refuses those that ask for more than a metric has.
    pub(super) fn check(&self, metric: Metric) -> Result<()> {
        match metric {
            Metric::Wdl if self.longest => {
                Err(Error::Usage("WDL has no distances, so none is longest; choose another metric".into()))
            }
            _ if self.mate.is_some() && metric != Metric::Dtm => {
                Err(Error::Usage(format!("{metric} does not tell when mate comes; choose DTM")))
            }
            _ => Ok(()),
        }
    }

    /// Whether a position of this value can be a find.
    pub(super) fn admits(&self, value: Value, floor: u16) -> bool {
        let category = Wdl::from(value);
        self.mate.is_none_or(|moves| value == Value::Win(moves.saturating_mul(2).saturating_sub(1)))
            && self.result.is_none_or(|result| result == category)
            && (category == Wdl::Win || !(self.longest || self.underpromotion))
            && (category != Wdl::Win || !self.zugzwang)
            && (category == Wdl::Draw || !self.stalemate)
            && value.plies().unwrap_or(0) >= floor
    }

    /// How many positions of a table its figures leave in the running.
    pub(super) fn candidates(&self, table: &TableInfo, floor: u16) -> u64 {
        if self.stalemate {
            return table.stats.stalemates();
        }
        if self.underpromotion && table.configuration.white.pawns() == 0 {
            return 0;
        }
        table
            .stats
            .by_value()
            .filter(|&(value, _)| self.admits(value, floor))
            .map(|(_, positions)| positions)
            .sum()
    }

    /// Whether a position whose value is admitted meets the rest.
    pub(super) fn are_met(&self, tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
        Ok((!self.stalemate || position.is_stalemate())
            && (!self.zugzwang || is_mutual_zugzwang(tablebase, position, value)?)
            && (!self.underpromotion || wins_only_by_underpromotion(tablebase, position)?)
            && (!self.unique || has_one_best_move(tablebase, position, value)?))
    }
}

/// If passing would help the side to move, it would then help the other side too.
fn is_mutual_zugzwang(tablebase: &Tablebase, position: &Position, value: Value) -> Result<bool> {
    let Some(passed) = position.passed() else { return Ok(false) };
    Ok(Wdl::from(tablebase.judge(&passed)?.for_parent()) > Wdl::from(value))
}

/// The position is won, so it is enough that no other move wins.
fn wins_only_by_underpromotion(tablebase: &Tablebase, position: &Position) -> Result<bool> {
    let strongest = tablebase.pieces().promotions().next();
    let is_under = |played: &Move| played.promotion().is_some() && played.promotion() != strongest;
    let about_to_promote = position.board().rank_set(position.board().ranks() - 2);
    if position.by_role(Role::Pawn) & position.by_color(Color::White) & about_to_promote == 0 {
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
    let (mut legal, mut best) = (0, 0);
    for played in position.legal_moves(tablebase.pieces()) {
        legal += 1;
        best += u32::from(
            tablebase.metric().worth(played.effect(), tablebase.judge(&position.play(played))?) == value,
        );
        if best > 1 {
            break;
        }
    }
    Ok(best == 1 && legal > 1)
}

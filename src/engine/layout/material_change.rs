//! What the moves that leave a slice do to the material, and so which tables they lead to.

use crate::chess::Effect;
use crate::format::TableSet;
use crate::{Army, PawnRanks};

/// What a capture takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Victim {
    Officer,
    Pawn,
}

/// What a move that leaves a slice does to the material. A plain pawn move does nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct MaterialChange {
    pub(crate) promotes: bool,
    pub(crate) takes: Option<Victim>,
}

impl MaterialChange {
    pub(crate) const NONE: MaterialChange = MaterialChange::ALL[0];
    pub(crate) const TAKING_A_PAWN: MaterialChange = MaterialChange::ALL[2];
    pub(crate) const ALL: [MaterialChange; 6] = [
        MaterialChange { promotes: false, takes: None },
        MaterialChange { promotes: false, takes: Some(Victim::Officer) },
        MaterialChange { promotes: false, takes: Some(Victim::Pawn) },
        MaterialChange { promotes: true, takes: None },
        MaterialChange { promotes: true, takes: Some(Victim::Officer) },
        MaterialChange { promotes: true, takes: Some(Victim::Pawn) },
    ];

    pub(crate) fn index(self) -> usize {
        3 * usize::from(self.promotes) + self.takes.map_or(0, |victim| 1 + victim as usize)
    }

    pub(crate) fn effect(self) -> Effect {
        if self.index() == 0 { Effect::PawnStep } else { Effect::Conversion }
    }

    /// The tables that such moves lead to from `tables`, if there are such moves.
    pub(crate) fn after(self, tables: &TableSet) -> Option<TableSet> {
        let sorted = |mut armies: Vec<Army>| {
            armies.sort_unstable();
            armies.dedup();
            Some(armies).filter(|armies| !armies.is_empty())
        };
        let others = if self.promotes {
            tables.movers.iter().flat_map(|army| army.after_promotion(tables.promotions())).collect()
        } else {
            tables.movers.clone()
        };
        let is_victim = |before: Army, after: &Army| {
            (after.pawns() < before.pawns()) == (self.takes == Some(Victim::Pawn))
        };
        let movers = match self.takes {
            Some(_) => tables
                .others
                .iter()
                .flat_map(|&army| army.after_capture().filter(move |after| is_victim(army, after)))
                .collect(),
            None => tables.movers[0].pawns().checked_sub(1).map(|_| tables.others.clone())?,
        };
        let after = TableSet { movers: sorted(movers)?, others: sorted(others)?, ..*tables };
        Some(if after.class().pawns() == 0 {
            TableSet { pawn_ranks: PawnRanks::All, ..after }
        } else {
            after
        })
    }
}

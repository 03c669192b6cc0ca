//! Answers in the shape of the lichess tablebase API.

use std::cmp::Reverse;

use serde::Serialize;

use crate::probe::analysis::{Analysis, Place};
use crate::probe::batch::Probe;
use crate::probe::evaluate::split;
use crate::{Category, Evaluation, Metric, Move, Position, Result, Role, Value};

/// A position with its moves, best first.
#[derive(Serialize)]
pub(crate) struct Answer {
    #[serde(flatten)]
    status: Status,
    moves: Vec<AnsweredMove>,
    /// Our addition: the tables whose absence left something `unknown`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    missing: Vec<String>,
    /// Our addition: that the result is a search's.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    searched: bool,
}

#[derive(Serialize)]
struct AnsweredMove {
    uci: String,
    san: String,
    zeroing: bool,
    conversion: bool,
    #[serde(flatten)]
    after: Status,
}

#[derive(Serialize)]
struct Status {
    checkmate: bool,
    stalemate: bool,
    insufficient_material: bool,
    variant_win: bool,
    variant_loss: bool,
    category: &'static str,
    #[serde(flatten)]
    distances: Distances,
    /// The distance to a win by a variant's own rules, which these games lack.
    dtw: Option<i32>,
}

/// Each is negative for a loss, and null unless its metric's tables are there.
#[derive(Serialize)]
pub(super) struct Distances {
    /// In plies, and null when checkmated.
    dtm: Option<i32>,
    /// In plies, and -1 when checkmated. Ours are never rounded.
    dtz: Option<i32>,
    precise_dtz: Option<i32>,
    /// In the winner's moves, and -1 for a loss that takes none.
    dtc: Option<i32>,
}

impl Answer {
    pub(crate) fn new(probe: Probe, analysis: &Analysis) -> Result<Answer> {
        let look = || probe.tablebase.metrics_of(probe.position.rules());
        let present = probe.present.map_or_else(look, <[_]>::to_vec);
        let (position, probe) = (probe.position, Probe { present: Some(&present), ..probe });
        // Where some moves are not measured, lichess's rule could put one before those known to be best.
        let is_settled = analysis.value.is_some() || analysis.is_searched;
        let best: Vec<Move> =
            analysis.best_moves().filter(|_| is_settled).map(|ranked| ranked.played).collect();
        let mut moves = Vec::with_capacity(analysis.moves.len());
        for ranked in &analysis.moves {
            let category = ranked.category().map(|own| -own);
            let answered = AnsweredMove {
                uci: position.uci(ranked.played),
                san: position.san(ranked.played),
                zeroing: Metric::Dtz.ends_with(ranked.played.effect()),
                conversion: ranked.played.is_conversion(),
                after: probe.status(ranked.place, &ranked.after, ranked.known_after, category)?,
            };
            let gains = [
                ranked
                    .played
                    .is_capture()
                    .then(|| position.role_at(ranked.played.to()).unwrap_or(Role::Pawn)),
                ranked.played.promotion(),
            ];
            let order = answered.order(category, gains);
            moves.push(((!best.contains(&ranked.played), order), answered));
        }
        moves.sort_by(|(left, _), (right, _)| left.cmp(right));
        Ok(Answer {
            status: probe.status(0, position, analysis.evaluation(), analysis.category())?,
            moves: moves.into_iter().map(|(_, answered)| answered).collect(),
            missing: analysis.missing.iter().map(ToString::to_string).collect(),
            searched: analysis.is_searched,
        })
    }
}

impl AnsweredMove {
    /// Its place in lichess's order, given the opponent's category and what it captures and promotes to.
    fn order(&self, category: Option<Category>, gains: [Option<Role>; 2]) -> impl Ord + use<> {
        let Status { checkmate, stalemate, insufficient_material, distances, .. } = &self.after;
        let loses = category > Some(Category::Draw);
        // The winner hurries and the loser delays. A distance that is not known counts as the longest.
        let urgency = |distance: Option<i32>| {
            let length = distance.map_or(i32::MAX, i32::abs);
            if loses { -length } else { length }
        };
        (
            (category != Some(Category::Loss), category),
            Reverse([*checkmate, *stalemate, *insufficient_material]),
            urgency(distances.dtm),
            (self.conversion == loses, urgency(distances.dtc)),
            (self.zeroing == loses, urgency(distances.dtz)),
            // Types are declared from the strongest down.
            gains.map(|role| (role.is_none(), role)),
        )
    }
}

impl Probe<'_> {
    fn status(
        &self,
        place: Place,
        position: &Position,
        known: Option<Evaluation>,
        category: Option<Category>,
    ) -> Result<Status> {
        Ok(Status {
            checkmate: position.is_checkmate(),
            stalemate: position.is_stalemate(),
            insufficient_material: position.has_insufficient_material(),
            variant_win: false,
            variant_loss: false,
            category: category.map_or("unknown", Category::name),
            distances: self.distances(place, position, known)?,
            dtw: None,
        })
    }

    pub(super) fn distances(
        &self,
        place: Place,
        position: &Position,
        known: Option<Evaluation>,
    ) -> Result<Distances> {
        let value_in = |metric| match self.may_have(metric) {
            true => split(self.judge_at(place, position, metric)).map(|(value, _)| value),
            false => Ok(None),
        };
        let dtm = known.and_then(Evaluation::value).filter(|&value| value != Value::Loss(0));
        let dtz = value_in(Metric::Dtz)?.map(|value| signed(value.max(Value::Loss(1))));
        // Rounding towards zero after one more ply for a win gives the winner's moves. Only a draw may read 0.
        let moves = |value: Value| (signed(value.max(Value::Loss(2))) + i32::from(value > Value::Draw)) / 2;
        let dtc = value_in(Metric::Dtc)?.map(moves);
        Ok(Distances { dtm: dtm.map(signed), dtz, precise_dtz: dtz, dtc })
    }
}

fn signed(value: Value) -> i32 {
    match value {
        Value::Loss(plies) => -i32::from(plies),
        Value::Draw => 0,
        Value::Win(plies) => plies.into(),
    }
}

//! Answers in the shape of the lichess tablebase API.

use serde::Serialize;

use super::analysis::Analysis;
use crate::{Color, Evaluation, Position, Result, Role, Tablebase, Value};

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
    /// Our addition: where these rules and those of chess may give different results.
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<&'static str>,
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
}

/// The tables hold only the distance to mate, so the others are always null.
#[derive(Serialize)]
struct Distances {
    dtm: Option<i32>,
    dtz: (),
    precise_dtz: (),
    dtc: (),
}

/// The line of best play.
#[derive(Serialize)]
pub(crate) struct Mainline {
    #[serde(flatten)]
    distances: Distances,
    mainline: Vec<MainlineMove>,
    winner: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<&'static str>,
}

#[derive(Serialize)]
struct MainlineMove {
    uci: String,
    san: String,
    #[serde(flatten)]
    after: Distances,
}

impl Answer {
    pub(crate) fn new(analysis: &Analysis) -> Answer {
        let position = &analysis.position;
        let moves = analysis.moves.iter().map(|ranked| AnsweredMove {
            uci: position.uci(ranked.played),
            san: position.san(ranked.played),
            zeroing: ranked.played.is_capture() || ranked.played.role() == Role::Pawn,
            conversion: ranked.played.is_conversion(),
            after: Status::new(&ranked.after, ranked.evaluation_after()),
        });
        Answer {
            status: Status::new(position, analysis.evaluation()),
            moves: moves.collect(),
            missing: analysis.missing.iter().map(ToString::to_string).collect(),
            searched: analysis.searched.is_some(),
            remark: position.remark(),
        }
    }
}

impl Status {
    fn new(position: &Position, known: Option<Evaluation>) -> Status {
        Status {
            checkmate: position.is_checkmate(),
            stalemate: position.is_stalemate(),
            insufficient_material: position.has_insufficient_material(),
            variant_win: false,
            variant_loss: false,
            category: known.map_or("unknown", |known| known.result.name()),
            distances: Distances::new(known.and_then(Evaluation::value)),
        }
    }
}

impl Distances {
    fn new(value: Option<Value>) -> Distances {
        let dtm = match value {
            None | Some(Value::Loss(0)) => None,
            Some(Value::Loss(plies)) => Some(-i32::from(plies)),
            Some(Value::Draw) => Some(0),
            Some(Value::Win(plies)) => Some(i32::from(plies)),
        };
        Distances { dtm, dtz: (), precise_dtz: (), dtc: () }
    }
}

impl Mainline {
    /// Fails with `Error::Missing` if the line needs a table that is not there.
    pub(crate) fn new(tablebase: &Tablebase, start: &Position) -> Result<Mainline> {
        let value = tablebase.infer(start)?;
        let (mut position, mut mainline) = (*start, Vec::new());
        for played in tablebase.best_line(start)? {
            let (uci, san) = (position.uci(played), position.san(played));
            position = position.play(played);
            mainline.push(MainlineMove {
                uci,
                san,
                after: Distances::new(Some(tablebase.judge(&position)?)),
            });
        }
        let winner = value.winner(start.turn()).map(|color| if color == Color::White { 'w' } else { 'b' });
        Ok(Mainline { distances: Distances::new(Some(value)), mainline, winner, remark: start.remark() })
    }
}

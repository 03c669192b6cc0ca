//! The line of best play, in the shape of the lichess tablebase API.

use serde::Serialize;

use super::lichess::Distances;
use crate::probe::batch::Probe;
use crate::{Color, Move, Position, Result, Tablebase};

#[derive(Serialize)]
pub(crate) struct Mainline {
    #[serde(flatten)]
    distances: Distances,
    mainline: Vec<MainlineMove>,
    winner: Option<char>,
}

#[derive(Serialize)]
struct MainlineMove {
    uci: String,
    san: String,
    #[serde(flatten)]
    after: Distances,
}

impl Mainline {
    /// Fails with `Error::Missing` if the line needs a table that is not there.
    pub(crate) fn new(tablebase: &Tablebase, start: &Position, line: &[Move]) -> Result<Mainline> {
        let (known, present) = (tablebase.infer(start)?, tablebase.metrics_of(start.rules()));
        let distances = |position: &Position, known| {
            let probe = Probe { present: Some(&present), ..Probe::new(tablebase, position) };
            probe.distances(0, position, Some(known))
        };
        let (mut position, mut mainline) = (*start, Vec::new());
        for &played in line {
            let (uci, san) = (position.uci(played), position.san(played));
            position = position.play(played);
            let after = distances(&position, tablebase.infer(&position)?)?;
            mainline.push(MainlineMove { uci, san, after });
        }
        let winner = known
            .winner(start.turn())
            .filter(|_| !position.is_at_limit())
            .map(|color| if color == Color::White { 'w' } else { 'b' });
        Ok(Mainline { distances: distances(start, known)?, mainline, winner })
    }
}

//! The line of best play.

use super::problem::one_ply_on;
use super::subject::first_found;
use crate::{Error, Evaluation, Metric, Move, Position, Result, Tablebase, Value};

impl Tablebase {
    /// The moves of both sides up to mate, the fastest win against the longest defence; none for
    /// a draw. Where DTM is missing it goes by DTZ or DTC, and the mate may then not be the fastest.
    ///
    /// # Errors
    /// [`Error::Missing`] if the line cannot be found without another table, [`Error::Failed`] if
    /// the tables contradict each other, and those of [`Tablebase::analyse`].
    pub fn best_line(&self, start: &Position) -> Result<Vec<Move>> {
        let measured = self.metrics().strip_suffix(&[Metric::Wdl]).unwrap_or(self.metrics());
        let metrics = if measured.is_empty() { &[Metric::Dtm] } else { measured };
        let (mut line, mut position) = (Vec::new(), *start);
        loop {
            let stretch = first_found(metrics.iter().copied(), |metric| {
                self.stretch(metric, position)
                    .map_err(|error| error.needing(|| self.only(metric).selection_of(start)))
            })?;
            if stretch.is_empty() {
                return Ok(line);
            }
            position = stretch.iter().fold(position, |position, &played| position.play(played));
            line.extend(stretch);
        }
    }

    /// Like [`Tablebase::evaluate`], but where the table is missing the moves may still settle it.
    pub(crate) fn infer(&self, position: &Position) -> Result<Evaluation> {
        match self.evaluate(position) {
            Err(missing @ Error::Missing { .. }) => {
                self.analyse(position)?.value.map(Evaluation::from).ok_or(missing)
            }
            outcome => outcome,
        }
    }

    /// The moves up to the end of a position's distance. A line keeps to one metric that long, since two
    /// in turns could lead round in a circle.
    fn stretch(&self, metric: Metric, mut position: Position) -> Result<Vec<Move>> {
        let mut value = match self.only(metric).judge(&position) {
            Err(missing @ Error::Missing { .. }) => self
                .analyse(&position)?
                .value
                .and_then(|value| Evaluation::from(value).value_in(metric))
                .ok_or(missing)?,
            value => value?,
        };
        let mut moves = Vec::new();
        while let Some(1..) = value.plies() {
            let played = self.best_move(metric, &position, value)?;
            moves.push(played);
            (position, value) = (position.play(played), one_ply_on(value));
        }
        Ok(moves)
    }

    /// The first move that keeps a position's value, or one that mates.
    fn best_move(&self, metric: Metric, position: &Position, value: Value) -> Result<Move> {
        let (moves, mut missing) = (position.legal_moves(self.pieces()), None);
        let mates =
            moves.clone().filter(|&played| value == Value::Win(1) && position.play(played).is_checkmate());
        for played in mates.chain(moves) {
            let (after, effect) = (position.play(played), played.effect());
            // Where the distance ends any metric will do, since only the result counts.
            let known = if metric.ends_with(effect) {
                self.evaluate(&after)
            } else {
                self.evaluate_in(&after, metric)
            };
            match known {
                Ok(after) if after.worth_in(metric, effect) == Some(value) => return Ok(played),
                Ok(_) => {}
                Err(error @ Error::Missing { .. }) => missing = missing.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        Err(missing.unwrap_or_else(|| Error::contradiction(position)))
    }
}

//! Every move of a position with its value, and the line of best play.

use std::cmp::Reverse;

use crate::{Configuration, Error, Evaluation, Move, Position, Result, Tablebase, Value};

/// What the tables say about a position and each of its moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The position.
    pub position: Position,
    /// Its value for the side to move; `None` if a missing table leaves it open.
    pub value: Option<Value>,
    /// Every legal move, best first: the fastest win, or the longest defence.
    pub moves: Vec<RankedMove>,
    /// The tables whose absence left a value unknown, the position's own first.
    pub missing: Vec<Configuration>,
    /// What a search has proved of the position.
    pub(crate) searched: Option<Evaluation>,
}

/// A legal move and what it leads to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move.
    pub played: Move,
    /// The position after it.
    pub after: Position,
    /// The value of that position, so for the opponent; `None` if a table is missing.
    pub value_after: Option<Value>,
    /// A mate that a search has proved in that position. The winner may have a faster one.
    pub(crate) bound_after: Option<Value>,
}

impl RankedMove {
    /// What the move is worth to the side that makes it, the move itself counted.
    pub fn value(&self) -> Option<Value> {
        self.value_after.map(Value::for_parent)
    }

    /// All that is certain of that.
    pub(crate) fn evaluation(&self) -> Option<Evaluation> {
        self.value()
            .map(Evaluation::from)
            .or(self.bound_after.map(Value::for_parent).map(Evaluation::at_most))
    }

    /// All that is certain of the position after it.
    pub(crate) fn evaluation_after(&self) -> Option<Evaluation> {
        self.value_after.map(Evaluation::from).or(self.bound_after.map(Evaluation::at_most))
    }
}

impl Analysis {
    /// All that is certain of the position. Even without its value, one winning move makes it a win,
    /// which an unknown move might only make faster.
    pub fn evaluation(&self) -> Option<Evaluation> {
        let best = self.moves.iter().filter_map(RankedMove::value).max();
        match self.value {
            Some(value) => Some(value.into()),
            None if self.searched.is_some() => self.searched,
            None if self.moves.iter().all(|ranked| ranked.value_after.is_some()) => {
                best.map(Evaluation::from)
            }
            None => best.filter(|&best| best > Value::Draw).map(Evaluation::at_most),
        }
    }

    /// The moves that are known to keep the position's value.
    pub fn best_moves(&self) -> impl Iterator<Item = &RankedMove> {
        self.moves.iter().filter(|ranked| self.value.is_some() && ranked.value() == self.value)
    }
}

impl Tablebase {
    /// Like [`Tablebase::value`], but checkmate, stalemate and insufficient material need no table.
    pub(crate) fn judge(&self, position: &Position) -> Result<Value> {
        self.admit(position)?;
        match position.has_legal_move() {
            false if position.is_check() => Ok(Value::Loss(0)),
            true if !position.has_insufficient_material() => self.value(position),
            _ => Ok(Value::Draw),
        }
    }

    /// Like [`Tablebase::judge`], but where the table is missing the moves may still settle it.
    pub(crate) fn infer(&self, position: &Position) -> Result<Value> {
        match self.judge(position) {
            Err(missing @ Error::Missing { .. }) => self.analyse(position)?.value.ok_or(missing),
            outcome => outcome,
        }
    }

    /// The value of a position and of each of its moves. What needs a missing table is left
    /// unknown; checkmate, stalemate and insufficient material need none.
    ///
    /// # Errors
    /// [`Error::Damaged`] or [`Error::Io`] if a table is there but cannot be read.
    pub fn analyse(&self, position: &Position) -> Result<Analysis> {
        let mut missing = Vec::new();
        let mut look_up = |position: &Position| match self.judge(position) {
            Err(Error::Missing { configuration, .. }) => {
                if !missing.contains(&configuration) {
                    missing.push(configuration);
                }
                Ok(None)
            }
            answer => answer.map(Some),
        };
        let value = look_up(position)?;
        let mut moves = Vec::new();
        for played in position.legal_moves(self.pieces()) {
            let after = position.play(played);
            moves.push(RankedMove { played, after, value_after: look_up(&after)?, bound_after: None });
        }
        let mut analysis = Analysis { position: *position, value, moves, missing, searched: None };
        let value = analysis.evaluation().and_then(Evaluation::value);
        analysis.value = value;
        // An unknown move might win, so it ranks above the draws, but not above one known to be best.
        // Among draws, those that end the game come first, as on lichess.
        analysis.moves.sort_by_cached_key(|ranked| {
            let is_best = value.is_some() && ranked.value() == value;
            Reverse((
                is_best,
                ranked.value().unwrap_or(Value::Draw),
                ranked.value().is_none(),
                ranked.after.is_stalemate(),
                ranked.after.has_insufficient_material(),
            ))
        });
        Ok(analysis)
    }

    /// The moves of both sides up to mate, the fastest win against the longest defence; none for
    /// a draw.
    ///
    /// # Errors
    /// [`Error::Missing`] if the line cannot be found without another table, [`Error::Failed`] if
    /// the tables contradict each other, and those of [`Tablebase::analyse`].
    pub fn best_line(&self, start: &Position) -> Result<Vec<Move>> {
        let mut line = Vec::new();
        let (mut position, mut value) = (*start, self.infer(start)?);
        while value.plies().is_some_and(|plies| plies > 0) {
            let (played, value_after) = self
                .best_move(&position, value)
                .map_err(|error| error.needing(|| self.selection_of(start)))?;
            line.push(played);
            (position, value) = (position.play(played), value_after);
        }
        Ok(line)
    }

    /// The first move that keeps a position's value, and the value after it.
    fn best_move(&self, position: &Position, value: Value) -> Result<(Move, Value)> {
        let mut missing = None;
        for played in position.legal_moves(self.pieces()) {
            match self.judge(&position.play(played)) {
                Ok(after) if after.for_parent() == value => return Ok((played, after)),
                Ok(_) => {}
                Err(error @ Error::Missing { .. }) => missing = missing.or(Some(error)),
                Err(error) => return Err(error),
            }
        }
        Err(missing.unwrap_or_else(|| {
            Error::Failed(format!("the tables contradict each other at {position}; verify them"))
        }))
    }
}

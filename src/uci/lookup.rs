//! Choosing moves from the tables alone, with a score and a line for each.

use std::cmp::Reverse;

use super::history::History;
use super::score::{Score, Variation};
use crate::{Analysis, Error, Move, Position, Result, Tablebase, Value};

/// How far a drawn line is followed. Match runners take one of a single ply for the end of the game.
const DRAWN_PLIES: usize = 8;

/// A game, and the tables to go on with.
pub(super) struct Lookup<'a> {
    pub(super) tablebase: &'a Tablebase,
    pub(super) history: &'a History,
}

impl Lookup<'_> {
    /// This many of the analysis's moves at most, the best first; `None` if the tables leave those open.
    pub(super) fn variations(&self, analysis: &Analysis, most: usize) -> Result<Option<Vec<Variation>>> {
        let is_complete = analysis.moves.iter().all(|ranked| ranked.value().is_some());
        let mut leaders =
            if is_complete { analysis.moves.iter().collect() } else { Vec::from_iter(analysis.best_moves()) };
        if leaders.len() < most && !is_complete {
            return Ok(None);
        }
        leaders.sort_by_cached_key(|ranked| Reverse((ranked.value(), room_for_error(&ranked.after))));
        let known = leaders.iter().take(most).filter_map(|ranked| Some((ranked.played, ranked.value()?)));
        known.map(|(played, value)| self.variation(played, value).map(Some)).collect()
    }

    /// A move that is worth `value` and the play after it, as far as that is known.
    fn variation(&self, played: Move, mut value: Value) -> Result<Variation> {
        let (score, mut moves, mut position) =
            (Score::Exact(value), vec![played], self.history.position.play(played));
        let goes_on = |position: &Position, value, plies| {
            value != Value::Draw || plies < DRAWN_PLIES && !self.history.is_repetition(position)
        };
        while goes_on(&position, value, moves.len()) {
            let Some((played, next)) = self.continuation(&position, value)? else { break };
            moves.push(played);
            (position, value) = (position.play(played), next);
        }
        Ok(Variation { depth: moves.len(), score, effort: None, moves })
    }

    /// The best answer to a move that is worth `value`, and what that answer is worth in its turn.
    fn continuation(&self, position: &Position, value: Value) -> Result<Option<(Move, Value)>> {
        let mut best: Option<(Move, Value)> = None;
        let room = |played| room_for_error(&position.play(played));
        for played in position.legal_moves(self.tablebase.pieces()) {
            let worth = match self.tablebase.judge(&position.play(played)) {
                Err(Error::Missing { .. }) => continue,
                after => after?.for_parent(),
            };
            if worth.for_parent() == value && best.is_none_or(|(best, _)| room(played) > room(best)) {
                best = Some((played, worth));
                if value != Value::Draw || room(played) == MOST_ROOM {
                    break;
                }
            }
        }
        Ok(best)
    }
}

const MOST_ROOM: u8 = 2;

/// Among equal moves, those that leave the opponent a chance to go wrong are better.
fn room_for_error(after: &Position) -> u8 {
    match after {
        _ if after.is_stalemate() => 0,
        _ if after.has_insufficient_material() => 1,
        _ => MOST_ROOM,
    }
}

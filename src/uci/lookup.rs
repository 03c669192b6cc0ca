//! Choosing moves from the tables alone, with a score and a line for each.

use std::cmp::Reverse;

use super::history::History;
use super::score::{Score, Variation};
use crate::probe::split;
use crate::{Analysis, Evaluation, Move, Position, RankedMove, Result, Tablebase, Value, Wdl};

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
        // A win without a distance shows no way forward.
        let is_guided = |ranked: &&RankedMove| {
            ranked.known_after.is_some_and(|after| after.distance.is_some() || after.result == Wdl::Draw)
        };
        let is_complete = analysis.moves.iter().all(|ranked| is_guided(&ranked));
        let mut leaders: Vec<&RankedMove> = match analysis.evaluation() {
            _ if is_complete => analysis.moves.iter().collect(),
            Some(Evaluation { result: Wdl::Win | Wdl::Loss, distance: None }) => Vec::new(),
            _ => analysis.best_moves().filter(is_guided).collect(),
        };
        if leaders.len() < most && !is_complete {
            return Ok(None);
        }
        leaders.sort_by_cached_key(|ranked| {
            Reverse((ranked.evaluation().map(|known| known.result), room_for_error(&ranked.after)))
        });
        let known = leaders.into_iter().take(most).filter_map(|ranked| Some((ranked, ranked.evaluation()?)));
        known.map(|(ranked, known)| self.variation(ranked, known).map(Some)).collect()
    }

    /// A move and the play after it, as far as that is known.
    fn variation(
        &self,
        &RankedMove { played, after, .. }: &RankedMove,
        known: Evaluation,
    ) -> Result<Variation> {
        let (mut moves, mut position) = (vec![played], after);
        match known.value() {
            None => moves.extend(split(self.tablebase.best_line(&after))?.0.unwrap_or_default()),
            Some(mut value) => {
                while value != Value::Draw
                    || moves.len() < DRAWN_PLIES && !self.history.is_repetition(&position)
                {
                    let Some((played, next)) = self.continuation(&position, value)? else { break };
                    moves.push(played);
                    (position, value) = (position.play(played), next);
                }
            }
        }
        Ok(Variation { depth: moves.len(), score: Score::known(known), effort: None, moves })
    }

    /// The best answer to a move that is worth `value`, and what that answer is worth in its turn.
    fn continuation(&self, position: &Position, value: Value) -> Result<Option<(Move, Value)>> {
        let mut best: Option<(Move, Value)> = None;
        let room = |played| room_for_error(&position.play(played));
        for played in position.legal_moves(self.tablebase.pieces()) {
            let (after, _) = split(self.tablebase.evaluate(&position.play(played)))?;
            let Some(worth) = after.and_then(Evaluation::value).map(Value::for_parent) else { continue };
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

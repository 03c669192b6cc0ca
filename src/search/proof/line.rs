//! Reading moves off a finished search.

use super::position::Proof;
use crate::search::alpha_beta::{Halt, Halting, MOST_DEPTH, PLY, Proved, Score, SearchThread, Window};
use crate::{Error, Move, Position, Value};

impl Proof<'_> {
    /// Adds to `line` the moves of best play from a position, or the first that keeps a result with no
    /// exact distance.
    pub(crate) fn follow(&self, mut position: Position, proved: Proved, line: &mut Vec<Move>) -> Halting<()> {
        let (mut value, thread) = (proved.bound(), &mut *self.threads.main());
        value.take_if(|value| *value <= Value::Draw && !proved.is_exact());
        while let Some(score) = value.filter(|_| position.has_legal_move()).map(Score::of) {
            let (played, _) = self.keeping_move(thread, &position, score)?;
            line.push(played);
            (position, value) =
                (position.play(played), score.for_child().mate().filter(|_| proved.is_exact()));
        }
        Ok(())
    }

    /// A move that is proved to keep the position's `score`, with the score that is proved of it.
    pub(super) fn keeping_move(
        &self,
        thread: &mut SearchThread,
        position: &Position,
        score: Score,
    ) -> Halting<(Move, Score)> {
        let (moves, mut best) = (position.legal_moves(thread.pieces), None);
        for played in moves.clone() {
            let after = position.play(played);
            let proved =
                thread.proved(&after)?.and(thread.within_one_ply(&after)).and(self.by_strategies(&after));
            let least = proved.for_parent().least();
            if least >= score && best.is_none_or(|(_, best)| least > best) {
                best = Some((played, least));
            }
        }
        if let Some(best) = best {
            return Ok(best);
        }
        // The last plies of a proof are never stored, and other entries may have been evicted.
        for depth in (0..=MOST_DEPTH).step_by(PLY as usize) {
            for played in moves.clone() {
                let least = thread
                    .search_after(&position.play(played), depth, Window::above(score - 1))?
                    .proved
                    .least();
                if least >= score {
                    return Ok((played, least));
                }
            }
        }
        // A guess can keep the search from a draw, but not from a mate.
        Err(if score == Score::DRAW { Halt::Over } else { Error::contradiction(position).into() })
    }
}

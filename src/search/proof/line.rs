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
        // The last plies of a proof are never stored, nor is that a loss takes long, and entries may have been evicted.
        for depth in (0..=MOST_DEPTH).step_by(PLY as usize).filter(|_| score >= Score::DRAW) {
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
        // Guesses can keep that search from any proof. Trying every move cannot miss one that has a distance.
        if score.mate().is_none() || score == Score::WON {
            return Err(Halt::Over);
        }
        for played in moves {
            let least =
                thread.prove_mate(&position.play(played), score.for_child() + 1)?.for_parent().least();
            if least >= score {
                return Ok((played, least));
            }
        }
        Err(Error::contradiction(position).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::alpha_beta::in_time;
    use crate::{Searcher, Tablebase};

    #[test]
    fn the_line_of_a_loss_is_found_though_nothing_of_its_proof_was_stored() {
        let tablebase = Tablebase::open(tempfile::tempdir().unwrap());
        let (position, mut line) = ("Brrp/qB1k/p1pB/1R1K w".parse().unwrap(), Vec::new());
        let searcher = Searcher::new(&tablebase).time(std::time::Duration::MAX).threads(1);
        let follow =
            |proof: &mut Proof| in_time(proof.follow(position, Proved::exactly(Value::Loss(16)), &mut line));
        searcher.with_proof(&position, follow).unwrap();
        assert_eq!(line.len(), 16);
        assert!(line.into_iter().fold(position, |position, played| position.play(played)).is_checkmate());
    }
}

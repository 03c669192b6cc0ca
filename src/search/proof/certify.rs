//! Reading moves off a finished search: a line of play, and the strategies of a certificate.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::certificate::Certificate;
use super::position::Proof;
use crate::search::alpha_beta::{
    Halting, Key, MOST_DEPTH, PLY, Proved, Score, SearchTables, SearchThread, Window,
};
use crate::{Color, Error, Move, Position, Value};

/// For each position in which one side is to move, its move and the score that this is proved to keep.
type Strategy = FxHashMap<Key, (Move, Score)>;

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

    /// The certificate of a result that has been proved.
    pub(crate) fn certificate(&self, claim: Value) -> Halting<Certificate> {
        let thread = &mut *self.threads.main();
        let (position, pieces) = (self.position, thread.pieces);
        let mut certificate =
            Certificate { position, pieces, claim, tables: BTreeSet::new(), moves: FxHashMap::default() };
        for side in Color::BOTH.into_iter().filter(|&side| claim.winner(position.turn()) != Some(!side)) {
            self.threads.timer.stage(format!("{side:?}'s strategy:"));
            let mut strategy = self.strategy(thread, side, Score::of(claim))?;
            // A move that was replaced by a faster one has left entries that nothing leads to.
            let mut unread = vec![position];
            while let Some(position) = unread.pop() {
                if is_over(&position, side, Score::of(claim)) {
                    continue;
                } else if thread.tables.has(&position)? {
                    certificate.tables.insert(position.configuration());
                } else if position.turn() != side {
                    unread.extend(position.children(pieces));
                } else if let Some((played, _)) = strategy.remove(&Key::of(&position)) {
                    certificate.moves.insert(position, played);
                    unread.push(position.play(played));
                }
            }
        }
        Ok(certificate)
    }

    /// Gives one side a move in every position that it can come to, if the start scores `claim`.
    fn strategy(&self, thread: &mut SearchThread, side: Color, claim: Score) -> Halting<Strategy> {
        let (mut strategy, mut unread) = (Strategy::default(), vec![(self.position, claim)]);
        while let Some((position, score)) = unread.pop() {
            thread.visit()?;
            if is_over(&position, side, score) || thread.tables.has(&position)? {
                continue;
            } else if position.turn() != side {
                unread.extend(position.children(thread.pieces).map(|after| (after, score.for_child())));
            } else if strategy.get(&Key::of(&position)).is_none_or(|&(_, kept)| kept < score) {
                let (played, kept) = self.keeping_move(thread, &position, score)?;
                strategy.insert(Key::of(&position), (played, kept));
                unread.push((position.play(played), kept.for_child()));
            }
        }
        Ok(strategy)
    }

    /// A move that is proved to keep the position's `score`, with the score that is proved of it. To keep
    /// a draw any move that does not lose will do.
    fn keeping_move(
        &self,
        thread: &mut SearchThread,
        position: &Position,
        score: Score,
    ) -> Halting<(Move, Score)> {
        let (moves, is_draw) = (position.legal_moves(thread.pieces), score == Score::DRAW);
        let kept = |played, least| (played, if is_draw { score } else { least });
        let mut best = None;
        for played in moves.clone() {
            let after = position.play(played);
            let proved = thread.proved(&after)?.and(thread.within_one_ply(&after));
            let least = proved.for_parent().least();
            let is_held = is_draw && self.defences[position.turn() as usize].holds(&after);
            let ends = is_draw && (is_over(&after, position.turn(), score) || thread.tables.has(&after)?);
            let merit = (ends && least >= score, is_held, least);
            if (is_held || least >= score) && best.is_none_or(|(best, _)| merit > best) {
                best = Some((merit, played));
            }
        }
        if let Some(((_, _, least), played)) = best {
            return Ok(kept(played, least));
        }
        // The last plies of a proof are never stored, and other entries may have been evicted.
        thread.defender = is_draw.then(|| position.turn());
        let window = Window::above(if is_draw { Score::SAFE } else { score } - 1);
        for depth in (0..=MOST_DEPTH).step_by(PLY as usize) {
            for played in moves.clone() {
                let least = thread.search_after(&position.play(played), depth, window)?.proved.least();
                if least >= score {
                    return Ok(kept(played, least));
                }
            }
        }
        Err(Error::contradiction(position).into())
    }
}

/// Whether a strategy has nothing more to say: the game has ended, or a draw is all that it is
/// meant for and the other side has no men to mate with.
fn is_over(position: &Position, side: Color, score: Score) -> bool {
    let is_safe = || SearchTables::by_material(position).is_safe(side == position.turn());
    !position.has_legal_move() || score == Score::DRAW && is_safe()
}

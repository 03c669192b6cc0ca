//! Reading moves off a finished search: a line of play, and the strategies of a certificate.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::certificate::Certificate;
use super::position::Inquiry;
use crate::search::alpha_beta::key::Key;
use crate::search::alpha_beta::proved::Proved;
use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{Aim, DEEPEST, Lookahead, PLY};
use crate::search::alpha_beta::tables::Endings;
use crate::search::alpha_beta::timer::Halting;
use crate::{Color, Error, Move, Position, Value};

/// For each position in which one side is to move, its move and what that is proved to be worth.
type Strategy = FxHashMap<Key, (Move, Worth)>;

impl Inquiry<'_> {
    /// Adds to `line` the moves of best play from a position, or the first that keeps a result with no
    /// exact distance.
    pub(crate) fn follow(&self, mut position: Position, proved: Proved, line: &mut Vec<Move>) -> Halting<()> {
        let (mut value, lookahead) = (proved.bound(), &mut *self.team.leader());
        value.take_if(|value| *value <= Value::Draw && !proved.is_exact());
        while let Some(worth) = value.filter(|_| position.has_legal_move()).map(Worth::of) {
            let (played, _) = self.keeping(lookahead, &position, worth)?;
            line.push(played);
            (position, value) =
                (position.play(played), worth.for_child().mate().filter(|_| proved.is_exact()));
        }
        Ok(())
    }

    /// The certificate of a result that has been proved.
    pub(crate) fn certificate(&self, claim: Value) -> Halting<Certificate> {
        let lookahead = &mut *self.team.leader();
        let (position, pieces) = (self.position, lookahead.pieces);
        let mut certificate =
            Certificate { position, pieces, claim, tables: BTreeSet::new(), moves: FxHashMap::default() };
        for side in Color::BOTH.into_iter().filter(|&side| claim.winner(position.turn()) != Some(!side)) {
            self.team.timer.stage(format!("{side:?}'s strategy:"));
            let mut strategy = Strategy::default();
            self.complete(lookahead, side, Worth::of(claim), &mut strategy)?;
            // A move that was replaced by a faster one has left entries that nothing leads to.
            let mut unread = vec![position];
            while let Some(position) = unread.pop() {
                if is_over(&position, side, Worth::of(claim)) {
                    continue;
                } else if lookahead.endings.by_table(&position)?.is_some() {
                    certificate.tables.insert(position.configuration());
                } else if position.turn() != side {
                    unread.extend(position.legal_moves(pieces).map(|played| position.play(played)));
                } else if let Some((played, _)) = strategy.remove(&Key::of(&position)) {
                    certificate.moves.insert(position, played);
                    unread.push(position.play(played));
                }
            }
        }
        Ok(certificate)
    }

    /// Gives one side a move in every position that it can come to, if the start is worth `claim`.
    fn complete(
        &self,
        lookahead: &mut Lookahead,
        side: Color,
        claim: Worth,
        strategy: &mut Strategy,
    ) -> Halting<()> {
        let mut unread = vec![(self.position, claim)];
        while let Some((position, worth)) = unread.pop() {
            lookahead.visit()?;
            if is_over(&position, side, worth) || lookahead.endings.by_table(&position)?.is_some() {
                continue;
            } else if position.turn() != side {
                unread.extend(
                    position
                        .legal_moves(lookahead.pieces)
                        .map(|played| (position.play(played), worth.for_child())),
                );
            } else if strategy.get(&Key::of(&position)).is_none_or(|&(_, kept)| kept < worth) {
                let (played, kept) = self.keeping(lookahead, &position, worth)?;
                strategy.insert(Key::of(&position), (played, kept));
                unread.push((position.play(played), kept.for_child()));
            }
        }
        Ok(())
    }

    /// A move that is proved to be worth at least `worth`, which the position is, and how much. To keep
    /// a draw any move that does not lose will do.
    fn keeping(
        &self,
        lookahead: &mut Lookahead,
        position: &Position,
        worth: Worth,
    ) -> Halting<(Move, Worth)> {
        let (moves, is_draw) = (position.legal_moves(lookahead.pieces), worth == Worth::DRAW);
        let kept = |played, least| (played, if is_draw { worth } else { least });
        let mut best = None;
        for played in moves.clone() {
            let after = position.play(played);
            let proved = lookahead.recall(&after, Key::of(&after))?.proved.and(lookahead.at_a_glance(&after));
            let least = proved.for_parent().least();
            let is_held = is_draw && self.defences[position.turn() as usize].holds(&after);
            let ends = is_draw
                && (is_over(&after, position.turn(), worth) || lookahead.endings.by_table(&after)?.is_some());
            let merit = (ends && least >= worth, is_held, least);
            if (is_held || least >= worth) && best.is_none_or(|(best, _)| merit > best) {
                best = Some((merit, played));
            }
        }
        if let Some(((_, _, least), played)) = best {
            return Ok(kept(played, least));
        }
        // The last plies of a proof are never noted, and others may have had to make room.
        lookahead.defender = is_draw.then(|| position.turn());
        let aim = Aim::above(if is_draw { Worth::SAFE } else { worth } - 1);
        for depth in (0..=DEEPEST).step_by(PLY as usize) {
            for played in moves.clone() {
                let least = lookahead.search_after(&position.play(played), depth, aim)?.proved.least();
                if least >= worth {
                    return Ok(kept(played, least));
                }
            }
        }
        Err(Error::contradiction(position).into())
    }
}

/// Whether a strategy has nothing more to say: the game has ended, or a draw is all that it is
/// meant for and the other side has no men to mate with.
fn is_over(position: &Position, side: Color, worth: Worth) -> bool {
    let is_safe = || Endings::by_material(position).is_safe(side == position.turn());
    !position.has_legal_move() || worth == Worth::DRAW && is_safe()
}

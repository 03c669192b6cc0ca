//! Choosing a defender's reply: one that seems to hold, and that leaves little more to prove.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Position;
use crate::search::alpha_beta::{Halting, Key, PLY, Proved, Score, SearchThread, Window};

/// The defender's answer to a position in which it is to move.
pub(super) enum DefenceReply {
    /// It is proved not to lose.
    Safe,
    /// It goes to this position, which has this score for it.
    To(Key, Score),
    /// No move seems to hold.
    Resigns,
}

/// A position that the defender may go to, and the centipawns that it would give up to go there.
pub(super) struct ReplyChoice {
    pub(super) position: Position,
    pub(super) bonus: i16,
}

impl SearchThread<'_> {
    /// The best of some moves that scores more than `floor`, by a search of this depth.
    pub(super) fn choose_reply(
        &mut self,
        position: &Position,
        mut choices: SmallVec<[ReplyChoice; 16]>,
        depth: i16,
        floor: Score,
    ) -> Halting<DefenceReply> {
        let up_to_safe = |alpha| Window { alpha, beta: Score::SAFE };
        // Most of the attacker's moves are blunders, which a shallow search refutes.
        for depth in [1, depth / 2] {
            if self.search(position, depth, up_to_safe(floor))?.proved.is_safe(true) {
                return Ok(DefenceReply::Safe);
            }
        }
        let hash_move = self.hash.get(Key::of(position)).best.map(|played| position.play(played));
        choices.sort_unstable_by_key(|choice| Reverse((Some(choice.position) == hash_move, choice.bonus)));
        let (mut best, mut to_beat) = (DefenceReply::Resigns, None);
        for ReplyChoice { position: after, bonus } in choices {
            let alpha =
                to_beat.map_or(floor, |to_beat: Score| floor.max(to_beat - bonus)).min(Score::SAFE - 1);
            let mut search = |window| self.search_after(&after, depth - PLY, window);
            if to_beat.is_some() && search(Window::above(alpha))?.score <= alpha {
                continue;
            }
            let tried = search(up_to_safe(alpha))?;
            if tried.proved.is_safe(true) {
                self.hash.add_proved(position, Proved::NOT_LOST, 0);
                return Ok(DefenceReply::Safe);
            } else if tried.score > alpha {
                (best, to_beat) = (DefenceReply::To(Key::of(&after), tried.score), Some(tried.score + bonus));
            }
        }
        Ok(best)
    }

    /// Stores what follows for a position from the entries of those one move later.
    pub(super) fn deduce(&mut self, position: &Position) -> Halting<()> {
        let mut all = None;
        for after in position.children(self.pieces) {
            let proved = self.search_after(&after, 1, Window::above(Score::DRAW))?.proved;
            all = Some(all.unwrap_or(proved).or(proved));
        }
        let proved = all.unwrap_or_else(|| Proved::at_the_end(position));
        self.hash.add_proved(position, proved, 16);
        Ok(())
    }
}

//! Choosing a defender's reply: one that seems to hold, and that leaves little more to prove.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::Position;
use crate::search::alpha_beta::key::Key;
use crate::search::alpha_beta::proved::Proved;
use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{Aim, Lookahead, PLY};
use crate::search::alpha_beta::timer::Halting;
use crate::search::alpha_beta::transposition::Note;

/// What the defender makes of a position in which it is to move.
pub(crate) enum Rejoinder {
    /// It is proved not to lose.
    Safe,
    /// It goes to this position, which seems to be worth this much to it.
    To(Key, Worth),
    /// No move seems to hold.
    Resigns,
}

/// A position that the defender may go to, and the centipawns that it would give up to go there.
pub(crate) struct Refuge {
    pub(crate) position: Position,
    pub(crate) liking: i16,
}

impl Lookahead<'_> {
    /// The best of some moves that is worth more than `floor`, by a search of this depth.
    pub(crate) fn rejoinder(
        &mut self,
        position: &Position,
        mut refuges: SmallVec<[Refuge; 16]>,
        depth: i16,
        floor: Worth,
    ) -> Halting<Rejoinder> {
        // Most of the attacker's moves are blunders, which a glance refutes.
        for depth in [1, depth / 2] {
            if self.search(position, depth, Aim { alpha: floor, beta: Worth::SAFE })?.proved.least()
                >= Worth::DRAW
            {
                return Ok(Rejoinder::Safe);
            }
        }
        let noted = self.notes.get(Key::of(position)).best.map(|played| position.play(played));
        refuges.sort_unstable_by_key(|refuge| Reverse((Some(refuge.position) == noted, refuge.liking)));
        let (mut best, mut to_beat) = (Rejoinder::Resigns, None);
        for Refuge { position: after, liking } in refuges {
            let alpha =
                to_beat.map_or(floor, |to_beat: Worth| floor.max(to_beat - liking)).min(Worth::SAFE - 1);
            if to_beat.is_some() && self.search_after(&after, depth - PLY, Aim::above(alpha))?.worth <= alpha
            {
                continue;
            }
            let tried = self.search_after(&after, depth - PLY, Aim { alpha, beta: Worth::SAFE })?;
            if tried.proved.least() >= Worth::DRAW {
                self.notes.add(Key::of(position), Note { proved: Proved::NOT_LOST, ..Note::BLANK });
                return Ok(Rejoinder::Safe);
            } else if tried.worth > alpha {
                (best, to_beat) = (Rejoinder::To(Key::of(&after), tried.worth), Some(tried.worth + liking));
            }
        }
        Ok(best)
    }

    /// Notes what follows for a position from the notes of those one move later.
    pub(crate) fn deduce(&mut self, position: &Position) -> Halting<()> {
        let mut all = None;
        for after in position.legal_moves(self.pieces).map(|played| position.play(played)) {
            let proved = self.search_after(&after, 1, Aim::above(Worth::DRAW))?.proved;
            all = Some(all.unwrap_or(proved).or(proved));
        }
        let proved = all.unwrap_or_else(|| Proved::at_the_end(position));
        self.notes.add(Key::of(position), Note { proved, effort: 16, ..Note::BLANK });
        Ok(())
    }
}

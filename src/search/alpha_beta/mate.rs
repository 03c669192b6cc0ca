//! Proving that no mate is shorter than one that is known, by trying every move.

use super::key::Key;
use super::proved::Proved;
use super::score::Worth;
use super::search::Lookahead;
use super::timer::Halting;
use super::transposition::Note;
use crate::{Position, Value};

/// With fewer plies left than this, searching takes less time than decoding a table.
const PLIES_WORTH_A_PROBE: u16 = 5;

impl Lookahead<'_> {
    /// Proves enough of a position to tell whether it is worth at least `target`, which is a mate.
    /// Each move brings that mate a ply nearer, so this ends, and repetitions need no thought.
    pub(crate) fn decide(&mut self, position: &Position, target: Worth) -> Halting<Proved> {
        self.visit()?;
        let plies = target.mate().and_then(Value::plies).expect("the target is a mate");
        if plies <= 1 || self.drawn.contains(position) {
            return Ok(self.at_a_glance(position));
        }
        let (key, visited) = (Key::of(position), self.visited);
        let note =
            if plies < PLIES_WORTH_A_PROBE { self.notes.get(key) } else { self.recall(position, key)? };
        if note.proved.least() >= target || note.proved.most() < target {
            return Ok(note.proved);
        }
        let tries = match self.order.all(position, note.best) {
            Err(_) => return Ok(Proved::exactly(Value::Win(1))),
            Ok(tries) if tries.is_empty() => return Ok(Proved::at_the_end(position)),
            Ok(tries) => tries,
        };
        let (mut all, mut best) = (Proved::exactly(Value::Loss(0)), None);
        for (place, tried) in tries.iter().enumerate() {
            all = all.or(self.decide(&position.play(tried.played), target.for_child() + 1)?.for_parent());
            if all.least() >= target {
                self.order.reward(position, &tries[..=place]);
                (all, best) = (all.or(Proved::NOT_MATING), Some(tried.played));
                break;
            }
        }
        let effort = (self.visited - visited + 1).ilog2() as u8;
        Ok(self.notes.add(key, Note { proved: all.and(Proved::NOT_MATING), guess: None, best, effort }))
    }

    /// Whether the game is over, or can be ended by a mate.
    pub(crate) fn at_a_glance(&self, position: &Position) -> Proved {
        let mut moves = position.legal_moves(self.pieces).peekable();
        match moves.peek().is_some() {
            false => Proved::at_the_end(position),
            _ if self.drawn.contains(position) => Proved::exactly(Value::Draw),
            _ if moves.any(|played| position.play(played).is_checkmate()) => Proved::exactly(Value::Win(1)),
            _ => Proved::NOT_MATING,
        }
    }
}

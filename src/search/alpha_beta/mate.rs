//! Proving that no mate is shorter than one that is known, by trying every move.

use super::proved::Proved;
use super::score::Score;
use super::thread::SearchThread;
use super::timer::Halting;
use super::transposition::Transposition;
use crate::chess::Survey;
use crate::processor::vectorised;
use crate::search::guide::{MoveHint, OrderedMove, OrderedMoves, cost_of};
use crate::search::key::Key;
use crate::{Position, Value};

/// With fewer plies left than this, searching takes less time than decoding a table.
const LEAST_PLIES_TO_PROBE: u16 = 5;
/// The same for the transposition table.
const LEAST_PLIES_TO_STORE: u16 = 3;
/// The same for asking the network which defence to try.
const LEAST_PLIES_TO_WEIGH: u16 = 7;

impl SearchThread<'_> {
    /// Proves enough of a position to tell whether it scores at least `target`, which is a mate.
    /// Each move brings that mate a ply nearer, so this ends, and repetitions need no thought.
    pub(crate) fn prove_mate(&mut self, position: &Position, target: Score) -> Halting<Proved> {
        vectorised!(self.guide.processor, |_| self.try_for_mate(position, target))
    }

    #[inline(always)]
    fn try_for_mate(&mut self, position: &Position, target: Score) -> Halting<Proved> {
        self.visit()?;
        let plies = target.mate().and_then(Value::plies).expect("the target is a mate");
        if plies <= 1 || self.drawn.contains(position) {
            return Ok(self.within_one_ply(position));
        }
        let (key, visited) = (Key::of(position), self.visited);
        let entry = match plies {
            ..LEAST_PLIES_TO_STORE => Transposition::of(Proved::NOTHING),
            LEAST_PLIES_TO_STORE..LEAST_PLIES_TO_PROBE => self.hash.get(key),
            _ => self.probe(position, key)?,
        };
        if entry.proved.least() >= target || entry.proved.most() < target {
            return Ok(entry.proved);
        }
        let mut moves = OrderedMoves::new();
        match self.order.all(&Survey::of(position), (entry.best, plies.into()), &mut moves) {
            Err(_) => return Ok(Proved::exactly(Value::Win(1))),
            Ok(0) => return Ok(Proved::at_the_end(position)),
            Ok(2..) if target < Score::DRAW && plies >= LEAST_PLIES_TO_WEIGH => {
                self.order_defences(position, target, entry.best, &mut moves);
            }
            Ok(_) => {}
        }
        let (mut all, mut best) = (Proved::exactly(Value::Loss(0)), MoveHint::NONE);
        for (place, tried) in moves.iter().enumerate() {
            all = all.or(self.prove_mate(&position.play(tried.played), target.for_child() + 1)?.for_parent());
            if all.least() >= target {
                self.order.reward(position, &moves[..=place], plies.into());
                (all, best) = (all.or(Proved::NOT_MATING), MoveHint::of(tried.played));
                break;
            }
        }
        let effort = (self.visited - visited + 1).ilog2() as u8;
        let entry = Transposition { proved: all.and(Proved::NOT_MATING), best, effort };
        Ok(if plies < LEAST_PLIES_TO_STORE { entry.proved } else { self.hash.add(key, entry) })
    }

    /// Puts a move first that is proved to reach `target` already. Failing that, those after the hinted one come by how
    /// well they seem to hold, and by how few moves they leave.
    fn order_defences(&self, position: &Position, target: Score, hint: MoveHint, moves: &mut [OrderedMove]) {
        let is_enough = |tried: &OrderedMove| {
            self.hash.get(Key::of(&position.play(tried.played))).proved.for_parent().least() >= target
        };
        if let Some(place) = moves.iter().position(is_enough) {
            return moves.swap(0, place);
        }
        moves[usize::from(hint != MoveHint::NONE)..].sort_by_cached_key(|tried| {
            let after = position.play(tried.played);
            let survey = Survey::of(&after);
            let Ok(count) = survey.moves(self.pieces, false, |_, _| ()) else { return i16::MAX };
            let forecast = self.guide.forecast(&survey);
            forecast.cost(position.turn()) / 3 + forecast.centipawns / 3 + 2 * cost_of(count + 1)
        });
    }

    /// Whether the game is over, or can be ended by a mate.
    pub(crate) fn within_one_ply(&self, position: &Position) -> Proved {
        match vectorised!(self.guide.processor, |_| Survey::of(position).moves(self.pieces, false, |_, _| ()))
        {
            Ok(0) => Proved::at_the_end(position),
            _ if self.drawn.contains(position) => Proved::exactly(Value::Draw),
            Err(_) => Proved::exactly(Value::Win(1)),
            Ok(_) => Proved::NOT_MATING,
        }
    }
}

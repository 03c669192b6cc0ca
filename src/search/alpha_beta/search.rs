//! Principal variation search. Guesses steer and prune it, and what it proves goes into the transposition table.

use super::proved::Proved;
use super::score::{Score, Window};
use super::tables::SearchTables;
use super::thread::SearchThread;
use super::timer::Halting;
use super::transposition::Transposition;
use crate::chess::Survey;
use crate::processor::vectorised;
use crate::search::guide::{Guess, MoveHint, MoveTone, OrderedMove, OrderedMoves};
use crate::search::key::Key;
use crate::{Position, Role, Value};

/// The depth that a move uses up. A nearly forced move uses less, and a late one in the order more.
pub(crate) const PLY: i16 = 4;
/// The stack has room for a search of this depth.
pub(crate) const MOST_DEPTH: i16 = 100 * PLY;
/// How many plies of captures and checks are followed past the depth.
pub(super) const QUIESCENCE_PLIES: u8 = 6;
/// Up to this depth a score is not expected to change by more than so many centipawns a ply.
const SHALLOW: i16 = 4 * PLY;
const MARGIN: i16 = 80;

/// The depth that is left after one of so many moves.
pub(super) fn depth_after(depth: i16, moves: usize) -> i16 {
    depth - PLY.min(1 + moves.next_power_of_two().ilog2() as i16)
}

/// How much less deeply the move at a place in the order is searched at first.
pub(super) fn reduction(depth: i16, place: usize, tried: &OrderedMove) -> i16 {
    if tried.tone == MoveTone::Forcing || place == 0 || depth <= 0 {
        return 0;
    }
    (place + 1).ilog2() as i16 * (depth / PLY + 1).ilog2().max(1) as i16 * PLY / 4
}

/// The result of searching a position, or a move.
#[derive(Clone, Copy)]
pub(crate) struct NodeResult {
    pub(crate) score: Score,
    pub(crate) proved: Proved,
}

impl NodeResult {
    /// Below that of any move.
    const WORST: NodeResult = NodeResult { score: Score::NOTHING, proved: Proved::exactly(Value::Loss(0)) };

    /// Brings a score within what is proved.
    fn new(score: Score, proved: Proved) -> NodeResult {
        NodeResult { score: proved.limit(score), proved }
    }

    fn certain(proved: Proved) -> NodeResult {
        NodeResult::new(Score::DRAW, proved)
    }

    fn for_parent(self) -> NodeResult {
        NodeResult { score: self.score.for_parent(), proved: self.proved.for_parent() }
    }

    fn or(self, other: NodeResult) -> NodeResult {
        NodeResult { score: self.score.max(other.score), proved: self.proved.or(other.proved) }
    }
}

impl SearchThread<'_> {
    pub(crate) fn search(&mut self, position: &Position, depth: i16, window: Window) -> Halting<NodeResult> {
        if depth <= 0 || self.drawn.contains(position) {
            return self.quiescence(position, QUIESCENCE_PLIES, window);
        }
        self.visit()?;
        let (key, visited) = (Key::of(position), self.visited);
        let (hash, mut known) = (key.hashed(), SearchTables::by_material(position));
        let guess = self.guesses.get(hash);
        if guess.is_some_and(|guess| guess.is_proved) {
            known = known.and(self.hash.get(key).proved);
        }
        if !known.is_exact() {
            known = known.and(self.tables.by_table(position)?.unwrap_or(known));
        }
        if let Some(score) = self.cutoff(hash, known, guess, depth, window) {
            return Ok(NodeResult::new(score, known));
        }
        let hint = guess.map_or(MoveHint::NONE, |guess| guess.best);
        self.path.push(hash);
        let outcome = vectorised!(self.guide.processor, |_| self.search_moves(position, hint, depth, window));
        self.path.pop();
        let (NodeResult { score, mut proved }, best) = outcome?;
        proved = proved.and(known);
        // That no mate is very near is not worth a lock.
        let is_proved = proved.is_safe(true) || proved.is_safe(false);
        if is_proved {
            let effort = (self.visited - visited + 1).ilog2() as u8;
            proved = self.hash.add(key, Transposition { proved, best, effort });
        }
        let (bound, best) = (window.place_of(score), best.or(hint));
        self.guesses.put(hash, Guess { score: score.centipawns(), bound, depth, best, is_proved });
        Ok(NodeResult::new(score, proved))
    }

    /// Searches the position after a move, and gives the outcome for the side that has made it.
    pub(crate) fn search_after(
        &mut self,
        after: &Position,
        depth: i16,
        window: Window,
    ) -> Halting<NodeResult> {
        self.search(after, depth, window.for_child()).map(NodeResult::for_parent)
    }

    /// The network's score.
    pub(crate) fn estimate(&self, survey: &Survey) -> Score {
        Score::guess(self.guide.forecast(survey).centipawns.into())
    }

    /// The move that has done best in a position.
    #[cfg(feature = "page")]
    pub(crate) fn hint(&self, position: &Position) -> MoveHint {
        let key = Key::of(position);
        self.hash.get(key).best.or(self.guesses.get(key.hashed()).map_or(MoveHint::NONE, |guess| guess.best))
    }

    /// A score that makes a search of the moves needless.
    fn cutoff(
        &self,
        hash: u64,
        known: Proved,
        guess: Option<Guess>,
        depth: i16,
        window: Window,
    ) -> Option<Score> {
        let (least, most) = (known.least(), known.most());
        if least >= window.beta.min(most) || most <= window.alpha {
            return Some(if most <= window.alpha { most } else { least });
        } else if self.path.contains(&hash) {
            // Only a guess: either side may have had something better than to repeat.
            return Some(Score::DRAW);
        }
        let score = Score::numbered(guess?.score);
        // A mate that was not among the proved would have to be found again.
        (guess?.settles(depth, window.place_of(score)) && score.mate().is_none()).then_some(score)
    }

    /// The outcome of a position's moves, and the best one if any is above `window.alpha`.
    #[inline(always)]
    fn search_moves(
        &mut self,
        position: &Position,
        hint: MoveHint,
        mut depth: i16,
        mut window: Window,
    ) -> Halting<(NodeResult, MoveHint)> {
        let may_prune =
            window.alpha + 1 == window.beta && window.alpha.mate().or(window.beta.mate()).is_none();
        let survey = Survey::of(position);
        let estimate = (may_prune && !survey.is_check()).then(|| self.estimate(&survey));
        let margin = MARGIN * (depth + PLY - 1).min(2 * SHALLOW) / PLY;
        if let Some(estimate) = estimate.filter(|&estimate| estimate >= window.beta) {
            if depth > SHALLOW || estimate - margin < window.beta {
                depth = self.depth_by_passing(position, depth, window)?;
            } else {
                return Ok((NodeResult::new(estimate - margin / 2, Proved::NOT_MATED), MoveHint::NONE));
            }
        }
        let (ply, mut moves) = (self.path.len(), OrderedMoves::new());
        match self.order.all(&survey, (hint, ply), &mut moves) {
            Err(mate) => {
                return Ok((NodeResult::certain(Proved::exactly(Value::Win(1))), MoveHint::of(mate)));
            }
            Ok(0) => return Ok((NodeResult::certain(Proved::at_the_end(position)), hint)),
            Ok(_) => {}
        }
        let plies = (depth.max(1) as usize).div_ceil(PLY as usize);
        let worth_trying = match estimate.filter(|_| depth <= SHALLOW) {
            Some(estimate) if estimate + MARGIN + margin <= window.alpha => 1,
            Some(_) => 3 + plies * plies,
            None => moves.len(),
        };
        let depth =
            depth_after(depth, moves.len()) - i16::from(hint == MoveHint::NONE && depth > SHALLOW) * PLY / 2;
        let (mut all, mut best) = (NodeResult::WORST, MoveHint::NONE);
        for (place, tried) in moves.iter().enumerate() {
            if place >= worth_trying && tried.tone == MoveTone::Quiet && all.score.mate().is_none() {
                all.proved = all.proved.or(Proved::NOT_MATING);
                continue;
            }
            let (after, alpha) = (position.play(tried.played), window.alpha);
            let less = reduction(depth, place, tried);
            let mut found = self.search_after(
                &after,
                depth - less,
                if place == 0 { window } else { Window::above(alpha) },
            )?;
            if place > 0 && found.score > alpha && (less > 0 || found.score < window.beta) {
                found = self.search_after(&after, depth, window)?;
            }
            all = all.or(found);
            if found.score > alpha {
                (window.alpha, best) = (found.score, MoveHint::of(tried.played));
            }
            if found.score >= window.beta {
                self.order.reward(position, &moves[..=place], ply);
                if place + 1 < moves.len() {
                    all.proved = all.proved.or(Proved::NOT_MATING);
                }
                break;
            }
        }
        Ok((NodeResult { proved: all.proved.and(Proved::NOT_MATING), ..all }, best))
    }

    /// Less depth, if the mover would be well enough off without moving. On a small board he is too often in zugzwang
    /// for that to end the search.
    fn depth_by_passing(&mut self, position: &Position, depth: i16, window: Window) -> Halting<i16> {
        let officers =
            position.by_color(position.turn()) - position.by_role(Role::Pawn) - position.by_role(Role::King);
        let Some(passed) = position.passed().filter(|_| depth >= 3 * PLY && !officers.is_empty()) else {
            return Ok(depth);
        };
        let less = depth - 3 * PLY - depth / 4;
        Ok(if self.search_after(&passed, less, window)?.score >= window.beta { less.max(1) } else { depth })
    }

    /// Plays on until no capture gains anything, and no king is in check.
    fn quiescence(&mut self, position: &Position, plies: u8, window: Window) -> Halting<NodeResult> {
        vectorised!(self.guide.processor, |_| self.try_captures(position, plies, window))
    }

    #[inline(always)]
    fn try_captures(&mut self, position: &Position, plies: u8, window: Window) -> Halting<NodeResult> {
        self.visit()?;
        let survey = Survey::of(position);
        if !survey.has_legal_move() || self.drawn.contains(position) {
            return Ok(NodeResult::certain(self.within_one_ply(position)));
        } else if let Some(proved) = self.tables.by_table(position)? {
            return Ok(NodeResult::certain(proved));
        }
        let must_move = plies > 0 && survey.is_check();
        let stand_pat = || NodeResult { score: self.estimate(&survey), proved: Proved::NOT_MATED };
        let mut all = if must_move { NodeResult::WORST } else { stand_pat() };
        let mut moves = OrderedMoves::new();
        let has_mate = match must_move {
            true => self.order.all(&survey, (MoveHint::NONE, 0), &mut moves).is_err(),
            false => {
                plies > 0
                    && all.score < window.beta
                    && self.order.conversions(&survey, false, &mut moves).is_err()
            }
        };
        if has_mate {
            return Ok(NodeResult::certain(Proved::exactly(Value::Win(1))));
        }
        for &OrderedMove { played, .. } in &moves {
            if all.score >= window.beta {
                all.proved = all.proved.or(Proved::NOT_MATED);
                break;
            }
            let window = Window { alpha: window.alpha.max(all.score), ..window };
            let found = self.quiescence(&position.play(played), plies - 1, window.for_child())?;
            all = all.or(found.for_parent());
        }
        Ok(NodeResult::new(all.score, all.proved.and(SearchTables::by_material(position))))
    }
}

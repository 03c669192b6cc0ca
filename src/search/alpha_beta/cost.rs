//! Guessing how large the proof of a goal is, by looking ahead.
//!
//! A proof has one move of its own side and all of the other's. The side makes the cost small, and the other large.
//! Alpha-beta search has no room for a sum over the other's moves, so it takes the largest, and adds a toll for their
//! number. Each takes an entry at least. A score is a cost for the other side, and its negative for the goal's.

use std::cmp::Ordering;

use super::goal::{Goal, LineEnd};
use super::proved::Proved;
use super::search::{MOST_DEPTH, PLY, QUIESCENCE_PLIES, depth_after, reduction};
use super::thread::SearchThread;
use super::timer::{Halt, Halting};
use crate::Position;
use crate::chess::Survey;
use crate::processor::vectorised;
use crate::search::guide::{BIT, Guess, MOST_COST, MoveHint, MoveTone, OrderedMoves, cost_of};
use crate::search::key::Key;

/// The cost of a line that misses the goal. No sum of estimates and tolls comes near it.
pub(crate) const LOST: i16 = 10_000;
/// Up to this depth a cost is not expected to change by more than so much a ply.
const SHALLOW: i16 = 3 * PLY;
const MARGIN: i16 = 2 * BIT;
/// A side that stands this many centipawns worse than its goal needs has a bit more to pay.
const CENTIPAWNS_A_BIT: i16 = 110;
/// A win needs so many, and what it lacks of them counts this many times.
const WINNING: (i16, i32) = (400, 8);
/// With no more men than this beyond the tables, the goal's side tries captures that lose material past the depth too.
const SACRIFICES: usize = 2;
/// The guesses of searches up to this depth are not shared.
const NEAR: i16 = 2 * PLY;

/// One thread's search for one goal.
pub(crate) struct CostSearch<'a, 'b> {
    thread: &'a mut SearchThread<'b>,
    goal: Goal,
    /// Keeps its guesses apart from those of other searches.
    salt: u64,
    /// It halts once the thread has made more visits than this.
    last_visit: u64,
}

impl<'a, 'b> CostSearch<'a, 'b> {
    /// No attempt goes by the guesses of another.
    pub(crate) fn new(thread: &'a mut SearchThread<'b>, goal: Goal, attempt: u64) -> Self {
        let number = 1 + goal.side as u64 + 2 * u64::from(goal.must_win) + 4 * attempt;
        CostSearch { thread, goal, salt: number.wrapping_mul(0x9e37_79b9_7f4a_7c15), last_visit: u64::MAX }
    }

    pub(crate) fn visited(&self) -> u64 {
        self.thread.visited
    }

    /// What some work gives, unless it takes more than so many visits.
    pub(crate) fn within<T>(
        &mut self,
        visits: u64,
        work: impl FnOnce(&mut Self) -> Halting<T>,
    ) -> Halting<Option<T>> {
        self.last_visit = self.visited().saturating_add(visits);
        let outcome = work(self);
        let is_over = self.visited() > std::mem::replace(&mut self.last_visit, u64::MAX);
        match outcome {
            Err(Halt::Over) if is_over => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// The cost of a position, if it is above the first limit and below the second, and otherwise a bound on it.
    pub(crate) fn cost(&mut self, position: &Position, depth: i16, [above, below]: [i16; 2]) -> Halting<i16> {
        let window = if self.sign(position) > 0 { [above, below] } else { [-below, -above] };
        Ok(self.sign(position) * self.search(position, depth, window)?)
    }

    /// The same without looking ahead.
    #[inline(always)]
    pub(crate) fn estimate(&self, survey @ &Survey { position, .. }: &Survey) -> i16 {
        let forecast = self.thread.guide.forecast(survey);
        MOST_COST.min(forecast.cost(self.goal.side) + self.handicap(position, forecast.centipawns))
    }

    /// What an estimate adds to the network's cost, in a position with this score.
    pub(crate) fn handicap(&self, position: &Position, centipawns: i16) -> i16 {
        let (needed, weight) = if self.goal.must_win { WINNING } else { (0, 1) };
        let lacking = (needed + self.sign(position) * centipawns).max(0);
        (i32::from(lacking) * weight * i32::from(BIT) / i32::from(CENTIPAWNS_A_BIT)) as i16
    }

    fn sign(&self, position: &Position) -> i16 {
        if position.turn() == self.goal.side { -1 } else { 1 }
    }

    fn score_of(&self, position: &Position, end: Option<LineEnd>) -> i16 {
        if end == Some(LineEnd::Missed) { self.sign(position) * LOST } else { 0 }
    }

    fn search(&mut self, position: &Position, depth: i16, window: [i16; 2]) -> Halting<i16> {
        vectorised!(self.thread.guide.processor, |_| self.recall_or_search(position, depth, window))
    }

    #[inline(always)]
    fn recall_or_search(&mut self, position: &Position, depth: i16, window: [i16; 2]) -> Halting<i16> {
        self.thread.visit()?;
        if self.visited() > self.last_visit {
            return Err(Halt::Over);
        }
        let (hash, is_near) = (Key::of(position).hashed() ^ self.salt, depth <= NEAR);
        let place = |score| (score >= window[1]).cmp(&(score <= window[0]));
        let settled = |guess: Option<Guess>| guess.filter(|guess| guess.settles(depth, place(guess.score)));
        if depth > 0 && self.thread.path.contains(&hash) {
            return Ok(if self.goal.must_win { self.sign(position) * MOST_COST } else { 0 });
        } else if !is_near {
            self.thread.guesses.prefetch(hash);
        }
        let mut guess = self.thread.near_guesses.get(hash);
        if let Some(guess) = settled(guess) {
            return Ok(guess.score);
        } else if let end @ Some(_) = self.goal.look_up(&mut self.thread.tables, position)? {
            let (score, best) = (self.score_of(position, end), MoveHint::NONE);
            let guess = Guess { score, bound: Ordering::Equal, depth: MOST_DEPTH, best, is_proved: false };
            self.thread.near_guesses.put(hash, guess);
            return Ok(score);
        }
        // The network runs while the shared guess is on its way from memory.
        let survey = Survey::of(position);
        let estimate = self.sign(position) * self.estimate(&survey);
        if !is_near {
            guess = self.thread.guesses.get(hash).or(guess);
            if let Some(guess) = settled(guess) {
                return Ok(guess.score);
            }
        }
        let hint = guess.map_or(MoveHint::NONE, |guess| guess.best);
        self.thread.path.push(hash);
        let outcome = self.search_moves(&survey, (estimate, hint), depth, window);
        self.thread.path.pop();
        let (score, best) = outcome?;
        let guess = Guess { score, bound: place(score), depth, best: best.or(hint), is_proved: false };
        if !is_near {
            self.thread.guesses.put(hash, guess);
        } else if depth >= 0 {
            self.thread.near_guesses.put(hash, guess);
        }
        Ok(score)
    }

    /// Past the depth, which then counts the plies, it tries only captures and the ways out of a check.
    #[inline(always)]
    fn search_moves(
        &mut self,
        survey @ &Survey { position, .. }: &Survey,
        (estimate, hint): (i16, MoveHint),
        depth: i16,
        [mut alpha, beta]: [i16; 2],
    ) -> Halting<(i16, MoveHint)> {
        let (sign, is_check, ply) = (self.sign(position), survey.is_check(), self.thread.path.len());
        let may_stand = depth <= 0 && !is_check || depth <= -i16::from(QUIESCENCE_PLIES);
        let margin = MARGIN * (depth.clamp(0, SHALLOW) + PLY - 1) / PLY;
        let may_prune = !is_check && depth <= SHALLOW && alpha + 1 == beta;
        if may_stand && estimate >= beta || may_prune && estimate - margin >= beta {
            return Ok((estimate, MoveHint::NONE));
        }
        let (order, mut moves) = (&mut self.thread.order, OrderedMoves::new());
        let may_sacrifice = sign < 0 && position.men() <= self.thread.guide.table_men + SACRIFICES;
        let found = match may_stand {
            true => order.conversions(survey, may_sacrifice, &mut moves),
            false => order.all(survey, (hint, ply), &mut moves),
        };
        let count = match found {
            Err(mate) => return Ok((if sign > 0 { LOST } else { 0 }, MoveHint::of(mate))),
            Ok(0) => {
                let end = self.goal.judge(position, Proved::at_the_end(position));
                return Ok((self.score_of(position, end), hint));
            }
            Ok(count) => count,
        };
        let (toll, least) =
            if sign > 0 { (toll(count, estimate), cost_of(count + 1)) } else { (0, i16::MIN) };
        let (mut score, mut best) = (if may_stand { estimate.max(least) } else { least }, MoveHint::NONE);
        if score >= beta || depth <= -i16::from(QUIESCENCE_PLIES) {
            return Ok((score, best));
        }
        let worth_trying = if may_prune && estimate + 2 * margin <= alpha { 2 } else { moves.len() };
        let next = if depth > 0 { depth_after(depth, moves.len()).max(0) } else { depth - 1 };
        alpha = alpha.max(score);
        for (place, tried) in moves.iter().enumerate() {
            if place >= worth_trying && tried.tone == MoveTone::Quiet && score > -LOST {
                continue;
            }
            let less = reduction(next, place, tried).min(next.max(0));
            let after = position.play(tried.played);
            let mut search =
                |depth, beta| Halting::Ok(toll - self.search(&after, depth, [toll - beta, toll - alpha])?);
            let is_whole = place == 0 || depth <= 0;
            let mut found = search(next - less, if is_whole { beta } else { alpha + 1 })?;
            if !is_whole && found > alpha && (less > 0 || found < beta) {
                found = search(next, beta)?;
            }
            score = score.max(found.min(LOST));
            if found > alpha {
                (alpha, best) = (found, MoveHint::of(tried.played));
            }
            // The goal's side cannot do better than to end the line.
            if found >= beta.min(if sign > 0 { LOST } else { 0 }) {
                self.thread.order.reward(position, &moves[..=place], ply);
                break;
            }
        }
        Ok((score, best))
    }
}

/// What the other side's choice among so many moves adds to the costliest. In a large proof most of them are far
/// cheaper than that, or lead to positions that it has already.
#[inline(always)]
fn toll(moves: usize, estimate: i16) -> i16 {
    let share = (0.6 - 0.024 * f32::from(estimate) / f32::from(BIT)).max(0.09);
    BIT / 4 + (share * f32::from(cost_of(moves))) as i16
}

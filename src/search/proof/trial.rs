//! Choosing among costly replies, by beginning a strategy for each.
//!
//! The search for a cost follows the other side's worst move, where a proof needs them all. A *trial* answers the
//! costliest nodes hastily and adds up what is left, which tells far better how large the proof will be. Each round
//! doubles the visits, and drops the trials that have fallen behind. Nothing of a trial enters the proof.

use parking_lot::RwLock;

use super::effort::Effort;
use super::frontier::Frontier;
use super::options::ReplyOption;
use super::outlook::Outlook;
use super::reply::{ReplyScope, ReplySearch};
use crate::search::alpha_beta::{Halting, LOST, SearchThread};
use crate::search::guide::BIT;
use crate::search::strategy::{NodeState, Strategy};

/// The part of a search's effort that each trial has in the first round.
const FIRST_SHARE: f32 = 0.07;
/// A trial may be this much behind for each round that is left.
const LAG: i16 = BIT / 4;
/// So trials take no memory worth counting.
const MOST_NODES: usize = 4096;

struct Trial {
    /// That of its reply among the rivals.
    place: usize,
    frontier: RwLock<Frontier>,
    /// That of its guessed entries, less its reply's bonus.
    cost: i16,
}

/// The place of the rival that seems to add least to a proof.
pub(super) fn best_by_trials(
    proof: &RwLock<Frontier>,
    thread: &mut SearchThread,
    rivals: &[ReplyOption],
    effort: Effort,
) -> Halting<usize> {
    let (goal, began) = (proof.read().strategy.goal, thread.visited);
    let mut trials = Vec::from_iter(rivals.iter().enumerate().map(|(place, rival)| {
        let mut frontier = Frontier::new(Strategy::new(goal, rival.after, thread.pieces, false));
        frontier.attempt = effort.attempt;
        Trial { place, frontier: RwLock::new(frontier), cost: 0 }
    }));
    let mut budget = effort.for_search(rivals[0].cost);
    let mut share = FIRST_SHARE * budget;
    while trials.len() > 1 {
        let before = thread.visited;
        for trial in &mut trials {
            // More visits go into more nodes and into deeper searches alike.
            trial.grow(proof, thread, share, 2.0 * budget.sqrt())?;
            trial.cost = trial.guess(effort.limit + 2 * BIT) - rivals[trial.place].bonus;
        }
        trials.sort_by_key(|trial| trial.cost);
        let (best, spent) = (trials[0].cost, (thread.visited - began) as f32);
        budget = effort.for_trials(best);
        if spent >= budget || thread.visited == before {
            break;
        }
        trials.retain(|trial| f32::from(trial.cost - best) <= f32::from(LAG) * (budget / spent).log2());
        share = spent / trials.len() as f32;
    }
    Ok(trials[0].place)
}

impl Trial {
    /// Answers nodes for about so many visits, with at most `most` for a reply. It goes on for a while if a line
    /// that has failed is not mended by then.
    fn grow(
        &mut self,
        proof: &RwLock<Frontier>,
        thread: &mut SearchThread,
        visits: f32,
        most: f32,
    ) -> Halting<()> {
        let began = thread.visited;
        loop {
            let frontier = self.frontier.get_mut();
            let (spent, has_room) =
                ((thread.visited - began) as f32, frontier.strategy.nodes.len() < MOST_NODES);
            let goes_on =
                if frontier.is_urgent() { spent < 4.0 * visits + 50.0 * most } else { spent < visits };
            let Some(node) = (goes_on && has_room).then(|| frontier.take()).flatten() else { return Ok(()) };
            if !frontier.bypass(node) {
                let (before, scope) = (thread.visited, ReplyScope::Trial { proof, most });
                let (answer, outcome) = ReplySearch::new(&self.frontier, thread, node, scope).answer();
                outcome?;
                self.frontier.get_mut().spend(thread.visited - before);
                self.frontier.get_mut().record(node, answer);
            }
        }
    }

    /// Its cost once it is closed, if no open node has more than `most`. One with a line that fails counts as lost.
    fn guess(&mut self, most: i16) -> i16 {
        let frontier = self.frontier.get_mut();
        if frontier.is_urgent() || frontier.strategy[0].state == NodeState::Doubted {
            return LOST;
        }
        frontier.walk();
        (Outlook::of(&frontier.strategy, most).estimate.max(1.0).log2() * f64::from(BIT)) as i16
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::search::alpha_beta::{Goal, in_time};
    use crate::search::guide::MoveHint;
    use crate::search::proof::Proof;
    use crate::{Position, Searcher, Tablebase};

    /// The move that the trials choose for the mover's defence.
    fn best<'a>(fen: &str, moves: [&'a str; 2]) -> &'a str {
        let (tablebase, start) =
            (Tablebase::open(tempfile::tempdir().unwrap()), fen.parse::<Position>().unwrap());
        let rivals = moves.map(|san| start.parse_move(san).unwrap()).map(|played| ReplyOption {
            cost: 14 * BIT,
            ..ReplyOption::new(MoveHint::of(played), start.play(played))
        });
        let effort = Effort { time: Duration::from_secs(60), attempt: 3, limit: 20 * BIT, in_trial: None };
        let choose = |proof: &mut Proof| {
            let thread = &mut *proof.threads.main();
            let strategy = Strategy::new(Goal::safety(start.turn()), start, thread.pieces, false);
            in_time(best_by_trials(&RwLock::new(Frontier::new(strategy)), thread, &rivals, effort))
        };
        let searcher = Searcher::new(&tablebase).time(Duration::MAX).threads(1);
        moves[searcher.with_proof(&start, choose).unwrap().unwrap()]
    }

    #[test]
    fn the_reply_with_the_smaller_proof_wins_from_either_place() {
        for moves in [["Rxa4+", "Kd1"], ["Kd1", "Rxa4+"]] {
            assert_eq!(best("r2k/3p/4/R1K1 w", moves), "Rxa4+");
        }
    }

    #[test]
    fn trials_end_though_all_are_closed_and_level() {
        assert_eq!(best("2k2/5/5/5/1nKn1 w", ["Kxb1", "Kxd1"]), "Kxb1");
    }
}

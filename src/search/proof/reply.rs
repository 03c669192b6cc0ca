//! Choosing the replies of one node: those that seem to meet the goal with the least left to prove.

use std::cmp::Reverse;

use parking_lot::RwLock;
use smallvec::SmallVec;

use super::effort::Effort;
use super::frontier::{Choice, Frontier, NodeAnswer};
use super::options::{ReplyOption, rank};
use crate::Position;
use crate::chess::Survey;
use crate::search::alpha_beta::{CostSearch, Goal, Halting, LOST, LineEnd, SearchThread};
use crate::search::guide::{BIT, MoveHint, OrderedMoves};
use crate::search::key::Key;
use crate::search::strategy::NodeState;

/// The bonus of a move for each doubling of its formation's uses, and for each halving of the moves that it leaves.
/// They are tuned on games of 4x5.
const FOR_A_FORMATION: i16 = 4;
const FOR_FEW_MOVES: f32 = 8.0;

/// Gives the place of the best among some replies for a strategy.
type ChooseAmong = fn(&RwLock<Frontier>, &mut SearchThread, &[ReplyOption], Effort) -> Halting<usize>;

/// What a node belongs to.
#[derive(Clone, Copy)]
pub(super) enum ReplyScope<'a> {
    /// The strategy of a proof, with what chooses among its costly replies.
    Proof(ChooseAmong),
    /// A trial for that one, with the most visits for a reply.
    Trial { proof: &'a RwLock<Frontier>, most: f32 },
}

/// One thread's work on a node.
pub(super) struct ReplySearch<'a, 'b> {
    frontier: &'a RwLock<Frontier>,
    thread: &'a mut SearchThread<'b>,
    node: u32,
    scope: ReplyScope<'a>,
    goal: Goal,
    attempt: u64,
    ceiling: i16,
}

impl<'a, 'b> ReplySearch<'a, 'b> {
    pub(super) fn new(
        frontier: &'a RwLock<Frontier>,
        thread: &'a mut SearchThread<'b>,
        node: u32,
        scope: ReplyScope<'a>,
    ) -> Self {
        let Frontier { strategy, attempt, .. } = &*frontier.read();
        ReplySearch {
            frontier,
            thread,
            node,
            scope,
            goal: strategy.goal,
            attempt: *attempt,
            ceiling: strategy[node].ceiling,
        }
    }

    /// The replies that the node lacks, or as many as were chosen before a halt.
    pub(super) fn answer(&mut self) -> (NodeAnswer, Halting<()>) {
        let (threats, mut lacking) = {
            let frontier = self.frontier.read();
            let (threats, replies) =
                (frontier.strategy.threats(self.node), &frontier.strategy[self.node].replies);
            let lacks = |&place: &usize| replies.get(place).is_none_or(|&reply| frontier.is_lacking(reply));
            let lacking: SmallVec<[usize; 16]> = (0..threats.len()).filter(lacks).collect();
            (threats, lacking)
        };
        // If the node is to be doubted, the worst threat shows that soonest.
        let search = CostSearch::new(self.thread, self.goal, self.attempt);
        lacking.sort_by_cached_key(|&place| Reverse(search.estimate(&Survey::of(&threats[place]))));
        let (mut choices, mut outcome) = (Vec::with_capacity(lacking.len()), Ok(()));
        for place in lacking {
            match self.choose(&threats[place]) {
                Ok(Ok(choice)) => choices.push((place, choice)),
                Ok(Err(cost)) => {
                    let cost = LOST.min((cost + BIT / 2).max(self.ceiling + BIT));
                    return (NodeAnswer::Doubt(cost), Ok(()));
                }
                Err(halt) => {
                    outcome = Err(halt);
                    break;
                }
            }
        }
        (NodeAnswer::Replies { threats: threats.len(), choices }, outcome)
    }

    /// The reply to a threat, or else its cost if that is above the ceiling.
    fn choose(&mut self, threat: &Position) -> Halting<Result<Choice, i16>> {
        self.thread.visit()?;
        match self.goal.end(&mut self.thread.tables, threat)? {
            Some(LineEnd::Met(plies)) => return Ok(Ok(Choice::Ends { played: MoveHint::NONE, plies })),
            Some(LineEnd::Missed) => return Ok(Err(LOST)),
            None => {}
        }
        let mut moves = OrderedMoves::new();
        if let Err(mate) = self.thread.order.all(&Survey::of(threat), (MoveHint::NONE, 0), &mut moves) {
            return Ok(Ok(Choice::Ends { played: MoveHint::of(mate), plies: 0 }));
        }
        let mut options = SmallVec::<[ReplyOption; 16]>::new();
        for tried in &moves {
            let (played, after) = (MoveHint::of(tried.played), threat.play(tried.played));
            match self.goal.end(&mut self.thread.tables, &after)? {
                Some(LineEnd::Met(plies)) => return Ok(Ok(Choice::Ends { played, plies })),
                Some(LineEnd::Missed) => {}
                None => options.push(ReplyOption::new(played, after)),
            }
        }
        if let Some(choice) = self.compare_with_strategy(&mut options) {
            return Ok(Ok(choice));
        }
        let best = self.cheapest(threat, &mut options)?;
        Ok(match options.get(best) {
            Some(&ReplyOption { played, after, cost, .. }) if cost <= self.ceiling => {
                Ok(Choice::To { played, key: Key::of(&after), cost })
            }
            best => Err(best.map_or(LOST, |best| best.cost)),
        })
    }

    /// A move to a node that is needed anyway, which adds nothing. Failing that, it notes what is known of each.
    fn compare_with_strategy(&self, options: &mut [ReplyOption]) -> Option<Choice> {
        let frontier = self.frontier.read();
        let proof = if let ReplyScope::Trial { proof, .. } = self.scope { Some(proof.read()) } else { None };
        let (strategy, mut free) = (&frontier.strategy, None);
        for option in options {
            let key = Key::of(&option.after);
            // A trial counts only what its proof lacks.
            if !self.goal.must_win && proof.as_ref().is_some_and(|proof| proof.strategy.needed(key).is_some())
            {
                return Some(Choice::Ends { played: option.played, plies: 0 });
            }
            let Some(node) = strategy.find(key) else {
                // The strategy stays small if it keeps to a few formations, and leaves the other side few moves.
                let uses = |frontier: &Frontier| frontier.uses_of_formation(&option.after);
                let uses = uses(&frontier) + proof.as_deref().map_or(0, uses);
                let moves = option.after.legal_moves(strategy.pieces).count();
                option.bonus = FOR_A_FORMATION * (uses + 1).ilog2() as i16
                    - (FOR_FEW_MOVES * (moves as f32).log2()) as i16;
                continue;
            };
            let known = &strategy[node];
            (option.cost, option.is_known) = (known.cost, true);
            if self.goal.must_win && strategy.would_circle(self.node, node) {
                option.cost = LOST;
            } else if known.state == NodeState::Doubted {
                continue;
            } else if known.is_reached && (!self.goal.must_win || known.cost < strategy[self.node].cost) {
                free =
                    free.filter(|&(cost, _)| cost < known.cost).or(Some((known.cost, (option.played, key))));
            }
        }
        free.map(|(_, (played, key))| Choice::To { played, key, cost: 0 })
    }

    /// The place of the option that seems to leave least to prove.
    fn cheapest(&mut self, threat: &Position, options: &mut [ReplyOption]) -> Halting<usize> {
        let effort = Effort {
            time: self.thread.timer.time(),
            attempt: self.attempt,
            limit: self.thread.guide.likely_limit(threat).min(self.ceiling + BIT),
            in_trial: if let ReplyScope::Trial { most, .. } = self.scope { Some(most) } else { None },
        };
        let mut search = CostSearch::new(self.thread, self.goal, self.attempt);
        match (rank(&mut search, options, effort, self.ceiling)?, self.scope) {
            (rivals @ 2.., ReplyScope::Proof(choose)) => {
                choose(self.frontier, self.thread, &options[..rivals], effort)
            }
            _ => Ok(0),
        }
    }
}

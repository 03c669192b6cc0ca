//! The open nodes of a strategy: which to work on next, and what follows from its answer.
//!
//! The costliest comes first, so a line that fails is found out before much is built on it. A node with a reply above
//! its ceiling is doubted, and only those that lead to it choose again. All else is kept, even what nothing leads to
//! any more, since the doubted node may still be the best choice at its new cost.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use crate::Position;
use crate::search::alpha_beta::LOST;
use crate::search::guide::{BIT, MOST_COST, MoveHint};
use crate::search::key::Key;
use crate::search::strategy::{NodeState, Strategy, StrategyNode, StrategyReply};

/// How much more than a node was thought to cost one of its replies may. A high cost is less certain, and
/// has a sixteenth more.
const SLACK: i16 = BIT;
/// A winner's ceilings fall by this with each move, so that he cannot drift for ever.
const HASTE: i16 = BIT / 8;
/// After a doubt some nodes only seem to be needed. A walk finds them after this many visits for each node, and takes as
/// long as two.
const VISITS_A_WALK: usize = 16;
const URGENT: i16 = i16::MAX;

/// A reply that has been chosen.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Ends { played: MoveHint, plies: u16 },
    To { played: MoveHint, key: Key, cost: i16 },
}

/// What work on a node has found.
pub(super) enum NodeAnswer {
    /// Choices for some of its threats, by their places among so many.
    Replies { threats: usize, choices: Vec<(usize, Choice)> },
    /// It costs this much, which is above its ceiling.
    Doubt(i16),
}

pub(super) struct Frontier {
    pub(super) strategy: Strategy,
    /// By urgency, and then the newest first. A node may be here twice, or no longer open.
    open: BinaryHeap<(i16, u32)>,
    /// How many nodes threads are working on.
    pub(super) taken: usize,
    /// The visits of one thread since the first doubt after the last walk.
    since_doubt: Option<usize>,
    /// How many nodes have each formation of the strategy's men, by its hash.
    formations: FxHashMap<u64, u32>,
    /// How often the start has been doubted or the memory has run out. Each time it looks deeper.
    pub(super) attempt: u64,
}

impl Frontier {
    pub(super) fn new(strategy: Strategy) -> Frontier {
        let (open, formations) = (BinaryHeap::from([(URGENT, 0)]), FxHashMap::default());
        Frontier { strategy, open, taken: 0, since_doubt: None, formations, attempt: 0 }
    }

    /// The most urgent open node, without those behind a doubted one.
    pub(super) fn take(&mut self) -> Option<u32> {
        if self.since_doubt.is_some_and(|visits| visits > VISITS_A_WALK * self.strategy.nodes.len()) {
            self.walk();
        }
        let strategy = &self.strategy;
        let is_needed = |&node: &u32| {
            strategy[node].state == NodeState::Open
                && strategy[node].is_reached
                && !strategy[node].is_foreign
                && strategy.ancestry(node).all(|node| strategy[node].state != NodeState::Doubted)
        };
        std::iter::from_fn(|| self.open.pop()).map(|(_, node)| node).find(is_needed)
    }

    /// Sends the only reply that leads to a defence's next node to another, which has been added since it was chosen.
    /// It tells whether there is one. A node with replies stays, since it may be all that leads to the other.
    pub(super) fn bypass(&mut self, node: u32) -> bool {
        let strategy = &mut self.strategy;
        let StrategyNode { parent, is_shared, .. } = strategy[node];
        let place = strategy[parent].replies.iter().position(|reply| reply.node() == Some(node));
        let is_spare = node > 0 && !is_shared && strategy[node].replies.is_empty() && !strategy.goal.must_win;
        let Some(place) = place.filter(|_| is_spare) else { return false };
        let threat = strategy.threats(parent)[place];
        let other = |played| strategy.needed(Key::of(&threat.play(played))).filter(|&other| other != node);
        let way = |played| Some((played, other(played)?));
        let Some((played, other)) = threat.legal_moves(strategy.pieces).find_map(way) else { return false };
        strategy[parent].replies[place] = StrategyReply::To { played: MoveHint::of(played), node: other };
        (strategy[node].is_reached, strategy[other].is_shared) = (false, true);
        true
    }

    /// Whether the next node lacks only some of its replies, or is the start.
    pub(super) fn is_urgent(&self) -> bool {
        self.open.peek().is_some_and(|&(urgency, _)| urgency == URGENT)
    }

    /// Counts the visits that an answer has taken.
    pub(super) fn spend(&mut self, visits: u64) {
        // All threads wait for a walk.
        self.since_doubt = self.since_doubt.map(|spent| spent + visits as usize / (self.taken + 1));
    }

    /// Finds anew which nodes are open, and tells whether any is.
    pub(super) fn walk(&mut self) -> bool {
        let open = self.strategy.walk();
        self.open = open.into_iter().map(|node| (self.urgency(node), node)).collect();
        self.since_doubt = None;
        !self.open.is_empty()
    }

    /// Whether all that the last walk has found open is left to other processes.
    pub(super) fn is_all_foreign(&self) -> bool {
        self.open.iter().all(|&(_, node)| self.strategy[node].is_foreign)
    }

    pub(super) fn record(&mut self, node: u32, answer: NodeAnswer) {
        let (threats, choices) = match answer {
            NodeAnswer::Replies { threats, choices } => (threats, choices),
            NodeAnswer::Doubt(cost) => return self.doubt(node, cost),
        };
        if self.strategy[node].replies.is_empty() {
            self.strategy[node].replies = vec![StrategyReply::Missing; threats].into();
        }
        for (place, choice) in choices {
            self.strategy[node].replies[place] = match choice {
                Choice::Ends { played, plies } => StrategyReply::Ends { played, plies },
                Choice::To { played, key, cost } => {
                    StrategyReply::To { played, node: self.link(node, key, cost) }
                }
            };
        }
        self.strategy[node].state = NodeState::Answered;
        if self.strategy[node].replies.iter().any(|&reply| self.is_lacking(reply)) {
            self.reopen(node);
        }
    }

    /// Whether a reply has to be chosen, or chosen again.
    pub(super) fn is_lacking(&self, reply: StrategyReply) -> bool {
        reply == StrategyReply::Missing
            || reply.node().is_some_and(|next| self.strategy[next].state == NodeState::Doubted)
    }

    /// Gives up the replies of a node that leads round in a circle.
    pub(super) fn break_circle(&mut self, node: u32) {
        self.strategy[node].replies = Box::default();
        match node {
            0 => self.reopen(node),
            _ => self.doubt(node, self.strategy[node].cost.saturating_add(BIT).min(LOST)),
        }
    }

    /// Once the start is doubted, one of the doubts was wrong or the goal cannot be met. This forgets them all.
    pub(super) fn try_again(&mut self) {
        for node in self.strategy.nodes.values_mut().filter(|node| node.state == NodeState::Doubted) {
            (node.state, node.cost) = (NodeState::Open, node.cost.min(node.ceiling).min(MOST_COST));
        }
        self.attempt += 1;
        self.walk();
    }

    /// How many nodes have the strategy's men where a position has them.
    pub(super) fn uses_of_formation(&self, position: &Position) -> u32 {
        self.formations.get(&self.formation(position)).copied().unwrap_or(0)
    }

    fn formation(&self, position: &Position) -> u64 {
        Key::of(position).within(position.by_color(self.strategy.goal.side)).hashed()
    }

    fn doubt(&mut self, node: u32, cost: i16) {
        (self.strategy[node].state, self.strategy[node].cost) = (NodeState::Doubted, cost);
        self.since_doubt.get_or_insert(0);
        self.reopen(self.strategy[node].parent);
    }

    fn reopen(&mut self, node: u32) {
        if self.strategy.reopen(node) {
            self.open.push((URGENT, node));
        }
    }

    /// The node that a reply leads to, which is added or taken up again if need be.
    fn link(&mut self, parent: u32, key: Key, cost: i16) -> u32 {
        let haste = if self.strategy.goal.must_win { HASTE } else { 0 };
        let ceiling = (self.strategy[parent].ceiling - haste).min(cost + SLACK + cost / 16).max(cost);
        let Some(node) = self.strategy.find(key) else {
            let node =
                self.strategy.nodes.insert_full(key, StrategyNode::open(cost, ceiling, parent)).0 as u32;
            *self.formations.entry(self.formation(&self.strategy.position(node))).or_default() += 1;
            self.open.push((self.urgency(node), node));
            return node;
        };
        let known = &mut self.strategy[node];
        match known.state {
            // Another thread has doubted it since it was chosen.
            NodeState::Doubted if cost < known.cost => return node,
            NodeState::Doubted => known.state = NodeState::Open,
            _ if known.is_reached => {
                known.is_shared = true;
                return node;
            }
            _ => {}
        }
        (known.ceiling, known.parent) = (known.ceiling.max(ceiling), parent);
        for open in self.strategy.reach(node).0 {
            self.open.push((self.urgency(open), open));
        }
        node
    }

    fn urgency(&self, node: u32) -> i16 {
        if self.strategy[node].replies.is_empty() { self.strategy[node].cost / BIT } else { URGENT }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::alpha_beta::Goal;
    use crate::{Color, Pieces};

    #[test]
    fn a_node_is_not_bypassed_for_one_that_only_it_leads_to() {
        let start: Position = "k3/4/4/1R1K w".parse().unwrap();
        let to = |san, cost| {
            let played = start.parse_move(san).unwrap();
            vec![(0, Choice::To { played: MoveHint::of(played), key: Key::of(&start.play(played)), cost })]
        };
        let mut frontier =
            Frontier::new(Strategy::new(Goal::safety(Color::White), start, Pieces::ALL, false));
        frontier.record(0, NodeAnswer::Replies { threats: 1, choices: to("Rc1", BIT) });
        frontier.record(1, NodeAnswer::Replies { threats: 2, choices: to("Kd2", BIT) });
        assert!(frontier.strategy[1].state == NodeState::Open && frontier.strategy[2].is_reached);
        assert!(!frontier.bypass(1));
    }
}

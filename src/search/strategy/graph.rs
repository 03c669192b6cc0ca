//! The nodes of a strategy, and the replies that link them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use crate::search::alpha_beta::{Goal, LOST};
use crate::search::guide::MoveHint;
use crate::search::key::Key;
use crate::{Pieces, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeState {
    /// It lacks a reply.
    Open,
    /// A thread is looking for that.
    Taken,
    Answered,
    /// It has turned out costlier than its ceiling. Those that lead to it choose again.
    Doubted,
}

/// What a strategy does about one threat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StrategyReply {
    Missing,
    /// The line ends after a move, or without one. In a win, mate is then so many plies away.
    Ends {
        played: MoveHint,
        plies: u16,
    },
    To {
        played: MoveHint,
        node: u32,
    },
}

impl StrategyReply {
    pub(crate) fn node(self) -> Option<u32> {
        if let StrategyReply::To { node, .. } = self { Some(node) } else { None }
    }

    pub(crate) fn played(self) -> MoveHint {
        match self {
            StrategyReply::Missing => MoveHint::NONE,
            StrategyReply::Ends { played, .. } | StrategyReply::To { played, .. } => played,
        }
    }
}

pub(crate) struct StrategyNode {
    pub(crate) state: NodeState,
    /// The guessed cost of all that follows it.
    pub(crate) cost: i16,
    /// The most that one of its replies may cost.
    pub(crate) ceiling: i16,
    /// A node that leads to it from nearer the start.
    pub(crate) parent: u32,
    /// Whether the start led to it when that was last looked into.
    pub(crate) is_reached: bool,
    /// Whether more than one reply has led to it.
    pub(crate) is_shared: bool,
    /// Whether it is left to another process.
    pub(crate) is_foreign: bool,
    /// In the order of its threats. It is empty until one is known.
    pub(crate) replies: Box<[StrategyReply]>,
}

impl StrategyNode {
    pub(crate) fn open(cost: i16, ceiling: i16, parent: u32) -> StrategyNode {
        let (state, replies) = (NodeState::Open, Box::default());
        StrategyNode {
            state,
            cost,
            ceiling,
            parent,
            is_reached: true,
            is_shared: false,
            is_foreign: false,
            replies,
        }
    }
}

pub(crate) struct Strategy {
    pub(crate) goal: Goal,
    pub(crate) start: Position,
    pub(crate) pieces: Pieces,
    /// Whether the first node stands for no move of the other side, and has the start as its only threat.
    pub(crate) starts_with_a_threat: bool,
    /// The first is the start. None is ever removed.
    pub(crate) nodes: IndexMap<Key, StrategyNode, FxBuildHasher>,
}

impl Strategy {
    /// One with no reply yet. `is_over` tells whether its lines end at the start already.
    pub(crate) fn new(goal: Goal, start: Position, pieces: Pieces, is_over: bool) -> Strategy {
        let nodes = IndexMap::from_iter([(Key::of(&start), StrategyNode::open(0, LOST - 1, 0))]);
        Strategy { goal, start, pieces, starts_with_a_threat: is_over || start.turn() == goal.side, nodes }
    }

    /// The one that plays the moves of `choose`, until `end` gives the plies that are left.
    #[cfg(any(unix, windows))]
    pub(crate) fn of_moves(
        (goal, start, pieces): (Goal, Position, Pieces),
        mut end: impl FnMut(&Position) -> crate::Result<Option<u16>>,
        choose: impl Fn(&Position) -> crate::Result<Option<crate::Move>>,
    ) -> crate::Result<Strategy> {
        let (mut strategy, mut node) = (Strategy::new(goal, start, pieces, end(&start)?.is_some()), 0);
        while (node as usize) < strategy.nodes.len() {
            let threats = strategy.threats(node);
            let mut reply = |threat: &Position| {
                if let Some(plies) = end(threat)? {
                    return Ok(StrategyReply::Ends { played: MoveHint::NONE, plies });
                }
                let Some(played) = choose(threat)? else { return Ok(StrategyReply::Missing) };
                let (after, played) = (threat.play(played), MoveHint::of(played));
                Ok(end(&after)?.map(|plies| StrategyReply::Ends { played, plies }).unwrap_or_else(|| {
                    let entry = strategy.nodes.entry(Key::of(&after));
                    let next = entry.index() as u32;
                    entry.or_insert(StrategyNode::open(0, 0, node));
                    StrategyReply::To { played, node: next }
                }))
            };
            strategy[node].replies = threats.iter().map(&mut reply).collect::<crate::Result<_>>()?;
            node += 1;
        }
        Ok(strategy)
    }

    pub(crate) fn key(&self, node: u32) -> Key {
        *self.nodes.get_index(node as usize).expect("no node is ever removed").0
    }

    pub(crate) fn find(&self, key: Key) -> Option<u32> {
        self.nodes.get_index_of(&key).map(|node| node as u32)
    }

    /// The same, if the start leads to it and it is not doubted.
    pub(crate) fn needed(&self, key: Key) -> Option<u32> {
        self.find(key).filter(|&node| self[node].is_reached && self[node].state != NodeState::Doubted)
    }

    pub(crate) fn position(&self, node: u32) -> Position {
        self.key(node).position(self.start.rules())
    }

    /// The positions that a node needs replies to.
    pub(crate) fn threats(&self, node: u32) -> SmallVec<[Position; 16]> {
        match node == 0 && self.starts_with_a_threat {
            true => smallvec![self.start],
            false => self.position(node).children(self.pieces).collect(),
        }
    }

    /// A node and its nearest ancestors. Between walks parents may go round in a circle, so it never takes them all.
    pub(crate) fn ancestry(&self, node: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(node), |&node| (node > 0).then(|| self[node].parent)).take(64)
    }
}

impl std::ops::Index<u32> for Strategy {
    type Output = StrategyNode;

    fn index(&self, node: u32) -> &StrategyNode {
        &self.nodes[node as usize]
    }
}

impl std::ops::IndexMut<u32> for Strategy {
    fn index_mut(&mut self, node: u32) -> &mut StrategyNode {
        &mut self.nodes[node as usize]
    }
}

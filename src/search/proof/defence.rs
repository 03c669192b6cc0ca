//! Proving that one side never loses, by a closed set of positions.
//!
//! In each position of the set the attacker is to move. The set is closed if after each of its moves
//! the defender is proved safe, or has a reply that leads back into the set. Play then never leaves
//! it for a loss, however long it lasts.
//!
//! The set grows where the defender seems worst off. A position in which some move has no reply is
//! given up, and those that counted on it look for another. Nothing is concluded from any of this
//! until one walk from the start finds the set closed, and none of it enters the transposition table.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::limits::DefenceLimits;
use super::reply::{DefenceReply, ReplyChoice};
use crate::search::alpha_beta::{Halting, Key, Score, SearchThread, SearchThreads, Window};
use crate::text::grouped;
use crate::{Color, Position};

/// A bound on what one position of the set takes, with the room that its containers keep to grow.
const BYTES_A_NODE: u64 = 320;
/// Centipawns that a reply gains for each doubling of its formation's uses, and loses for
/// each move that it leaves the attacker. They are set by eye.
const FOR_A_FORMATION: i16 = 4;
const AGAINST_A_MOVE: i16 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum NodeState {
    Open,
    Answered,
    GivenUp,
}

/// A position of the set. The first is the start, in which either side may be to move.
struct DefenceNode {
    state: NodeState,
    /// For the defender.
    score: Score,
    /// One node that counts on it, nearer to the start.
    parent: u32,
    /// Where the replies lead, but for those that are proved safe.
    next: Box<[u32]>,
}

impl DefenceNode {
    fn open(score: Score, parent: u32) -> DefenceNode {
        DefenceNode { state: NodeState::Open, score, parent, next: Box::default() }
    }
}

type Replies = SmallVec<[(Key, Score); 8]>;

/// One side's proof that it never loses, as far as it has come.
pub(crate) struct Defence {
    start: Position,
    defender: Color,
    most_nodes: usize,
    limits: DefenceLimits,
    /// The defender gives up a position that scores no more than this.
    floor: Score,
    nodes: IndexMap<Key, DefenceNode, FxBuildHasher>,
    open: BinaryHeap<Reverse<(Score, u32)>>,
    /// How many nodes have been worked on since the last walk.
    since_walk: usize,
    /// How many nodes have each formation of the defender's men, by its hash.
    formations: FxHashMap<u64, u32>,
    /// How many have each number of men.
    by_men: Vec<usize>,
    /// For each node, whether the closed set has it; empty until there is one.
    closed: Vec<bool>,
}

impl Defence {
    pub(crate) fn new(start: Position, defender: Color, bytes: u64) -> Defence {
        let most_nodes = (bytes / BYTES_A_NODE).min(u64::from(u32::MAX / 2)) as usize;
        Defence {
            start,
            defender,
            most_nodes,
            limits: DefenceLimits::FIRST,
            floor: Score::DRAW,
            nodes: IndexMap::default(),
            open: BinaryHeap::new(),
            since_walk: 0,
            formations: FxHashMap::default(),
            by_men: vec![0; start.men() + 1],
            closed: Vec::new(),
        }
    }

    /// Whether the set is closed, and has this position.
    pub(crate) fn holds(&self, position: &Position) -> bool {
        self.nodes.get_index_of(&Key::of(position)).is_some_and(|node| self.closed.get(node) == Some(&true))
    }

    /// Works until the set is closed or the attempt has failed. After a halt it can go on.
    pub(crate) fn grow(&mut self, threads: &SearchThreads) -> Halting<()> {
        if self.nodes.is_empty() {
            self.begin(threads)?;
        }
        // A halt has dropped the nodes that were being worked on, and a walk finds them again.
        self.open.clear();
        loop {
            if self.nodes[0].state == NodeState::GivenUp {
                self.restart(self.limits.with_wider_margin());
                return Ok(());
            } else if self.nodes.len() > self.limits.most_nodes.min(self.most_nodes) {
                self.restart(self.limits.with_more_depth());
                return Ok(());
            } else if self.open.is_empty() || self.since_walk > 16 + self.nodes.len() / 16 {
                let reached = self.walk();
                if self.open.is_empty() {
                    self.closed = reached;
                    return Ok(());
                }
                let [open, size] =
                    [self.open.len(), reached.iter().filter(|&&is_so| is_so).count()].map(grouped);
                threads.timer.stage(format!("{:?}'s defence, {open} of {size} open:", self.defender));
            }
            // Nodes of one batch cannot count on each other's replies, so a young set has small ones.
            let batch = self.take(1 + (32 * (threads.size() - 1)).min(self.nodes.len() / 64));
            let all =
                threads.share(Some(self.defender), &batch, |thread, &node| self.replies(thread, node))?;
            for (node, replies) in batch.into_iter().zip(all) {
                self.record(node, replies);
            }
        }
    }

    fn begin(&mut self, threads: &SearchThreads) -> Halting<()> {
        let (start, depth) = (self.start, self.limits.first_depth());
        let found =
            threads.race(Some(self.defender), |thread| thread.search(&start, depth, Window::any_win()))?;
        let score = if start.turn() == self.defender { found.score } else { found.score.for_parent() };
        self.floor = self.limits.floor(score);
        self.nodes.insert(Key::of(&start), DefenceNode::open(score, 0));
        Ok(())
    }

    fn restart(&mut self, limits: DefenceLimits) {
        *self = Defence { limits, most_nodes: self.most_nodes, ..Defence::new(self.start, self.defender, 0) };
    }

    /// Follows the replies from the start, and finds the nodes that lack one. It tells which it reached.
    fn walk(&mut self) -> Vec<bool> {
        let (mut reached, mut queue, mut done) = (vec![false; self.nodes.len()], vec![0], 0);
        (reached[0], self.since_walk) = (true, 0);
        self.open.clear();
        while let Some(&node) = queue.get(done) {
            let next = std::mem::take(&mut self.nodes[node as usize].next);
            for &child in &next {
                if self.nodes[child as usize].state == NodeState::GivenUp {
                    self.nodes[node as usize].state = NodeState::Open;
                } else if !std::mem::replace(&mut reached[child as usize], true) {
                    self.nodes[child as usize].parent = node;
                    queue.push(child);
                }
            }
            let DefenceNode { state, score, .. } = self.nodes[node as usize];
            if state != NodeState::Answered {
                self.open.push(Reverse((if next.is_empty() { score } else { Score::NOTHING }, node)));
            }
            (self.nodes[node as usize].next, done) = (next, done + 1);
        }
        reached
    }

    /// The most urgent open nodes, without those that lie behind one that is given up.
    fn take(&mut self, most: usize) -> Vec<u32> {
        let nodes = &self.nodes;
        let is_needed = |&node: &u32| {
            let parent = |&node: &u32| (node > 0).then(|| nodes[node as usize].parent);
            let mut way = std::iter::successors(Some(node), parent).map(|node| nodes[node as usize].state);
            way.next() == Some(NodeState::Open) && way.all(|state| state != NodeState::GivenUp)
        };
        let urgent = std::iter::from_fn(|| self.open.pop()).map(|Reverse((_, node))| node);
        let mut batch: Vec<u32> = urgent.filter(is_needed).take(most).collect();
        batch.dedup();
        self.since_walk += batch.len();
        batch
    }

    /// Where the defender goes after each of the attacker's moves; `None` if one of them seems to win.
    fn replies(&self, thread: &mut SearchThread, node: u32) -> Halting<Option<Replies>> {
        let (key, _) = self.nodes.get_index(node as usize).expect("no node is ever removed");
        let position = key.position(self.start.rules());
        let threats: SmallVec<[Position; 16]> = match thread.order.all(&position, thread.hash.get(*key).best)
        {
            _ if position.turn() == self.defender => smallvec![position],
            Ok(moves) => moves.iter().map(|tried| position.play(tried.played)).collect(),
            Err(mate) => smallvec![position.play(mate)],
        };
        let mut replies = Replies::new();
        for threat in &threats {
            match self.reply(thread, threat)? {
                DefenceReply::Safe => {}
                DefenceReply::To(key, score) => replies.push((key, score)),
                DefenceReply::Resigns => {
                    // If every reply is proved to lose, the other searches can use that.
                    thread.deduce(threat)?;
                    return thread.deduce(&position).map(|()| None);
                }
            }
        }
        Ok(Some(replies))
    }

    fn reply(&self, thread: &mut SearchThread, threat: &Position) -> Halting<DefenceReply> {
        thread.visit()?;
        match thread.proved(threat)? {
            proved if proved.is_safe(true) => return Ok(DefenceReply::Safe),
            proved if proved.most() < Score::DRAW => return Ok(DefenceReply::Resigns),
            _ => {}
        }
        let (mut known, mut choices) = (None, SmallVec::<[ReplyChoice; 16]>::new());
        for position in threat.children(thread.pieces) {
            match self.nodes.get_full(&Key::of(&position)) {
                Some((_, _, DefenceNode { state: NodeState::GivenUp, .. })) => {}
                Some((place, _, node)) => {
                    known = known.max(Some((node.state == NodeState::Answered, node.score, place)))
                }
                None => choices.push(ReplyChoice { position, bonus: 0 }),
            }
        }
        if let Some((_, score, place)) = known {
            return Ok(DefenceReply::To(*self.nodes.get_index(place).expect("it was just found").0, score));
        }
        for ReplyChoice { position, bonus } in &mut choices {
            // The set stays small if the defender keeps to a few formations, and leaves the attacker few moves.
            let uses = self.formations.get(&self.formation(position)).copied().unwrap_or(0);
            *bonus = FOR_A_FORMATION * (uses + 1).ilog2().min(10) as i16
                - AGAINST_A_MOVE * position.legal_moves(thread.pieces).count() as i16;
        }
        let depth = self.limits.depth_among(self.by_men[threat.men()..].iter().sum());
        thread.choose_reply(threat, choices, depth, self.floor)
    }

    fn formation(&self, position: &Position) -> u64 {
        Key::of(position).within(position.by_color(self.defender)).hashed()
    }

    fn record(&mut self, node: u32, replies: Option<Replies>) {
        let Some(replies) = replies else {
            let DefenceNode { state, parent, .. } = &mut self.nodes[node as usize];
            let parent = *parent;
            *state = NodeState::GivenUp;
            if self.nodes[parent as usize].state == NodeState::Answered {
                self.nodes[parent as usize].state = NodeState::Open;
                self.open.push(Reverse((Score::NOTHING, parent)));
            }
            return;
        };
        let next = replies.into_iter().map(|(key, score)| self.node_at(key, score, node)).collect();
        let node = &mut self.nodes[node as usize];
        (node.state, node.next) = (NodeState::Answered, next);
    }

    /// The place of a node, which is added if it is new.
    fn node_at(&mut self, key: Key, score: Score, parent: u32) -> u32 {
        if let Some(place) = self.nodes.get_index_of(&key) {
            return place as u32;
        }
        let (place, position) = (self.nodes.len() as u32, key.position(self.start.rules()));
        *self.formations.entry(self.formation(&position)).or_default() += 1;
        self.by_men[position.men()] += 1;
        self.nodes.insert(key, DefenceNode::open(score, parent));
        self.open.push(Reverse((score, place)));
        place
    }
}

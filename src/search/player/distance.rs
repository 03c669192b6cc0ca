//! Distances in a game that has a history, by iterative deepening.
//!
//! A position that has stood twice is a draw. That can only lengthen a win, so a table's distance is a lower
//! bound, and it is exact once it is no longer than that of any such position. The fastest win that is left
//! repeats no position itself, so the rest of the history needs no thought.
//!
//! Where a table has only results the lower bound is one ply, and the same search finds the distance.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::history::PlayState;
use crate::{Color, Metric, Move, Position, Result, Value};

/// The distance of a position that is not won.
pub(super) const NEVER: u16 = u16::MAX;
/// No longer distance is looked for, which bounds the depth of the stack.
const LONGEST: u16 = 500;
/// What is near is looked at first, so that it is known if the search is cut short. In plies.
const HORIZONS: [u16; 3] = [1, 4, LONGEST];
/// The search gets to the first number of positions however late it is, and never keeps more than the second.
const LEAST_POSITIONS: usize = 2000;
const MOST_POSITIONS: usize = 200_000;
const MOST_VISITS: u64 = 4_000_000;

/// The plies that the winner needs are from `least` to `most`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Plies {
    pub(super) least: u16,
    pub(super) most: u16,
}

struct DistanceNode {
    plies: Plies,
    /// Empty until its moves are looked at.
    children: Vec<usize>,
}

/// Whether the winner can keep within a limit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Within {
    No,
    Unsure,
    Yes,
}

struct DistanceSearch<'a, 'b> {
    state: &'a mut PlayState<'b>,
    metric: Metric,
    winner: Color,
    /// The tables' distances are exact up to this one.
    exact_up_to: u16,
    nodes: IndexMap<Position, DistanceNode, FxBuildHasher>,
    visits: u64,
    is_over: bool,
}

impl PlayState<'_> {
    /// The distances after some moves. It works on all of the loser's, and on the `wanted` fastest of the winner's.
    pub(super) fn distances(
        &mut self,
        metric: Metric,
        winner: Color,
        moves: &[Move],
        wanted: usize,
    ) -> Result<Vec<Plies>> {
        let mut exact_up_to = NEVER;
        for position in self.history.drawn() {
            let known = self.tables.evaluate(&position)?;
            if known.is_none_or(|known| known.winner(position.turn()) == Some(winner)) {
                let plies = known.and_then(|known| known.value_in(metric)?.plies());
                exact_up_to = exact_up_to.min(plies.unwrap_or(0));
            }
        }
        let (nodes, visits, is_over) = Default::default();
        DistanceSearch { state: self, metric, winner, exact_up_to, nodes, visits, is_over }.run(moves, wanted)
    }
}

impl DistanceSearch<'_, '_> {
    fn run(mut self, moves: &[Move], wanted: usize) -> Result<Vec<Plies>> {
        let position = self.state.history.position();
        let roots: Vec<usize> =
            moves.iter().map(|&played| self.child(&position, played)).collect::<Result<_>>()?;
        let wanted = if position.turn() == self.winner { wanted } else { roots.len() };
        for horizon in HORIZONS {
            let (mut order, mut done) = (roots.clone(), Vec::new());
            while !self.is_over {
                order.sort_by_key(|&root| self.nodes[root].plies);
                let Some(&root) = order.iter().take(wanted).find(|root| !done.contains(*root)) else { break };
                let least = self.nodes[root].plies.least;
                if least > LONGEST || self.within(root, least, horizon)? != Within::No {
                    done.push(root);
                }
            }
        }
        Ok(roots.iter().map(|&root| self.nodes[root].plies).collect())
    }

    /// Whether a node's distance is at most `limit`. After a no, its lower bound is above that.
    fn within(&mut self, node: usize, limit: u16, horizon: u16) -> Result<Within> {
        let (&position, &DistanceNode { plies, .. }) = self.nodes.get_index(node).expect("the node is there");
        if plies.least > limit {
            return Ok(Within::No);
        } else if plies.most <= limit {
            return Ok(Within::Yes);
        } else if horizon == 0 || !self.visit(node, &position)? {
            return Ok(Within::Unsure);
        }
        let is_winner = position.turn() == self.winner;
        let mut within = if is_winner { Within::No } else { Within::Yes };
        for place in 0..self.nodes[node].children.len() {
            let found = self.within(self.nodes[node].children[place], limit - 1, horizon - 1)?;
            within = if is_winner { found } else { within.min(found) };
            if (within == Within::No) != is_winner {
                break;
            }
        }
        let bounds = self.nodes[node].children.iter().map(|&child| self.nodes[child].plies.least);
        let least = if is_winner { bounds.min() } else { bounds.max() }.unwrap_or(NEVER).saturating_add(1);
        match within {
            Within::No => self.nodes[node].plies.least = least,
            Within::Unsure => {}
            Within::Yes => self.nodes[node].plies.most = limit,
        }
        Ok(within)
    }

    /// Gives a node its children, the nearest to the end first, unless the search is over.
    fn visit(&mut self, node: usize, position: &Position) -> Result<bool> {
        self.visits += 1;
        let is_new = self.nodes[node].children.is_empty();
        let looks = is_new && self.nodes.len() > LEAST_POSITIONS || self.visits.is_multiple_of(1 << 14);
        self.is_over |=
            self.nodes.len() > MOST_POSITIONS || self.visits > MOST_VISITS || looks && (self.state.is_late)();
        if is_new && !self.is_over {
            let moves = position.legal_moves(self.state.tables.pieces());
            let mut children: Vec<usize> =
                moves.map(|played| self.child(position, played)).collect::<Result<_>>()?;
            children.sort_by_key(|&child| self.nodes[child].plies);
            self.nodes[node].children = children;
        }
        Ok(!self.is_over)
    }

    fn child(&mut self, position: &Position, played: Move) -> Result<usize> {
        let after = position.play(played);
        if let Some(node) = self.nodes.get_index_of(&after) {
            return Ok(node);
        }
        let known = self.state.tables.evaluate(&after)?;
        // Every move of a lost position loses, whether or not its table is there.
        let is_won = known
            .map_or(after.turn() == self.winner, |known| known.winner(after.turn()) == Some(self.winner));
        let exactly = |plies| Plies { least: plies, most: plies };
        let value = known.and_then(|known| known.value_in(self.metric));
        let seen = value.map(|value| self.metric.seen_by(played.effect(), value, after.rules()));
        let plies = match seen.and_then(Value::plies) {
            _ if !is_won || self.state.history.is_drawn(&after) => exactly(NEVER),
            plies if self.metric.ends_with(played.effect()) => exactly(plies.unwrap_or(0)),
            // No position of the history comes back after a capture or a pawn move.
            plies if Metric::Dtz.ends_with(played.effect()) => exactly(plies.unwrap_or(0)),
            Some(plies) if plies <= self.exact_up_to => exactly(plies),
            plies => Plies { least: plies.unwrap_or(1), most: NEVER },
        };
        Ok(self.nodes.insert_full(after, DistanceNode { plies, children: Vec::new() }).0)
    }
}

//! Distances in a game that has a history, by iterative deepening.
//!
//! A position that has stood twice is a draw. That can only lengthen a win, so a table's distance is a lower
//! bound, and it is exact once it is no longer than that of any such position. The fastest win that is left
//! repeats no position itself, so the rest of the history needs no thought.
//!
//! Where a table has only results the lower bound is one ply, and the same search finds the distance.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::history::History;
use crate::search::Endings;
use crate::{Color, Metric, Move, Pieces, Position, Result};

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
#[derive(Clone, Copy)]
pub(super) struct Plies {
    pub(super) least: u16,
    pub(super) most: u16,
}

impl Plies {
    pub(super) fn is_exact(self) -> bool {
        self.most <= self.least
    }
}

struct Node {
    plies: Plies,
    /// Empty until its moves are looked at.
    children: Vec<usize>,
}

/// Whether the winner can keep within a limit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    No,
    Unsure,
    Yes,
}

pub(super) struct DistanceSearch<'a> {
    tables: &'a mut Endings,
    pieces: Pieces,
    history: &'a History,
    metric: Metric,
    winner: Color,
    is_late: &'a dyn Fn() -> bool,
    /// The tables' distances are exact up to this one.
    exact_up_to: u16,
    nodes: IndexMap<Position, Node, FxBuildHasher>,
    visits: u64,
    is_over: bool,
}

impl<'a> DistanceSearch<'a> {
    pub(super) fn new(
        tables: &'a mut Endings,
        history: &'a History,
        metric: Metric,
        winner: Color,
        is_late: &'a dyn Fn() -> bool,
    ) -> Result<DistanceSearch<'a>> {
        let mut exact_up_to = NEVER;
        for position in history.drawn() {
            let known = tables.evaluate(&position)?;
            if known.is_none_or(|known| known.winner(position.turn()) == Some(winner)) {
                let plies = known.and_then(|known| known.value_in(metric)?.plies());
                exact_up_to = exact_up_to.min(plies.unwrap_or(0));
            }
        }
        let (pieces, nodes) = (tables.pieces(), IndexMap::default());
        Ok(DistanceSearch {
            tables,
            pieces,
            history,
            metric,
            winner,
            is_late,
            exact_up_to,
            nodes,
            visits: 0,
            is_over: false,
        })
    }

    /// The distances after some moves. It works on all of the loser's, and on the `wanted` fastest of the winner's.
    pub(super) fn run(mut self, moves: &[Move], wanted: usize) -> Result<Vec<Plies>> {
        let position = self.history.position();
        let roots: Vec<usize> =
            moves.iter().map(|&played| self.child(&position, played)).collect::<Result<_>>()?;
        let wanted = if position.turn() == self.winner { wanted } else { roots.len() };
        for horizon in HORIZONS {
            let (mut order, mut done) = (roots.clone(), Vec::new());
            while !self.is_over {
                order.sort_by_key(|&root| (self.nodes[root].plies.least, self.nodes[root].plies.most));
                let Some(&root) = order.iter().take(wanted).find(|root| !done.contains(*root)) else { break };
                let least = self.nodes[root].plies.least;
                if least > LONGEST || self.reach(root, least, horizon)? != Reach::No {
                    done.push(root);
                }
            }
        }
        Ok(roots.iter().map(|&root| self.nodes[root].plies).collect())
    }

    /// Whether a node's distance is at most `limit`. After a no, its lower bound is above that.
    fn reach(&mut self, node: usize, limit: u16, horizon: u16) -> Result<Reach> {
        let (&position, &Node { plies, .. }) = self.nodes.get_index(node).expect("the node is there");
        if plies.least > limit {
            return Ok(Reach::No);
        } else if plies.most <= limit {
            return Ok(Reach::Yes);
        } else if horizon == 0 || !self.visit(node, &position)? {
            return Ok(Reach::Unsure);
        }
        let is_winner = position.turn() == self.winner;
        let mut reach = if is_winner { Reach::No } else { Reach::Yes };
        for place in 0..self.nodes[node].children.len() {
            let found = self.reach(self.nodes[node].children[place], limit - 1, horizon - 1)?;
            reach = if is_winner { found } else { reach.min(found) };
            if (reach == Reach::No) != is_winner {
                break;
            }
        }
        let bounds = self.nodes[node].children.iter().map(|&child| self.nodes[child].plies.least);
        let least = if is_winner { bounds.min() } else { bounds.max() }.unwrap_or(NEVER).saturating_add(1);
        match reach {
            Reach::No => self.nodes[node].plies.least = least,
            Reach::Unsure => {}
            Reach::Yes => self.nodes[node].plies.most = limit,
        }
        Ok(reach)
    }

    /// Gives a node its children, the nearest to the end first, unless the search is over.
    fn visit(&mut self, node: usize, position: &Position) -> Result<bool> {
        self.visits += 1;
        let is_new = self.nodes[node].children.is_empty();
        let looks = is_new && self.nodes.len() > LEAST_POSITIONS || self.visits.is_multiple_of(1 << 14);
        self.is_over |=
            self.nodes.len() > MOST_POSITIONS || self.visits > MOST_VISITS || looks && (self.is_late)();
        if is_new && !self.is_over {
            let moves = position.legal_moves(self.pieces);
            let mut children: Vec<usize> =
                moves.map(|played| self.child(position, played)).collect::<Result<_>>()?;
            children.sort_by_key(|&child| (self.nodes[child].plies.least, self.nodes[child].plies.most));
            self.nodes[node].children = children;
        }
        Ok(!self.is_over)
    }

    fn child(&mut self, position: &Position, played: Move) -> Result<usize> {
        let after = position.play(played);
        if let Some(node) = self.nodes.get_index_of(&after) {
            return Ok(node);
        }
        let known = self.tables.evaluate(&after)?;
        // Every move of a lost position loses, whether or not its table is there.
        let is_won = known
            .map_or(after.turn() == self.winner, |known| known.winner(after.turn()) == Some(self.winner));
        let exactly = |plies| Plies { least: plies, most: plies };
        let plies = match known.and_then(|known| known.value_in(self.metric)?.plies()) {
            _ if !is_won || self.history.is_drawn(&after) => exactly(NEVER),
            _ if self.metric.ends_with(played.effect()) => exactly(0),
            // No position of the history comes back after a capture or a pawn move.
            plies if Metric::Dtz.ends_with(played.effect()) => exactly(plies.unwrap_or(0)),
            Some(plies) if plies <= self.exact_up_to => exactly(plies),
            plies => Plies { least: plies.unwrap_or(1), most: NEVER },
        };
        Ok(self.nodes.insert_full(after, Node { plies, children: Vec::new() }).0)
    }
}

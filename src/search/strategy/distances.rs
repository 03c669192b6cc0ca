//! How long a winning strategy takes to mate, and whether it goes round in circles.

use rustc_hash::FxHashSet;

use super::graph::{Strategy, StrategyReply};
use crate::search::guide::MoveHint;

/// A way that is not found among so many nodes is left to the check at the end.
const MOST_FOLLOWED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Measured {
    Not,
    Partly,
    Wholly,
}

impl Strategy {
    /// Whether a reply of one node to another would close a circle.
    pub(crate) fn would_circle(&self, node: u32, next: u32) -> bool {
        let (lasting, mut unread, mut seen) = (self.key(node).lasting(), vec![next], FxHashSet::default());
        while let Some(next) = unread.pop().filter(|_| seen.len() < MOST_FOLLOWED) {
            if next == node {
                return true;
            } else if self.key(next).lasting() == lasting && seen.insert(next) {
                unread.extend(self[next].replies.iter().filter_map(|reply| reply.node()));
            }
        }
        false
    }

    /// For each node the most plies from it to mate, or 0 if the goal is not to win. If play can go round in circles,
    /// it gives a node of each instead.
    pub(crate) fn distances(&self) -> Result<Vec<u16>, Vec<u32>> {
        let mut distances = vec![0_u16; self.nodes.len()];
        if !self.goal.must_win {
            return Ok(distances);
        }
        let (mut measured, mut circles) = (vec![Measured::Not; self.nodes.len()], Vec::new());
        let mut path = vec![(0, self[0].replies.iter())];
        measured[0] = Measured::Partly;
        while let Some((node, unread)) = path.last_mut() {
            let node = *node;
            match unread.find_map(|reply| reply.node()).map(|next| (next, measured[next as usize])) {
                Some((_, Measured::Wholly)) => {}
                Some((_, Measured::Partly)) => circles.push(node),
                Some((next, Measured::Not)) => {
                    measured[next as usize] = Measured::Partly;
                    path.push((next, self[next].replies.iter()));
                }
                None => {
                    let plies = |reply: &StrategyReply| match *reply {
                        StrategyReply::Missing => 0,
                        StrategyReply::Ends { played, plies } => {
                            plies.saturating_add((played != MoveHint::NONE).into())
                        }
                        StrategyReply::To { node, .. } => distances[node as usize].saturating_add(1),
                    };
                    let longest = self[node].replies.iter().map(plies).max().unwrap_or(0);
                    distances[node as usize] =
                        longest.saturating_add((node > 0 || !self.starts_with_a_threat).into());
                    measured[node as usize] = Measured::Wholly;
                    path.pop();
                }
            }
        }
        if circles.is_empty() { Ok(distances) } else { Err(circles) }
    }
}

//! Finding the nodes that a strategy still leads to, and those of them that lack a reply.
//!
//! A reply that is above its node's ceiling was chosen only because something else needed that node anyway. It does
//! not keep the node in the strategy, and is taken back once nothing else does.

use std::collections::VecDeque;

use super::graph::{NodeState, Strategy, StrategyReply};

impl Strategy {
    /// Follows the replies from the start, and gives the open nodes.
    pub(crate) fn walk(&mut self) -> Vec<u32> {
        self.nodes.values_mut().for_each(|node| node.is_reached = false);
        let (mut open, borrowing) = self.reach(0);
        for node in borrowing {
            for place in 0..self[node].replies.len() {
                if self[node].replies[place].node().is_some_and(|next| !self[next].is_reached) {
                    self[node].replies[place] = StrategyReply::Missing;
                    open.extend(self.reopen(node).then_some(node));
                }
            }
        }
        open
    }

    /// Marks a node as reached, and all that it leads to, breadth first. Of those that were not yet, it gives the open
    /// ones and those with a reply above their ceiling.
    pub(crate) fn reach(&mut self, first: u32) -> (Vec<u32>, Vec<u32>) {
        let (mut unread, mut open, mut borrowing) = (VecDeque::from([first]), Vec::new(), Vec::new());
        self[first].is_reached = true;
        while let Some(node) = unread.pop_front() {
            let (replies, ceiling) = (std::mem::take(&mut self[node].replies), self[node].ceiling);
            for next in replies.iter().filter_map(|reply| reply.node()) {
                if self[next].state == NodeState::Doubted {
                    self.reopen(node);
                } else if self[next].cost > ceiling {
                    borrowing.push(node);
                } else if !self[next].is_reached {
                    (self[next].is_reached, self[next].parent) = (true, node);
                    unread.push_back(next);
                }
            }
            self[node].replies = replies;
            open.extend((self[node].state == NodeState::Open).then_some(node));
        }
        (open, borrowing)
    }

    /// Opens a node if it was answered, and tells whether it was.
    pub(crate) fn reopen(&mut self, node: u32) -> bool {
        let was_answered = self[node].state == NodeState::Answered;
        if was_answered {
            self[node].state = NodeState::Open;
        }
        was_answered
    }
}

//! The limits of one attempt at a defence. If it fails, the next has wider ones.

use crate::search::alpha_beta::{MOST_DEPTH, PLY, Score};

/// The depth that doubles the work of a search, roughly.
const DOUBLING: i16 = 3 * PLY / 4;

#[derive(Clone, Copy)]
pub(super) struct DefenceLimits {
    /// The least depth of the search for a reply.
    depth: i16,
    /// How many centipawns the defender may fall behind before it gives a position up.
    margin: i16,
    pub(super) most_nodes: usize,
}

impl DefenceLimits {
    pub(super) const FIRST: DefenceLimits = DefenceLimits { depth: 2 * PLY, margin: 60, most_nodes: 2048 };

    /// After the start was given up.
    pub(super) fn with_wider_margin(self) -> DefenceLimits {
        DefenceLimits { margin: self.margin.saturating_mul(2), ..self }
    }

    /// After the set grew too large.
    pub(super) fn with_more_depth(self) -> DefenceLimits {
        let (depth, most_nodes) = (MOST_DEPTH.min(self.depth + PLY), self.most_nodes.saturating_mul(8));
        DefenceLimits { depth, most_nodes, ..self }
    }

    /// The depth for a reply, if the set has this many nodes with as many men or more. Those with the
    /// most men are few, and all the others follow from their replies, so a long search pays there.
    pub(super) fn depth_among(self, nodes: usize) -> i16 {
        let rarity = (self.most_nodes / (nodes + 1)).max(1).ilog2() as i16;
        MOST_DEPTH.min(self.depth + DOUBLING * rarity)
    }

    /// The depth at which the start is judged.
    pub(super) fn first_depth(self) -> i16 {
        MOST_DEPTH.min(2 * self.depth)
    }

    /// The defender gives up a position that scores no more than this, given its score at the start.
    pub(super) fn floor(self, start: Score) -> Score {
        Score::guess(i32::from(start.centipawns().min(0)) - i32::from(self.margin)) - 1
    }
}

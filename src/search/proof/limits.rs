//! How hard an attempt at a defence tries. One that fails is followed by a more patient one.

use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{DEEPEST, PLY};

/// The depth that doubles the work of a search, roughly.
const DOUBLING: i16 = 3 * PLY / 4;

#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// Of the search for a reply, at the least.
    depth: i16,
    /// How many centipawns the defender may fall behind before it gives a position up.
    margin: i16,
    pub(crate) most_posts: usize,
}

impl Patience {
    pub(crate) const FIRST: Patience = Patience { depth: 2 * PLY, margin: 60, most_posts: 2048 };

    /// After the start was given up.
    pub(crate) fn braver(self) -> Patience {
        Patience { margin: self.margin.saturating_mul(2), ..self }
    }

    /// After the set grew too large.
    pub(crate) fn deeper(self) -> Patience {
        let (depth, most_posts) = (DEEPEST.min(self.depth + PLY), self.most_posts.saturating_mul(8));
        Patience { depth, most_posts, ..self }
    }

    /// The depth for a reply, if the set has this many posts with as many men or more. Those with the
    /// most men are few, and all the others follow from their replies, so they are worth a long search.
    pub(crate) fn depth_among(self, posts: usize) -> i16 {
        let rarity = (self.most_posts / (posts + 1)).max(1).ilog2() as i16;
        DEEPEST.min(self.depth + DOUBLING * rarity)
    }

    /// The depth at which the start is judged.
    pub(crate) fn first_depth(self) -> i16 {
        DEEPEST.min(2 * self.depth)
    }

    /// The defender gives up what seems worth no more than this, if the start seems worth so much to it.
    pub(crate) fn floor(self, start: Worth) -> Worth {
        Worth::guess(i32::from(start.centipawns().min(0)) - i32::from(self.margin)) - 1
    }
}

//! How far a strategy has come, and which tables would shorten it most.

use std::fmt;

use rustc_hash::FxHashMap;

use crate::Configuration;
use crate::search::alpha_beta::Goal;
use crate::search::guide::{BIT, MOST_COST};
use crate::search::strategy::{NodeState, Strategy, StrategyNode};
use crate::text::grouped;

/// How many endings are named, and about how many times as large a table is with one more man.
const ENDINGS: usize = 8;
const GROWTH_A_MAN: f64 = 12.0;

/// An unfinished strategy in figures.
#[derive(Clone, Debug)]
pub(crate) struct Outlook {
    pub(crate) goal: Goal,
    /// The nodes that lack a reply, and all that it leads to.
    pub(crate) open: u64,
    pub(crate) nodes: u64,
    /// A guess at its entries once it is closed.
    pub(crate) estimate: f64,
    /// The configurations that it meets most for the size of their tables.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command shows them"))]
    pub(crate) endings: Vec<Configuration>,
}

impl Outlook {
    /// Without the endings, and as if no new node had a higher cost than `most`.
    pub(super) fn of(strategy: &Strategy, most: i16) -> Outlook {
        let mut outlook =
            Outlook { goal: strategy.goal, open: 0, nodes: 0, estimate: 0.0, endings: Vec::new() };
        for node in strategy.nodes.values().filter(|node| node.is_reached && node.state != NodeState::Doubted)
        {
            outlook.open += u64::from(node.state != NodeState::Answered);
            outlook.nodes += 1;
            outlook.estimate += entries(node, most);
        }
        outlook
    }

    /// With those of at most so many men.
    pub(super) fn with_endings(strategy: &Strategy, most_men: usize) -> Outlook {
        let mut worth = FxHashMap::<Configuration, f64>::default();
        for (key, node) in strategy.nodes.iter().filter(|(_, node)| node.is_reached) {
            let position = key.position(strategy.start.rules());
            if position.men() <= most_men && position.rights().is_empty() {
                let size = GROWTH_A_MAN.powi(position.men() as i32);
                *worth.entry(position.configuration()).or_default() += entries(node, MOST_COST) / size;
            }
        }
        let mut endings = Vec::from_iter(worth.keys().copied());
        endings.sort_by(|one, other| worth[other].total_cmp(&worth[one]).then(one.cmp(other)));
        endings.truncate(ENDINGS);
        Outlook { endings, ..Outlook::of(strategy, MOST_COST) }
    }
}

/// Those that a node has, or if it is new, those that are expected of all that follows it.
fn entries(node: &StrategyNode, most: i16) -> f64 {
    match node.replies.len() {
        0 => (f64::from(node.cost.min(most)) / f64::from(BIT)).exp2(),
        replies => replies as f64,
    }
}

impl fmt::Display for Outlook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outlook { goal, open, nodes, estimate, .. } = self;
        write!(
            f,
            "{goal}, {} of {} open, perhaps {estimate:.1e} entries in all",
            grouped(open),
            grouped(nodes)
        )
    }
}

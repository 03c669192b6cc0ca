//! One side's strategy, as a graph.
//!
//! In each *node* the other side is to move. Each of its moves makes a *threat*, and the strategy's *reply* to that
//! ends the line or leads to a node. A strategy is *closed* once every node that the start leads to has all its
//! replies. Play then never leaves it for a loss, however long it lasts. If it has no circle either, and all its
//! lines end in wins, it wins.

mod distances;
mod graph;
mod walk;

pub(super) use graph::{NodeState, Strategy, StrategyNode, StrategyReply};

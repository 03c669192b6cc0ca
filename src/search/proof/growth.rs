//! All threads at work on one strategy, until it is closed.
//!
//! Nothing is concluded from it before one walk from the start has found no open node, and none of it enters the
//! transposition table.

use std::path::Path;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};

use super::frontier::Frontier;
use super::outlook::Outlook;
use super::reply::{ReplyScope, ReplySearch};
use super::state::StateFiles;
use super::trial::best_by_trials;
use crate::search::alpha_beta::{Goal, Halting, Proved, SearchThread, SearchThreads, Timer};
use crate::search::guide::MOST_COST;
use crate::search::key::Key;
use crate::search::strategy::{NodeState, Strategy};
use crate::text::grouped;
use crate::{Error, Position, Result};

/// A bound on what one node takes, with the room that its containers keep to grow.
const BYTES_A_NODE: u64 = 256;
/// How long a thread sleeps if all open nodes are taken.
const NAP: Duration = Duration::from_micros(50);

/// Why work on a strategy has stopped before its time was up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Closed,
    /// The start was doubted. The next attempt looks deeper.
    Failed,
    /// It has taken all its memory.
    Full,
    /// All that is open is left to other processes.
    Waiting,
}

pub(super) struct Growth {
    pub(super) goal: Goal,
    pub(super) frontier: RwLock<Frontier>,
    files: Option<Mutex<StateFiles>>,
    /// Those of its nodes, once it is closed.
    pub(super) distances: Option<Vec<u16>>,
}

impl Growth {
    pub(super) fn new(goal: Goal, start: Position, thread: &mut SearchThread) -> Result<Growth> {
        let strategy =
            Strategy::new(goal, start, thread.pieces, goal.end(&mut thread.tables, &start)?.is_some());
        Ok(Growth { goal, frontier: RwLock::new(Frontier::new(strategy)), files: None, distances: None })
    }

    /// Takes up the answers that a folder has, within so many bytes, and keeps all further ones there.
    pub(super) fn keep_in(&mut self, folder: &Path, threads: &SearchThreads, bytes: u64) -> Result<()> {
        let (goal, frontier) = (self.goal, self.frontier.get_mut());
        let files = StateFiles::new(folder, &frontier.strategy)?;
        files.replay(frontier, &mut threads.main().tables, |frontier| {
            threads.timer.stage(format!("{goal}, {} read:", grouped(frontier.strategy.nodes.len())));
            if bytes_of(frontier) > bytes { Err(too_large(goal, bytes)) } else { threads.timer.stand_still() }
        })?;
        frontier.walk();
        self.files = Some(Mutex::new(files));
        Ok(())
    }

    /// Leaves all but one of so many shares of the open nodes to other processes.
    pub(super) fn keep_to_share(&mut self, share: u64, shares: u64) {
        for (key, node) in &mut self.frontier.get_mut().strategy.nodes {
            node.is_foreign = node.state == NodeState::Open && key.hashed() % shares != share;
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        bytes_of(&self.frontier.read())
    }

    /// What it proves of a position, if it is closed.
    pub(super) fn proved(&self, position: &Position) -> Option<Proved> {
        let (distances, strategy) = (self.distances.as_ref()?, &self.frontier.read().strategy);
        let node = strategy.find(Key::of(position)).filter(|&node| strategy[node].is_reached)?;
        Some(self.goal.proved(position, distances[node as usize]))
    }

    /// Works on it within so many bytes. After a halt or a pause it can go on.
    pub(super) fn grow(&mut self, threads: &SearchThreads, bytes: u64) -> Halting<Pause> {
        while self.distances.is_none() {
            threads.race(|thread| self.work(thread, threads.timer, bytes))?;
            let frontier = self.frontier.get_mut();
            if frontier.strategy[0].state == NodeState::Doubted {
                frontier.try_again();
                return Ok(Pause::Failed);
            } else if bytes_of(frontier) > bytes {
                return Ok(Pause::Full);
            } else if !frontier.walk() {
                match frontier.strategy.distances() {
                    Ok(distances) => self.distances = Some(distances),
                    Err(circles) => circles.into_iter().for_each(|node| frontier.break_circle(node)),
                }
            } else if frontier.is_all_foreign() {
                return Ok(Pause::Waiting);
            }
        }
        Ok(Pause::Closed)
    }

    /// Drops all its nodes. The next attempt looks deeper, and so should need fewer.
    pub(super) fn start_again(&mut self, thread: &mut SearchThread) -> Result<()> {
        let Frontier { strategy, attempt, .. } = self.frontier.get_mut();
        let (start, attempt) = (strategy.start, *attempt + 1);
        *self = Growth::new(self.goal, start, thread)?;
        self.frontier.get_mut().attempt = attempt;
        Ok(())
    }

    /// Writes the answers that are not on disk yet.
    pub(super) fn flush(&self) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), |files| files.lock().flush())
    }

    fn keep(&self, strategy: &Strategy, node: u32) -> Result<()> {
        self.files.as_ref().map_or(Ok(()), |files| files.lock().add(strategy, node))
    }

    /// One thread's part, until no open node is known or the memory is used up.
    fn work(&self, thread: &mut SearchThread, timer: &Timer, bytes: u64) -> Halting<()> {
        for answered in 0_usize.. {
            let mut frontier = self.frontier.write();
            let is_over = bytes_of(&frontier) > bytes || frontier.strategy[0].state == NodeState::Doubted;
            let (node, is_idle) = (if is_over { None } else { frontier.take() }, frontier.taken == 0);
            if let Some(node) = node {
                if frontier.bypass(node) {
                    self.keep(&frontier.strategy, frontier.strategy[node].parent)?;
                    continue;
                }
                frontier.strategy[node].state = NodeState::Taken;
                frontier.taken += 1;
            }
            drop(frontier);
            let Some(node) = node else {
                if is_over || is_idle {
                    break;
                }
                std::thread::sleep(NAP);
                thread.visit()?;
                continue;
            };
            let (began, scope) = (thread.visited, ReplyScope::Proof(best_by_trials));
            let (answer, outcome) = ReplySearch::new(&self.frontier, thread, node, scope).answer();
            let mut frontier = self.frontier.write();
            frontier.taken -= 1;
            frontier.spend(thread.visited - began);
            frontier.record(node, answer);
            self.keep(&frontier.strategy, node)?;
            if answered.is_multiple_of(frontier.strategy.nodes.len().next_power_of_two().div_ceil(64)) {
                timer.stage(format!("{}:", Outlook::of(&frontier.strategy, MOST_COST)));
            }
            outcome?;
        }
        Ok(())
    }
}

fn bytes_of(frontier: &Frontier) -> u64 {
    // Nodes are numbered in 32 bits.
    let nodes = frontier.strategy.nodes.len() as u64;
    if nodes < 1 << 31 { nodes * BYTES_A_NODE } else { u64::MAX }
}

/// The error for a strategy that cannot be dropped, and has outgrown so many bytes.
pub(super) fn too_large(goal: Goal, bytes: u64) -> Error {
    crate::error::Limit::Strategy(goal.to_string(), bytes.into()).into()
}

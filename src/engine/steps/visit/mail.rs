//! Telling the groups of a side which of their children have changed.
//!
//! A group takes only so many changes. With more it is cheaper to work all its rows out again, so its
//! mailbox closes, and nobody need look for changes on its behalf.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::engine::kernel::Kernel;
use crate::engine::layout::{Home, Lane, Side, Stage};
use crate::engine::runtime::most_changes;
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::index::Lineup;

/// A child that has changed, as the group of its parents sees it: with their side still to move.
#[derive(Clone, Copy)]
pub(crate) struct ChangedChild {
    pub(super) mover: Lineup,
    pub(super) slot: u32,
    pub(super) column: u32,
    pub(super) value: u8,
}

/// What is to be done for a group.
pub(crate) enum Errand {
    Dense,
    Sparse(Vec<ChangedChild>),
}

/// The mail of one side.
pub(crate) struct Mailboxes {
    changes: Vec<Mutex<Vec<ChangedChild>>>,
    is_closed: Vec<AtomicBool>,
    /// The groups that have any.
    due: Mutex<Vec<u32>>,
    is_all_closed: AtomicBool,
}

impl Mailboxes {
    /// At first all mailboxes are closed.
    pub(crate) fn new(side: Side) -> Mailboxes {
        Mailboxes {
            changes: side.groups.iter().map(|_| Mutex::default()).collect(),
            is_closed: side.groups.iter().map(|_| AtomicBool::new(false)).collect(),
            due: Mutex::default(),
            is_all_closed: AtomicBool::new(true),
        }
    }

    /// Empties the mailboxes, and gives the errand of each group that has one, in their order.
    pub(crate) fn collect(&mut self) -> Vec<(usize, Errand)> {
        let is_all_closed = std::mem::take(self.is_all_closed.get_mut());
        if is_all_closed {
            *self.due.get_mut() = (0..self.changes.len() as u32).collect();
        }
        self.due.get_mut().sort_unstable();
        let errand = |group: u32| {
            let changes = std::mem::take(self.changes[group as usize].get_mut());
            let is_closed = std::mem::take(self.is_closed[group as usize].get_mut());
            (group as usize, if is_closed || is_all_closed { Errand::Dense } else { Errand::Sparse(changes) })
        };
        self.due.get_mut().drain(..).map(errand).collect()
    }

    /// Whether any mailbox may be open.
    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        !self.is_all_closed.load(Relaxed)
    }

    pub(crate) fn close_all(&self) {
        self.is_all_closed.store(true, Relaxed);
    }

    /// Posts the new value of a position of the other side.
    #[inline(always)]
    pub(super) fn post<S: Kernel>(&self, stage: &Stage<S>, lane: Lane, value: u8) {
        let home = stage.twin.home(lane.mover);
        if self.is_open() && !self.is_closed[home.group as usize].load(Relaxed) {
            stage.simd.vectorize(
                #[inline(always)]
                || self.deliver(stage, home, lane, value),
            );
        }
    }

    #[inline(always)]
    fn deliver<S>(&self, stage: &Stage<S>, home: Home, lane: Lane, value: u8) {
        let (turner, side, number) = (&stage.engine.turner, stage.side, home.group as usize);
        let mut changes = self.changes[number].lock();
        if self.is_closed[number].load(Relaxed) {
            return;
        }
        if changes.is_empty() {
            self.due.lock().push(home.group);
        }
        let room = most_changes(stage.twin.groups[number].rows as f64, side.mover.stride as f64) as usize;
        #[cfg(test)]
        let room = if Sabotage::is_any_active() { 0 } else { room };
        if changes.len() >= room {
            self.is_closed[number].store(true, Relaxed);
            return *changes = Vec::new();
        }
        let (king, slot) = side.waiter.in_column(lane.column, lane.group.waiter.king);
        for symmetry in home.symmetries() {
            let own = turner.officers(symmetry, lane.mover.officers);
            let others = turner.officers(symmetry, lane.group.waiter.officers);
            let first_column = side.mover.first_column(turner.square(symmetry, lane.mover.king));
            changes.push(ChangedChild {
                mover: Lineup { officers: others.squares, king: turner.square(symmetry, king) },
                slot: side.waiter.labels.reordered(slot, others.forth) as u32,
                column: (first_column + side.mover.labels.reordered(lane.slot, own.forth)) as u32,
                value,
            });
        }
    }
}

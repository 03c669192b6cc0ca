//! Keeping the disk to the peak that an order has with one job at a time, however many run at once.

use super::order::DiskGraph;

/// The disk that the jobs of the last level may take. Each job has a *turn*, its place in their order.
///
/// A job may start before its turn only if that leaves room for all that come before it. So the run never
/// has to choose between standing still and passing its peak.
#[derive(Default)]
pub(crate) struct DiskRoom {
    /// For each turn that has not started, how far below the peak its job would stay.
    margins: Vec<Option<u128>>,
    /// No turn before this one is left.
    next: usize,
    used: u128,
    peak: u128,
}

impl DiskRoom {
    /// For some graphs that follow each other, each in the order given with it.
    pub(super) fn new(parts: &[(DiskGraph, Vec<usize>)]) -> DiskRoom {
        let used: u128 = parts.iter().map(|(graph, _)| graph.at_first).sum();
        let (mut levels, mut beside) = (Vec::new(), used);
        for (graph, order) in parts {
            beside -= graph.at_first;
            levels.extend(graph.levels(order).into_iter().map(|level| beside + level));
            beside += graph.at_last();
        }
        let peak = levels.iter().copied().fold(used, u128::max);
        DiskRoom {
            margins: levels.into_iter().map(|level| Some(peak - level)).collect(),
            next: 0,
            used,
            peak,
        }
    }

    /// How many more bytes than now are in use at the peak.
    pub(crate) fn growth(&self) -> u128 {
        self.peak.saturating_sub(self.used)
    }

    /// Whether the job of a turn may start to write this many bytes.
    pub(crate) fn admits(&self, turn: usize, bytes: u128) -> bool {
        bytes <= self.growth()
            && self.margins[self.next..turn].iter().flatten().all(|&margin| margin >= bytes)
    }

    pub(crate) fn take(&mut self, turn: usize, bytes: u128) {
        for margin in self.margins[self.next..turn].iter_mut().flatten() {
            *margin = margin.saturating_sub(bytes);
        }
        (self.margins[turn], self.used) = (None, self.used + bytes);
        self.next += self.margins[self.next..].iter().take_while(|margin| margin.is_none()).count();
    }

    pub(crate) fn give_back(&mut self, bytes: u128) {
        self.used -= bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::discard::order::{PackLife, Writer};

    #[test]
    fn a_job_passes_others_only_if_they_still_fit() {
        let sizes = [1, 10, 2, 2];
        let graph = DiskGraph {
            jobs: Vec::from(sizes.map(|bytes| Writer { bytes, needs: Vec::new() })),
            packs: (0..4).map(|job| PackLife { bytes: sizes[job], until: vec![job] }).collect(),
            at_first: 0,
        };
        let mut room = DiskRoom::new(&[(graph, vec![0, 1, 2, 3])]);
        assert!(room.growth() == 10 && !room.admits(2, 2));
        assert!(room.admits(0, 1) && !room.admits(1, 10));
        room.take(0, 1);
        room.give_back(1);
        room.take(1, 10);
        assert!(!room.admits(2, 2));
        room.give_back(10);
        assert!(room.admits(3, 2));
    }
}

//! Which job goes next, as far as the dependencies and the limits allow.
//!
//! These are only rules, with no threads and no clock, so they can be tested directly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::agenda::QueuedJob;
use super::journal::JobKind;
use super::limits::Limits;
use crate::generate::discard::room::DiskRoom;

/// The jobs of an agenda, by their places. Each is started, then released, then finished.
pub(super) struct Queue<'a> {
    jobs: &'a [QueuedJob<'a>],
    limits: Limits,
    /// For each job, those that wait for it, and how many it still waits for.
    followers: Vec<Vec<usize>>,
    unmet: Vec<usize>,
    /// For each job, the expected microseconds of the longest chain of jobs that starts with it.
    chains: Vec<u64>,
    ready: BinaryHeap<Reverse<Precedence>>,
    working: usize,
    unfinished: usize,
    memory: u128,
    disk: DiskRoom,
}

/// Of the jobs that are ready, the least goes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    rank: (bool, [usize; 2]),
    /// Shrinking and discarding free the disk and a proof may end the run, so none waits for more solving.
    kind: JobKind,
    turn: Option<usize>,
    /// With the most work behind it first, a level does not end on a single core.
    chain: Reverse<u64>,
    place: usize,
}

impl<'a> Queue<'a> {
    pub(super) fn new(jobs: &'a [QueuedJob], limits: Limits) -> Queue<'a> {
        let (mut followers, mut chains) = (vec![Vec::new(); jobs.len()], vec![0u64; jobs.len()]);
        for (place, job) in jobs.iter().enumerate().rev() {
            chains[place] = chains[place].saturating_add((job.seconds * 1e6) as u64);
            for &needed in &job.needs {
                followers[needed].push(place);
                if jobs[needed].rank == job.rank {
                    chains[needed] = chains[needed].max(chains[place]);
                }
            }
        }
        let (unmet, ready) = (jobs.iter().map(|job| job.needs.len()).collect(), BinaryHeap::new());
        let mut queue = Queue {
            jobs,
            limits,
            followers,
            unmet,
            chains,
            ready,
            working: 0,
            unfinished: 0,
            memory: 0,
            disk: DiskRoom::default(),
        };
        (0..jobs.len()).for_each(|place| queue.add_if_ready(place));
        queue
    }

    /// Keeps the jobs that have a turn within this room.
    pub(super) fn within(self, disk: DiskRoom) -> Queue<'a> {
        Queue { disk, ..self }
    }

    /// The next job, if there is room for it. No other passes it, or a large one might wait for ever.
    pub(super) fn start(&mut self) -> Option<usize> {
        let place = self.ready.peek()?.0.place;
        let QueuedJob { kind, memory, turn, disk, .. } = self.jobs[place];
        let has_room = kind == JobKind::Discard
            || (self.working < self.limits.working && self.memory + memory <= self.limits.memory);
        if self.unfinished == self.limits.unfinished || (self.working > 0 && !has_room) {
            return None;
        }
        if let Some(turn) = turn {
            if !self.disk.admits(turn, disk) && !self.is_idle() {
                return None;
            }
            self.disk.take(turn, disk);
        }
        self.ready.pop();
        (self.working, self.unfinished) = (self.working + 1, self.unfinished + 1);
        self.memory += memory;
        Some(place)
    }

    /// Whether spare arrays of this many bytes fit beside the jobs that work.
    pub(super) fn has_memory_for(&self, bytes: u128) -> bool {
        self.memory + bytes <= self.limits.with_spares
    }

    /// A job has done its work, and needs no thread and no memory any more.
    pub(super) fn release(&mut self, place: usize) {
        (self.working, self.memory) = (self.working - 1, self.memory - self.jobs[place].memory);
    }

    /// A job's files are published.
    pub(super) fn finish(&mut self, place: usize) {
        self.unfinished -= 1;
        if self.jobs[place].kind == JobKind::Discard {
            self.disk.give_back(self.jobs[place].disk);
        }
        for follower in std::mem::take(&mut self.followers[place]) {
            self.unmet[follower] -= 1;
            self.add_if_ready(follower);
        }
    }

    /// A job that was released has failed, so those that wait for it never start.
    pub(super) fn abandon(&mut self) {
        self.unfinished -= 1;
    }

    /// Whether no job is under way.
    pub(super) fn is_idle(&self) -> bool {
        self.unfinished == 0
    }

    fn add_if_ready(&mut self, place: usize) {
        if self.unmet[place] == 0 {
            let QueuedJob { rank, kind, turn, .. } = self.jobs[place];
            self.ready.push(Reverse(Precedence {
                rank,
                kind,
                turn,
                chain: Reverse(self.chains[place]),
                place,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AMPLE: Limits = Limits { working: 9, unfinished: 9, memory: 100, with_spares: 100, open_files: 1 };

    fn job(memory: u128, seconds: f64, needs: &[usize]) -> QueuedJob<'static> {
        QueuedJob { memory, seconds, needs: needs.to_vec(), ..QueuedJob::bare_kings() }
    }

    fn started(queue: &mut Queue) -> Vec<usize> {
        std::iter::from_fn(|| queue.start()).collect()
    }

    #[test]
    fn the_longest_chain_goes_first_and_a_job_waits_until_its_files_are_published() {
        let jobs = [job(1, 2.0, &[]), job(1, 1.0, &[]), job(1, 2.0, &[1])];
        let mut queue = Queue::new(&jobs, AMPLE);
        assert_eq!(started(&mut queue), [1, 0]);
        queue.release(1);
        assert!(started(&mut queue).is_empty());
        queue.finish(1);
        assert_eq!(started(&mut queue), [2]);
    }

    #[test]
    fn a_job_past_the_memory_runs_alone_and_none_passes_it() {
        let jobs = [job(10, 3.0, &[]), job(200, 2.0, &[]), job(10, 1.0, &[])];
        let mut queue = Queue::new(&jobs, AMPLE);
        for place in 0..jobs.len() {
            assert_eq!(started(&mut queue), [place]);
            queue.release(place);
        }
    }

    #[test]
    fn publishing_holds_descriptors_but_no_thread() {
        let jobs = [(); 4].map(|()| job(1, 1.0, &[]));
        let mut queue = Queue::new(&jobs, Limits { working: 2, unfinished: 3, ..AMPLE });
        assert_eq!(started(&mut queue), [0, 1]);
        (0..2).for_each(|place| queue.release(place));
        assert_eq!(started(&mut queue), [2]);
        queue.finish(0);
        assert_eq!(started(&mut queue), [3]);
    }
}

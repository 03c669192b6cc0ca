//! Simulating a run on any number of cores, from the measured times of its tasks.
//!
//! The agenda, the limits and the queue are those of a real run. The threads behave as the engine's
//! do: one owns a job from start to end and waits for the last task of each round, and an idle one
//! joins any round with tasks left, or else takes a job that the queue has started. A task takes as
//! long as it did, so what many cores lose to memory traffic and to waking up is left out.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use rustc_hash::FxHashMap;

use super::agenda::{QueuedJob, agenda};
use super::budget::Budget;
use super::job::Job;
use super::jobs::Jobs;
use super::journal::{JobKind, JobLabel, JobTimes};
use super::limits::Limits;
use super::options::{Settings, Shrink};
use super::queue::Queue;
use crate::engine::{Batch, Footprint, Round};
use crate::{Result, Selection};

/// The usual limit of a Linux process.
const DESCRIPTORS: usize = 1024;

/// The jobs of a run that has been timed.
pub(crate) struct Replay {
    /// Gives the board and the game.
    pub(crate) selection: Selection,
    pub(crate) jobs: FxHashMap<JobLabel, JobTimes>,
}

impl Replay {
    /// One core's seconds for all tasks.
    pub(crate) fn work(&self) -> f64 {
        self.jobs.values().flat_map(|times| &times.rounds).flatten().map(|&task| f64::from(task)).sum()
    }

    /// The seconds from the first job's start to the last one's end, in the order by men.
    pub(crate) fn seconds(&self, threads: usize, memory: u64) -> Result<f64> {
        let has = |kind| self.jobs.keys().any(|job| job.kind == kind);
        let settings = Settings {
            verifies: has(JobKind::Prove),
            shrink: has(JobKind::Shrink).then_some(Shrink::Full),
            ..Settings::new(Budget::new(memory, threads))
        };
        let jobs = self.solved(settings)?;
        let agenda = agenda(&jobs, Vec::new(), settings);
        let untimed = JobTimes::default();
        let times = agenda.iter().map(|job| self.jobs.get(&job.label()).unwrap_or(&untimed)).collect();
        let simulation = Simulation {
            queue: Queue::new(&agenda, Limits::new(settings.budget, DESCRIPTORS)),
            agenda: &agenda,
            times,
            now: 0,
            idle: threads,
            started: VecDeque::new(),
            owned: Vec::new(),
            events: BinaryHeap::new(),
            random: fastrand::Rng::with_seed(0),
        };
        Ok(simulation.run() as f64 / 1e9)
    }

    /// The batches that were solved, with the memory that they would take under other settings.
    fn solved(&self, settings @ Settings { budget, order, .. }: Settings) -> Result<Jobs> {
        let mut jobs = Vec::new();
        for label in self.jobs.keys().filter(|label| label.kind == JobKind::Solve) {
            let selection = Selection { pawn_ranks: label.pawn_ranks, ..self.selection.clone() };
            let batch = Batch::parse(&label.armies, &selection)?;
            let footprint = Footprint::of(&batch.lead, &batch.numbering());
            match Job::new(batch, &footprint, settings) {
                job if job.fits => jobs.push(job),
                job => return Err(budget.refusal(&job.batch, job.memory)),
            }
        }
        jobs.sort_by_cached_key(|Job { batch: Batch { lead }, .. }| {
            (order.key(lead.class()), lead.pawn_ranks, lead.movers.clone(), lead.others.clone())
        });
        Jobs::counted(jobs)
    }
}

/// Something that ends, for the job with this place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Completion {
    Task { place: usize, is_owners: bool },
    Publishing { place: usize },
}

/// A job that a thread has taken.
struct OwnedJob<'a> {
    place: usize,
    later_rounds: &'a [Round],
    /// The tasks of the current round that nobody has taken, and how many threads are on others.
    tasks: &'a [f32],
    busy: usize,
    is_shared: bool,
}

struct Simulation<'a> {
    agenda: &'a [QueuedJob<'a>],
    times: Vec<&'a JobTimes>,
    queue: Queue<'a>,
    /// In nanoseconds.
    now: u64,
    idle: usize,
    /// The jobs that wait for a thread.
    started: VecDeque<usize>,
    owned: Vec<OwnedJob<'a>>,
    events: BinaryHeap<Reverse<(u64, Completion)>>,
    random: fastrand::Rng,
}

impl Simulation<'_> {
    fn run(mut self) -> u64 {
        loop {
            self.employ_idle_threads();
            let Some(Reverse((time, completion))) = self.events.pop() else { return self.now };
            self.now = time;
            match completion {
                Completion::Task { place, is_owners } => self.end_task(place, is_owners),
                Completion::Publishing { place } => self.queue.finish(place),
            }
        }
    }

    fn employ_idle_threads(&mut self) {
        loop {
            self.started.extend(std::iter::from_fn(|| self.queue.start()));
            if self.idle == 0 {
                return;
            } else if let Some(job) = self.job_to_help() {
                self.idle -= 1;
                self.take_task(job, false);
            } else if let Some(place) = self.started.pop_front() {
                self.idle -= 1;
                let is_shared = self.agenda[place].job.is_none_or(|job| job.threads > 1);
                let later_rounds = &self.times[place].rounds;
                self.owned.push(OwnedJob { place, later_rounds, tasks: &[], busy: 0, is_shared });
                self.next_round(self.owned.len() - 1);
            } else {
                return;
            }
        }
    }

    /// Like a thread of the pool, it looks at the others in turn from a random one.
    fn job_to_help(&mut self) -> Option<usize> {
        let first = self.random.usize(..=self.owned.len());
        let mut jobs = (first..self.owned.len()).chain(0..first);
        jobs.find(|&job| self.owned[job].is_shared && !self.owned[job].tasks.is_empty())
    }

    fn end_task(&mut self, place: usize, is_owners: bool) {
        let job = self.owned.iter().position(|job| job.place == place).expect("a task has an owner");
        self.owned[job].busy -= 1;
        if !self.owned[job].tasks.is_empty() {
            return self.take_task(job, is_owners);
        }
        self.idle += usize::from(!is_owners);
        if self.owned[job].busy == 0 {
            self.next_round(job);
        }
    }

    fn next_round(&mut self, job: usize) {
        let owned = &mut self.owned[job];
        while let Some(round) = owned.later_rounds.split_off_first() {
            if !round.is_empty() {
                owned.tasks = round;
                return self.take_task(job, true);
            }
        }
        let place = self.owned.remove(job).place;
        self.idle += 1;
        self.queue.release(place);
        self.expect(self.times[place].publishing, Completion::Publishing { place });
    }

    fn take_task(&mut self, job: usize, is_owners: bool) {
        let OwnedJob { place, ref mut tasks, ref mut busy, .. } = self.owned[job];
        let seconds = *tasks.split_off_first().expect("a task is left");
        *busy += 1;
        self.expect(seconds, Completion::Task { place, is_owners });
    }

    fn expect(&mut self, seconds: f32, completion: Completion) {
        self.events.push(Reverse((self.now.saturating_add((f64::from(seconds) * 1e9) as u64), completion)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, PawnRanks};

    /// The seconds of some jobs on 8x8, whose slices are large enough to be shared.
    fn seconds(threads: usize, jobs: &[(&str, &[&[f32]])]) -> f64 {
        let job = |&(armies, rounds): &(&str, &[&[f32]])| {
            let label = JobLabel { kind: JobKind::Solve, armies: armies.into(), pawn_ranks: PawnRanks::All };
            (label, JobTimes { rounds: rounds.iter().map(|round| round.to_vec()).collect(), publishing: 0.5 })
        };
        let selection = Selection::through(Board::new(8, 8).unwrap(), 5);
        Replay { selection, jobs: jobs.iter().map(job).collect() }.seconds(threads, 64 << 30).unwrap()
    }

    #[test]
    fn idle_threads_share_a_round_and_the_next_waits_for_its_last_task() {
        let job: (&str, &[&[f32]]) = ("KQRvK", &[&[1.0], &[1.0, 4.0, 1.0, 1.0], &[2.0, 2.0]]);
        assert_eq!([1, 2, 64].map(|threads| seconds(threads, &[job])), [12.5, 7.5, 7.5]);
    }

    #[test]
    fn a_job_waits_only_for_those_whose_tables_it_reads() {
        let [slow, quick]: [&[&[f32]]; 2] = [&[&[8.0]], &[&[1.0]]];
        assert_eq!(seconds(4, &[("KQRvK", slow), ("KBNvK", quick), ("KBNvKN", quick)]), 8.5);
        assert_eq!(seconds(4, &[("KQRvK", slow), ("KBNvK", quick), ("KQRvKN", quick)]), 10.0);
    }
}

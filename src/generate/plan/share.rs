//! One person's part of the last level of a selection.
//!
//! The level is cut into pieces and dealt out by the selection alone, so that people with other machines and other
//! folders agree. Each then cuts their own pieces to fit their budget.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::divide::divide;
use super::job::Job;
use super::survey::Holdings;
use crate::engine::Batch;
use crate::error::{Failure, Usage};
use crate::generate::options::{Order, Settings};
use crate::generate::run::budget::Budget;
use crate::{Configuration, Result, Selection};

const MOST_SHARES: usize = 1000;
/// The pieces are the jobs of a machine with so much memory and so many threads.
const NOMINAL: (u64, usize) = (32 << 30, 4);
/// These parts of a share are tried as the longest that a piece may take. Cutting a job adds to its time.
const LONGEST_PIECES: [f64; 2] = [0.7, 0.35];

/// The share with a number, from 1, of so many.
#[derive(Clone, Copy)]
pub(crate) struct WorkShare {
    pub(crate) number: usize,
    pub(crate) of: usize,
}

/// The batches of a selection, with those of the last level in pieces that each have an owner.
pub(crate) struct Deal {
    own: usize,
    lower: Vec<Batch>,
    /// By rising number of pawns.
    pieces: Vec<(usize, Batch)>,
}

impl WorkShare {
    pub(crate) fn check(self) -> Result<()> {
        let is_sound = (1..=self.of).contains(&self.number) && self.of <= MOST_SHARES;
        if is_sound { Ok(()) } else { Err(Usage::Share(self.number, self.of).into()) }
    }

    /// Deals out the largest batches of a selection.
    pub(crate) fn deal(self, all: &[Batch]) -> Deal {
        let men = all.iter().map(|batch| batch.lead.class().men()).max();
        let (last, lower): (Vec<_>, _) =
            all.iter().cloned().partition(|it| Some(it.lead.class().men()) == men);
        let uncut = pieces(&last, f64::INFINITY);
        let (whole, longest) =
            uncut.iter().fold((0.0, 0.0), |(sum, most), job| (sum + job.seconds(), job.seconds().max(most)));
        let limits =
            LONGEST_PIECES.map(|part| part * whole / self.of as f64).into_iter().filter(|&it| it < longest);
        let ways = [uncut].into_iter().chain(limits.map(|limit| pieces(&last, limit)));
        let (_, pieces) =
            ways.map(|jobs| self.owners(jobs)).min_by_key(|&(busiest, _)| busiest).expect("one is uncut");
        Deal { own: self.number, lower, pieces }
    }

    /// Each job's batch with its owner, and before that the microseconds of the busiest.
    fn owners(self, mut jobs: Vec<Job>) -> (u128, Vec<(usize, Batch)>) {
        // Whole numbers, so that the order does not hang on the last bit of an estimate.
        let time = |job: &Job| (job.seconds() * 1e6) as u128;
        jobs.sort_by_cached_key(|job| (job.batch.lead.class().pawns(), Reverse(time(job))));
        // Each round is as even as it can be, and the next makes up for the rest.
        let mut loads = vec![0; self.of];
        let give = |job: Job| {
            let idlest = (0..self.of).min_by_key(|&share| loads[share]).expect("there is a share");
            loads[idlest] += time(&job);
            (idlest + 1, job.batch)
        };
        let owned = jobs.into_iter().map(give).collect();
        (loads.into_iter().max().unwrap_or(0), owned)
    }
}

/// The jobs of some batches, each of which takes at most so many seconds if it can be cut.
fn pieces(batches: &[Batch], most_seconds: f64) -> Vec<Job> {
    let budget = Budget::new(NOMINAL.0, NOMINAL.1);
    let settings = Settings {
        budget,
        order: Order::Men,
        shrink: None,
        verifies: false,
        discarded_men: None,
        lanes: None,
    };
    let (none, mut written) = (Holdings::default(), Holdings::default());
    let mut jobs =
        Vec::from_iter(batches.iter().flat_map(|it| divide(it.clone(), &none, settings, most_seconds)));
    jobs.retain(|job| {
        let is_new = !written.has_all(&job.batch);
        written.add_all(&job.batch);
        is_new
    });
    jobs
}

impl Deal {
    /// The lower levels, and all of one's own pieces.
    pub(crate) fn own(&self) -> Vec<Batch> {
        let own = self.pieces.iter().filter(|(owner, _)| *owner == self.own).map(|(_, batch)| batch);
        self.lower.iter().chain(own).cloned().collect()
    }

    /// Those of them that can be done with the tables that are held, and what the first of the others wait for.
    pub(crate) fn possible(&self, held: &Holdings, selection: &Selection) -> (Vec<Batch>, Option<Failure>) {
        let (mut batches, mut held, mut lacking) = (self.lower.clone(), held.clone(), Vec::new());
        self.lower.iter().for_each(|batch| held.add_all(batch));
        let mut round = None;
        for (_, batch) in self.pieces.iter().filter(|(owner, _)| *owner == self.own) {
            let (inputs, pawns) =
                (if held.has_all(batch) { Vec::new() } else { batch.inputs() }, batch.lead.class().pawns());
            let wanted =
                inputs.iter().flat_map(|input| input.tables().map(|table| (table, input.pawn_ranks)));
            let absent =
                Vec::from_iter(wanted.filter(|&(table, ranks)| !held.has(table, ranks)).map(|it| it.0));
            if absent.is_empty() {
                held.add_all(batch);
                batches.push(batch.clone());
            } else if *round.get_or_insert(pawns) == pawns {
                lacking.extend(absent);
            }
        }
        (batches, round.map(|pawns| self.waiting(pawns, &lacking, selection)))
    }

    fn waiting(&self, pawns: usize, lacking: &[Configuration], selection: &Selection) -> Failure {
        let lacking = BTreeSet::from_iter(lacking);
        let owners =
            self.pieces.iter().filter(|(_, batch)| batch.tables_written().any(|it| lacking.contains(&it)));
        let shares = Vec::from_iter(BTreeSet::from_iter(owners.map(|&(owner, _)| owner)));
        let limits = Selection { men: Some(selection.most_men()), named: Vec::new(), ..selection.clone() };
        Failure::Waiting { shares, pawns, needed: Box::new(Selection { pawns: Some(pawns - 1), ..limits }) }
    }
}

//! The batches that a run solves, in their order.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::divide::divide;
use super::job::Job;
use super::survey::{FolderSurvey, Holdings};
use crate::engine::Batch;
use crate::format::TableSet;
use crate::generate::options::Settings;
use crate::{Configuration, PawnRanks, Result, count};

/// About how many bytes of a summary a table takes.
const SUMMARY_A_TABLE: u128 = 1000;

/// The jobs of a run, each after those whose tables it reads.
#[derive(Default)]
pub(crate) struct Jobs(Vec<Job>);

impl Jobs {
    /// The jobs of some `early` batches, and then those for what is still missing of `all`.
    pub(crate) fn new(
        early: &[Batch],
        all: &[Batch],
        survey: &FolderSurvey,
        settings: Settings,
    ) -> Result<Jobs> {
        let (mut jobs, mut held, mut written) = (Vec::new(), survey.held.clone(), Holdings::default());
        for (batches, is_early) in [(early, true), (all, false)] {
            jobs.iter().for_each(|job: &Job| held.add_all(&job.batch));
            let mut batches = batches.to_vec();
            batches.sort_by_cached_key(|batch| settings.order.key(batch.lead.class()));
            let divided =
                batches.into_par_iter().flat_map_iter(|batch| divide(batch, &held, settings, f64::INFINITY));
            for job in divided.collect::<Vec<_>>() {
                if !written.has_all(&job.batch) {
                    written.add_all(&job.batch);
                    let converts = survey.convertible.has_all(&job.batch);
                    jobs.push(Job {
                        is_early,
                        ..if converts { job.converting(settings.budget) } else { job }
                    });
                }
            }
        }
        if survey.held != survey.stored {
            redo_shrunk_inputs(&mut jobs, &survey.stored);
        }
        while !survey.discarded.is_empty() && redo_inputs_of_proofs(&mut jobs, survey) {
            redo_shrunk_inputs(&mut jobs, &survey.stored);
        }
        Jobs::counted(jobs)
    }

    /// Counts the positions of jobs that are in their order.
    fn counted(mut jobs: Vec<Job>) -> Result<Jobs> {
        let mut to_do = FxHashSet::default();
        for ranks in [PawnRanks::All, PawnRanks::Middle] {
            let alike = Vec::from_iter(jobs.iter_mut().filter(|job| job.batch.lead.pawn_ranks == ranks));
            let Some(board) = alike.first().map(|job| job.batch.lead.board) else { continue };
            let packs = Vec::from_iter(alike.iter().flat_map(|job| job.batch.outputs()));
            let tables: Vec<Configuration> = packs.iter().flat_map(TableSet::tables).collect();
            let mut counts = count::legal_by_table(board, ranks, &tables)?.into_iter().zip(tables);
            for job in alike {
                let sizes = job.batch.outputs().into_iter().map(|pack| pack.movers.len() * pack.others.len());
                let mut note = |(positions, table)| {
                    if !job.is_done && to_do.insert(table) {
                        job.distinct = (job.distinct.0 + 1, job.distinct.1 + positions);
                    }
                    positions
                };
                job.counts = sizes.map(|tables| counts.by_ref().take(tables).map(&mut note).sum()).collect();
                job.load.positions = job.counts.iter().sum();
            }
        }
        Ok(Jobs(jobs))
    }

    pub(crate) fn all(&self) -> &[Job] {
        &self.0
    }

    /// The tables of all jobs, done or not.
    pub(crate) fn tables(&self) -> FxHashSet<Configuration> {
        self.0.iter().flat_map(|job| job.batch.tables_written()).collect()
    }

    pub(crate) fn to_do(&self) -> impl Iterator<Item = &Job> + Clone {
        self.0.iter().filter(|job| !job.is_done)
    }

    /// The most that the new files take at one time. A level stays whole while the next is solved,
    /// and every level that comes early stays whole until the rest has read it. Of a level that is
    /// discarded only the summaries count here.
    pub(crate) fn peak_disk(&self, settings: Settings) -> u128 {
        let (mut savings, mut at_the_end) = (BTreeMap::<usize, u128>::new(), 0u128);
        for job in self.to_do() {
            let whole = Jobs::disk_in_the_end(job, Settings { shrink: None, ..settings });
            let size = if job.is_early { whole } else { Jobs::disk_in_the_end(job, settings) };
            let saving = savings.entry(job.men()).or_default();
            *saving = saving.saturating_add(whole - size);
            at_the_end = at_the_end.saturating_add(size);
        }
        at_the_end.saturating_add(savings.into_values().rev().skip(1).max().unwrap_or(0))
    }

    /// What a job leaves on the disk.
    pub(crate) fn disk_in_the_end(job: &Job, settings: Settings) -> u128 {
        match settings.discards(job.batch.lead.class()) {
            true => SUMMARY_A_TABLE * job.batch.tables_written().count() as u128,
            false => job.disk(settings.shrink),
        }
    }
}

/// Solves again the discarded tables that some proof has to read, and tells whether there are any.
fn redo_inputs_of_proofs(jobs: &mut [Job], survey: &FolderSurvey) -> bool {
    let coming = FxHashSet::from_iter(
        jobs.iter().filter(|job| !job.is_done).flat_map(|job| job.batch.tables_written()),
    );
    let mut needed = FxHashSet::default();
    for Job { batch, .. } in jobs.iter() {
        let proved =
            batch.tables_written().filter(|table| coming.contains(table) || survey.unproved.contains(table));
        let read = proved.flat_map(|table| table.successors(batch.lead.promotions()));
        needed.extend(read.filter(|table| survey.discarded.contains(table) && !coming.contains(table)));
    }
    let before = needed.len();
    for job in jobs {
        job.batch.tables_written().for_each(|table| job.is_done &= !needed.remove(&table));
    }
    needed.len() < before
}

/// Solves again the tables that some job has to read, and whose values are neither stored nor can be restored.
fn redo_shrunk_inputs(jobs: &mut [Job], stored: &Holdings) {
    let mut needed = FxHashSet::default();
    for job in jobs.iter_mut().rev() {
        job.batch.tables_written().for_each(|table| job.is_done &= !needed.remove(&table));
        for input in if job.is_done { Vec::new() } else { job.batch.inputs() } {
            needed.extend(input.tables().filter(|&table| !stored.has(table, input.pawn_ranks)));
        }
    }
}

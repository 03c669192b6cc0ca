//! The batches that a run solves, in their order.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::divide::divide;
use super::job::Job;
use super::survey::{Holdings, Survey};
use crate::engine::Batch;
use crate::format::TableSet;
use crate::generate::options::{Settings, Shrink};
use crate::{Configuration, PawnRanks, Result, count};

/// The jobs of a run, each after those whose tables it reads.
#[derive(Default)]
pub(crate) struct Jobs(Vec<Job>);

impl Jobs {
    /// The jobs of some `early` batches, and then those for what is still missing of `all`.
    pub(crate) fn new(early: &[Batch], all: &[Batch], survey: &Survey, settings: Settings) -> Result<Jobs> {
        let (mut jobs, mut held, mut written) = (Vec::new(), survey.held.clone(), Holdings::default());
        for (batches, is_early) in [(early, true), (all, false)] {
            jobs.iter().for_each(|job: &Job| held.add_all(&job.batch));
            let mut batches = batches.to_vec();
            batches.sort_by_cached_key(|batch| settings.order.key(batch.lead.class()));
            let divided = batches.into_par_iter().flat_map_iter(|batch| divide(batch, &held, settings));
            for job in divided.collect::<Vec<_>>() {
                if !written.has_all(&job.batch) {
                    written.add_all(&job.batch);
                    jobs.push(Job { is_early, ..job });
                }
            }
        }
        if survey.held != survey.stored {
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

    pub(crate) fn to_do(&self) -> impl Iterator<Item = &Job> + Clone {
        self.0.iter().filter(|job| !job.is_done)
    }

    /// The most that the new files take at one time. A level stays whole while the next is solved,
    /// and every level that comes early stays whole until the rest has read it.
    pub(crate) fn peak_disk(&self, shrink: Option<Shrink>) -> u128 {
        let (mut savings, mut at_the_end) = (BTreeMap::<usize, u128>::new(), 0u128);
        for job in self.to_do() {
            let size = job.disk(shrink.filter(|_| !job.is_early));
            let saving = savings.entry(job.men()).or_default();
            *saving = saving.saturating_add(job.disk(None) - size);
            at_the_end = at_the_end.saturating_add(size);
        }
        at_the_end.saturating_add(savings.into_values().rev().skip(1).max().unwrap_or(0))
    }
}

/// The engine reads only stored values. Solving a shrunk table again costs a fraction of what its
/// parents do, and is as fast as any way to restore it.
fn redo_shrunk_inputs(jobs: &mut [Job], stored: &Holdings) {
    let mut needed = FxHashSet::default();
    for job in jobs.iter_mut().rev() {
        job.batch.tables_written().for_each(|table| job.is_done &= !needed.remove(&table));
        for input in if job.is_done { Vec::new() } else { job.batch.inputs() } {
            needed.extend(input.tables().filter(|&table| !stored.has(table, input.pawn_ranks)));
        }
    }
}

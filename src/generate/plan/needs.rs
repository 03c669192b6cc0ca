//! Working out which jobs wait for which, from the packs that each reads and writes.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::batches::batch_of;
use crate::format::TableSet;
use crate::generate::run::journal::JobKind;
use crate::index::Class;

/// A pack that is there when a run starts, or that it writes.
pub(crate) struct KnownPack<'a> {
    pub(crate) tables: &'a TableSet,
    /// The place of the job that solves it.
    pub(crate) solver: Option<usize>,
    /// Whether its values come from the tables one move later.
    pub(crate) is_derived: bool,
}

/// What a job does to packs.
pub(crate) struct Access<'a> {
    pub(crate) kind: JobKind,
    pub(crate) tables: &'a TableSet,
    /// The places of the packs that it writes.
    pub(crate) writes: Vec<usize>,
}

/// For each of some jobs, the earlier ones that it waits for, so that side by side they see the same
/// files as one after another: those that solve what it reads, and those that read what it replaces.
pub(crate) fn needs(jobs: &[Access], packs: &[KnownPack]) -> Vec<Vec<usize>> {
    let mut by_class: FxHashMap<Class, Vec<usize>> = FxHashMap::default();
    (0..packs.len()).for_each(|pack| by_class.entry(packs[pack].tables.class()).or_default().push(pack));
    let within_a_move = |tables: &TableSet| {
        let mut sets = batch_of(tables).inputs();
        sets.extend([tables.clone(), tables.twin()]);
        let mut found = Vec::new();
        for set in &sets {
            let candidates = by_class.get(&set.class()).into_iter().flatten();
            found.extend(candidates.copied().filter(|&pack| packs[pack].tables.overlaps(set)));
        }
        found
    };
    let read_by = |job: &Access| {
        let mut read = within_a_move(job.tables);
        // Only a proof reads derived values, and so the packs that those come from.
        let derived = read.iter().filter(|&&pack| job.kind == JobKind::Prove && packs[pack].is_derived);
        read.extend(Vec::from_iter(derived.flat_map(|&pack| within_a_move(packs[pack].tables))));
        distinct(read)
    };
    let reads: Vec<Vec<usize>> = jobs.par_iter().map(read_by).collect();

    // Shrinking only asks whether other packs are there, whatever their form.
    let mut readers = vec![Vec::new(); packs.len()];
    for job in (0..jobs.len()).filter(|&job| jobs[job].kind != JobKind::Shrink) {
        reads[job].iter().for_each(|&pack| readers[pack].push(job));
    }
    let needs_of = |job: usize| {
        let solvers = reads[job].iter().filter_map(|&pack| packs[pack].solver);
        let readers = jobs[job].writes.iter().flat_map(|&pack| &readers[pack]).copied();
        distinct(solvers.chain(readers).filter(|&other| other < job).collect())
    };
    (0..jobs.len()).into_par_iter().map(needs_of).collect()
}

fn distinct(mut places: Vec<usize>) -> Vec<usize> {
    places.sort_unstable();
    places.dedup();
    places
}

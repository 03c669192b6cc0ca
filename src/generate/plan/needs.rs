//! Working out which jobs wait for which, from the packs that each reads and writes.
//!
//! A run applies the rule to its jobs. A plan applies it to whole classes, so that its lists stay short however
//! many jobs a class has.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::batches::batch_of;
use super::job::Job;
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
/// `meets` tells whether a pack is read for some tables of its class.
pub(crate) fn needs(
    jobs: &[Access],
    packs: &[KnownPack],
    meets: impl Fn(&TableSet, &TableSet) -> bool + Sync,
) -> Vec<Vec<usize>> {
    let mut by_class: FxHashMap<Class, Vec<usize>> = FxHashMap::default();
    (0..packs.len()).for_each(|pack| by_class.entry(packs[pack].tables.class()).or_default().push(pack));
    let within_a_move = |tables: &TableSet| {
        let mut sets = batch_of(tables).inputs();
        sets.extend([tables.clone(), tables.twin()]);
        let mut found = Vec::new();
        for set in &sets {
            let candidates = by_class.get(&set.class()).into_iter().flatten();
            found.extend(candidates.copied().filter(|&pack| meets(packs[pack].tables, set)));
        }
        found
    };
    let read_by = |job: &Access| {
        if job.kind == JobKind::Discard {
            return Vec::new();
        }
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

/// All jobs of a plan that do one kind of work on one class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct JobClass {
    kind: JobKind,
    /// Whether they solve, and the order puts them first.
    is_early: bool,
    class: Class,
}

impl JobClass {
    /// That of a job, of its proof or of its shrinking.
    pub(super) fn of(job: &Job, kind: JobKind) -> JobClass {
        JobClass { kind, is_early: job.is_early && kind == JobKind::Solve, class: job.batch.lead.class() }
    }
}

impl fmt::Display for JobClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            JobKind::Prove => write!(f, "prove {}", self.class),
            _ if self.is_early => write!(f, "early {}", self.class),
            _ => write!(f, "{}", self.class),
        }
    }
}

/// For each class of some jobs, of their proofs if there are any, and of their shrinking, the names of those
/// that it waits for.
pub(super) fn needs_by_class(jobs: &[Job], verifies: bool) -> FxHashMap<JobClass, Vec<String>> {
    // Any job stands for its class, as the others read and write the same classes.
    let (mut classes, mut seen) = (Vec::new(), FxHashSet::default());
    let kinds = [JobKind::Solve, JobKind::Prove, JobKind::Shrink];
    for kind in kinds.into_iter().filter(|&kind| verifies || kind != JobKind::Prove) {
        let all = jobs.iter().map(|job| (JobClass::of(job, kind), &job.batch.lead));
        classes.extend(all.filter(|&(class, _)| seen.insert(class)));
    }
    let solving = classes.iter().take_while(|(class, _)| class.kind == JobKind::Solve);
    let written = Vec::from_iter(solving.map(|&(_, lead)| [lead.clone(), lead.twin()]));
    let packs = Vec::from_iter(written.iter().enumerate().flat_map(|(solver, sides)| {
        sides.iter().map(move |tables| KnownPack { tables, solver: Some(solver), is_derived: false })
    }));
    let accesses = Vec::from_iter(classes.iter().map(|&(JobClass { kind, class, .. }, tables)| {
        let is_written = |&pack: &usize| kind != JobKind::Prove && packs[pack].tables.class().lead() == class;
        Access { kind, tables, writes: (0..packs.len()).filter(is_written).collect() }
    }));
    let names = |(&(own, _), places): (&(JobClass, _), Vec<usize>)| {
        let mut needs = Vec::from_iter(places.into_iter().map(|place| classes[place].0));
        // The classes that it reads come first, then its own, then those that read it; and proofs last.
        let size = |class: Class| (class.men(), class.pawns());
        needs.sort_by_key(|&JobClass { kind, is_early, class }| {
            (kind == JobKind::Prove, size(class).cmp(&size(own.class)), class, !is_early)
        });
        (own, needs.iter().map(JobClass::to_string).collect())
    };
    classes.iter().zip(needs(&accesses, &packs, |_, _| true)).map(names).collect()
}

fn distinct(mut places: Vec<usize>) -> Vec<usize> {
    places.sort_unstable();
    places.dedup();
    places
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Selection;
    use crate::engine::Batch;

    #[test]
    fn a_job_waits_only_for_those_whose_tables_it_reads() {
        let leads = ["KQRvK", "KBNvK", "KBNvKN", "KQRvKN"]
            .map(|name| Batch::parse(name, &Selection::default()).unwrap().lead);
        let sides = leads.each_ref().map(|lead| [lead.clone(), lead.twin()]);
        let (mut jobs, mut packs) = (Vec::new(), Vec::new());
        for (place, sides) in sides.iter().enumerate() {
            jobs.push(Access {
                kind: JobKind::Solve,
                tables: &sides[0],
                writes: vec![2 * place, 2 * place + 1],
            });
            packs.extend(sides.iter().map(|tables| KnownPack {
                tables,
                solver: Some(place),
                is_derived: false,
            }));
        }
        assert_eq!(needs(&jobs, &packs, TableSet::overlaps), [vec![], vec![], vec![1], vec![0]]);
    }
}

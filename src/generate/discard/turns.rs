//! Putting the jobs that solve a discarded level in their order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::order::{DiskGraph, PackLife, Writer};
use super::room::DiskRoom;
use crate::generate::options::Settings;
use crate::generate::run::agenda::QueuedJob;
use crate::generate::run::journal::JobKind;

/// Gives each such job of an agenda its turn, and tells the disk that they may take.
pub(crate) fn give_turns(jobs: &mut [QueuedJob], settings: Settings) -> DiskRoom {
    // A promotion leaves each side its number of men, so each split of them can be finished by itself.
    let mut splits: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (place, class) in jobs.iter().map(|job| job.tables.class()).enumerate() {
        if settings.discards(class) {
            splits.entry(class.mover.men().min(class.other.men())).or_default().push(place);
        }
    }
    let ordered = |places: Vec<usize>| {
        let (solving, graph) = disk_graph(jobs, &places);
        let order = graph.order();
        (Vec::from_iter(order.iter().map(|&job| solving[job])), (graph, order))
    };
    let mut parts: Vec<_> = splits.into_par_iter().map(|(_, places)| ordered(places)).collect();
    // What an earlier run has begun is out of the way first.
    parts.sort_by_key(|(_, (graph, _))| Reverse(graph.at_first));
    let (places, parts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    places.into_iter().flatten().zip(0..).for_each(|(place, turn)| jobs[place].turn = Some(turn));
    DiskRoom::new(&parts)
}

/// Those of the jobs at some places that solve, and what they all do to the disk.
fn disk_graph(jobs: &[QueuedJob], places: &[usize]) -> (Vec<usize>, DiskGraph) {
    let of_kind = |kind| places.iter().copied().filter(move |&place| jobs[place].kind == kind);
    let solving = Vec::from_iter(of_kind(JobKind::Solve));
    // A proof comes as soon as it can, so waiting for it is waiting for the jobs that it needs.
    let awaited = |job: &QueuedJob| {
        let solvers = job.needs.iter().flat_map(|place| match jobs[*place].kind {
            JobKind::Prove => &jobs[*place].needs[..],
            _ => std::slice::from_ref(place),
        });
        Vec::from_iter(BTreeSet::from_iter(solvers.filter_map(|place| solving.binary_search(place).ok())))
    };
    let mut graph = DiskGraph::default();
    for job in solving.iter().map(|&place| &jobs[place]) {
        graph.jobs.push(Writer { bytes: job.disk, needs: awaited(job) });
    }
    for job in of_kind(JobKind::Discard).map(|place| &jobs[place]) {
        graph.packs.push(PackLife { bytes: job.disk, until: awaited(job) });
        graph.at_first += if job.is_old { job.disk } else { 0 };
    }
    (solving, graph)
}

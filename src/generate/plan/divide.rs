//! Dividing a batch into jobs that fit, and that leave out what is there.
//!
//! The halving depends on the batch and the budget, and not on how far an earlier run got with the
//! same ones, so a run that is cut short and repeated leaves the same files.

use std::collections::BTreeSet;

use super::cover::{Sides, cover};
use super::job::Job;
use super::survey::Holdings;
use crate::engine::{Batch, Footprint};
use crate::format::TableSet;
use crate::generate::options::Settings;
use crate::index::{Labels, Numbering};
use crate::{Army, Configuration};

/// A batch is halved past any of these, even if it fits the budget. They keep a job near 6 GiB and
/// to a few minutes, a row of a file short enough to probe, and the counters in the cache.
const LARGEST_SLICE: u128 = 1100 << 20;
const MOST_ENTRIES: u128 = 24 << 30;
const MOST_LABELS: u128 = 4096;
const MOST_TABLES_A_BATCH: usize = 4096;
/// Half of fewer rows would be too little work for a block, and half of fewer columns would not fill a vector.
const FEWEST_HALVED_ROWS: u128 = 8;
const FEWEST_HALVED_COLUMNS: u128 = 104;
/// Working out a geometry takes about as long as solving this many of its lanes.
const LANES_A_GEOMETRY: u128 = 32;

/// The jobs of a batch, marked as done if their tables are held.
pub(super) fn divide(batch: Batch, held: &Holdings, settings: Settings) -> Vec<Job> {
    Divider { numbering: batch.numbering(), held, settings }.divide(batch)
}

struct Divider<'a> {
    numbering: Numbering,
    held: &'a Holdings,
    settings: Settings,
}

impl Divider<'_> {
    fn divide(&self, batch: Batch) -> Vec<Job> {
        let (job, footprint) = self.job(batch);
        let job = Job { is_done: self.held.has_all(&job.batch), ..job };
        match self.smaller_parts(&job, &footprint).or_else(|| self.missing_and_held(&job)) {
            Some(parts) => {
                parts.into_iter().flat_map(|part| self.divide(part_of(&job.batch, part))).collect()
            }
            None => vec![job],
        }
    }

    fn job(&self, batch: Batch) -> (Job, Footprint) {
        let footprint = Footprint::of(&batch.lead, &self.numbering);
        (Job::new(batch, &footprint, self.settings.budget, self.settings.lanes), footprint)
    }

    /// The parts of a job that is too large, if it has any. No two write the same table, unless one writes
    /// all that the other does.
    fn smaller_parts(&self, job: &Job, footprint: &Footprint) -> Option<Vec<Sides>> {
        let (TableSet { movers, others, .. }, parts) = (&job.batch.lead, halve(job, footprint)?);
        let would_overlap =
            movers == others && parts.iter().any(|part| self.writes_twins(part_of(&job.batch, part.clone())));
        Some(if would_overlap { quarters(movers) } else { parts })
    }

    /// Whether a batch, or a part that it is halved into, has no army on both sides. That writes its twins
    /// too, which in a batch of some armies against themselves belong to another part.
    fn writes_twins(&self, batch: Batch) -> bool {
        if batch.outputs().len() > 1 {
            return true;
        }
        let (job, footprint) = self.job(batch);
        halve(&job, &footprint).into_iter().flatten().any(|part| self.writes_twins(part_of(&job.batch, part)))
    }

    /// The parts of a job that an earlier, narrower run has done some of, unless solving it whole is
    /// much faster. Replacing files has its price too: the proofs that rest on them are lost.
    fn missing_and_held(&self, Job { batch, is_done, .. }: &Job) -> Option<Vec<Sides>> {
        let has = |table| self.held.has(table, batch.lead.pawn_ranks);
        if *is_done || !batch.lead.tables().any(has) {
            return None;
        }
        let in_lead = |table: Configuration| batch.lead.place(table).map_or(table.twin(), |_| table);
        let missing = BTreeSet::from_iter(batch.tables_written().filter(|&table| !has(table)).map(in_lead));
        let held = BTreeSet::from_iter(batch.lead.tables().filter(|table| !missing.contains(table)));

        let (mut parts, mut written, mut lanes) = (cover(&missing), Holdings::default(), 0);
        for part in parts.iter().map(|sides| part_of(batch, sides.clone())) {
            lanes += if written.has_all(&part) { 0 } else { cost_in_lanes(&part) };
            written.add_all(&part);
        }
        parts.extend(cover(&held));
        (!held.is_empty() && 2 * lanes < 3 * cost_in_lanes(batch)).then_some(parts)
    }
}

/// Halves a job on one side or on both, if it is too large.
fn halve(job: &Job, footprint: &Footprint) -> Option<Vec<Sides>> {
    let TableSet { movers, others, .. } = &job.batch.lead;
    let side = (0..2).filter(|&side| [movers, others][side].len() > 1);
    let side = side.max_by_key(|&side| footprint.labels[side])?;
    let is_large = job.load.slice_bytes > LARGEST_SLICE
        || job.load.entries > MOST_ENTRIES
        || footprint.labels[side] > MOST_LABELS
        || footprint.tables > MOST_TABLES_A_BATCH;
    // Columns are best left whole, since they fill the vectors.
    let rows = footprint.dimensions.row_side.map(|side| side as usize);
    let rows =
        rows.filter(|&rows| [movers, others][rows].len() > 1 && footprint.labels[rows] >= FEWEST_HALVED_ROWS);
    let (side, is_alike) = match rows {
        Some(rows) if footprint.labels[side] <= MOST_LABELS => {
            (rows, movers == others && footprint.labels[rows] >= FEWEST_HALVED_COLUMNS)
        }
        _ => (side, movers == others),
    };
    (is_large || job.is_cramped || !job.fits).then(|| {
        let halves = halves([movers, others][side]);
        match side {
            _ if is_alike => quarters(movers),
            0 => halves.map(|half| (half.to_vec(), others.clone())).into(),
            _ => halves.map(|half| (movers.clone(), half.to_vec())).into(),
        }
    })
}

/// Halving both sides alike keeps each part its own twin, or the twin of another.
fn quarters(armies: &[Army]) -> Vec<Sides> {
    let [a, b] = halves(armies);
    [(a, a), (a, b), (b, a), (b, b)].map(|(movers, others)| (movers.to_vec(), others.to_vec())).into()
}

/// Neighbours in an army list lose men into the same armies, so a half reads about half as much.
fn halves(armies: &[Army]) -> [&[Army]; 2] {
    let (all, mut before) = (labels(armies), 0);
    let middle = (1..armies.len()).min_by_key(|&cut| {
        before += Labels::count(armies[cut - 1]);
        (2 * before).abs_diff(all)
    });
    armies.split_at(middle.unwrap_or(1)).into()
}

fn part_of(batch: &Batch, (movers, others): Sides) -> Batch {
    Batch { lead: TableSet { movers, others, ..batch.lead } }
}

fn cost_in_lanes(Batch { lead }: &Batch) -> u128 {
    labels(&lead.movers) * labels(&lead.others) + LANES_A_GEOMETRY
}

fn labels(armies: &[Army]) -> u128 {
    armies.iter().map(|&army| Labels::count(army)).sum()
}

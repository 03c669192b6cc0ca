//! Dividing a batch into jobs that fit, and that leave out what is there.
//!
//! The cutting depends on the batch and the budget, and not on how far an earlier run got with the
//! same ones, so a run that is cut short and repeated leaves the same files.

use std::collections::BTreeSet;

use super::bundles::{bundles, bundles_of_families, labels};
use super::cover::{Sides, cover};
use super::job::Job;
use super::survey::Holdings;
use crate::engine::{Batch, Footprint, Method};
use crate::format::TableSet;
use crate::format::planes::{Family, LANES};
use crate::generate::options::Settings;
use crate::index::Numbering;
use crate::{Army, Configuration};

/// A batch is cut past any of these, even if it fits the budget. They keep a job within 12 GiB and some
/// minutes, a page short enough to probe, and the maps of labels and the counters in the cache. Lower ones
/// would cost disk: rows a quarter as long can take twice the room.
const LARGEST_SLICE: u128 = 5632 << 20;
const MOST_POSITIONS: f64 = 64e9;
const MOST_LANES: u128 = 256 << 10;
const MOST_LABELS: u128 = 4096;
const MOST_TABLES_A_BATCH: usize = 2048;
/// Families in planes share a job up to so many labels. More would only make its buffers larger.
const MOST_LABELS_IN_PLANES: u128 = 256;
const MOST_POSITIONS_IN_PLANES: f64 = 256e9;
/// Working out a geometry takes about as long as solving this many of its lanes.
const LANES_A_GEOMETRY: u128 = 32;

/// The jobs of a batch, marked as done if their tables are held. One that takes over `most_seconds` is cut too.
pub(super) fn divide(batch: Batch, held: &Holdings, settings: Settings, most_seconds: f64) -> Vec<Job> {
    Divider { numbering: batch.numbering(), held, settings, most_seconds }.divide(batch)
}

struct Divider<'a> {
    numbering: Numbering,
    held: &'a Holdings,
    settings: Settings,
    most_seconds: f64,
}

impl Divider<'_> {
    fn divide(&self, batch: Batch) -> Vec<Job> {
        let (job, footprint) = self.job(batch);
        let job = Job { is_done: self.held.has_all(&job.batch), ..job };
        let parts = by_families(&job).or_else(|| self.smaller_parts(&job, &footprint));
        match parts.or_else(|| self.missing_and_held(&job)) {
            Some(parts) => {
                parts.into_iter().flat_map(|part| self.divide(part_of(&job.batch, part))).collect()
            }
            None => vec![job],
        }
    }

    fn job(&self, batch: Batch) -> (Job, Footprint) {
        let footprint = Footprint::of(&batch.lead, &self.numbering);
        (Job::new(batch, self.settings.budget, self.settings.lanes), footprint)
    }

    fn is_too_large(&self, job: &Job, footprint: &Footprint) -> bool {
        is_past_limits(job, footprint) || job.seconds() > self.most_seconds
    }

    /// The parts of a job that is too large, if it has any: each bundle of one side against each of the other.
    ///
    /// The wider side's bundles are halved until a job of the largest two fits. Some armies against themselves
    /// are bundled alike on both sides, which keeps each part its own twin or the twin of another.
    fn smaller_parts(&self, job: &Job, footprint: &Footprint) -> Option<Vec<Sides>> {
        let TableSet { movers, others, .. } = &job.batch.lead;
        if !self.is_too_large(job, footprint) || footprint.size.tables == 1 {
            return None;
        }
        let is_planes = matches!(job.method, Method::Planes { .. });
        let mut widths = footprint.size.labels.map(u128::next_power_of_two);
        loop {
            // A family in planes is faster whole, while another side loses little until it has just one tile.
            let is_plain = |side: usize| [movers, others][side][0].officers() < Family::LEAST_OFFICERS;
            let goes_first = |&side: &usize| {
                is_planes && is_plain(side) && !is_plain(1 - side) && widths[side] > LANES as u128
            };
            let side = (0..2).find(goes_first).unwrap_or(usize::from(widths[1] > widths[0]));
            widths[side] /= 2;
            if movers == others {
                widths = [widths[side]; 2];
            }
            let [movers, others] = [bundles(movers, widths[0]), bundles(others, widths[1])];
            // An army that is wider than its bundles is alone in one, and makes no others narrower.
            let fullest = |bundles: &[Vec<Army>], width| {
                let key = |bundle: &&Vec<Army>| Some(labels(bundle)).filter(|&labels| labels <= width);
                bundles.iter().max_by_key(key).cloned().unwrap_or_default()
            };
            let largest = (fullest(&movers, widths[0]), fullest(&others, widths[1]));
            let (part, footprint) = self.job(part_of(&job.batch, largest));
            let is_cut = movers.len() * others.len() > 1;
            if is_cut && (!self.is_too_large(&part, &footprint) || widths.iter().all(|&width| width <= 1)) {
                return Some(each_against_each(&movers, &others));
            }
        }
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

/// The parts of a job in planes that has too many families.
fn by_families(job: &Job) -> Option<Vec<Sides>> {
    let Method::Planes { .. } = job.method else { return None };
    let [movers, others] = [&job.batch.lead.movers, &job.batch.lead.others]
        .map(|armies| bundles_of_families(armies, MOST_LABELS_IN_PLANES));
    Some(each_against_each(&movers, &others)).filter(|parts| parts.len() > 1)
}

fn each_against_each(movers: &[Vec<Army>], others: &[Vec<Army>]) -> Vec<Sides> {
    movers.iter().flat_map(|own| others.iter().map(|other| (own.clone(), other.clone()))).collect()
}

fn is_past_limits(job: &Job, footprint: &Footprint) -> bool {
    let (most_labels, most_positions) = match job.method {
        Method::Bytes(_) => (MOST_LABELS, MOST_POSITIONS),
        Method::Planes { .. } => (u128::MAX, MOST_POSITIONS_IN_PLANES),
    };
    // One army cannot be cut, and cutting the other side would not make it narrower.
    let armies = [&job.batch.lead.movers, &job.batch.lead.others];
    let is_too_wide = |side: usize| footprint.size.labels[side] > most_labels && armies[side].len() > 1;
    !job.fits
        || job.is_cramped
        || job.method == Method::Planes { is_frugal: true }
        || footprint.slice_bytes() > LARGEST_SLICE
        || footprint.size.positions > most_positions
        || footprint.size.labels[0] * footprint.size.labels[1] > MOST_LANES
        || (0..2).any(is_too_wide)
        || footprint.size.tables > MOST_TABLES_A_BATCH
}

fn part_of(batch: &Batch, (movers, others): Sides) -> Batch {
    Batch { lead: TableSet { movers, others, ..batch.lead } }
}

fn cost_in_lanes(Batch { lead }: &Batch) -> u128 {
    labels(&lead.movers) * labels(&lead.others) + LANES_A_GEOMETRY
}

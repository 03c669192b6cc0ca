//! Cutting the batches of a discarded level, so that no job needs whole classes on the disk.
//!
//! A job with two pawns takes little memory, so it could be a whole class, and read two others whole. No order
//! helps then. Narrower jobs are slower, so only the few largest are cut.

use rustc_hash::FxHashMap;

use crate::engine::Batch;
use crate::format::TableSet;
use crate::generate::options::Settings;
use crate::generate::plan::bundles::{bundles, labels};
use crate::{Army, Configuration, PawnRanks, Result, count};

/// A batch is halved if it has more than one in so many of the level's positions, and more than some gigabytes'
/// worth. With 9 men of 4x4 that lowers the peak by a third.
const PARTS: u128 = 50;
const FEWEST_POSITIONS: u128 = 8_000_000_000;

/// The same tables as some batches have, in smaller ones. Those depend on the selection alone, so a run that
/// resumes has the same.
pub(crate) fn cut_for_discarding(batches: Vec<Batch>, settings: Settings) -> Result<Vec<Batch>> {
    let (mut level, mut parts): (Vec<_>, Vec<_>) =
        batches.into_iter().partition(|batch| settings.discards(batch.lead.class()));
    let Some(board) = level.first().map(|batch| batch.lead.board) else { return Ok(parts) };
    let tables = Vec::from_iter(level.iter().flat_map(Batch::tables_written));
    let counts = count::legal_by_table(board, PawnRanks::All, &tables)?;
    let most = (counts.iter().sum::<u128>() / PARTS).max(FEWEST_POSITIONS);
    let counts: FxHashMap<Configuration, u128> = tables.into_iter().zip(counts).collect();
    level.reverse();
    while let Some(batch) = level.pop() {
        let is_large = batch.tables_written().map(|table| counts[&table]).sum::<u128>() > most;
        match halves(&batch.lead).filter(|_| is_large) {
            Some(halves) => level.extend(halves.into_iter().rev().map(|lead| Batch { lead })),
            None => parts.push(batch),
        }
    }
    Ok(parts)
}

/// The lesser side is cut first. The other's promotions then lead into just one part of the next class.
fn halves(tables: &TableSet) -> Option<Vec<TableSet>> {
    let TableSet { movers, others, .. } = tables;
    // Where both sides have one shape, a half would be solved with twins that belong to the other.
    if tables.class() == tables.class().twin() {
        return None;
    }
    let of_others =
        || Some(split(others)?.into_iter().map(|others| TableSet { others, ..tables.clone() }).collect());
    of_others().or_else(|| {
        Some(split(movers)?.into_iter().map(|movers| TableSet { movers, ..tables.clone() }).collect())
    })
}

/// Bundles of about half the labels, unless there is only one army.
fn split(armies: &[Army]) -> Option<Vec<Vec<Army>>> {
    Some(bundles(armies, labels(armies).next_power_of_two() / 2)).filter(|parts| parts.len() > 1)
}

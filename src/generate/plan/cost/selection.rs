//! What a selection would cost from an empty folder, in milliseconds however large it is.
//!
//! A plan lists every table, and those can be millions. This goes by classes.

use std::collections::{BTreeMap, BTreeSet};

use super::solving::Seconds;
use super::{bits_a_position, by_speed};
use crate::engine::{Batch, Footprint};
use crate::error::Limit;
use crate::generate::run::budget::Budget;
use crate::index::{Labels, Shape};
use crate::{Army, Configuration, Result, Selection};

/// So many times the labels take this power of that many times as long.
const SHARING: f64 = 0.75;

/// The memory is what a run would insist on. Time and disk are good to a factor of a few.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cost {
    pub(crate) memory: u128,
    pub(crate) disk: u128,
    pub(crate) seconds: f64,
}

/// The armies of one shape that a side can have.
struct Armies {
    /// The one with the most labels.
    largest: Army,
    labels: u128,
}

impl Cost {
    /// The most men that a table can have.
    pub(crate) const MOST_MEN: usize = Labels::MOST_OFFICERS + 2;

    /// The cost on this many threads; `None` if no machine can make the tables.
    pub(crate) fn of(selection: &Selection, threads: usize) -> Option<Cost> {
        let most_men = Some(selection.most_men()).filter(|&men| men <= Cost::MOST_MEN)?;
        let (whites, blacks) =
            (armies(selection, |table| table.white), armies(selection, |table| table.black));
        // Limits select both turns of their own accord, while a name brings its twin along.
        let turns = if selection.named.is_empty() { 1.0 } else { 2.0 };
        let (budget, mut cost) = (Budget::new(0, threads), Cost::default());
        for (white, black) in whites.iter().flat_map(|white| blacks.iter().map(move |black| (white, black))) {
            let (men, pawns) = (white.0.men() + black.0.men(), white.0.pawns + black.0.pawns);
            if men > most_men || selection.pawns.is_some_and(|most| pawns > most) {
                continue;
            }
            let [(_, lead), (_, other)] = if white.0 >= black.0 { [white, black] } else { [black, white] };
            let batch = Batch::new(selection, vec![lead.largest], vec![other.largest]);
            let choices = by_speed(&batch);
            let footprint = choices[0];
            // The footprint is that of the largest table, and the class has the labels of so many such.
            let times = (lead.labels * other.labels) as f64
                / (footprint.size.labels[0] * footprint.size.labels[1]) as f64;
            let (positions, empty) =
                (turns / 2.0 * footprint.size.positions * times, selection.board.area() - men);
            // Many tables together take less than one at a time, as they share their geometries.
            let seconds = turns / 2.0 * times.powf(SHARING) * Seconds::of(&batch.lead, &footprint).job;
            cost.memory = cost
                .memory
                .max(Budget::least(&Footprint::smallest(choices)).saturating_add(budget.reserve()));
            cost.disk = cost
                .disk
                .saturating_add((positions * bits_a_position(selection.metric, empty) / 8.0) as u128);
            cost.seconds += seconds / threads as f64;
        }
        Some(cost)
    }

    /// Refuses a selection that is too large to be worth listing its jobs.
    pub(crate) fn refuse_absurd(selection: &Selection) -> Result<()> {
        match Cost::of(selection, 1) {
            Some(Cost { disk, .. }) if disk > u128::from(u64::MAX) => Err(Limit::TableSize(disk).into()),
            _ => Ok(()),
        }
    }
}

/// The armies that one side has in a selection and in all that it depends on.
fn armies(selection: &Selection, side: fn(&Configuration) -> Army) -> BTreeMap<Shape, Armies> {
    let mut next: Vec<Army> = selection.named.iter().map(side).collect();
    let mut all = BTreeSet::new();
    while let Some(army) = next.pop() {
        if all.insert(army) {
            next.extend(
                army.after_capture().chain(army.after_promotion(selection.collection().promotions())),
            );
        }
    }
    if selection.named.is_empty() {
        let within = (1..selection.most_men()).flat_map(|men| Army::all(men, selection.types()));
        all.extend(within.filter(|&army| selection.allows(army)));
    }
    let mut by_shape = BTreeMap::new();
    for army in all {
        let armies = by_shape.entry(Shape::of(army)).or_insert(Armies { largest: army, labels: 0 });
        armies.largest = std::cmp::max_by_key(armies.largest, army, |&army| Labels::count(army));
        armies.labels += Labels::count(army);
    }
    by_shape
}

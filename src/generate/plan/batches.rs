//! Covering a selection, and all that it depends on, with batches.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::cover::{Sides, cover};
use crate::engine::Batch;
use crate::error::Limit;
use crate::format::TableSet;
use crate::index::{Class, Labels, Shape};
use crate::{Army, Configuration, Result, Selection};

/// The largest batches that make up a selection and all that it depends on.
pub(crate) fn largest_batches(selection: &Selection) -> Result<Vec<Batch>> {
    let sides = if selection.named.is_empty() { within_limits(selection)? } else { around_named(selection)? };
    Ok(sides.into_iter().map(|(movers, others)| Batch::new(selection, movers, others)).collect())
}

/// The batch that solves some tables, whichever side is to move in them.
pub(crate) fn batch_of(tables: &TableSet) -> Batch {
    Batch { lead: if tables.class() == tables.class().lead() { tables.clone() } else { tables.twin() } }
}

/// No capture or promotion leads outside any limit, and each class is one rectangle.
fn within_limits(selection: &Selection) -> Result<Vec<Sides>> {
    let mut by_shape: BTreeMap<Shape, Vec<Army>> = BTreeMap::new();
    let mut sides = Vec::new();
    for men in 2..=selection.most_men() {
        for army in
            Army::all(men - 1, selection.types()).into_iter().rev().filter(|&army| selection.allows(army))
        {
            by_shape.entry(Shape::of(army)).or_default().push(army);
        }
        for (&mover, movers) in &by_shape {
            for (&other, others) in
                by_shape.range(..=mover).filter(|(other, _)| mover.men() + other.men() == men)
            {
                if selection.contains(Configuration { white: movers[0], black: others[0] }) {
                    refuse_past_limits(Class { mover, other })?;
                    sides.push((movers.clone(), others.clone()));
                }
            }
        }
    }
    Ok(sides)
}

fn around_named(selection: &Selection) -> Result<Vec<Sides>> {
    let (mut seen, mut next) = (FxHashSet::default(), selection.named.clone());
    let mut by_class: BTreeMap<Class, BTreeSet<Configuration>> = BTreeMap::new();
    while let Some(table) = next.pop() {
        if seen.insert(table) {
            let class = Class::of(table);
            refuse_past_limits(class)?;
            next.extend(table.successors(selection.collection().promotions()));
            if class == class.lead() {
                by_class.entry(class).or_default().insert(table);
            }
        }
    }
    Ok(by_class.values().flat_map(cover).collect())
}

/// Every pawn can become an officer, so the limit on officers is one on men.
fn refuse_past_limits(class: Class) -> Result<()> {
    let most = Labels::MOST_OFFICERS + 2;
    if class.men() <= most {
        return Ok(());
    }
    Err(Limit::GeneratedMen(most).into())
}

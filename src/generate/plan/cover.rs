//! Covering some tables of one class with few rectangles.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Army, Configuration};

/// The armies to move, and the others.
pub(super) type Sides = (Vec<Army>, Vec<Army>);

/// Rectangles that have each of the tables once, and no others.
///
/// If the tables are each other's twins, a rectangle has the same armies on both sides, or none in
/// common and its twin right after it. Solving one of such a pair gives the values of both.
pub(super) fn cover(tables: &BTreeSet<Configuration>) -> Vec<Sides> {
    let mut rows: BTreeMap<Army, Vec<Army>> = BTreeMap::new();
    tables.iter().for_each(|table| rows.entry(table.white).or_default().push(table.black));
    let mut alike: BTreeMap<Vec<Army>, Vec<Army>> = BTreeMap::new();
    rows.into_iter().for_each(|(mover, others)| alike.entry(others).or_default().push(mover));
    if !tables.iter().all(|table| tables.contains(&table.twin())) {
        return alike.into_iter().map(|(others, movers)| (movers, others)).collect();
    }

    let (mut rectangles, mut covered) = (Vec::new(), BTreeSet::new());
    for (mut others, movers) in alike {
        if others.contains(&movers[0]) {
            rectangles.push((movers.clone(), movers.clone()));
        }
        covered.extend(movers.iter().copied());
        others.retain(|army| !covered.contains(army));
        if !others.is_empty() {
            rectangles.extend([(movers.clone(), others.clone()), (others, movers)]);
        }
    }
    rectangles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pieces;

    #[test]
    fn each_table_is_covered_once_and_twins_by_twins() {
        let armies = Vec::from_iter(Army::all(3, Pieces::ALL).into_iter().filter(|army| army.pawns() == 0));
        let mut random = fastrand::Rng::with_seed(1);
        for size in 1..200 {
            let mut army = || armies[random.usize(..armies.len())];
            let mut tables =
                BTreeSet::from_iter((0..size).map(|_| Configuration { white: army(), black: army() }));
            let has_twins = size % 2 == 0;
            tables.extend(tables.clone().into_iter().filter(|_| has_twins).map(Configuration::twin));

            let (rectangles, mut covered) = (cover(&tables), Vec::new());
            for (movers, others) in &rectangles {
                assert!(movers.is_sorted() && others.is_sorted());
                if has_twins && movers != others {
                    assert!(movers.iter().all(|army| !others.contains(army)));
                    assert!(rectangles.contains(&(others.clone(), movers.clone())));
                }
                for &white in movers {
                    covered.extend(others.iter().map(|&black| Configuration { white, black }));
                }
            }
            covered.sort();
            assert_eq!(covered, Vec::from_iter(tables));
        }
    }
}

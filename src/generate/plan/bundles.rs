//! Sharing out the armies of one side among jobs.

use std::cmp::Reverse;

use crate::Army;
use crate::format::planes::Family;
use crate::index::Labels;

/// Some armies in bundles of at most so many labels, so that rows of that width are nearly full.
///
/// Each goes into the first bundle that has room. That mostly keeps neighbours of the list together, and those
/// lose men into the same armies, so a job reads little that it does not need. Those with few labels come
/// last and fill the gaps, or they might be left over for a job that is all geometry.
pub(super) fn bundles(armies: &[Army], width: u128) -> Vec<Vec<Army>> {
    packed(armies.chunks(1), width)
}

/// The same without parting the armies of a [`Family`].
pub(super) fn bundles_of_families(armies: &[Army], width: u128) -> Vec<Vec<Army>> {
    let mut armies = armies.to_vec();
    armies.sort_by_key(|&army| Family::of(army));
    packed(armies.chunk_by(|&one, &other| Family::of(one) == Family::of(other)), width)
}

fn packed<'a>(parts: impl Iterator<Item = &'a [Army]>, width: u128) -> Vec<Vec<Army>> {
    let mut parts = Vec::from_iter(parts.map(|armies| (armies, labels(armies))));
    parts.sort_by_key(|&(_, labels)| Reverse(labels.min(width / 8)));
    let mut bundles = Vec::<(u128, Vec<Army>)>::new();
    for (armies, more) in parts {
        match bundles.iter_mut().find(|(labels, _)| labels + more <= width) {
            Some((labels, bundle)) => {
                *labels += more;
                bundle.extend(armies);
            }
            None => bundles.push((more, armies.to_vec())),
        }
    }
    bundles.iter_mut().for_each(|(_, bundle)| bundle.sort_unstable());
    bundles.into_iter().map(|(_, bundle)| bundle).collect()
}

/// How many labels some armies have.
pub(super) fn labels(armies: &[Army]) -> u128 {
    armies.iter().map(|&army| Labels::count(army)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pieces;

    fn pawnless(men: usize) -> Vec<Army> {
        let mut armies =
            Vec::from_iter(Army::all(men, Pieces::ALL).into_iter().filter(|army| army.pawns() == 0));
        armies.sort_unstable();
        armies
    }

    #[test]
    fn half_of_all_labels_make_two_bundles() {
        for (men, width) in [(4, 32), (5, 128), (6, 512), (7, 2048)] {
            assert_eq!(bundles(&pawnless(men), width).len(), 2, "{men} men");
        }
    }

    #[test]
    fn bundles_have_each_army_once_and_are_nearly_full() {
        for (men, width) in [(4, 16), (4, 32), (5, 32), (5, 64), (6, 64)] {
            let armies = pawnless(men);
            let all = bundles(&armies, width);
            assert!(all.iter().all(|bundle| bundle.is_sorted() && labels(bundle) <= width));
            assert!(all.len() as u128 <= labels(&armies) / width * 9 / 8 + 1, "{men} men in {width}");
            let mut together = all.concat();
            together.sort_unstable();
            assert_eq!(together, armies);
        }
    }
}

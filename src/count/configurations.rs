//! How many configurations a selection holds, without listing them.

use rustc_hash::FxHashMap;

use crate::chess::{Army, Configuration, Role, Selection};

/// What the limits on a selection look at.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    pub(crate) men: usize,
    /// The men of the larger side.
    pub(crate) per_side: usize,
    pub(crate) pawns: usize,
}

/// The number of selected configurations of each extent.
pub(crate) struct Configurations(FxHashMap<Extent, u128>);

impl Configurations {
    pub(crate) fn of(selection: &Selection) -> Configurations {
        let (most_men, most_pawns) = (selection.most_men(), selection.pawns.unwrap_or(usize::MAX));
        let mut counts = FxHashMap::default();
        let mut add = |white: (usize, usize), black: (usize, usize), count: u128| {
            let extent =
                Extent { men: white.0 + black.0, per_side: white.0.max(black.0), pawns: white.1 + black.1 };
            if extent.men <= most_men && extent.pawns <= most_pawns {
                *counts.entry(extent).or_default() += count;
            }
        };
        if selection.named.is_empty() {
            let armies = armies(selection, most_men - 1);
            for (&white, whites) in &armies {
                armies.iter().for_each(|(&black, blacks)| add(white, black, whites * blacks));
            }
        } else {
            for Configuration { white, black } in selection.configurations() {
                add((white.men(), white.pawns()), (black.men(), black.pawns()), 1);
            }
        }
        Configurations(counts)
    }

    /// How many have an extent that passes a test.
    pub(crate) fn count(&self, test: impl Fn(Extent) -> bool) -> u128 {
        self.0.iter().filter(|&(&extent, _)| test(extent)).map(|(_, count)| count).sum()
    }
}

/// The number of armies that one side may have, by men and pawns.
fn armies(selection: &Selection, most_men: usize) -> FxHashMap<(usize, usize), u128> {
    // Whatever rules an army out rules out every larger one.
    let grown = |army: Army, role: Role| {
        std::iter::successors(Some(army), move |army| Some(army.with(role)))
            .take_while(|&army| army.men() <= most_men && selection.allows(army))
    };
    let pawnless = Role::OFFICERS.into_iter().fold(vec![Army::KING], |armies, role| {
        armies.into_iter().flat_map(|army| grown(army, role)).collect()
    });
    let mut counts = FxHashMap::default();
    for army in pawnless.into_iter().flat_map(|army| grown(army, Role::Pawn)) {
        *counts.entry((army.men(), army.pawns())).or_default() += 1;
    }
    counts
}

//! The ways to give one side's officers their types, and which of them give no check.

use std::hint::select_unpredictable;

use rustc_hash::FxHashMap;

use super::subsets::{choose, ones};
use crate::chess::{Army, Role, Square, SquareSet};

/// The types of one side's officers in square order, two bits each from the low end, counting
/// through [`Role::OFFICERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label(u32);

impl Label {
    pub(crate) fn from_bits(bits: u32) -> Label {
        Label(bits)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    /// The two bits of the officer at a place.
    #[inline(always)]
    pub(crate) fn digit(self, place: usize) -> usize {
        (self.0 >> (2 * place)) as usize % 4
    }

    /// With a digit at a place that has none yet.
    #[inline(always)]
    pub(crate) fn filled(self, place: usize, digit: usize) -> Label {
        Label(self.0 | (digit as u32) << (2 * place))
    }

    /// With one more officer, before the one at a place.
    pub(crate) fn with(self, place: usize, digit: usize) -> Label {
        let before = self.0 % (1 << (2 * place));
        Label(before | (self.0 - before) << 2).filled(place, digit)
    }

    pub(crate) fn without(self, place: usize) -> Label {
        Label((self.0 % (1 << (2 * place))) | self.0 >> (2 * place + 2) << (2 * place))
    }
}

/// The ways in which officers move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MoveKind {
    Straight = 1,
    Diagonal = 2,
    Jump = 3,
}

impl MoveKind {
    pub(crate) const ALL: [MoveKind; 3] = [MoveKind::Straight, MoveKind::Diagonal, MoveKind::Jump];

    /// The kind of move to a square that is in one of the sets of `Attacks::by_kind`.
    #[inline(always)]
    pub(crate) fn to([_, diagonal, jump]: [SquareSet; 3], square: Square) -> MoveKind {
        let slides = select_unpredictable(diagonal.contains(square), MoveKind::Diagonal, MoveKind::Straight);
        select_unpredictable(jump.contains(square), MoveKind::Jump, slides)
    }

    /// Whether the officer at this place of a label makes such moves.
    pub(crate) fn suits(self, label: Label, place: usize) -> bool {
        matches!(
            (self, Role::OFFICERS[label.digit(place)]),
            (MoveKind::Straight, Role::Queen | Role::Rook)
                | (MoveKind::Diagonal, Role::Queen | Role::Bishop)
                | (MoveKind::Jump, Role::Knight)
        )
    }
}

/// Which of the mover's officers could, as the right type, take the other king: two bits for each, which are
/// the kind of that move or else zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checks(u64);

impl Checks {
    /// Those of some officers, given `Numbering::kinds_to_king`.
    #[inline(always)]
    pub(crate) fn of([low, high]: [SquareSet; 2], officers: SquareSet) -> Checks {
        let kind = |square| u64::from(low.contains(square)) | u64::from(high.contains(square)) << 1;
        Checks(
            officers
                .iter()
                .enumerate()
                .fold(0, |checks, (place, square)| checks | kind(square) << (2 * place)),
        )
    }
}

/// Every label of some armies that have the same number of officers.
pub(crate) struct Labels {
    armies: Vec<Army>,
    labels: Vec<Label>,
    /// For each label, the place of its army.
    owners: Vec<u16>,
    /// The place of each label that is not its own place, as all are in a rising list of all labels.
    places: FxHashMap<Label, u32>,
}

impl Labels {
    /// The most officers, of both sides together, that a table can have.
    pub(crate) const MOST_OFFICERS: usize = 14;

    /// In rising order.
    pub(crate) fn new(armies: &[Army]) -> Labels {
        Labels::sorted_by(armies, |_, _| ())
    }

    /// In that of a key, which is given a label and the place of its army, and then in rising order.
    pub(crate) fn sorted_by<K: Ord>(armies: &[Army], key: impl Fn(Label, usize) -> K) -> Labels {
        let mut all = Vec::new();
        for (owner, army) in (0..).zip(armies) {
            arrange(&mut Role::OFFICERS.map(|role| army.count(role)), Label(0), &mut |label| {
                all.push((label, owner))
            });
        }
        all.sort_unstable_by_key(|&(label, owner): &(Label, u16)| (key(label, owner.into()), label));
        let places = (0..).zip(&all).map(|(place, &(label, _))| (label, place));
        let places = places.filter(|&(label, place)| label.0 != place).collect();
        let (labels, owners) = all.into_iter().unzip();
        Labels { armies: armies.to_vec(), labels, owners, places }
    }

    /// How many labels an army has.
    pub(crate) fn count(army: Army) -> u128 {
        arrangements(Role::OFFICERS.map(|role| army.count(role)))
    }

    pub(crate) fn armies(&self) -> &[Army] {
        &self.armies
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> &[Label] {
        &self.labels
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.labels.len()
    }

    /// For each label, the place of its army in [`Labels::armies`].
    pub(crate) fn owners(&self) -> &[u16] {
        &self.owners
    }

    pub(crate) fn officers(&self) -> usize {
        self.armies.first().map_or(0, |army| army.officers())
    }

    /// The place of a label in the list.
    #[inline]
    pub(crate) fn find(&self, label: Label) -> Option<usize> {
        if self.labels.get(label.0 as usize) == Some(&label) {
            return Some(label.0 as usize);
        }
        self.places.get(&label).map(|&place| place as usize)
    }
}

/// The number of orders of officers with these counts by type.
pub(super) fn arrangements(counts: [usize; 4]) -> u128 {
    let step = |(ways, placed): (u128, usize), &count| {
        (ways * u128::from(choose(placed + count, count)), placed + count)
    };
    counts.iter().fold((1, 0), step).0
}

/// Calls `visit` with every label that continues `start` with the officers that are left.
fn arrange(left: &mut [usize; 4], start: Label, visit: &mut impl FnMut(Label)) {
    if *left == [0; 4] {
        return visit(start);
    }
    for digit in 0..4 {
        if left[digit] > 0 {
            left[digit] -= 1;
            arrange(left, start.with(0, digit), visit);
            left[digit] += 1;
        }
    }
}

/// For a list of labels, which of them give no check: legality as a look-up for every three officers.
pub(crate) struct NonChecking {
    words: usize,
    triples: usize,
    /// For each word and triple of officers, and each value of their bits in [`Checks`], the labels in which
    /// they give none.
    sets: Vec<[u64; 64]>,
}

impl NonChecking {
    pub(crate) fn new(labels: &Labels) -> NonChecking {
        let triples = labels.officers().div_ceil(3).max(1);
        let of_triple = |(labels, triple): (&[Label], usize)| {
            let set = |has: &dyn Fn(Label) -> bool| {
                labels.iter().rev().fold(0, |set, &label| set << 1 | u64::from(has(label)))
            };
            let [first, second, third] = [0, 1, 2].map(|officer| {
                let [a, b, c] =
                    MoveKind::ALL.map(|kind| set(&|label| !kind.suits(label, 3 * triple + officer)));
                [set(&|_| true), a, b, c]
            });
            std::array::from_fn(|checks| first[checks % 4] & second[checks / 4 % 4] & third[checks / 16])
        };
        let all = labels.all().chunks(64).flat_map(|word| (0..triples).map(move |triple| (word, triple)));
        NonChecking { words: labels.len().div_ceil(64), triples, sets: all.map(of_triple).collect() }
    }

    /// How many words of 64 labels there are.
    pub(crate) fn words(&self) -> usize {
        self.words
    }

    /// The labels that give no check, among the 64 from `64 * word` on.
    #[inline(always)]
    pub(crate) fn word(&self, checks: Checks, word: usize) -> u64 {
        let first = word * self.triples;
        let (mut rest, mut non_checking) = (checks.0, self.sets[first][checks.0 as usize % 64]);
        for triple in 1..self.triples {
            rest >>= 6;
            non_checking &= self.sets[first + triple][rest as usize % 64];
        }
        non_checking
    }

    /// How many labels give no check.
    #[inline(always)]
    pub(crate) fn count(&self, checks: Checks) -> usize {
        let further = (1..self.words).map(|word| self.word(checks, word).count_ones()).sum::<u32>();
        (self.word(checks, 0).count_ones() + further) as usize
    }

    /// Whether any label gives none.
    #[inline(always)]
    pub(crate) fn any(&self, checks: Checks) -> bool {
        (0..self.words).any(|word| self.word(checks, word) != 0)
    }

    /// The places of the labels that give no check, in rising order.
    #[inline(always)]
    pub(crate) fn for_each(&self, checks: Checks, mut visit: impl FnMut(usize)) {
        for word in 0..self.words {
            for bit in ones(self.word(checks, word)) {
                visit(64 * word + bit);
            }
        }
    }

    /// How many labels that give no check stand before a place.
    #[inline(always)]
    pub(crate) fn before(&self, checks: Checks, place: usize) -> usize {
        let whole: u32 = (0..place / 64).map(|word| self.word(checks, word).count_ones()).sum();
        let part = match place % 64 {
            0 => 0,
            bits => (self.word(checks, place / 64) << (64 - bits)).count_ones(),
        };
        (whole + part) as usize
    }
}

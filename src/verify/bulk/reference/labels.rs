//! The ways to give one side's officers their types.
//!
//! A label has two bits for each officer in square order, from the low end: Q 0, R 1, B 2, N 3. A
//! set of labels has a bit for each.

use rustc_hash::FxHashMap;

use super::board::Movement;
use crate::{Army, Role};

/// The types, by their two bits.
pub(crate) const TYPES: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// Part of a set of labels.
pub(crate) type LabelWord = u32;
pub(crate) const WORD_LABELS: usize = LabelWord::BITS as usize;

impl Movement {
    /// Whether the type with these two bits moves this way.
    #[inline(always)]
    pub(crate) fn suits(self, bits: usize) -> bool {
        matches!(
            (self, TYPES[bits]),
            (Movement::Straight, Role::Queen | Role::Rook)
                | (Movement::Diagonal, Role::Queen | Role::Bishop)
                | (Movement::Jump, Role::Knight)
        )
    }
}

/// Every label of some armies that have the same numbers of officers and of pawns.
pub(crate) struct ReferenceLabels {
    pub(crate) officers: usize,
    pub(crate) list: Vec<u32>,
    /// The place of each of those that is not its own place, as all are in a rising list of all labels.
    places: FxHashMap<u32, u32>,
    /// For each label, the place of its army.
    pub(crate) armies: Vec<usize>,
    /// The set of all labels.
    pub(crate) all: Vec<LabelWord>,
    /// [`ReferenceLabels::unable`], word after word.
    unable: Vec<[LabelWord; 4]>,
}

impl ReferenceLabels {
    /// In rising order.
    pub(crate) fn new(armies: &[Army]) -> ReferenceLabels {
        ReferenceLabels::sorted_by(armies, |label, _| label.into())
    }

    /// From five officers on, those of planes go by family, then by their high bits, and then in rising order.
    pub(crate) fn of_planes(armies: &[Army]) -> ReferenceLabels {
        if armies[0].men() - armies[0].pawns() <= 5 {
            return ReferenceLabels::new(armies);
        }
        let family = |army: &Army| {
            let [queens, rooks, bishops, knights] = TYPES.map(|role| army.count(role) as u128);
            let (heavy, officers) = (queens + rooks, queens + rooks + bishops + knights);
            let parities =
                [(rooks + knights) % 2 * u128::from(officers > 6), rooks % 2 * u128::from(officers > 7)];
            heavy.max(1).min(officers - 1) << 2 | parities[0] << 1 | parities[1]
        };
        let families = Vec::from_iter(armies.iter().map(family));
        ReferenceLabels::sorted_by(armies, |label, army| {
            families[army] << 64 | u128::from(label & 0xaaaa_aaaa) << 32 | u128::from(label)
        })
    }

    /// `key` is given a label and the place of its army.
    fn sorted_by(armies: &[Army], key: impl Fn(u32, usize) -> u128) -> ReferenceLabels {
        let officers: usize = TYPES.iter().map(|&role| armies[0].count(role)).sum();
        // Each label so far, with its army and the officers that are left to place.
        let mut labels: Vec<(u32, usize, Army)> =
            armies.iter().enumerate().map(|(at, &army)| (0, at, army)).collect();
        for _ in 0..officers {
            let grow = |(label, army, left): (u32, usize, Army)| {
                (0..)
                    .zip(TYPES)
                    .filter_map(move |(bits, role)| Some((label << 2 | bits, army, left.without(role)?)))
            };
            labels = labels.into_iter().flat_map(grow).collect();
        }
        labels.sort_unstable_by_key(|&(label, army, _)| key(label, army));
        let list: Vec<u32> = labels.iter().map(|&(label, ..)| label).collect();
        let unable = |some: &[u32], officer| {
            [Movement::Straight, Movement::Diagonal, Movement::Jump, Movement::Impossible]
                .map(|movement| word_of(some, |&label| !movement.suits(type_bits(label, officer))))
        };
        let words = list.chunks(WORD_LABELS);
        ReferenceLabels {
            officers,
            places: list.iter().copied().zip(0..).filter(|(label, place)| label != place).collect(),
            armies: labels.iter().map(|&(_, army, _)| army).collect(),
            all: words.clone().map(|some| word_of(some, |_| true)).collect(),
            unable: words.flat_map(|some| (0..officers).map(move |officer| unable(some, officer))).collect(),
            list,
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn place(&self, label: u32) -> Option<usize> {
        let is_in_place = self.list.get(label as usize) == Some(&label);
        if is_in_place { Some(label as usize) } else { self.places.get(&label).map(|&place| place as usize) }
    }

    /// The set of the labels of some armies, by their places.
    pub(crate) fn of_armies(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<LabelWord> {
        self.armies.chunks(WORD_LABELS).map(|armies| word_of(armies, |&army| is_wanted(army))).collect()
    }

    /// For each officer and each [`Movement`], one word of the set of the labels in which he lacks it.
    #[inline(always)]
    pub(crate) fn unable(&self, word: usize) -> &[[LabelWord; 4]] {
        &self.unable[word * self.officers..][..self.officers]
    }
}

/// The two bits of an officer's type.
#[inline(always)]
pub(crate) fn type_bits(label: u32, officer: usize) -> usize {
    (label >> (2 * officer) & 3) as usize
}

#[inline(always)]
pub(crate) fn has_label(set: &[LabelWord], place: usize) -> bool {
    set[place / WORD_LABELS] >> (place % WORD_LABELS) & 1 != 0
}

fn word_of<T>(some: &[T], is_member: impl Fn(&T) -> bool) -> LabelWord {
    some.iter().rev().fold(0, |word, one| word << 1 | LabelWord::from(is_member(one)))
}

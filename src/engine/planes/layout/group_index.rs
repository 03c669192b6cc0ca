//! Finding the groups that leave room for the other side's men, 64 at a time. On a crowded board few of them do.

use std::ops::Range;

use crate::chess::SquareSet;
use crate::index::subsets::ones;

/// What the lineups of a group have in common.
#[derive(Clone, Copy)]
pub(crate) struct GroupSquares {
    /// The squares on which all of them have a man, and those on which any has.
    pub(crate) all: SquareSet,
    pub(crate) any: SquareSet,
    pub(crate) kings: SquareSet,
}

impl GroupSquares {
    /// Whether it has one of some kings, and can keep off some squares.
    #[inline(always)]
    pub(crate) fn fits(&self, kings: SquareSet, taken: SquareSet) -> bool {
        !self.all.intersects(taken) & self.kings.intersects(kings)
    }
}

/// The groups that are looked for.
#[derive(Clone, Copy)]
pub(crate) struct WantedGroups {
    /// They [fit](GroupSquares::fits) these two.
    pub(crate) kings: SquareSet,
    pub(crate) taken: SquareSet,
    /// They can keep off all of these but one.
    pub(crate) victims: SquareSet,
    /// They can have a man on one of these.
    pub(crate) arrives: SquareSet,
}

impl WantedGroups {
    /// All that fit.
    #[inline(always)]
    pub(crate) fn fitting(kings: SquareSet, taken: SquareSet) -> WantedGroups {
        WantedGroups { kings, taken, victims: SquareSet::EMPTY, arrives: kings }
    }
}

/// Which of 64 groups have one square in each of their [`GroupSquares`].
#[derive(Clone, Copy, Default)]
struct SquareGroups {
    all: u64,
    any: u64,
    kings: u64,
}

/// The groups of one side, by their squares.
pub(super) struct GroupFinder {
    /// For each 64 groups, and within that for each square.
    sets: Vec<SquareGroups>,
    area: usize,
}

impl GroupFinder {
    pub(super) fn new(groups: &[GroupSquares], area: usize) -> GroupFinder {
        let mut sets = vec![SquareGroups::default(); groups.len().div_ceil(64) * area];
        for (number, group) in groups.iter().enumerate() {
            for square in group.any.iter() {
                let (set, bit) = (&mut sets[number / 64 * area + square.index()], number % 64);
                set.all |= u64::from(group.all.contains(square)) << bit;
                set.any |= 1 << bit;
                set.kings |= u64::from(group.kings.contains(square)) << bit;
            }
        }
        GroupFinder { sets, area }
    }

    /// Lists those of some groups that are wanted.
    #[inline(always)]
    pub(super) fn find(&self, groups: Range<usize>, wanted: WantedGroups, found: &mut Vec<u32>) {
        found.clear();
        for word in groups.start / 64..groups.end.div_ceil(64) {
            let sets = &self.sets[word * self.area..][..self.area];
            let of = |squares: SquareSet| squares.iter().filter_map(|square| sets.get(square.index()));
            let (mut fitting, mut on_a_victim) = (of(wanted.kings).fold(0, |any, set| any | set.kings), 0);
            fitting &= !of(wanted.taken).fold(0, |any, set| any | set.all);
            for set in of(wanted.victims) {
                fitting &= !(on_a_victim & set.all);
                on_a_victim |= set.all;
            }
            if fitting != 0 {
                fitting &= of(wanted.arrives).fold(0, |any, set| any | set.any);
                let numbers = ones(fitting).map(|bit| 64 * word + bit);
                found.extend(numbers.filter(|number| groups.contains(number)).map(|number| number as u32));
            }
        }
    }
}

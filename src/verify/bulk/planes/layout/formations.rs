//! The ways in which one side's king and officers can stand, and the lanes that each has.

use std::ops::Range;

use crate::verify::bulk::reference::sets::{binomial, members, number_of, subsets_of};

/// One of them.
#[derive(Clone, Copy)]
pub(crate) struct Formation {
    pub(crate) king: usize,
    pub(crate) officers: u64,
    /// The lane of its first label, counted through all tiles.
    pub(crate) lane: usize,
}

impl Formation {
    #[inline(always)]
    pub(crate) fn men(&self) -> u64 {
        self.officers | 1 << self.king
    }
}

/// The formations that share their tiles.
#[derive(Clone, Copy)]
pub(crate) struct FormationGroup {
    /// The place after its last.
    end: usize,
    /// The squares on which all of them have a man, those on which any has, and those of the kings.
    pub(crate) all: u64,
    pub(crate) any: u64,
    kings: u64,
}

/// Those of one side in one slice.
pub(crate) struct Formations {
    area: usize,
    lowest: u64,
    pub(crate) labels: usize,
    /// The formations and the tiles of a group.
    a_group: usize,
    pub(crate) words: usize,
    /// How many numbers each square of the king takes.
    a_king: usize,
    all: Vec<Formation>,
    /// By the number of the officers' set and then by the king's square: 64 times the group, plus the first lane there.
    spots: Vec<u32>,
    groups: Vec<FormationGroup>,
}

impl Formations {
    /// The kings on the `lowest` squares come first.
    pub(crate) fn new(free: u64, lowest: u64, officers: usize, labels: usize) -> Formations {
        let (a_group, sets) = ((64 / labels).max(1), binomial(free.count_ones() as usize - 1, officers));
        let a_king = if sets.next_multiple_of(a_group) - sets <= sets / 4 {
            sets.next_multiple_of(a_group)
        } else {
            sets
        };
        let area = free.ilog2() as usize + 1;
        let mut own = Formations {
            area,
            spots: vec![0; binomial(area, officers) * area],
            lowest,
            labels,
            a_group,
            words: labels.div_ceil(64),
            a_king,
            all: Vec::new(),
            groups: Vec::new(),
        };
        for (place, king) in members(lowest).chain(members(free & !lowest)).enumerate() {
            for (number, officers) in (place * a_king..).zip(subsets_of(free & !(1 << king), officers)) {
                let (group, first) = (number / a_group, number % a_group * labels);
                let formation = Formation { king, officers, lane: 64 * own.words * group + first };
                own.spots[number_of(officers) * area + king] = (64 * group + first) as u32;
                own.all.push(formation);
                own.groups.resize(group + 1, FormationGroup { end: 0, all: u64::MAX, any: 0, kings: 0 });
                let FormationGroup { end, all, any, kings } = &mut own.groups[group];
                *kings |= 1 << king;
                (*end, *all, *any) = (own.all.len(), *all & formation.men(), *any | formation.men());
            }
        }
        own
    }

    /// The first lane of the one with a king and some officers.
    #[inline(always)]
    pub(crate) fn lane(&self, king: usize, officers: u64) -> usize {
        let spot = self.spots[number_of(officers) * self.area + king] as usize;
        spot / 64 * self.words * 64 + spot % 64
    }

    pub(crate) fn groups(&self) -> usize {
        self.groups.len()
    }

    pub(crate) fn tiles(&self) -> usize {
        self.groups() * self.words
    }

    /// How many of the first tiles have a king on one of the lowest squares.
    pub(crate) fn waiting_tiles(&self) -> usize {
        (self.lowest.count_ones() as usize * self.a_king).div_ceil(self.a_group) * self.words
    }

    #[inline(always)]
    pub(crate) fn of_group(&self, group: usize) -> &[Formation] {
        &self.all[if group == 0 { 0 } else { self.groups[group - 1].end }..self.groups[group].end]
    }

    #[inline(always)]
    pub(crate) fn group(&self, number: usize) -> &FormationGroup {
        &self.groups[number]
    }

    /// The tiles of the groups that have one of some kings, and that can keep off some squares.
    #[inline(always)]
    pub(crate) fn tiles_beside(&self, kings: u64, taken: u64) -> impl Iterator<Item = Range<usize>> {
        let fits = move |(_, group): &(usize, &FormationGroup)| {
            (group.kings & kings != 0) & (group.all & taken == 0)
        };
        self.groups
            .iter()
            .enumerate()
            .filter(fits)
            .map(|(number, _)| number * self.words..(number + 1) * self.words)
    }

    /// The formation that has one of a tile's lanes, and the place of its label there.
    pub(crate) fn in_lane(&self, tile: usize, lane: usize) -> Option<(Formation, usize)> {
        let lane = 64 * tile + lane;
        let has = |formation: &&Formation| (formation.lane..formation.lane + self.labels).contains(&lane);
        self.of_group(tile / self.words).iter().find(has).map(|&formation| (formation, lane - formation.lane))
    }
}

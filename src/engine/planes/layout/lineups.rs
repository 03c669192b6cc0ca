//! All lineups of one side in one slice, in their groups.

use std::ops::Range;

use super::group_index::{GroupFinder, GroupSquares, WantedGroups};
use crate::chess::{Board, SquareSet};
use crate::format::planes::{Packing, SliceOrder, Spot};
use crate::index::Lineup;
use crate::index::subsets::{choose, rank};

/// The lineups of one side.
pub(crate) struct Lineups {
    pub(crate) packing: Packing,
    list: Vec<Lineup>,
    /// Where that has each group, and then its length.
    starts: Vec<usize>,
    /// Those of both sides.
    pub(crate) pawns: SquareSet,
    pub(crate) groups: Vec<GroupSquares>,
    index: GroupFinder,
    /// How many of the groups have a king that is stored while he waits.
    pub(crate) waiting: usize,
    /// By the number of the officers' set on the whole board, and then by the king's square.
    spots: Vec<Spot>,
    area: usize,
}

impl Lineups {
    pub(crate) fn new(board: Board, slice: &SliceOrder, officers: usize, packing: Packing) -> Lineups {
        let (list, area) = (Vec::from_iter(slice.lineups(officers)), board.area());
        let openings =
            (0..).zip(packing.openings(slice, officers)).filter_map(|(place, opens)| opens.then_some(place));
        let starts = Vec::from_iter(openings.chain([list.len()]));
        let (mut spots, mut groups) =
            (vec![Spot::default(); choose(area, officers) as usize * area], Vec::new());
        for (group, ends) in starts.windows(2).enumerate() {
            let mut squares =
                GroupSquares { all: SquareSet::ALL, any: SquareSet::EMPTY, kings: SquareSet::EMPTY };
            for (first, lineup) in (0..).step_by(packing.labels).zip(&list[ends[0]..ends[1]]) {
                spots[rank(lineup.officers.bits()) as usize * area + lineup.king.index()] =
                    Spot::new(group, first);
                squares.all &= lineup.men();
                squares.any |= lineup.men();
                squares.kings |= lineup.king;
            }
            groups.push(squares);
        }
        let waiting = packing.groups(slice.lowest.len(), slice.lineups_a_king(officers)) as usize;
        let (pawns, index) = (board.full() - slice.free, GroupFinder::new(&groups, area));
        Lineups { packing, list, starts, pawns, groups, index, waiting, spots, area }
    }

    #[inline(always)]
    pub(crate) fn spot(&self, Lineup { officers, king }: Lineup) -> Spot {
        self.spots[rank(officers.bits()) as usize * self.area + king.index()]
    }

    /// The lineup and the slot that a group has at a place.
    #[inline(always)]
    pub(crate) fn at(&self, group: usize, place: usize) -> (Lineup, usize) {
        let (place, labels) = (place as u32, self.packing.labels as u32);
        (self.list[self.starts[group] + (place / labels) as usize], (place % labels) as usize)
    }

    /// Those of a group, each after the lane of its first label.
    #[inline(always)]
    pub(crate) fn of(&self, group: usize) -> impl Iterator<Item = (usize, Lineup)> {
        let (labels, own) = (self.packing.labels, &self.list[self.starts[group]..self.starts[group + 1]]);
        own.iter().enumerate().map(move |(place, &lineup)| (place * labels, lineup))
    }

    /// Lists those of some groups that are wanted.
    #[inline(always)]
    pub(crate) fn find(&self, groups: Range<usize>, wanted: WantedGroups, found: &mut Vec<u32>) {
        self.index.find(groups, wanted, found);
    }
}

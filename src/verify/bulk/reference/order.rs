//! The order in which geometries are stored, as docs/internals/formats.md defines it.
//!
//! Each pair in this folder has the mover first, and then the other side.

use std::ops::Range;

use super::board::ReferenceBoard;
use super::labels::ReferenceLabels;
use super::sets::{MOST_MEN, binomial, members, number_among, subsets_of};
use crate::Army;
use crate::PawnRanks;
use crate::format::TableSet;

/// The geometries and the labels of some tables.
pub(crate) struct ReferenceOrder<'a> {
    pub(crate) board: &'a ReferenceBoard,
    pub(crate) tables: TableSet,
    pub(crate) labels: [ReferenceLabels; 2],
    pub(crate) pawns: [usize; 2],
    /// Which side is White: 0 if the mover is.
    pub(crate) white: usize,
    /// How many of the board's symmetries apply.
    pub(crate) symmetries: usize,
    /// The pairs of kings that no symmetry makes lower, White's first.
    pairs: Vec<[usize; 2]>,
    /// By White's king and Black's, the first symmetry that makes them one of those pairs, and its number.
    turnings: Vec<[(u8, u16); 64]>,
    /// For each colouring, the places of the mover's officers among all in square order, and then the others'.
    pub(super) colourings: Vec<[u8; MOST_MEN]>,
    /// The geometries with the same pawns and kings.
    pub(crate) per_frame: usize,
}

impl<'a> ReferenceOrder<'a> {
    pub(crate) fn new(board: &'a ReferenceBoard, tables: TableSet) -> ReferenceOrder<'a> {
        ReferenceOrder::with_labels(board, tables, ReferenceLabels::new)
    }

    /// The same with the labels in another order.
    pub(crate) fn with_labels(
        board: &'a ReferenceBoard,
        tables: TableSet,
        labels: fn(&[Army]) -> ReferenceLabels,
    ) -> ReferenceOrder<'a> {
        let labels = [labels(&tables.movers), labels(&tables.others)];
        let pawns = [tables.movers[0].pawns(), tables.others[0].pawns()];
        let white = usize::from((labels[0].officers, pawns[0]) < (labels[1].officers, pawns[1]));
        let symmetries = if pawns == [0, 0] { board.images.len() } else { 2 };

        // A pair's lowest image never comes after it, so that has its number by then.
        let (mut pairs, mut turnings) = (Vec::new(), vec![[(0, 0); 64]; board.area()]);
        for first in 0..board.area() {
            for second in members(board.apart_from(first)) {
                let turned = |symmetry: usize| [first, second].map(|king| board.images[symmetry][king]);
                let symmetry = (0..symmetries).min_by_key(|&it| u16::from_be_bytes(turned(it))).unwrap_or(0);
                turnings[first][second] = if symmetry == 0 {
                    pairs.push([first, second]);
                    (0, pairs.len() as u16 - 1)
                } else {
                    let [first, second] = turned(symmetry).map(usize::from);
                    (symmetry as u8, turnings[first][second].1)
                };
            }
        }

        let officers = labels[0].officers + labels[1].officers;
        let all = (1 << officers) - 1;
        let colouring = |whites: u64| {
            let (movers, mut places) = (if white == 0 { whites } else { all ^ whites }, [0; MOST_MEN]);
            places
                .iter_mut()
                .zip(members(movers).chain(members(all ^ movers)))
                .for_each(|(at, place)| *at = place as u8);
            places
        };
        let colourings: Vec<_> = subsets_of(all, labels[white].officers).map(colouring).collect();
        let per_frame = binomial(board.area() - 2 - pawns[0] - pawns[1], officers) * colourings.len();
        ReferenceOrder {
            board,
            tables,
            labels,
            pawns,
            white,
            symmetries,
            pairs,
            turnings,
            colourings,
            per_frame,
        }
    }

    /// The geometries of one placement of the pawns.
    pub(crate) fn per_placement(&self) -> usize {
        self.pairs.len() * self.per_frame
    }

    /// How many squares the pawns and the kings leave.
    pub(crate) fn free_squares(&self) -> usize {
        self.board.area() - 2 - self.pawns[0] - self.pawns[1]
    }

    /// Turns a pair that has the mover first into one that has White first, or back.
    fn by_color<T: Copy>(&self, pair: [T; 2]) -> [T; 2] {
        [pair[self.white], pair[1 - self.white]]
    }

    /// Every placement of the pawns that the tables have, with the mover's going up the board.
    pub(crate) fn placements(&self) -> impl Iterator<Item = [u64; 2]> {
        let (bottom, top) = (self.board.rank(0), self.board.rank(self.board.ranks - 1));
        let barred = if self.tables.pawn_ranks == PawnRanks::All { [top, bottom] } else { [top | bottom; 2] };
        let (pawns, all) = (self.pawns, self.board.all());
        subsets_of(all & !barred[0], pawns[0]).flat_map(move |movers| {
            subsets_of(all & !barred[1] & !movers, pawns[1]).map(move |others| [movers, others])
        })
    }

    /// The number of a placement as it is stored, among those on all ranks.
    pub(crate) fn placement(&self, pawns: [u64; 2]) -> usize {
        let ([white, black], [whites, blacks]) = (self.by_color(pawns), self.by_color(self.pawns));
        let (files, home) = (self.board.files, self.board.rank(0));
        let middle = self.board.all() & !home & !self.board.rank(self.board.ranks - 1);
        let in_middle = files * (self.board.ranks - 2);
        let ways = |at_home: usize| {
            let (advanced, open) = (whites - at_home, in_middle + files);
            [
                binomial(files, at_home),
                binomial(in_middle, advanced),
                binomial(open.saturating_sub(advanced), blacks),
            ]
        };
        let at_home = (white & home).count_ones() as usize;
        let before: usize = (0..at_home).map(|fewer| ways(fewer).iter().product::<usize>()).sum();
        let [_, advanced_ways, black_ways] = ways(at_home);
        let of_white =
            number_among(white & home, home) * advanced_ways + number_among(white & middle, middle);
        before + of_white * black_ways + number_among(black, self.board.all() & !home & !white)
    }

    /// The first symmetry that makes two kings the lowest pair, and the number of that. They must not touch.
    pub(crate) fn lowest(&self, [first, second]: [usize; 2]) -> (usize, usize) {
        let (symmetry, pair) = self.turnings[first][second];
        (symmetry.into(), pair.into())
    }

    /// The symmetry that takes a position to where it is stored, if side `up` goes up the board in it, and the
    /// number of its pair of kings there.
    pub(crate) fn turning(&self, kings: [usize; 2], up: usize) -> (usize, usize) {
        let flip = if up == self.white { 0 } else { ReferenceBoard::FLIP };
        let (symmetry, pair) =
            self.lowest(self.by_color(kings).map(|king| self.board.images[flip][king].into()));
        (symmetry ^ flip, pair)
    }

    /// The numbers of the pairs of kings that some geometries have.
    pub(crate) fn pairs_of(&self, offsets: &Range<usize>) -> Range<usize> {
        offsets.start / self.per_frame..offsets.end.div_ceil(self.per_frame)
    }

    /// Gives the kings of each pair, unless it has no values with these pawns.
    pub(crate) fn kings_among(&self, pawns: [u64; 2]) -> impl Fn(usize) -> Option<[usize; 2]> {
        let (taken, attacked) = (pawns[0] | pawns[1], self.board.pawn_attacks(pawns[0], self.white == 0));
        move |pair| {
            Some(self.by_color(self.pairs[pair]))
                .filter(|kings| (taken >> kings[0] | (taken | attacked) >> kings[1]) & 1 == 0)
        }
    }

    /// Those of some offsets that have a pair of kings, counted from its first.
    pub(crate) fn within_pair(&self, offsets: &Range<usize>, pair: usize) -> Range<usize> {
        let start = pair * self.per_frame;
        offsets.start.saturating_sub(start)..(offsets.end - start).min(self.per_frame)
    }
}

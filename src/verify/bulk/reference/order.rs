//! The order in which geometries are stored, as docs/internals/formats.md defines it.
//!
//! Each pair in this folder has the mover first, and then the other side.

use std::ops::Range;

use super::board::ReferenceBoard;
use super::labels::{LabelWord, ReferenceLabels};
use super::sets::{MOST_MEN, binomial, following, members, number_among, numbered, subsets_of};
use crate::PawnRanks;
use crate::format::TableSet;

/// The values of a geometry, as a page has them.
#[derive(Clone, Copy)]
pub(crate) struct ReferenceBlock<'a> {
    pub(crate) officers: [u64; 2],
    /// The set of the mover's labels that have a row.
    pub(crate) rows: &'a [LabelWord],
    /// The rows take so many of the `bytes`. More may follow.
    pub(crate) length: usize,
    pub(crate) bytes: &'a [u8],
}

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
    /// For each colouring, the mover's officers among all in square order.
    colourings: Vec<u64>,
    /// The geometries with the same pawns and kings.
    pub(crate) per_frame: usize,
}

impl<'a> ReferenceOrder<'a> {
    pub(crate) fn new(board: &'a ReferenceBoard, tables: TableSet) -> ReferenceOrder<'a> {
        let labels = [ReferenceLabels::new(&tables.movers), ReferenceLabels::new(&tables.others)];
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
        let colourings: Vec<u64> = subsets_of(all, labels[white].officers)
            .map(|whites| if white == 0 { whites } else { all ^ whites })
            .collect();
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

    /// Cuts the values of the geometries at some offsets into blocks, and visits each that has a row, with the
    /// number of its pair of kings. Tells whether there were just so many values.
    #[inline(always)]
    pub(crate) fn cut(
        &self,
        pawns: [u64; 2],
        offsets: Range<usize>,
        mut values: &[u8],
        rows: &mut Vec<LabelWord>,
        mut visit: impl FnMut(usize, ReferenceBlock),
    ) -> bool {
        let ([movers, others], kings_of) = (&self.labels, self.kings_among(pawns));
        rows.resize(movers.all.len(), 0);
        for pair in self.pairs_of(&offsets) {
            let Some(kings) = kings_of(pair) else { continue };
            let (frame, start) = (pawns[0] | pawns[1] | 1 << kings[0] | 1 << kings[1], pair * self.per_frame);
            let (to_king, mut free) = (&self.board.passages[kings[1]], [0; 64]);
            if movers.officers + others.officers > 0 {
                free.iter_mut().zip(members(self.board.all() & !frame)).for_each(|(bit, at)| *bit = 1 << at);
            }
            let skipped = offsets.start.saturating_sub(start);
            let mut left = (offsets.end - start).min(self.per_frame) - skipped;
            let mut colourings = &self.colourings[skipped % self.colourings.len()..];
            let mut cell = numbered(skipped / self.colourings.len(), movers.officers + others.officers);
            while left > 0 {
                let (mut squares, mut both) = ([0; MOST_MEN], 0);
                for (officer, place) in members(cell).enumerate() {
                    squares[officer % MOST_MEN] = free[place];
                    both |= free[place];
                }
                for &colouring in &colourings[..left.min(colourings.len())] {
                    let mut own = 0;
                    for officer in members(colouring) {
                        own |= squares[officer % MOST_MEN];
                    }
                    let length = movers.sparing(own, to_king, frame | both, rows) * others.len();
                    let Some(rest) = values.get(length..) else { return false };
                    if length > 0 {
                        visit(
                            pair,
                            ReferenceBlock { officers: [own, both ^ own], rows, length, bytes: values },
                        );
                    }
                    values = rest;
                }
                left = left.saturating_sub(colourings.len());
                (cell, colourings) = (following(cell), &self.colourings);
            }
        }
        values.is_empty()
    }
}

//! The order in which geometries are stored, as docs/internals/formats.md defines it.
//!
//! Each pair in this folder has the mover first, and then the other side.

use std::ops::Range;

use super::board::ReferenceBoard;
use super::labels::ReferenceLabels;
use crate::format::TableSet;
use crate::index::subsets::{self, choose, ones, rank, unrank};
fn deposit(p: u64, a: u64) -> u64 {
    crate::chess::SquareSet::from_bits(a).select(p).bits()
}
fn extract(p: u64, a: u64) -> u64 {
    crate::chess::SquareSet::from_bits(p).places_among(crate::chess::SquareSet::from_bits(a))
}
use crate::{PawnRanks, Result};

/// Where the pawns and the kings stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ReferenceFrame {
    pub(crate) pawns: [u64; 2],
    pub(crate) kings: [usize; 2],
}

/// Where all men stand, and the number of that among the geometries with these pawns.
pub(crate) struct ReferenceGeometry {
    pub(crate) offset: usize,
    pub(crate) frame: ReferenceFrame,
    pub(crate) officers: [u64; 2],
    pub(crate) men: u64,
}

impl ReferenceFrame {
    pub(crate) fn men(self) -> u64 {
        self.pawns[0] | self.pawns[1] | 1 << self.kings[0] | 1 << self.kings[1]
    }

    pub(crate) fn turned(self, images: &[usize]) -> ReferenceFrame {
        ReferenceFrame {
            pawns: self.pawns.map(|pawns| turn(pawns, images)),
            kings: self.kings.map(|king| images[king]),
        }
    }
}

/// Where a symmetry takes a set of squares.
pub(crate) fn turn(set: u64, images: &[usize]) -> u64 {
    ones(set).fold(0, |turned, square| turned | 1 << images[square])
}

/// The geometries and the labels of some tables.
pub(crate) struct ReferenceOrder<'a> {
    pub(crate) board: &'a ReferenceBoard,
    pub(crate) tables: TableSet,
    pub(crate) labels: [ReferenceLabels; 2],
    pub(crate) officers: [usize; 2],
    pawns: [usize; 2],
    /// Which side is White: 0 if the mover is.
    pub(crate) white: usize,
    pub(crate) symmetries: &'a [Vec<usize>],
    /// The pairs of kings that no symmetry makes lower, White's first.
    kings: Vec<[usize; 2]>,
    pub(crate) colourings: usize,
    pub(crate) per_frame: usize,
}

impl<'a> ReferenceOrder<'a> {
    pub(crate) fn new(board: &'a ReferenceBoard, tables: TableSet) -> ReferenceOrder<'a> {
        let armies = [tables.movers[0], tables.others[0]];
        let (pawns, officers) =
            (armies.map(|army| army.pawns()), armies.map(|army| army.men() - 1 - army.pawns()));
        let symmetries = if pawns == [0, 0] { &board.images[..] } else { &board.images[..2] };
        let pairs = ones(board.all()).flat_map(|white| {
            ones(board.all() & !board.around[white] & !(1 << white)).map(move |black| [white, black])
        });
        let is_lowest =
            |pair: &[usize; 2]| symmetries.iter().all(|images| *pair <= pair.map(|king| images[king]));
        let (free, all_officers) =
            (board.files * board.ranks - 2 - pawns[0] - pawns[1], officers[0] + officers[1]);
        let colourings = choose(all_officers, officers[0]) as usize;
        ReferenceOrder {
            labels: [ReferenceLabels::new(&tables.movers), ReferenceLabels::new(&tables.others)],
            white: usize::from((officers[0], pawns[0]) < (officers[1], pawns[1])),
            kings: pairs.filter(is_lowest).collect(),
            per_frame: choose(free, all_officers) as usize * colourings,
            board,
            tables,
            officers,
            pawns,
            symmetries,
            colourings,
        }
    }

    /// The geometries of one placement of the pawns.
    pub(crate) fn per_placement(&self) -> usize {
        self.kings.len() * self.per_frame
    }

    /// Turns a pair that has the mover first into one that has White first, or back.
    fn by_color<T: Copy>(&self, pair: [T; 2]) -> [T; 2] {
        [pair[self.white], pair[1 - self.white]]
    }

    /// Every placement of the pawns that the tables have, in any order.
    pub(crate) fn placements(&self) -> impl Iterator<Item = [u64; 2]> {
        let (bottom, top) = (self.board.rank(0), self.board.rank(self.board.ranks - 1));
        let barred = if self.tables.pawn_ranks == PawnRanks::All { [top, bottom] } else { [top | bottom; 2] };
        let ([white, black], all) = (self.by_color(self.pawns), self.board.all());
        let sets = |squares: u64, size| {
            subsets::all(squares.count_ones() as usize, size).map(move |set| deposit(set, squares))
        };
        sets(all & !barred[0], white).flat_map(move |white| {
            sets(all & !barred[1] & !white, black).map(move |black| self.by_color([white, black]))
        })
    }

    /// The number of a placement, among those on all ranks.
    pub(crate) fn placement(&self, pawns: [u64; 2]) -> usize {
        let ([white, black], [whites, blacks]) = (self.by_color(pawns), self.by_color(self.pawns));
        let (files, home) = (self.board.files, self.board.rank(0));
        let middle = self.board.all() & !home & !self.board.rank(self.board.ranks - 1);
        let in_middle = files * (self.board.ranks - 2);
        let ways = |at_home: usize| {
            let left_to_black = (in_middle + files).saturating_sub(whites - at_home);
            [choose(files, at_home), choose(in_middle, whites - at_home), choose(left_to_black, blacks)]
        };
        let at_home = (white & home).count_ones() as usize;
        let before: u64 = (0..at_home).map(|fewer| ways(fewer).iter().product::<u64>()).sum();
        let among = |set: u64, squares: u64| rank(extract(set & squares, squares));
        let ([_, advanced_ways, black_ways], rest) = (ways(at_home), self.board.all() & !home & !white);
        (before
            + (among(white, home) * advanced_ways + among(white, middle)) * black_ways
            + among(black, rest)) as usize
    }

    /// The first symmetry that makes some kings a stored pair, after `first`, and the offset of that
    /// pair's first geometry. `None` if they touch.
    pub(crate) fn turning(&self, kings: [usize; 2], first: usize) -> Option<(&'a [usize], usize)> {
        let turned =
            |symmetry: usize| self.by_color(kings).map(|king| self.board.images[symmetry ^ first][king]);
        let (pair, symmetry) =
            (0..self.symmetries.len()).map(|symmetry| (turned(symmetry), symmetry)).min()?;
        Some((&self.board.images[symmetry ^ first], self.kings.binary_search(&pair).ok()? * self.per_frame))
    }

    /// The frame of the geometry at an offset.
    pub(crate) fn frame(&self, pawns: [u64; 2], offset: usize) -> ReferenceFrame {
        ReferenceFrame { pawns, kings: self.by_color(self.kings[offset / self.per_frame]) }
    }

    /// Whether a pawn of one side attacks the other's king.
    pub(crate) fn pawn_checks(&self, frame: ReferenceFrame, side: usize) -> bool {
        let attacks = |pawn| self.board.pawn_moves(pawn, side == self.white).1;
        ones(frame.pawns[side]).any(|pawn| attacks(pawn) >> frame.kings[1 - side] & 1 != 0)
    }

    /// Visits the geometries at some offsets, but for those with a king on a pawn or a check by a pawn
    /// of the mover's, until it fails.
    #[inline(always)]
    pub(crate) fn each(
        &self,
        pawns: [u64; 2],
        offsets: Range<usize>,
        mut visit: impl FnMut(&ReferenceGeometry) -> Result<()>,
    ) -> Result<()> {
        for start in (offsets.start / self.per_frame * self.per_frame..offsets.end).step_by(self.per_frame) {
            let frame = self.frame(pawns, start);
            if frame.kings.iter().any(|king| (pawns[0] | pawns[1]) >> king & 1 != 0)
                || self.pawn_checks(frame, 0)
            {
                continue;
            }
            let (skipped, whites, free) = (
                offsets.start.saturating_sub(start),
                self.officers[self.white],
                self.board.all() & !frame.men(),
            );
            let mut cell = unrank((skipped / self.colourings) as u64, self.officers[0] + self.officers[1]);
            let mut colouring = unrank((skipped % self.colourings) as u64, whites);
            let mut squares = [0; 64];
            squares.iter_mut().zip(ones(free)).for_each(|(bit, square)| *bit = 1 << square);
            let squares_of = |cell: u64| ones(cell).fold(0, |set, place| set | squares[place % 64]);
            let (mut both, mut left) = (squares_of(cell), self.colourings - skipped % self.colourings);
            for offset in start + skipped..offsets.end.min(start + self.per_frame) {
                if left == 0 {
                    (cell, colouring, left) = (subsets::next(cell), (1 << whites) - 1, self.colourings);
                    both = squares_of(cell);
                }
                let white = deposit(colouring, both);
                let officers = if self.white == 0 { [white, both ^ white] } else { [both ^ white, white] };
                visit(&ReferenceGeometry { offset, frame, officers, men: frame.men() | both })?;
                (colouring, left) = (subsets::next(colouring), left - 1);
            }
        }
        Ok(())
    }

    /// Makes `set` the labels of one side whose officers do not attack the other's king.
    #[inline(always)]
    pub(crate) fn giving_no_check(&self, geometry: &ReferenceGeometry, side: usize, set: &mut Vec<u64>) {
        let ReferenceGeometry { frame, officers, men, .. } = *geometry;
        self.labels[side].sparing(self.board, officers[side], frame.kings[1 - side], men, set);
    }
}

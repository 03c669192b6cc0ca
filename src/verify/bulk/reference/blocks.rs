//! Cutting the values of a page into those of each geometry.

use std::ops::Range;

use super::labels::LabelWord;
use super::order::ReferenceOrder;
use super::sets::{MOST_MEN, following, members, number_term, numbered};

/// The values of a geometry that has any.
#[derive(Clone, Copy)]
pub(crate) struct ReferenceBlock {
    /// Each side's set of officers, and its number among the sets of the whole board.
    pub(crate) officers: [u64; 2],
    pub(crate) numbers: [usize; 2],
    /// Where its rows are among some values.
    pub(crate) start: usize,
    pub(crate) end: usize,
}

/// Where the pawns and the kings stand.
#[derive(Clone, Copy)]
pub(crate) struct FrameMen {
    pub(crate) pawns: [u64; 2],
    pub(crate) kings: [usize; 2],
}

/// Some blocks with the same pawns and kings.
#[derive(Default)]
pub(crate) struct FrameBlocks {
    pub(crate) list: Vec<ReferenceBlock>,
    /// For each, the set of the mover's labels that have a row.
    pub(crate) rows: Vec<LabelWord>,
}

impl FrameBlocks {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.rows.clear();
    }

    /// Becomes the blocks of some geometries of a frame, whose values begin at `start`. Gives where they end.
    #[inline(always)]
    pub(crate) fn cut(
        &mut self,
        order: &ReferenceOrder,
        frame: FrameMen,
        geometries: Range<usize>,
        start: usize,
    ) -> usize {
        // In single endings a geometry has few values, so its loops are worth unrolling.
        match (order.labels[0].officers, order.labels[1].officers, order.labels[0].all.len()) {
            (1, 1, 1) => self.cut_with((1, 1, 1), order, frame, geometries, start),
            (1, 2, 1) => self.cut_with((1, 2, 1), order, frame, geometries, start),
            (2, 1, 1) => self.cut_with((2, 1, 1), order, frame, geometries, start),
            (2, 2, 1) => self.cut_with((2, 2, 1), order, frame, geometries, start),
            sizes => self.cut_with(sizes, order, frame, geometries, start),
        }
    }

    /// The same, given each side's number of officers and the words of a set of rows.
    #[inline(always)]
    fn cut_with(
        &mut self,
        (of_mover, of_other, words): (usize, usize, usize),
        order: &ReferenceOrder,
        FrameMen { pawns, kings }: FrameMen,
        geometries: Range<usize>,
        mut start: usize,
    ) -> usize {
        let ([movers, others], to_king) = (&order.labels, &order.board.passages[kings[1]]);
        let (frame, mut free) = (pawns[0] | pawns[1] | 1 << kings[0] | 1 << kings[1], [0; 64]);
        let (mut colourings, mut cell) = (&order.colourings[..], (1 << (of_mover + of_other)) - 1);
        if of_mover + of_other > 0 {
            for (place, square) in members(order.board.all() & !frame).enumerate() {
                free[place % 64] = square as u8;
            }
        }
        if geometries.start > 0 {
            cell = numbered(geometries.start / colourings.len(), of_mover + of_other);
            colourings = &colourings[geometries.start % colourings.len()..];
        }
        let (first_word, unable, width) = (movers.all[0], &movers.unable(0)[..of_mover], others.len());
        let (mut left, mut squares, mut checks) = (geometries.len(), [0; MOST_MEN], [0; MOST_MEN]);
        // Lists of its own stay in registers.
        let FrameBlocks { mut list, mut rows } = std::mem::take(self);
        list.clear();
        rows.clear();
        while left > 0 {
            let (mut places, mut both): (u64, u64) = (cell, 0);
            for square in &mut squares[..of_mover + of_other] {
                *square = usize::from(free[places.trailing_zeros() as usize % 64] % 64);
                both |= 1 << *square;
                places &= places - 1;
            }
            for officer in 0..of_mover + of_other {
                checks[officer] = to_king[squares[officer] % 64].among(frame | both) as usize;
            }
            for colouring in &colourings[..left.min(colourings.len())] {
                let place = |officer: usize| usize::from(colouring[officer % MOST_MEN]) % MOST_MEN;
                let (mut own, mut numbers, mut word) = (0, [0; 2], first_word);
                for (officer, unable) in unable.iter().enumerate() {
                    own |= 1 << (squares[place(officer)] % 64);
                    numbers[0] += number_term(officer, squares[place(officer)] % 64);
                    word &= unable[checks[place(officer)] % 4];
                }
                let mut count = word.count_ones();
                rows.push(word);
                for at in 1..words {
                    let mut word = movers.all[at];
                    for (officer, unable) in movers.unable(at).iter().enumerate() {
                        word &= unable[checks[place(officer)] % 4];
                    }
                    count += word.count_ones();
                    rows.push(word);
                }
                if count == 0 {
                    rows.truncate(rows.len() - words);
                    continue;
                }
                for officer in 0..of_other {
                    numbers[1] += number_term(officer, squares[place(of_mover + officer)] % 64);
                }
                let end = start + count as usize * width;
                list.push(ReferenceBlock { officers: [own, both ^ own], numbers, start, end });
                start = end;
            }
            left = left.saturating_sub(colourings.len());
            (cell, colourings) = (following(cell), &order.colourings);
        }
        *self = FrameBlocks { list, rows };
        start
    }
}

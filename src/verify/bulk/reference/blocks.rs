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
        (pawns, kings): ([u64; 2], [usize; 2]),
        geometries: Range<usize>,
        mut start: usize,
    ) -> usize {
        let ([movers, others], to_king) = (&order.labels, &order.board.passages[kings[1]]);
        let (frame, mut free) = (pawns[0] | pawns[1] | 1 << kings[0] | 1 << kings[1], [0; 64]);
        for (place, square) in members(order.board.all() & !frame).enumerate() {
            free[place % 64] = square as u8;
        }
        let (first_word, unable, width, words) =
            (movers.all[0], movers.unable(0), others.len(), movers.all.len());
        let (of_mover, of_other, mut left) = (movers.officers, others.officers, geometries.len());
        let mut colourings = &order.colourings[geometries.start % order.colourings.len()..];
        let mut cell = numbered(geometries.start / order.colourings.len(), of_mover + of_other);
        self.clear();
        while left > 0 {
            let (mut squares, mut both) = ([0; MOST_MEN], 0);
            for (officer, place) in members(cell).enumerate() {
                squares[officer % MOST_MEN] = free[place];
                both |= 1 << (free[place] % 64);
            }
            for colouring in &colourings[..left.min(colourings.len())] {
                let square =
                    |at: usize| usize::from(squares[usize::from(colouring[at % MOST_MEN]) % MOST_MEN] % 64);
                let (mut own, mut numbers, mut word) = (0, [0; 2], first_word);
                for (officer, unable) in unable.iter().enumerate() {
                    own |= 1 << square(officer);
                    numbers[0] += number_term(officer, square(officer));
                    word &= unable[to_king[square(officer)].among(frame | both) as usize];
                }
                let mut count = word.count_ones();
                self.rows.push(word);
                for at in 1..words {
                    let word = movers.sparing(at, own, to_king, frame | both);
                    count += word.count_ones();
                    self.rows.push(word);
                }
                if count == 0 {
                    self.rows.truncate(self.rows.len() - words);
                    continue;
                }
                for officer in 0..of_other {
                    numbers[1] += number_term(officer, square(of_mover + officer));
                }
                let end = start + count as usize * width;
                self.list.push(ReferenceBlock { officers: [own, both ^ own], numbers, start, end });
                start = end;
            }
            left = left.saturating_sub(colourings.len());
            (cell, colourings) = (following(cell), &order.colourings);
        }
        start
    }
}

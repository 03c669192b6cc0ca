//! The moves of the king and the officers, listed once for all squares of the mover's king.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u8x64};

use super::super::reference::board::Movement;
use super::super::reference::labels::type_bits;
use super::super::reference::sets::{MOST_MEN, count_below, members, number_of};
use super::super::shape::{Across, GroupShape, MARGIN, RowMove};
use super::maximum::{Maximum, RowMoves};
use super::{FixedMen, GroupIndex, ReferenceGroup, STALEMATE, rows_with};
use crate::format::code::CHECKMATED;

/// For the two bits of each type, which of [`Movement::POSSIBLE`] it has.
const MOVEMENTS: [Range<usize>; 4] = [0..2, 0..1, 1..2, 2..3];

/// A move of an officer whose type is left open.
#[derive(Clone, Copy)]
struct OpenMove {
    /// Where the set of officers after it begins, and the squares that it passes.
    after: RowMove,
    /// Its place in a row's part of [`GroupShape::moved_rows`].
    reordering: usize,
    movement: usize,
}

/// The moves from one set of the mover's officers, and the checks that he is in.
#[derive(Default)]
pub(super) struct MoveLists {
    open: Vec<OpenMove>,
    /// For each officer, where those of each movement begin, and then where they end.
    bounds: [[usize; 4]; MOST_MEN],
    /// Those of one label.
    of_row: Vec<RowMove>,
    /// The value of a position without a move, laid out like the first row of a set.
    ended: Vec<u8>,
}

impl MoveLists {
    #[inline(always)]
    fn list_open(&mut self, shape: &GroupShape, men: &FixedMen, index: &GroupIndex, set: u64) {
        let (board, officers) = (shape.order.board, shape.order.labels[0].officers);
        self.open.clear();
        for (officer, from) in members(set).enumerate() {
            let (reach, rest) = (board.reach(from, set | men.barred() | men.victims()), set ^ 1 << from);
            self.bounds[officer][0] = self.open.len();
            for (movement, &has) in shape.has_movement.iter().enumerate() {
                for to in members(if has { reach[movement] & !set & !men.barred() } else { 0 }) {
                    let start = index.reached[number_of(rest | 1 << to)];
                    self.open.push(OpenMove {
                        after: RowMove { start, blocked_by: board.passages[from][to].between },
                        reordering: officer * officers + count_below(rest, to),
                        movement,
                    });
                }
                self.bounds[officer][movement + 1] = self.open.len();
            }
        }
    }

    #[inline(always)]
    fn list_of_row(&mut self, shape: &GroupShape, row: usize) {
        let labels = &shape.order.labels[0];
        let moved = &shape.moved_rows[row * labels.officers * labels.officers..];
        self.of_row.clear();
        for (officer, bounds) in self.bounds[..labels.officers].iter().enumerate() {
            let movements = &MOVEMENTS[type_bits(labels.list[row], officer)];
            let open = self.open[bounds[movements.start]..bounds[movements.end]].iter();
            self.of_row
                .extend(open.map(|it| RowMove { start: it.after.start + moved[it.reordering], ..it.after }));
        }
    }

    /// Fills [`MoveLists::ended`] for these squares of the king.
    #[inline(always)]
    fn find_checks<S: Simd>(&mut self, simd: S, shape: &GroupShape, men: &FixedMen, set: u64, kings: u64) {
        let (board, width) = (shape.order.board, shape.row_step);
        let by_pawns = board.pawn_attacks(men.pawns[1], false);
        let attacks = members(men.officers).map(
            #[inline(always)]
            |from| board.reach(from, set | men.barred() | men.victims()),
        );
        if shape.across == Across::Kings {
            let mut checks = [by_pawns; 8];
            for (officer, reach) in attacks.enumerate() {
                for (checks, &label) in checks.iter_mut().zip(&shape.order.labels[1].list) {
                    let movements = MOVEMENTS[type_bits(label, officer)].clone();
                    *checks |= reach[movements.start] | reach[movements.end - 1];
                }
            }
            for (ended, checks) in self.ended[..width].chunks_exact_mut(MARGIN).zip(checks) {
                let is_check = <u8x64<S> as SimdBase<S>>::Mask::from_bitmask(simd, checks);
                is_check
                    .select(u8x64::splat(simd, CHECKMATED), u8x64::splat(simd, STALEMATE))
                    .store_slice(ended);
            }
            return;
        }
        let step = shape.ended_bytes;
        for king in members(kings) {
            let value = if by_pawns >> king & 1 != 0 { CHECKMATED } else { STALEMATE };
            self.ended[king * step..][..step]
                .as_chunks_mut::<16>()
                .0
                .iter_mut()
                .for_each(|it| *it = [value; 16]);
        }
        for (officer, reach) in attacks.enumerate() {
            for movement in Movement::POSSIBLE {
                let able = &shape.able_columns[(3 * officer + movement as usize) * step..][..step];
                for king in members(reach[movement as usize] & kings) {
                    let ended = self.ended[king * step..][..step].chunks_exact_mut(16);
                    for (ended, able) in ended.zip(able.chunks_exact(16)) {
                        (u8x16::from_slice(simd, ended) | u8x16::from_slice(simd, able)).store_slice(ended);
                    }
                }
            }
        }
    }
}

impl ReferenceGroup {
    /// Gives each legal position its value, by the best of its moves.
    #[inline(always)]
    pub(super) fn play<S: Simd>(&mut self, simd: S, shape: &GroupShape) {
        let ReferenceGroup { men, index, scratch: lists, .. } = self;
        let (board, step, rows) = (shape.order.board, shape.ended_bytes, shape.order.labels[0].len());
        let range = men.king_range(board);
        lists.ended.resize(if shape.across == Across::Kings { step } else { board.area() * step }, 0);

        let mut maximum = Maximum::new(simd, shape.order.tables.metric, &self.reached, &mut self.values);
        for (&number, legal) in self.sets.iter().zip(self.legal.chunks_exact(rows)) {
            let (set, kings) = (shape.sets[0][number], legal.iter().fold(0, |any, kings| any | kings));
            if kings == 0 {
                continue;
            }
            lists.list_open(shape, men, index, set);
            lists.find_checks(simd, shape, men, set, kings);
            if shape.across != Across::Kings {
                // A move of the king leaves all rows in their places.
                for king in members(kings) {
                    for to in members(board.around[king] & range & !set) {
                        maximum.raise(
                            index.of(number, king),
                            index.reached[number] + index.kings[to],
                            shape.set_bytes(1),
                        );
                    }
                }
            }
            if let Across::Rows(_) = shape.across {
                let block = NarrowRows { shape, index, lists, own: index.values[number], kings };
                match shape.set_bytes(1) {
                    16 => block.play::<S, u8x16<S>>(&mut maximum),
                    _ => block.play::<S, u8x64<S>>(&mut maximum),
                }
                continue;
            }
            let legal_rows = legal.chunks(64).enumerate().flat_map(
                #[inline(always)]
                |(some, legal)| members(rows_with(legal, kings)).map(move |row| 64 * some + row),
            );
            for row in legal_rows {
                lists.list_of_row(shape, row);
                let [unmoved, own] =
                    [&index.reached, &index.values].map(|at| at[number] + row * shape.row_step);
                let Across::Columns(width) = shape.across else {
                    let steps = shape.king_steps.iter();
                    lists
                        .of_row
                        .extend(steps.map(|it| RowMove { start: unmoved.wrapping_add(it.start), ..*it }));
                    maximum.across_kings(&lists.of_row, &lists.ended, own);
                    continue;
                };
                let (by_officers, ended) = (&lists.of_row, &lists.ended);
                let moves = RowMoves { by_officers, kings: legal[row], offsets: &index.kings, ended, step };
                match width {
                    16 => maximum.across_columns::<u8x16<S>>(&moves, own),
                    _ if width % 64 != 0 => maximum.across_columns::<u8x32<S>>(&moves, own),
                    _ => maximum.across_columns::<u8x64<S>>(&moves, own),
                }
            }
        }
    }
}

/// The blocks of one set of officers, if a vector holds several of their rows.
struct NarrowRows<'a> {
    shape: &'a GroupShape<'a>,
    index: &'a GroupIndex,
    lists: &'a MoveLists,
    /// Where the set's values begin, and the squares of the king that have any.
    own: usize,
    kings: u64,
}

impl NarrowRows<'_> {
    /// Makes each move in all rows at once, legal or not.
    #[inline(always)]
    fn play<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>>(&self, maximum: &mut Maximum<S>) {
        let NarrowRows { shape, index, lists, own, kings } = *self;
        for &OpenMove { after, reordering, movement } in &lists.open {
            let shuffles = &shape.shuffles[reordering][movement];
            for offset in members(kings & !after.blocked_by).map(|king| index.kings[king]) {
                maximum.raise_shuffled::<V>(own + offset, after.start + offset, shuffles);
            }
        }
        for king in members(kings) {
            let start = own + index.kings[king];
            maximum.across_rows::<V>(
                start..start + shape.set_bytes(1),
                &lists.ended[king * shape.ended_bytes..],
            );
        }
    }
}

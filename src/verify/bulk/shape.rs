//! What all groups of some tables have in common: how their arrays are laid out, and what moves do to labels.

use super::move_shuffles::{MoveShuffle, move_shuffles};
use super::reference::board::Movement;
use super::reference::labels::{ReferenceLabels, type_bits};
use super::reference::order::ReferenceOrder;
use super::reference::sets::{binomial, subsets_of};

/// The bytes of the longest vector. So many zeros come before and after the values of an array.
pub(super) const MARGIN: usize = 64;

/// What the bytes of a vector are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Across {
    /// The columns of a row, which is padded to this many.
    Columns(usize),
    /// Several rows, which are padded to 1 or 4 columns.
    Rows(usize),
    /// The squares of the mover's king. They fill a vector better on a large board with few columns.
    Kings,
}

/// A move from a row, whatever the square of the mover's king.
#[derive(Clone, Copy)]
pub(super) struct RowMove {
    /// Where the row after it begins, but for the king's part.
    pub(super) start: usize,
    /// The squares of the king on which it cannot be made. Where it ends does not count: a position with
    /// two men on one square is in no page, and so zero.
    pub(super) blocked_by: u64,
}

pub(super) struct GroupShape<'a> {
    pub(super) order: ReferenceOrder<'a>,
    /// For each side, all sets of squares for its officers, by their numbers.
    pub(super) sets: [Vec<u64>; 2],
    pub(super) across: Across,
    /// How far apart neighbouring rows are in an array, and neighbouring columns.
    pub(super) row_step: usize,
    pub(super) column_step: usize,
    /// Where each row is once an officer has moved: by the row, his number before the move and his number after it.
    pub(super) moved_rows: Vec<usize>,
    /// [`Across::Rows`], those of each move: by the same two numbers, and by [`Movement`].
    pub(super) shuffles: Vec<[Vec<MoveShuffle>; 3]>,
    /// Whether any of the mover's officers has each possible [`Movement`].
    pub(super) has_movement: [bool; 3],
    /// For each waiting officer and each possible [`Movement`], a row with all ones where he has it. A narrow one is
    /// repeated until it has [`GroupShape::ended_bytes`].
    pub(super) able_columns: Vec<u8>,
    /// The bytes for the values that a row has if there is no move: one or more whole vectors.
    pub(super) ended_bytes: usize,
    /// The king's eight moves as shifts of a vector [`Across::Kings`]. Their starts wrap around.
    pub(super) king_steps: Vec<RowMove>,
}

impl<'a> GroupShape<'a> {
    pub(super) fn new(order: ReferenceOrder<'a>) -> GroupShape<'a> {
        let [movers, waiting] = &order.labels;
        let (across, row_step, column_step) = match waiting.len() {
            columns @ ..8 if order.board.area() > 16 => (Across::Kings, columns * MARGIN, MARGIN),
            1 => (Across::Rows(1), 1, 1),
            2..=4 => (Across::Rows(4), 4, 1),
            5..=16 => (Across::Columns(16), 16, 1),
            columns => (Across::Columns(columns.next_multiple_of(32)), columns.next_multiple_of(32), 1),
        };
        let officers = movers.officers;
        let moves = (0..officers).flat_map(|before| (0..officers).map(move |after| (before, after)));
        let moved_rows = movers.list.iter().flat_map(|&label| {
            moves.clone().map(move |(before, after)| moved_row(movers, label, before, after) * row_step)
        });
        let moved_rows = Vec::from_iter(moved_rows);
        let shuffles =
            (0..if matches!(across, Across::Rows(_)) { officers * officers } else { 0 }).map(|number| {
                let moved = |row: usize| moved_rows[row * officers * officers + number];
                Movement::POSSIBLE
                    .map(|movement| move_shuffles(movers, row_step, (number / officers, movement), moved))
            });
        let ended_bytes = if row_step < 16 { MARGIN } else { row_step };
        let has = |movement: Movement| {
            movers
                .list
                .iter()
                .any(|&label| (0..officers).any(|officer| movement.suits(type_bits(label, officer))))
        };
        let mut able_columns = Vec::new();
        for officer in 0..waiting.officers {
            for movement in Movement::POSSIBLE {
                let is_able = |lane: usize| {
                    waiting
                        .list
                        .get(lane % row_step)
                        .is_some_and(|&label| movement.suits(type_bits(label, officer)))
                };
                able_columns.extend((0..ended_bytes).map(|lane| if is_able(lane) { u8::MAX } else { 0 }));
            }
        }
        let (board, files) = (order.board, order.board.files as isize);
        let king_step = |(right, up): (isize, isize)| {
            let start = (right + up * files) as usize;
            let is_on_board = |&from: &usize| {
                (0..files).contains(&(from as isize % files + right))
                    && from.wrapping_add(start) < board.area()
            };
            RowMove {
                start,
                blocked_by: !(0..board.area()).filter(is_on_board).map(|from| 1 << from).sum::<u64>(),
            }
        };
        let directions = (-1..=1).flat_map(|right| (-1..=1).map(move |up| (right, up)));
        GroupShape {
            king_steps: directions.filter(|&direction| direction != (0, 0)).map(king_step).collect(),
            sets: [movers, waiting].map(|labels| subsets_of(order.board.all(), labels.officers).collect()),
            shuffles: shuffles.collect(),
            moved_rows,
            ended_bytes,
            has_movement: Movement::POSSIBLE.map(has),
            able_columns,
            across,
            row_step,
            column_step,
            order,
        }
    }

    /// The positions of a geometry, legal or not.
    #[inline(always)]
    pub(super) fn block_values(&self) -> usize {
        self.order.labels[0].len() * self.order.labels[1].len()
    }

    /// The bytes of all rows of one set of officers, if the king has so many squares.
    #[inline(always)]
    pub(super) fn set_bytes(&self, kings: usize) -> usize {
        let rows = self.order.labels[0].len() * self.row_step;
        match self.across {
            Across::Kings => rows,
            Across::Columns(_) => kings * rows,
            Across::Rows(_) => kings * rows.next_multiple_of(if rows <= 16 { 16 } else { MARGIN }),
        }
    }

    /// The bytes of its own lists.
    pub(super) fn bytes(&self) -> usize {
        let shuffles = self.shuffles.iter().flatten().map(|shuffles| size_of_val(&**shuffles)).sum::<usize>();
        shuffles + size_of_val(&*self.moved_rows) + size_of_val(&*self.sets[0]) + size_of_val(&*self.sets[1])
    }

    /// The most bytes that a thread needs for a group, if its blocks have no more labels than this.
    pub(super) fn group_bytes(&self, labels: usize) -> usize {
        let ReferenceOrder { board, labels: [movers, waiting], pawns, .. } = &self.order;
        let victims = waiting.officers + pawns[1];
        let free = board.area() - 1 - pawns[0] - victims;
        let quiet = binomial(free, movers.officers);
        let capturing = movers.officers.checked_sub(1).map_or(0, |rest| victims * binomial(free, rest));
        // Even in a corner, the waiting king keeps the other off four squares.
        let arrays = (2 * quiet + capturing + 1) * self.set_bytes(board.area().saturating_sub(4));
        let lists = size_of::<u64>() * (quiet * (movers.len() + 1) + 2 * self.sets[0].len() + labels);
        arrays + lists
    }
}

/// The place of a label once an officer has moved past some others.
fn moved_row(labels: &ReferenceLabels, label: u32, before: usize, after: usize) -> usize {
    let lower = |label: u64, officer: usize| label & ((1 << (2 * officer)) - 1);
    let (bits, label) = (type_bits(label, before) as u64, u64::from(label));
    let rest = lower(label, before) | label >> (2 * before + 2) << (2 * before);
    let moved = lower(rest, after) | (rest >> (2 * after) << 2 | bits) << (2 * after);
    labels.place(moved as u32).expect("an army has its officers in every order")
}

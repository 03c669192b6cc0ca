//! The values that the positions of one group must have.
//!
//! A byte is a position's value as the side that has moved there sees it, and zero if that move was
//! illegal. So the best move has the greatest.
//!
//! | File | Job |
//! |---|---|
//! | [`memo`], [`relabel`] | Matching a block's labels with the group's |
//! | [`unpack`] | Laying the blocks out |
//! | [`moves`] | The moves of the king and the officers |
//! | [`maximum`] | The best move of each position, in vectors |

mod maximum;
mod memo;
mod moves;
pub(super) mod relabel;
mod unpack;

use std::ops::{Deref, DerefMut};

use super::batch::KingSquares;
use super::delivery::Mail;
use super::reference::blocks::{FrameBlocks, ReferenceBlock};
use super::reference::board::ReferenceBoard;
use super::reference::entry::EntryMen;
use super::reference::labels::{WORD_LABELS, type_bits};
use super::reference::sets::{MOST_MEN, members, number_of};
use super::shape::{Across, GroupShape, MARGIN};
use super::transition::{DoubleSteps, Purpose, can_be_taken};
use crate::Result;
use crate::format::code::{self, DRAW};
use crate::processor::{Processor, vectorised};
pub(super) use maximum::load;
use relabel::{NO_LABEL, Relabeller};

/// Among [`ReferenceGroup::values`], tells a stalemate from other draws.
pub(super) const STALEMATE: u8 = 0;

/// The men that the positions of a group share.
#[derive(Clone, Copy)]
pub(super) struct FixedMen {
    pub(super) pawns: [u64; 2],
    pub(super) kings: KingSquares,
    /// The waiting officers.
    pub(super) officers: u64,
}

impl FixedMen {
    /// The squares that the mover cannot go to.
    fn barred(&self) -> u64 {
        self.pawns[0] | 1 << self.kings.waiting
    }

    /// The squares on which he captures.
    fn victims(&self) -> u64 {
        self.pawns[1] | self.officers
    }

    /// The squares that his king has in the group.
    pub(super) fn king_squares(&self) -> u64 {
        self.kings.movers & !self.officers
    }

    /// Those that he may have before or after a move.
    fn king_range(&self, board: &ReferenceBoard) -> u64 {
        let KingSquares { waiting, movers } = self.kings;
        (movers | board.around_any(movers)) & board.apart_from(waiting) & !self.pawns[0]
    }
}

/// Bytes that begin on a line of the processor's cache.
#[derive(Default)]
pub(super) struct GroupArray {
    bytes: Vec<u8>,
    start: usize,
}

impl GroupArray {
    /// Makes it so many zeros.
    fn reset(&mut self, length: usize) {
        self.bytes.clear();
        self.bytes.reserve_exact(length + MARGIN);
        self.start = self.bytes.as_ptr().addr().wrapping_neg() % MARGIN;
        self.bytes.resize(self.start + length, 0);
    }
}

impl Deref for GroupArray {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

impl DerefMut for GroupArray {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }
}

/// Where the rows of a geometry begin in each array of a group.
pub(super) struct GroupIndex {
    /// By the number of the set of the mover's officers.
    reached: Vec<usize>,
    values: Vec<usize>,
    /// What the square of his king adds to that.
    kings: [usize; 64],
}

impl GroupIndex {
    /// The start of a geometry in [`ReferenceGroup::values`].
    #[inline(always)]
    pub(super) fn of(&self, set: usize, king: usize) -> usize {
        self.values[set] + self.kings[king % 64]
    }
}

/// One thread's group.
pub(super) struct ReferenceGroup {
    pub(super) men: FixedMen,
    /// The numbers of the sets that the mover's officers have in it.
    pub(super) sets: Vec<usize>,
    /// For each of those and each label of his, the squares of his king on which he gives no check.
    pub(super) legal: Vec<u64>,
    pub(super) index: GroupIndex,
    /// The positions after a move of the king or an officer. One who has captured shares his victim's square.
    reached: GroupArray,
    /// The best move of a pawn from each position, and in the end its value. Only the legal rows count.
    pub(super) values: GroupArray,
    pub(super) relabeller: Relabeller,
    row_starts: Vec<usize>,
    scratch: moves::MoveLists,
}

impl Default for ReferenceGroup {
    fn default() -> ReferenceGroup {
        ReferenceGroup {
            men: FixedMen { pawns: [0; 2], kings: KingSquares { waiting: 0, movers: 0 }, officers: 0 },
            sets: Vec::new(),
            legal: Vec::new(),
            index: GroupIndex { reached: Vec::new(), values: Vec::new(), kings: [0; 64] },
            reached: GroupArray::default(),
            values: GroupArray::default(),
            relabeller: Relabeller::default(),
            row_starts: Vec::new(),
            scratch: moves::MoveLists::default(),
        }
    }
}

impl ReferenceGroup {
    /// Becomes the group that some mail is for, if there is one, with the values that its moves give or else with
    /// the stored ones.
    pub(super) fn evaluate(&mut self, shape: &GroupShape, mail: Mail, by_moves: bool) -> Result<bool> {
        let batch = mail.itinerary.batch;
        let men = FixedMen {
            pawns: batch.pawns,
            kings: batch.kings[mail.slot],
            officers: shape.sets[1][mail.group],
        };
        if men.officers & (men.barred() | men.pawns[1]) != 0 || men.king_squares() == 0 {
            return Ok(false);
        }
        self.men = men;
        let (reached, values) = vectorised!(Processor::chosen(), |_| self.lay_out(shape));
        self.values.reset(values);
        if by_moves {
            self.reached.reset(reached);
            for purpose in [Purpose::Reached, Purpose::ReachedByPawn] {
                vectorised!(Processor::chosen(), |simd| self.unpack(simd, shape, mail, purpose));
            }
            if can_be_taken(shape.order.board, &shape.order.tables, men.pawns) {
                self.raise_to_double_steps(shape, mail.itinerary.supplies.double_steps)?;
            }
            vectorised!(Processor::chosen(), |simd| self.play(simd, shape));
        } else {
            vectorised!(Processor::chosen(), |_| self.copy_stored(shape, mail));
        }
        Ok(true)
    }

    /// Adds the double steps to the pawns' other moves, one position at a time.
    fn raise_to_double_steps(&mut self, shape: &GroupShape, double_steps: &DoubleSteps) -> Result<()> {
        let (men, tables, [rows, columns]) = (self.men, &shape.order.tables, &shape.order.labels);
        for (&set, legal) in self.sets.iter().zip(self.legal.chunks(rows.len())) {
            for (row, king) in
                (0..rows.len()).flat_map(|row| members(legal[row]).map(move |king| (row, king)))
            {
                let (kings, officers) = ([king, men.kings.waiting], [shape.sets[0][set], men.officers]);
                for (column, &label) in columns.list.iter().enumerate() {
                    let entry =
                        EntryMen { pawns: men.pawns, kings, officers, labels: [rows.list[row], label] };
                    let after = double_steps(&entry.position(tables.rules))?;
                    let best = &mut self.values
                        [self.index.of(set, king) + row * shape.row_step + column * shape.column_step];
                    *best = after.map_or(0, |after| code::byte(tables.metric, after)).max(*best);
                }
            }
        }
        Ok(())
    }

    /// Fills the index and the lists, and gives the lengths of both arrays.
    #[inline(always)]
    fn lay_out(&mut self, shape: &GroupShape) -> (usize, usize) {
        let (men, index) = (self.men, &mut self.index);
        // Only the squares that the king has before a move are needed in every set, so they come first.
        let (before, moved) = (men.king_squares(), men.king_range(shape.order.board) & !men.king_squares());
        for (slot, king) in members(before).chain(members(moved)).enumerate() {
            index.kings[king] = if shape.across == Across::Kings { king } else { shape.set_bytes(slot) };
        }
        let [short, long] =
            [before, before | moved].map(|kings| shape.set_bytes(kings.count_ones() as usize));
        index.reached.resize(shape.sets[0].len(), 0);
        index.values.resize(shape.sets[0].len(), 0);
        self.sets.clear();
        self.legal.clear();
        // A move that cannot be made reads the row of zeros at the start.
        let (mut reached, mut values) = (shape.row_step.next_multiple_of(MARGIN) + MARGIN, 0);
        for (number, &set) in shape.sets[0].iter().enumerate() {
            let captures = (set & men.victims()).count_ones();
            if set & men.barred() != 0 || captures > 1 {
                continue;
            }
            index.reached[number] = reached;
            reached += if captures == 0 { long } else { short };
            if captures == 0 && before & !set != 0 {
                index.values[number] = values;
                values += short;
                self.sets.push(number);
                list_legal(shape, &men, set, &mut self.legal);
            }
        }
        (reached + 2 * MARGIN, values + MARGIN)
    }

    #[inline(always)]
    fn copy_stored(&mut self, shape: &GroupShape, mail: Mail) {
        let values = &mut *self.values;
        mail.each_entry(Purpose::Stored, |entry| {
            values[self.index.of(entry.set(), entry.king()) + entry.offset()] = entry.value();
        });
        mail.each_parcel(
            Purpose::Stored,
            #[inline(always)]
            |parcel| {
                let officers = [shape.sets[0][parcel.set], self.men.officers];
                let labels = self.relabeller.get(&shape.order, parcel, officers, 0);
                let start = self.index.of(parcel.set, parcel.route.king.into());
                parcel.each_row(|label, from| {
                    debug_assert_ne!(labels.rows[label], NO_LABEL, "only wanted rows are delivered");
                    let row = &mut values[start + labels.rows[label] as usize * shape.row_step..];
                    for (column, &theirs) in labels.columns.iter().enumerate() {
                        row[column * shape.column_step] = parcel.bytes[from + theirs as usize];
                    }
                });
            },
        );
    }

    /// Visits each square of the mover's king, with its geometries and their values as a page would have them.
    pub(super) fn each_frame(&self, shape: &GroupShape, mut visit: impl FnMut(usize, &FrameBlocks, &[u8])) {
        let [movers, waiting] = &shape.order.labels;
        let (mut blocks, mut bytes, group) =
            (FrameBlocks::default(), Vec::new(), number_of(self.men.officers));
        for king in members(self.men.king_squares()) {
            for (&set, legal) in self.sets.iter().zip(self.legal.chunks(movers.len())) {
                let (start, first_word) = (bytes.len(), blocks.rows.len());
                for row in (0..movers.len()).filter(|&row| legal[row] >> king & 1 != 0) {
                    blocks.rows.resize(first_word + movers.all.len(), 0);
                    blocks.rows[first_word + row / WORD_LABELS] |= 1 << (row % WORD_LABELS);
                    let values = &self.values[self.index.of(set, king) + row * shape.row_step..];
                    bytes.extend(
                        (0..waiting.len()).map(|column| stored_byte(values[column * shape.column_step])),
                    );
                }
                if bytes.len() > start {
                    let officers = [shape.sets[0][set], self.men.officers];
                    blocks.list.push(ReferenceBlock {
                        officers,
                        numbers: [set, group],
                        start,
                        end: bytes.len(),
                    });
                }
            }
            visit(king, &blocks, &bytes);
            blocks.clear();
            bytes.clear();
        }
    }
}

/// Adds a set's part of [`ReferenceGroup::legal`].
#[inline(always)]
fn list_legal(shape: &GroupShape, men: &FixedMen, set: u64, legal: &mut Vec<u64>) {
    let (labels, to_king) = (&shape.order.labels[0], &shape.order.board.passages[men.kings.waiting]);
    // For each officer and each type of his: where the king must stand, which is in his way if he would give check.
    let mut shields = [[u64::MAX; 4]; MOST_MEN];
    for (shields, square) in shields.iter_mut().zip(members(set)) {
        let movement = to_king[square].among(set | men.barred() | men.victims());
        *shields =
            std::array::from_fn(|bits| if movement.suits(bits) { to_king[square].between } else { !0 });
    }
    let start = legal.len();
    legal.resize(start + labels.len(), men.king_squares() & !set);
    for (officer, shields) in shields[..labels.officers].iter().enumerate() {
        if *shields != [u64::MAX; 4] {
            for (kings, &label) in legal[start..].iter_mut().zip(&labels.list) {
                *kings &= shields[type_bits(label, officer)];
            }
        }
    }
}

/// Which of up to 64 rows of [`ReferenceGroup::legal`] have the king on any of some squares. A loop over this set
/// spares a branch for each row that no processor could predict.
#[inline(always)]
pub(super) fn rows_with(legal: &[u64], kings: u64) -> u64 {
    let mut rows = 0;
    for (row, &squares) in legal.iter().enumerate() {
        rows |= u64::from(squares & kings != 0) << row;
    }
    rows
}

/// The byte of one of [`ReferenceGroup::values`].
#[inline(always)]
pub(super) fn stored_byte(value: u8) -> u8 {
    if value == STALEMATE { DRAW } else { value }
}

//! Comparing the values that a group must have with the stored ones.

mod row_check;

use std::collections::BTreeMap;

use fearless_simd::Simd;

use super::delivery::Mail;
use super::delivery::parcels::Parcel;
use super::group::{FixedMen, ReferenceGroup, STALEMATE, stored_byte};
use super::reference::board::ReferenceBoard;
use super::reference::entry::EntryMen;
use super::shape::GroupShape;
use super::transition::Purpose;
use crate::Evaluation;
use crate::error::WrongValue;
use crate::format::code;
use crate::processor::{Processor, vectorised};
use crate::verify::findings::Findings;
use row_check::RowCheck;

/// Orders entries as their file does: by placement, pair of kings, cell, colouring, row and column.
type FilePlace = [u64; 6];

/// How many values of a table are wrong, and the first few.
#[derive(Default)]
struct WrongValues {
    count: u64,
    first: BTreeMap<FilePlace, WrongValue>,
}

impl WrongValues {
    fn add(&mut self, place: FilePlace, example: impl FnOnce() -> WrongValue) {
        if self.first.len() < Findings::MOST_EXAMPLES
            || self.first.last_key_value().is_some_and(|(last, _)| place < *last)
        {
            self.first.insert(place, example());
        }
        if self.first.len() > Findings::MOST_EXAMPLES {
            self.first.pop_last();
        }
    }
}

/// An entry of a group whose value does not follow from its moves.
struct WrongEntry {
    /// The number of the set of the mover's officers, and the square of his king.
    set: usize,
    king: usize,
    /// Its row and its column.
    places: [usize; 2],
    stored: u8,
    expected: u8,
}

/// The wrong values that one thread has found.
pub(super) struct Mismatches<'a> {
    shape: &'a GroupShape<'a>,
    by_table: BTreeMap<usize, WrongValues>,
    rows: RowCheck,
}

impl<'a> Mismatches<'a> {
    pub(super) fn new(shape: &'a GroupShape) -> Mismatches<'a> {
        let rows = RowCheck::new(shape.order.labels[1].len());
        Mismatches { shape, by_table: BTreeMap::new(), rows }
    }

    /// Notes each stored value of a group that is not the expected one.
    pub(super) fn compare(&mut self, group: &mut ReferenceGroup, mail: Mail) {
        let (shape, values) = (self.shape, &*group.values);
        mail.each_entry(Purpose::Stored, |entry| {
            let (set, king, offset, stored) = (entry.set(), entry.king(), entry.offset(), entry.value());
            let expected = stored_byte(values[group.index.of(set, king) + offset]);
            if expected != stored {
                let places = [offset / shape.row_step, offset % shape.row_step / shape.column_step];
                self.note(&group.men, WrongEntry { set, king, places, stored, expected });
            }
        });
        vectorised!(Processor::chosen(), |simd| mail.each_parcel(
            Purpose::Stored,
            #[inline(always)]
            |parcel| self.compare_parcel(simd, group, parcel),
        ));
    }

    #[inline(always)]
    fn compare_parcel<S: Simd>(&mut self, simd: S, group: &mut ReferenceGroup, parcel: &Parcel) {
        let (shape, set, king) = (self.shape, parcel.set, parcel.route.king.into());
        let labels = group.relabeller.get(&shape.order, parcel, [shape.sets[0][set], group.men.officers], 0);
        let block = &group.values[group.index.of(set, king)..];
        let is_in_one_piece = shape.column_step == 1;
        if is_in_one_piece {
            self.rows.prepare::<S>(&labels);
        }
        parcel.each_row(
            #[inline(always)]
            |label, start| {
                let row = labels.rows[label] as usize;
                let (values, bytes) = (&block[row * shape.row_step..], &parcel.bytes[start..]);
                if is_in_one_piece && self.rows.holds(simd, &labels, values, bytes) {
                    return;
                }
                for (column, &theirs) in labels.columns.iter().enumerate() {
                    let (value, stored) = (values[column * shape.column_step], bytes[theirs as usize]);
                    if value != stored || value == STALEMATE {
                        let expected = stored_byte(value);
                        if expected != stored {
                            self.note(
                                &group.men,
                                WrongEntry { set, king, places: [row, column], stored, expected },
                            );
                        }
                    }
                }
            },
        );
    }

    #[cold]
    fn note(&mut self, men: &FixedMen, entry: WrongEntry) {
        let (order, kings) = (&self.shape.order, [entry.king, men.kings.waiting]);
        let officers = [self.shape.sets[0][entry.set], men.officers];
        let labels = [0, 1].map(|side| order.labels[side].list[entry.places[side]]);
        let (symmetry, pair) = order.turning(kings, 0);
        let stored =
            EntryMen { pawns: men.pawns, kings, officers, labels }.turned(&order.board.images[symmetry]);
        let (cell, whites) = (stored.officers[0] | stored.officers[1], stored.officers[order.white]);
        let [row, column] = stored.labels.map(u64::from);
        let place = [order.placement(stored.pawns) as u64, pair as u64, cell, whites, row, column];
        let example = || {
            let read = |byte| Evaluation::of(order.tables.metric, code::value(order.tables.metric, byte));
            let upright = stored.turned(&order.board.images[order.white * ReferenceBoard::FLIP]);
            WrongValue {
                position: upright.position(order.tables.rules),
                stored: (entry.stored != 0).then(|| read(entry.stored)),
                right: read(entry.expected),
            }
        };
        let [mover, other] = [0, 1].map(|side| order.labels[side].armies[entry.places[side]]);
        let wrong = self.by_table.entry(mover * order.tables.others.len() + other).or_default();
        wrong.count += 1;
        wrong.add(place, example);
    }

    pub(super) fn merge(mut self, other: Mismatches) -> Mismatches<'a> {
        for (table, theirs) in other.by_table {
            let ours = self.by_table.entry(table).or_default();
            ours.count += theirs.count;
            theirs.first.into_iter().for_each(|(place, example)| ours.add(place, || example));
        }
        self
    }

    /// Adds them to the findings of all tables. A mate that is too long means nothing beside wrong values.
    pub(super) fn add_to(self, findings: &mut [Findings]) {
        for (table, WrongValues { count, first }) in self.by_table {
            let found = &mut findings[table];
            (found.wrong, found.examples, found.too_long) = (count, first.into_values().collect(), None);
        }
    }
}

//! Comparing the values that a group must have with the stored ones.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::batch::Itinerary;
use super::group::shape::GroupShape;
use super::group::{ReferenceGroup, STALEMATE, stored_byte};
use super::inbox::{Mail, Parcel};
use super::reference::board::ReferenceBoard;
use super::reference::labels::{TYPES, type_bits};
use super::reference::sets::{image_of, members};
use super::transition::Purpose;
use crate::chess::SquareSet;
use crate::error::WrongValue;
use crate::format::code::{self, DRAW};
use crate::processor::{Processor, vectorised};
use crate::verify::findings::Findings;
use crate::{Color, Evaluation, Position, Role, Value};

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

/// An entry of a parcel whose value does not follow from its moves.
struct WrongEntry {
    /// The places of its labels in the parcel's supply, and in the group.
    stored_at: [usize; 2],
    expected_at: [usize; 2],
    stored: u8,
    expected: u8,
}

/// The wrong values that one thread has found.
pub(super) struct Mismatches<'a> {
    shape: &'a GroupShape<'a>,
    /// The byte that is stored for a checkmate.
    checkmated: u8,
    by_table: BTreeMap<usize, WrongValues>,
}

impl<'a> Mismatches<'a> {
    pub(super) fn new(shape: &'a GroupShape) -> Mismatches<'a> {
        let metric = shape.order.tables.metric;
        let checkmated = code::byte(metric, metric.kept(Value::Loss(0)));
        Mismatches { shape, checkmated, by_table: BTreeMap::new() }
    }

    /// Notes each stored value of a group that is not the expected one.
    pub(super) fn compare(&mut self, group: &mut ReferenceGroup, mail: Mail) {
        vectorised!(Processor::chosen(), |simd| mail.each(
            Purpose::Stored,
            #[inline(always)]
            |parcel| self.compare_parcel(simd, group, mail.itinerary, parcel),
        ));
    }

    #[inline(always)]
    fn compare_parcel<S: Simd>(
        &mut self,
        simd: S,
        group: &mut ReferenceGroup,
        itinerary: &Itinerary,
        parcel: &Parcel,
    ) {
        let (shape, checkmated) = (self.shape, self.checkmated);
        let officers = [shape.sets[0][parcel.set], group.men.officers];
        let labels = group.relabeller.get(&shape.order.labels, parcel, officers, 0);
        let block = &group.values[group.index.of(parcel.set, parcel.route.king.into())..];
        let are_alike = labels.keeps_columns && shape.column_step == 1;
        parcel.each_row(
            #[inline(always)]
            |label, start| {
                let row = labels.rows[label] as usize;
                let (values, bytes) = (&block[row * shape.row_step..], &parcel.bytes[start..]);
                if are_alike && agree(simd, values, bytes, labels.columns.len(), checkmated) {
                    return;
                }
                for (column, &theirs) in labels.columns.iter().enumerate() {
                    let expected = stored_byte(values[column * shape.column_step]).min(checkmated);
                    let stored = bytes[theirs as usize];
                    if expected != stored {
                        let (stored_at, expected_at) = ([label, theirs as usize], [row, column]);
                        self.note(
                            itinerary,
                            parcel,
                            officers,
                            WrongEntry { stored_at, expected_at, stored, expected },
                        );
                    }
                }
            },
        );
    }

    #[cold]
    fn note(&mut self, itinerary: &Itinerary, parcel: &Parcel, officers: [u64; 2], entry: WrongEntry) {
        let (order, route) = (&self.shape.order, parcel.route);
        let officers = officers.map(|set| image_of(set, &order.board.images[usize::from(route.symmetry)]));
        let [row, column] = entry.stored_at.map(|place| place as u64);
        let place = [
            route.placement as u64,
            route.pair.into(),
            officers[0] | officers[1],
            officers[order.white],
            row,
            column,
        ];
        let example = || {
            let read = |byte| Evaluation::of(order.tables.metric, code::value(order.tables.metric, byte));
            WrongValue {
                position: position(itinerary, parcel, officers, entry.stored_at),
                stored: (entry.stored != 0).then(|| read(entry.stored)),
                right: read(entry.expected),
            }
        };
        let [mover, other] = [0, 1].map(|side| order.labels[side].armies[entry.expected_at[side]]);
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

/// Whether so many values are stored as they should be. Both slices go on for a vector beyond them.
#[inline(always)]
fn agree<S: Simd>(simd: S, values: &[u8], stored: &[u8], count: usize, checkmated: u8) -> bool {
    let (mut differences, mut start) = (0, 0);
    while start < count {
        let values = u8x16::from_slice(simd, &values[start..start + 16]);
        let expected = values.simd_eq(STALEMATE).select(u8x16::splat(simd, DRAW), values).min(checkmated);
        let differ = expected.simd_ne(u8x16::from_slice(simd, &stored[start..start + 16])).to_bitmask();
        differences |= differ & ((1 << (count - start).min(16)) - 1);
        start += 16;
    }
    differences == 0
}

/// The position with some stored officers and labels of a parcel, with White to move.
fn position(itinerary: &Itinerary, parcel: &Parcel, officers: [u64; 2], labels: [usize; 2]) -> Position {
    let order = &parcel.supply.order;
    let (pawns, kings) = (itinerary.pawns_of(parcel.route), itinerary.kings_of(parcel.route));
    let images = &order.board.images[order.white * ReferenceBoard::FLIP];
    let (mut by_color, mut by_role) = ([0; 2], [0; 6]);
    for side in 0..2 {
        let label = order.labels[side].list[labels[side]];
        let officers =
            members(officers[side]).enumerate().map(|(at, square)| (square, TYPES[type_bits(label, at)]));
        let pawns = members(pawns[side]).map(|square| (square, Role::Pawn));
        for (square, role) in officers.chain(pawns).chain([(kings[side], Role::King)]) {
            by_color[side] |= 1 << images[square];
            by_role[role as usize] |= 1 << images[square];
        }
    }
    Position::from_legal_sets(
        order.tables.board,
        by_color.map(SquareSet::from_bits),
        by_role.map(SquareSet::from_bits),
        Color::White,
    )
}

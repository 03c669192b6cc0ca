//! Matching a group's labels with those of a block, whose officers may be others or in another order.

use super::super::delivery::parcels::Parcel;
use super::super::reference::labels::{ReferenceLabels, TYPES, has_label, type_bits};
use super::super::reference::order::ReferenceOrder;
use super::super::reference::sets::{count_below, image_of, members};
use super::super::supply::Supply;
use super::memo::{Memo, MemoKey};

/// In place of a label's place: there is no such label, or it is not wanted.
pub(in crate::verify::bulk) const NO_LABEL: u32 = u32::MAX;
/// In place of an officer's number in a block: he has been captured.
const GONE: u64 = 15;

/// How the labels of a block and of a group correspond.
pub(in crate::verify::bulk) struct Relabelling<'a> {
    /// For each of the block's labels of the group's mover, the group's row.
    pub(in crate::verify::bulk) rows: &'a [u32],
    /// For each of the group's columns, the block's label of the waiting side.
    pub(in crate::verify::bulk) columns: &'a [u32],
    /// Whether each column has that with its own place.
    pub(in crate::verify::bulk) keeps_columns: bool,
}

/// Where a list begins in [`Relabeller::places`], and whether it counts up from 0.
type PlaceList = (usize, bool);

/// One thread's relabellings, each worked out once.
#[derive(Default)]
pub(in crate::verify::bulk) struct Relabeller {
    /// For each side, by the supply and the numbers that the group's officers have in its blocks.
    known: [Memo<PlaceList>; 2],
    places: Vec<u32>,
    /// Parcels come in runs from one frame, so the columns seldom change. These are the latest, by their supply
    /// and symmetry, the waiting officers and the captured one.
    latest: Option<([u64; 3], PlaceList)>,
}

impl Relabeller {
    /// It starts afresh once its lists have so many places.
    const MOST_PLACES: usize = 1 << 19;

    /// What it takes at most, if blocks have no more labels than this. Growing lists hold up to twice their need.
    pub(in crate::verify::bulk) fn bytes(labels: usize) -> usize {
        2 * size_of::<u32>() * (Relabeller::MOST_PLACES.min(labels << 10) + 2 * labels)
    }

    /// That of a parcel in a group with this order and, before the move, these officers.
    #[inline(always)]
    pub(in crate::verify::bulk) fn get(
        &mut self,
        order: &ReferenceOrder,
        parcel: &Parcel,
        officers: [u64; 2],
        captured: u64,
    ) -> Relabelling<'_> {
        if self.places.len() > Relabeller::MOST_PLACES {
            *self = Relabeller::default();
        }
        let (&Parcel { supply, transition, route, .. }, labels) = (parcel, &order.labels);
        let (images, mover) = (&supply.order.board.images[usize::from(route.symmetry)], transition.mover());
        let case = [(supply.id as u64) << 8 | u64::from(route.symmetry), officers[1], captured];
        let (columns, keeps_columns) = match self.latest {
            Some((latest, list))
                if (latest[0] ^ case[0]) | (latest[1] ^ case[1]) | (latest[2] ^ case[2]) == 0 =>
            {
                list
            }
            _ => {
                let key = (supply.id, numbers(officers[1], officers[1] ^ captured, images));
                let list = self.known[1].get(key);
                let list = list.unwrap_or_else(|| self.list_columns(key, &labels[1], supply, 1 - mover));
                self.latest.insert((case, list)).1
            }
        };
        let key = (supply.id, numbers(officers[0], officers[0] | transition.promoted(), images));
        let rows = match self.known[0].get(key) {
            Some(list) => list.0,
            None => self.list_rows(key, order, supply, mover).0,
        };
        Relabelling {
            rows: &self.places[rows..][..supply.sent(mover).len()],
            columns: &self.places[columns..][..labels[1].len()],
            keeps_columns,
        }
    }

    #[cold]
    fn list_rows(&mut self, key: MemoKey, order: &ReferenceOrder, supply: &Supply, side: usize) -> PlaceList {
        let (ours, promotions) = (&order.labels[0], order.tables.promotions());
        let is_new = |number| (0..ours.officers).all(|officer| number_in(key.1, officer) != number as u64);
        let promoted = (0..supply.sent(side).officers).find(|&number| is_new(number));
        let row = |(place, &label): (usize, &u32)| {
            let bits = |officer| type_bits(label, number_in(key.1, officer) as usize) << (2 * officer);
            let own = (0..ours.officers).map(bits).sum::<usize>() as u32;
            let may_promote = promoted.is_none_or(|new| promotions.contains(TYPES[type_bits(label, new)]));
            ours.place(own).filter(|_| may_promote && (side == 1 || has_label(&supply.wanted[0], place)))
        };
        self.add(0, key, supply.sent(side).list.iter().enumerate().map(row))
    }

    #[cold]
    fn list_columns(
        &mut self,
        key: MemoKey,
        ours: &ReferenceLabels,
        supply: &Supply,
        side: usize,
    ) -> PlaceList {
        let theirs = |&label: &u32| {
            let officers = (0..ours.officers).filter(|&officer| number_in(key.1, officer) != GONE);
            let bits = officers.map(|officer| type_bits(label, officer) << (2 * number_in(key.1, officer)));
            supply.sent(side).place(bits.sum::<usize>() as u32)
        };
        self.add(1, key, ours.list.iter().map(theirs))
    }

    fn add(&mut self, side: usize, key: MemoKey, places: impl Iterator<Item = Option<usize>>) -> PlaceList {
        let start = self.places.len();
        self.places.extend(places.map(|place| place.map_or(NO_LABEL, |place| place as u32)));
        let list = (start, (0..).zip(&self.places[start..]).all(|(at, &place)| at == place));
        self.known[side].insert(key, list);
        list
    }
}

/// For each officer of one side before a move, four bits with his number in square order after it and a symmetry.
#[inline(always)]
fn numbers(before: u64, after: u64, images: &[u8; 64]) -> u64 {
    let (turned, mut numbers) = (image_of(after, images), 0);
    for (officer, square) in members(before).enumerate() {
        let number = count_below(turned, images[square].into()) as u64;
        numbers |= if after >> square & 1 == 0 { GONE } else { number } << (4 * officer);
    }
    numbers
}

fn number_in(numbers: u64, officer: usize) -> u64 {
    numbers >> (4 * officer) & 15
}

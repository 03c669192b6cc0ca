//! Where each set of officers and each label of a small block is in its group, worked out beforehand.

use rustc_hash::FxHashMap;

use super::reference::labels::{ReferenceLabels, has_label, type_bits};
use super::reference::sets::{count_below, image_of, members, number_of, subsets_of};
use super::supply::Supply;

/// In place of a label's offset. All others are less, even the sum of a row's and a column's.
pub(super) const UNWANTED: u32 = 1 << 16;

/// A set of officers in a supply, as a group has it.
#[derive(Clone, Copy)]
pub(super) struct TurnedSet {
    pub(super) number: u32,
    /// Where those of its labels begin in [`TurnedSets::offsets`].
    pub(super) offsets: u32,
}

/// All sets of one side of a supply, under one symmetry.
pub(super) struct TurnedSets {
    /// By their numbers in the supply.
    pub(super) sets: Vec<TurnedSet>,
    /// For each order that the symmetry gives the officers, and each label: what it adds to a place in the group.
    pub(super) offsets: Vec<u32>,
}

impl TurnedSets {
    /// The group has the labels `ours` for that side, and they are `step` bytes apart.
    pub(super) fn new(
        supply: &Supply,
        side: usize,
        symmetry: usize,
        ours: &ReferenceLabels,
        step: usize,
    ) -> TurnedSets {
        let (board, theirs) = (supply.order.board, &supply.order.labels[side]);
        let (origins, mut offsets, mut known) = (&board.origins[symmetry], Vec::new(), FxHashMap::default());
        let turn = |set: u64| {
            let turned = image_of(set, origins);
            let places = members(set).map(|square| count_below(turned, origins[square].into()));
            let offset = |(at, &label): (usize, &u32)| {
                let bits = places
                    .clone()
                    .enumerate()
                    .map(|(officer, place)| type_bits(label, officer) << (2 * place));
                let place =
                    ours.place(bits.sum::<usize>() as u32).filter(|_| has_label(&supply.wanted[side], at));
                place.map_or(UNWANTED, |place| (place * step) as u32)
            };
            let order = places.clone().fold(0, |order, place| order << 4 | place as u64);
            let start = known.entry(order).or_insert_with(|| {
                offsets.extend(theirs.list.iter().enumerate().map(offset));
                (offsets.len() - theirs.len()) as u32
            });
            TurnedSet { number: number_of(turned) as u32, offsets: *start }
        };
        TurnedSets { sets: subsets_of(board.all(), theirs.officers).map(turn).collect(), offsets }
    }
}

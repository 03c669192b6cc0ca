//! What a move does to the order of the officers, which is all that decides its lanes.

use crate::index::subsets::below;
use crate::index::{Label, MoveKind};

/// A list of places in square order, four bits each from the low end.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(u64);

impl Permutation {
    /// In place of an officer's place: a pawn that has just been promoted.
    pub(crate) const PROMOTED: usize = 15;

    /// The same list with an item where it had none.
    #[inline(always)]
    pub(crate) fn with(self, at: usize, place: usize) -> Permutation {
        Permutation(self.0 | (place as u64) << (4 * at))
    }

    /// The order after the officer at one place has gone to another, and the rest have kept theirs.
    pub(crate) fn slide(officers: usize, from: usize, to: usize) -> Permutation {
        let mut places: Vec<usize> = (0..officers).filter(|&place| place != from).collect();
        places.insert(to.min(places.len()), from);
        places
            .into_iter()
            .take(officers)
            .enumerate()
            .fold(Permutation::default(), |order, (at, place)| order.with(at, place))
    }

    fn get(self, at: usize) -> usize {
        (self.0 >> (4 * at)) as usize & 15
    }
}

/// A move as the officers of both colours see it, or those of one. Places are in square order
/// before the move.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Transfer {
    /// For each officer after the move, in square order, its place before.
    pub(crate) order: Permutation,
    /// The officer that moves, if one does, and its kind of move.
    pub(crate) mover: Option<(u8, MoveKind)>,
    /// The officer that is captured, if one is.
    pub(crate) victim: Option<u8>,
    /// The digit of the type that a pawn becomes, if one does.
    pub(crate) promoted: u8,
}

impl Transfer {
    /// A move that only puts the officers in some order.
    #[inline(always)]
    pub(crate) fn reordering(order: Permutation) -> Transfer {
        Transfer { order, ..Transfer::default() }
    }

    /// Tells it from all others, with a number of its own, and is quick to hash.
    #[inline(always)]
    pub(crate) fn key(self, id: u8) -> (Permutation, u32) {
        let mover = self.mover.map_or(0, |(place, kind)| 4 * place + kind as u8);
        (self.order, u32::from_le_bytes([id, mover, self.victim.unwrap_or(u8::MAX), self.promoted]))
    }

    /// Which of the `after` officers are one side's, given which were before and whether it moves.
    pub(crate) fn owned(&self, after: usize, before: u64, moves: bool) -> u64 {
        let is_owned = |place| {
            if place == Permutation::PROMOTED { moves } else { before >> place & 1 != 0 }
        };
        (0..after).fold(0, |owned, at| owned | u64::from(is_owned(self.order.get(at))) << at)
    }

    /// The part that concerns one side, which has the places `before` and then `after`.
    pub(crate) fn for_side(&self, before: u64, after: u64) -> Transfer {
        let mut own = Transfer::default();
        for (at, place) in crate::index::subsets::ones(after).map(|at| self.order.get(at)).enumerate() {
            if place == Permutation::PROMOTED {
                own.promoted = self.promoted;
            }
            own.order =
                own.order.with(at, if place == Permutation::PROMOTED { place } else { below(before, place) });
        }
        let mover = self.mover.filter(|&(place, _)| before >> place & 1 != 0);
        Transfer { mover: mover.map(|(place, kind)| (below(before, place.into()) as u8, kind)), ..own }
    }

    /// What one side's part makes of a label, if the mover's type can make the move.
    pub(crate) fn apply(&self, label: Label, after: usize) -> Option<Label> {
        let digit = |at| match self.order.get(at) {
            Permutation::PROMOTED => self.promoted.into(),
            place => label >> (2 * place) & 3,
        };
        let is_possible = self.mover.is_none_or(|(place, kind)| kind.suits(label, place.into()));
        is_possible.then(|| (0..after).fold(0, |moved, at| moved | digit(at) << (2 * at)))
    }
}

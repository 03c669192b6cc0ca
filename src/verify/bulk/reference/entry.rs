//! One position: turning it, and naming it in a report.

use super::board::Images;
use super::labels::{TYPES, type_bits};
use super::sets::{count_below, image_of, members};
use crate::chess::SquareSet;
use crate::{Color, Position, Role, Rules};

/// All men of a position, with the mover first.
pub(crate) struct EntryMen {
    pub(crate) pawns: [u64; 2],
    pub(crate) kings: [usize; 2],
    pub(crate) officers: [u64; 2],
    pub(crate) labels: [u32; 2],
}

impl EntryMen {
    pub(crate) fn turned(&self, images: &Images) -> EntryMen {
        let officers = self.officers.map(|set| image_of(set, images));
        let label = |side: usize| EntryMen::turned_label(self.officers[side], self.labels[side], images);
        let (pawns, kings) =
            (self.pawns.map(|set| image_of(set, images)), self.kings.map(|king| images[king].into()));
        EntryMen { pawns, kings, officers, labels: [0, 1].map(label) }
    }

    /// The label that some officers have on a board that is turned.
    pub(crate) fn turned_label(officers: u64, label: u32, images: &Images) -> u32 {
        let turned = image_of(officers, images);
        let bits = |(officer, square): (usize, usize)| {
            type_bits(label, officer) << (2 * count_below(turned, images[square].into()))
        };
        members(officers).enumerate().map(bits).sum::<usize>() as u32
    }

    /// With the mover as White.
    pub(crate) fn position(&self, rules: Rules) -> Position {
        let (mut by_color, mut by_role) = ([0; 2], [0; 6]);
        for (side, all) in by_color.iter_mut().enumerate() {
            let officers = members(self.officers[side]).enumerate();
            let officers =
                officers.map(|(officer, square)| (square, TYPES[type_bits(self.labels[side], officer)]));
            let pawns = members(self.pawns[side]).map(|square| (square, Role::Pawn));
            for (square, role) in officers.chain(pawns).chain([(self.kings[side], Role::King)]) {
                *all |= 1 << square;
                by_role[role as usize] |= 1 << square;
            }
        }
        let (by_color, by_role) = (by_color.map(SquareSet::from_bits), by_role.map(SquareSet::from_bits));
        Position::from_legal_sets(rules, by_color, by_role, Color::White)
    }
}

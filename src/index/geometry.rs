//! A position taken apart into the squares of its men and the types of its officers.

use super::KingPairs;
use crate::chess::{Attacks, Color, Position, Role, Rules, Square, SquareSet, Symmetry};

/// Where the pawns and kings stand. Each array is by colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Frame {
    pub(crate) pawns: [SquareSet; 2],
    pub(crate) kings: [Square; 2],
}

impl Frame {
    /// The squares of the pawns and kings.
    #[inline]
    pub(crate) fn occupied(&self) -> SquareSet {
        self.pawns[0] | self.pawns[1] | self.kings[0] | self.kings[1]
    }

    /// Whether the kings have their squares to themselves.
    #[inline]
    pub(crate) fn exists(&self) -> bool {
        !(self.pawns[0] | self.pawns[1]).intersects(SquareSet::from_iter(self.kings))
    }

    /// Whether it can be this side's turn: none of its pawns gives check.
    #[inline]
    pub(crate) fn allows(&self, attacks: &Attacks, turn: Color) -> bool {
        self.exists()
            && !attacks.pawn(!turn, self.kings[!turn as usize]).intersects(self.pawns[turn as usize])
    }

    #[inline]
    pub(crate) fn turned(&self, kings: &KingPairs, symmetry: Symmetry) -> Frame {
        Frame {
            pawns: self.pawns.map(|pawns| kings.image(symmetry, pawns)),
            kings: self.kings.map(|king| kings.images(symmetry)[king.index()]),
        }
    }
}

/// Where one side's king and officers stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lineup {
    pub(crate) officers: SquareSet,
    pub(crate) king: Square,
}

impl Lineup {
    #[inline(always)]
    pub(crate) fn men(self) -> SquareSet {
        self.officers | self.king
    }
}

/// Where every man stands, with the officers' types left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Geometry {
    pub(crate) frame: Frame,
    /// By colour.
    pub(crate) officers: [SquareSet; 2],
}

impl Geometry {
    pub(crate) fn turned(&self, kings: &KingPairs, symmetry: Symmetry) -> Geometry {
        let officers = self.officers.map(|officers| kings.image(symmetry, officers));
        Geometry { frame: self.frame.turned(kings, symmetry), officers }
    }
}

/// A geometry and its labels: everything but whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) geometry: Geometry,
    /// By colour, as in [`super::Label`] but with room for a full board.
    pub(crate) labels: [u128; 2],
}

impl Entry {
    /// A position under a symmetry, with its colours swapped if `swap` is set.
    pub(crate) fn of(position: &Position, kings: &KingPairs, symmetry: Symmetry, swap: bool) -> Entry {
        let sides = if swap { [Color::Black, Color::White] } else { [Color::White, Color::Black] };
        let turned = |color, men: SquareSet| kings.image(symmetry, position.by_color(color) & men);
        let role = |role| position.by_role(role);
        let officers = sides.map(|color| turned(color, !role(Role::King) & !role(Role::Pawn)));
        let frame = Frame {
            pawns: sides.map(|color| turned(color, role(Role::Pawn))),
            kings: sides.map(|color| kings.images(symmetry)[position.king(color).index()]),
        };
        // Queen, rook, bishop and knight are the digits 0 to 3, so two sets give each digit's bits.
        let low = kings.image(symmetry, role(Role::Rook) | role(Role::Knight));
        let high = kings.image(symmetry, role(Role::Bishop) | role(Role::Knight));
        let labels = officers.map(|officers| {
            let digits = officers
                .iter()
                .map(|at| u128::from(u8::from(low.contains(at)) | u8::from(high.contains(at)) << 1));
            digits.enumerate().fold(0, |label, (place, digit)| label | digit << (2 * place))
        });
        Entry { geometry: Geometry { frame, officers }, labels }
    }

    /// The position under a symmetry, with its colours swapped if `swap` is set. `turn` is the side
    /// to move in the result, which must be legal.
    pub(crate) fn position(&self, rules: Rules, symmetry: Symmetry, swap: bool, turn: Color) -> Position {
        let Geometry { frame, officers } = self.geometry;
        let (mut by_color, mut by_role) = ([SquareSet::EMPTY; 2], [SquareSet::EMPTY; 6]);
        let images = KingPairs::of(rules.board, false).images(symmetry);
        for side in 0..2 {
            let mut put = |role: Role, square: Square| {
                by_color[side ^ usize::from(swap)] |= images[square.index()];
                by_role[role as usize] |= images[square.index()];
            };
            put(Role::King, frame.kings[side]);
            frame.pawns[side].iter().for_each(|square| put(Role::Pawn, square));
            for (place, square) in officers[side].iter().enumerate() {
                put(Role::OFFICERS[(self.labels[side] >> (2 * place)) as usize & 3], square);
            }
        }
        Position::from_legal_sets(rules, by_color, by_role, turn)
    }
}

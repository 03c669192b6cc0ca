//! What may stand on a square, besides a king.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::chess::{Board, Color, PawnRanks, Piece, Role, Square, squares};

/// A set of the ten men that are not kings: White's QRBNP, then Black's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Contents(u16);

impl Contents {
    pub(super) const NONE: Contents = Contents(0);
    pub(super) const WHITE: Contents = Contents(0b00000_11111);
    pub(super) const BLACK: Contents = Contents(0b11111_00000);
    pub(super) const PAWNS: Contents = Contents(0b10000_10000);
    pub(super) const KINDS: usize = 10;

    pub(super) const fn of(color: Color, role: Role) -> Contents {
        Contents(1 << (5 * color as usize + role as usize - 1))
    }

    /// The man with this number, below [`Contents::KINDS`].
    pub(super) fn piece(kind: usize) -> Piece {
        Piece { color: if kind < 5 { Color::White } else { Color::Black }, role: Role::MEN[kind % 5] }
    }

    /// The men of one colour whose type passes a test.
    pub(super) fn matching(color: Color, test: impl Fn(Role) -> bool) -> Contents {
        let roles = Role::MEN.into_iter().filter(|&role| test(role));
        roles.fold(Contents::NONE, |set, role| set | Contents::of(color, role))
    }

    /// The set without the pawns that may not stand on this square.
    pub(super) fn on(self, board: Board, pawn_ranks: PawnRanks, square: Square) -> Contents {
        let barred = [Color::White, Color::Black]
            .into_iter()
            .filter(|&color| pawn_ranks.squares(board, color) & square.bit() == 0);
        barred.fold(self, |set, color| set - Contents::of(color, Role::Pawn))
    }

    /// The numbers of the men in the set.
    pub(super) fn kinds(self) -> impl Iterator<Item = usize> + Clone {
        squares(self.0.into()).map(Square::index)
    }

    pub(super) fn bits(self) -> u16 {
        self.0
    }

    pub(super) fn from_bits(bits: u16) -> Contents {
        Contents(bits)
    }

    pub(super) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl BitAnd for Contents {
    type Output = Contents;

    fn bitand(self, other: Contents) -> Contents {
        Contents(self.0 & other.0)
    }
}

impl BitOr for Contents {
    type Output = Contents;

    fn bitor(self, other: Contents) -> Contents {
        Contents(self.0 | other.0)
    }
}

impl BitOrAssign for Contents {
    fn bitor_assign(&mut self, other: Contents) {
        self.0 |= other.0;
    }
}

impl Sub for Contents {
    type Output = Contents;

    fn sub(self, other: Contents) -> Contents {
        Contents(self.0 & !other.0)
    }
}

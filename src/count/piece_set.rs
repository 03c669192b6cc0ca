//! What may stand on a square, besides a king.

use crate::chess::{Board, Color, PawnRanks, Piece, Role, Square, set_operators};
use crate::index::subsets::ones;

/// A set of the ten men that are not kings: White's QRBNP, then Black's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PieceSet(u16);

impl PieceSet {
    pub(super) const NONE: PieceSet = PieceSet(0);
    pub(super) const WHITE: PieceSet = PieceSet(0b00000_11111);
    pub(super) const BLACK: PieceSet = PieceSet(0b11111_00000);
    pub(super) const PAWNS: PieceSet = PieceSet(0b10000_10000);
    pub(super) const KINDS: usize = 10;

    pub(super) const fn of(color: Color, role: Role) -> PieceSet {
        PieceSet(1 << (5 * color as usize + role as usize - 1))
    }

    /// The man with this number, below [`PieceSet::KINDS`].
    pub(super) fn piece(kind: usize) -> Piece {
        Piece { color: if kind < 5 { Color::White } else { Color::Black }, role: Role::MEN[kind % 5] }
    }

    /// The men of one colour whose type passes a test.
    pub(super) fn matching(color: Color, test: impl Fn(Role) -> bool) -> PieceSet {
        let roles = Role::MEN.into_iter().filter(|&role| test(role));
        roles.fold(PieceSet::NONE, |set, role| set | PieceSet::of(color, role))
    }

    /// The set without the pawns that may not stand on this square.
    pub(super) fn on(self, board: Board, pawn_ranks: PawnRanks, square: Square) -> PieceSet {
        let barred =
            Color::BOTH.into_iter().filter(|&color| !pawn_ranks.squares(board, color).contains(square));
        barred.fold(self, |set, color| set - PieceSet::of(color, Role::Pawn))
    }

    /// The numbers of the men in the set.
    pub(super) fn kinds(self) -> impl Iterator<Item = usize> + Clone {
        ones(self.0.into())
    }

    pub(super) fn bits(self) -> u16 {
        self.0
    }

    pub(super) fn from_bits(bits: u16) -> PieceSet {
        PieceSet(bits)
    }

    pub(super) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

set_operators!(PieceSet);

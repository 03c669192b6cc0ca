//! One player's pieces, and where they stand as that player sees the board.

/// A piece type. Each player has one of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Pawn,
    Knight,
    Bishop,
    Rook,
}

impl Piece {
    pub const ALL: [Piece; 4] = [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook];

    pub fn letter(self) -> char {
        ['P', 'N', 'B', 'R'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Piece> {
        Piece::ALL.into_iter().find(|piece| piece.letter().eq_ignore_ascii_case(&letter))
    }
}

/// Where a piece is: `4 * rank + file` from its owner's side, plus 16 for a pawn on its way back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot(pub u8);

impl Spot {
    pub const HAND: Spot = Spot(32);

    pub fn new(file: u8, rank: u8, returning: bool) -> Spot {
        Spot(file + 4 * rank + 16 * u8::from(returning))
    }

    pub fn file(self) -> u8 {
        self.0 % 4
    }

    pub fn rank(self) -> u8 {
        self.0 / 4 % 4
    }

    pub fn is_returning(self) -> bool {
        self.0 & 16 != 0
    }

    /// This spot as a set, which is empty for the hand.
    pub fn bit(self) -> Spots {
        (1u64 << self.0) as Spots
    }

    /// Both spots of this square.
    pub fn square(self) -> Spots {
        self.bit() | self.bit().rotate_left(16)
    }
}

/// A set of spots, a bit each. A set of squares holds both spots of each.
pub type Spots = u32;

/// The members of a set, lowest first.
pub fn each(mut spots: Spots) -> impl Iterator<Item = Spot> {
    std::iter::from_fn(move || {
        let lowest = Spot(spots.trailing_zeros() as u8);
        spots &= spots.checked_sub(1)?;
        Some(lowest)
    })
}

/// The spots of one player's pieces, a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Army(pub u32);

impl Army {
    pub const IN_HAND: Army = Army(u32::from_le_bytes([Spot::HAND.0; 4]));

    pub fn spot(self, piece: Piece) -> Spot {
        Spot((self.0 >> (8 * piece as u32)) as u8)
    }

    pub fn with(self, piece: Piece, spot: Spot) -> Army {
        let shift = 8 * piece as u32;
        Army(self.0 & !(0xff << shift) | u32::from(spot.0) << shift)
    }

    pub fn on_board(self) -> impl Iterator<Item = (Piece, Spot)> {
        let spots = Piece::ALL.into_iter().map(move |piece| (piece, self.spot(piece)));
        spots.filter(|&(_, spot)| spot != Spot::HAND)
    }

    /// The number of pieces on the board.
    pub fn men(self) -> u8 {
        self.on_board().count() as u8
    }

    pub fn squares(self) -> Spots {
        Piece::ALL.into_iter().fold(0, |squares, piece| squares | self.spot(piece).square())
    }
}

/// Both armies. It has no colours, since each army is seen from its own side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub mover: Army,
    pub waiter: Army,
}

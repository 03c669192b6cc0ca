//! Colours, piece types and sets of types.

use std::fmt;
use std::ops::{BitAnd, Not};
use std::str::FromStr;

use crate::error::{Syntax, Usage};
use crate::{Error, Result};

/// White or Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side whose pawns move up the ranks.
    White,
    /// The side whose pawns move down the ranks.
    Black,
}

impl Color {
    /// In the order of arrays that are by colour.
    pub(crate) const BOTH: [Color; 2] = [Color::White, Color::Black];
}

impl Not for Color {
    type Output = Color;

    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

/// A piece type. The order is the one that names list them in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// `K`
    King,
    /// `Q`
    Queen,
    /// `R`
    Rook,
    /// `B`
    Bishop,
    /// `N`
    Knight,
    /// `P`
    Pawn,
}

impl Role {
    /// Every type, in the order KQRBNP.
    pub const ALL: [Role; 6] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    /// The types that a side can have any number of.
    pub(crate) const MEN: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
    /// The types that a pawn can become.
    pub(crate) const OFFICERS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

    /// The type's capital letter.
    pub fn letter(self) -> char {
        char::from(b"KQRBNP"[self as usize])
    }

    /// The type with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }

    /// The type of a figurine of either colour, such as `♖`.
    pub(crate) fn from_figurine(figurine: char) -> Option<Role> {
        ('♔'..='♟').position(|each| each == figurine).map(|place| Role::ALL[place % 6])
    }
}

/// A man of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// What it is.
    pub role: Role,
}

impl Piece {
    /// The man's letter in a FEN: a capital for White.
    pub fn letter(self) -> char {
        match self.color {
            Color::White => self.role.letter(),
            Color::Black => self.role.letter().to_ascii_lowercase(),
        }
    }
}

/// The piece types that a game has, written as letters: `QRBP` is chess without knights.
///
/// Pawns promote only to types in the set, so each set is a game with values of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pieces(u8);

impl Pieces {
    /// The standard game.
    pub const ALL: Pieces = Pieces(0b11_1111);
    /// All that a pawn can become in any game.
    pub(crate) const OFFICERS: Pieces = Pieces(0b01_1111);

    /// Whether the game has this type. It always has kings.
    pub fn contains(self, role: Role) -> bool {
        self.0 & (1 << role as u8) != 0
    }

    /// A bit for each type, in their order.
    pub(super) fn bits(self) -> u8 {
        self.0
    }

    /// Its officers, the strongest first.
    pub(crate) fn officers(self) -> impl Iterator<Item = Role> + Clone {
        Role::OFFICERS.into_iter().filter(move |&role| self.contains(role))
    }

    /// The same with or without a type.
    pub(crate) fn with(self, role: Role, is_there: bool) -> Pieces {
        Pieces(self.0 & !(1 << role as u8) | u8::from(is_there) << role as u8)
    }
}

impl BitAnd for Pieces {
    type Output = Pieces;

    /// The types that both have.
    fn bitand(self, other: Pieces) -> Pieces {
        Pieces(self.0 & other.0)
    }
}

impl Default for Pieces {
    fn default() -> Pieces {
        Pieces::ALL
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let roles = Role::ALL.into_iter().filter(|&role| self.contains(role));
        f.pad(&roles.map(Role::letter).collect::<String>())
    }
}

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(text: &str) -> Result<Pieces> {
        let refuse = || Error::from(Syntax::Pieces(text.into()));
        if text.trim().is_empty() {
            return Err(refuse());
        }
        let mut pieces = Pieces(1 << Role::King as u8);
        for letter in text.chars().filter(|&letter| letter != ',' && !letter.is_whitespace()) {
            pieces.0 |= 1 << Role::from_letter(letter).ok_or_else(refuse)? as u8;
        }
        if pieces.contains(Role::Pawn) && pieces.officers().next().is_none() {
            return Err(Usage::NoPromotion.into());
        }
        Ok(pieces)
    }
}

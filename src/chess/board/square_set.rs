//! Squares, and sets of them.

use std::ops::{BitOr, Not};

/// A square of some [`Board`](crate::Board), which knows its file, rank and name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// The square's number, counted rank by rank from 0 at a1.
    #[inline(always)]
    pub fn index(self) -> usize {
        // The remainder changes nothing, and spares tables of squares their checks.
        usize::from(self.0) % 64
    }
}

/// A set of squares, with one bit for each. The operators take a set or one square; `-` takes away.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct SquareSet(u64);

impl SquareSet {
    pub(crate) const EMPTY: SquareSet = SquareSet(0);
    /// All 64 squares, whichever of them a board has.
    pub(crate) const ALL: SquareSet = SquareSet(u64::MAX);

    #[inline(always)]
    pub(crate) fn from_bits(bits: u64) -> SquareSet {
        SquareSet(bits)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn contains(self, square: Square) -> bool {
        self.intersects(square.into())
    }

    #[inline(always)]
    pub(crate) fn intersects(self, other: SquareSet) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub(crate) fn is_subset(self, other: SquareSet) -> bool {
        self.0 & !other.0 == 0
    }

    /// The lowest square.
    #[inline(always)]
    pub(crate) fn first(self) -> Option<Square> {
        (self.0 != 0).then(|| Square(self.0.trailing_zeros() as u8))
    }

    /// How many of its squares come before one.
    #[inline(always)]
    pub(crate) fn below(self, square: Square) -> usize {
        (self.0 & ((1 << square.index()) - 1)).count_ones() as usize
    }

    /// The squares in rising order.
    #[inline(always)]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Square> + Clone {
        std::iter::from_fn(move || {
            let lowest = self.first();
            self.0 &= self.0.wrapping_sub(1);
            lowest
        })
    }
}

impl From<Square> for SquareSet {
    #[inline(always)]
    fn from(square: Square) -> SquareSet {
        SquareSet(1 << square.0)
    }
}

impl FromIterator<Square> for SquareSet {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        squares.into_iter().fold(SquareSet::EMPTY, BitOr::bitor)
    }
}

impl Not for SquareSet {
    type Output = SquareSet;

    #[inline(always)]
    fn not(self) -> SquareSet {
        SquareSet(!self.0)
    }
}

/// Gives a set that wraps an integer `&`, `|`, `^` and `-`, and their assigning forms.
macro_rules! set_operators {
    ($Set:ident) => {
        set_operators!($Set, BitAnd bitand, BitAndAssign bitand_assign, &);
        set_operators!($Set, BitOr bitor, BitOrAssign bitor_assign, |);
        set_operators!($Set, BitXor bitxor, BitXorAssign bitxor_assign, ^);
        set_operators!($Set, Sub sub, SubAssign sub_assign, & !);
    };
    ($Set:ident, $Op:ident $op:ident, $Assign:ident $assign:ident, $($sign:tt)+) => {
        impl<T: Into<$Set>> std::ops::$Op<T> for $Set {
            type Output = $Set;

            #[inline(always)]
            fn $op(self, other: T) -> $Set {
                $Set(self.0 $($sign)+ other.into().0)
            }
        }

        impl<T: Into<$Set>> std::ops::$Assign<T> for $Set {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = std::ops::$Op::$op(*self, other);
            }
        }
    };
}
pub(crate) use set_operators;

set_operators!(SquareSet);

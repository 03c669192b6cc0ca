//! Turning the board, and what that does to the order of some officers.

use std::array::from_fn;

use super::{Label, Labels};
use crate::chess::{Board, Square, SquareSet, Symmetry};

/// A new place for each officer. It has four bits for each, which are his old place XOR his new one, so the
/// default leaves any number of officers as they are.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Permutation(u64);

impl Permutation {
    #[inline(always)]
    pub(crate) fn is_identity(self) -> bool {
        self.0 == 0
    }

    /// A label of so many officers, in the new order.
    #[inline(always)]
    pub(crate) fn apply(self, label: Label, officers: usize) -> Label {
        let new_place = |place: usize| ((self.0 >> (4 * place)) as usize % 16) ^ place;
        (0..officers).fold(Label::default(), |new, place| new.filled(new_place(place), label.digit(place)))
    }
}

impl Labels {
    /// The place of a label once its officers are in another order.
    #[inline(always)]
    pub(crate) fn reordered(&self, place: usize, order: Permutation) -> usize {
        if order.is_identity() {
            return place;
        }
        self.find(order.apply(self.all()[place], self.officers())).expect("an army has every order")
    }
}

/// Some officers on a board that has been turned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Turned {
    pub(crate) squares: SquareSet,
    /// From their order before to that after, and the other way.
    pub(crate) forth: Permutation,
    pub(crate) back: Permutation,
}

/// The symmetries of a board.
pub(crate) struct Turner {
    images: [[Square; 64]; 8],
    /// What one symmetry and then another come to.
    products: [[Symmetry; 8]; 8],
    inverses: [Symmetry; 8],
}

impl Turner {
    pub(crate) fn new(board: Board) -> Turner {
        let (all, mut images) = (board.symmetries(false), [[Square(0); 64]; 8]);
        for symmetry in all.clone() {
            for square in board.squares() {
                images[symmetry.index()][square.index()] = board.image(symmetry, square);
            }
        }
        // A symmetry is known by where it takes a1 and b1.
        let product = |first: usize, second: usize| {
            let ends = [0, 1].map(|square| images[second][images[first][square].index()]);
            all.clone().find(|symmetry| images[symmetry.index()][..2] == ends).unwrap_or(Symmetry::IDENTITY)
        };
        let products: [[Symmetry; 8]; 8] = from_fn(|first| from_fn(|second| product(first, second)));
        let inverse =
            |first: usize| all.clone().find(|second| products[first][second.index()] == Symmetry::IDENTITY);
        Turner { images, products, inverses: from_fn(|first| inverse(first).unwrap_or(Symmetry::IDENTITY)) }
    }

    #[inline(always)]
    pub(crate) fn then(&self, first: Symmetry, second: Symmetry) -> Symmetry {
        self.products[first.index()][second.index()]
    }

    #[inline(always)]
    pub(crate) fn inverse(&self, symmetry: Symmetry) -> Symmetry {
        self.inverses[symmetry.index()]
    }

    #[inline(always)]
    pub(crate) fn square(&self, symmetry: Symmetry, square: Square) -> Square {
        self.images[symmetry.index()][square.index()]
    }

    #[inline(always)]
    pub(crate) fn squares(&self, symmetry: Symmetry, squares: SquareSet) -> SquareSet {
        if symmetry == Symmetry::IDENTITY {
            return squares;
        }
        let mut image = SquareSet::EMPTY;
        for square in squares.iter() {
            image |= self.square(symmetry, square);
        }
        image
    }

    #[inline(always)]
    pub(crate) fn officers(&self, symmetry: Symmetry, before: SquareSet) -> Turned {
        let mut turned = Turned { squares: self.squares(symmetry, before), ..Turned::default() };
        if symmetry != Symmetry::IDENTITY && before.len() > 1 {
            for (old, square) in before.iter().enumerate() {
                let new = turned.squares.below(self.square(symmetry, square));
                turned.forth.0 |= ((old ^ new) as u64) << (4 * old);
                turned.back.0 |= ((old ^ new) as u64) << (4 * new);
            }
        }
        turned
    }
}

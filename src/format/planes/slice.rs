//! Numbering the lineups that go with one placement of the pawns.

use crate::chess::{Board, Square, SquareSet, Symmetry};
use crate::index::subsets::{self, choose, ones};
use crate::index::{KingPairs, Lineup};

/// The king whom a symmetry of the slice takes to the [lowest](SliceOrder::lowest) squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeadingKing {
    Mover,
    Waiter,
}

impl LeadingKing {
    /// Given the officers of the mover and of the waiter. A waiter without any has all his squares in one tile, so
    /// leaving some of those out would save no band.
    #[inline(always)]
    pub(crate) fn of([mover, waiter]: [usize; 2]) -> LeadingKing {
        if mover > 0 && waiter == 0 { LeadingKing::Mover } else { LeadingKing::Waiter }
    }
}

/// A placement of the pawns, and what follows from its symmetries.
#[derive(Clone, Copy)]
pub(crate) struct SliceOrder {
    images: &'static KingPairs,
    /// By colour.
    pub(crate) pawns: [SquareSet; 2],
    pub(crate) free: SquareSet,
    /// The free squares that no symmetry makes lower. The leading king is stored only there.
    pub(crate) lowest: SquareSet,
    /// The set of those that leave the pawns where they are.
    symmetries: u8,
}

impl SliceOrder {
    pub(crate) fn new(board: Board, pawns: [SquareSet; 2]) -> SliceOrder {
        let (has_pawns, free) = (pawns != [SquareSet::EMPTY; 2], board.full() - pawns[0] - pawns[1]);
        let images = KingPairs::of(board, has_pawns);
        let keeps = |&symmetry: &Symmetry| pawns.map(|pawns| images.image(symmetry, pawns)) == pawns;
        let symmetries =
            board.symmetries(has_pawns).filter(keeps).map(|symmetry| 1 << symmetry.index()).sum();
        let slice = SliceOrder { images, pawns, free, lowest: free, symmetries };
        let is_lowest = |&square: &Square| slice.symmetries().all(|it| square <= slice.image(it, square));
        SliceOrder {
            lowest: if slice.is_symmetric() { free.iter().filter(is_lowest).collect() } else { free },
            ..slice
        }
    }

    /// The identity comes first.
    #[inline(always)]
    pub(crate) fn symmetries(&self) -> impl Iterator<Item = Symmetry> + Clone + use<> {
        ones(self.symmetries.into()).map(Symmetry::numbered)
    }

    #[inline(always)]
    pub(crate) fn is_symmetric(&self) -> bool {
        self.symmetries > 1
    }

    #[inline(always)]
    fn image(&self, symmetry: Symmetry, square: Square) -> Square {
        self.images.images(symmetry)[square.index()]
    }

    /// The first symmetry that makes the leading king and the other the lowest pair, which is the one that is stored.
    #[inline(always)]
    pub(crate) fn turning(&self, leading: LeadingKing, [mover, waiter]: [Square; 2]) -> Symmetry {
        if !self.is_symmetric() {
            return Symmetry::IDENTITY;
        }
        let (first, second) = if leading == LeadingKing::Mover { (mover, waiter) } else { (waiter, mover) };
        let pair = |&symmetry: &Symmetry| (self.image(symmetry, first), self.image(symmetry, second));
        self.symmetries().min_by_key(pair).unwrap_or(Symmetry::IDENTITY)
    }

    /// How many lineups with so many officers have their king on one square.
    pub(crate) fn lineups_a_king(&self, officers: usize) -> usize {
        choose(self.free.len() - 1, officers) as usize
    }

    /// All lineups with so many officers, in their order.
    pub(crate) fn lineups(&self, officers: usize) -> impl Iterator<Item = Lineup> + use<> {
        let (free, kings) = (self.free, self.lowest.iter().chain((self.free - self.lowest).iter()));
        kings.flat_map(move |king| {
            let squares = (free - king).listed();
            let sets = subsets::all(free.len() - 1, officers);
            sets.map(move |places| Lineup { officers: squares.select(places), king })
        })
    }

    /// The place of a lineup's king among theirs, and its own among those of that king.
    #[inline(always)]
    pub(crate) fn numbers(&self, Lineup { officers, king }: Lineup) -> (usize, usize) {
        let kings = match self.lowest.contains(king) {
            true => self.lowest.below(king),
            false => self.lowest.len() + (self.free - self.lowest).below(king),
        };
        (kings, officers.rank_among(self.free - king) as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lineups_are_numbered_in_their_order_with_the_lowest_kings_first() {
        for (pawn, lowest) in [(0, 0b1_0011), (0b10, 0b1101_1001), (0b1, 0b1_1111_1110)] {
            let slice = SliceOrder::new(Board::new(3, 3).unwrap(), [pawn, 0].map(SquareSet::from_bits));
            assert_eq!(slice.lowest.bits(), lowest);
            let sets = slice.lineups_a_king(2);
            assert!(slice.lineups(2).enumerate().all(|(at, it)| slice.numbers(it) == (at / sets, at % sets)));
            assert!(slice.lineups(0).take(slice.lowest.len()).map(|it| it.king).eq(slice.lowest.iter()));
        }
    }
}

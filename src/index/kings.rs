//! King pairs, reduced by symmetry.

use std::sync::OnceLock;

use crate::chess::{Attacks, Board, Square, SquareSet, Symmetry};

/// How to turn the board so that two kings become one of the listed pairs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turning {
    /// The pair's number.
    pub(crate) pair: u16,
    pub(crate) symmetry: Symmetry,
    /// The other way, if the kings stand on an axis of the board. There is never a third.
    pub(crate) second: Option<Symmetry>,
}

/// The ways to place two kings apart on a board, with mirror images listed once.
pub(crate) struct KingPairs {
    /// White's square and Black's.
    pairs: Vec<[Square; 2]>,
    /// By White's square times 64 plus Black's; `None` where the kings touch.
    turnings: Vec<Option<Turning>>,
    /// Where each symmetry of the empty board takes each square.
    images: [[Square; 64]; 8],
}

impl KingPairs {
    /// The pairs of a board, listed on first use. Pawns leave only the file mirror.
    pub(crate) fn of(board: Board, with_pawns: bool) -> &'static KingPairs {
        static LISTS: [[OnceLock<KingPairs>; 2]; Board::COUNT] =
            [const { [const { OnceLock::new() }; 2] }; Board::COUNT];
        LISTS[board.index()][usize::from(with_pawns)].get_or_init(|| KingPairs::new(board, with_pawns))
    }

    fn new(board: Board, with_pawns: bool) -> KingPairs {
        let mut images = [[Square(0); 64]; 8];
        for symmetry in board.symmetries(false) {
            board
                .squares()
                .for_each(|square| images[symmetry.index()][square.index()] = board.image(symmetry, square));
        }
        let (mut pairs, mut turnings) = (Vec::new(), vec![None; 64 * 64]);
        for white in board.squares() {
            for black in (board.full() - white - Attacks::of(board).king(white)).iter() {
                let turned = |symmetry| [white, black].map(|king| board.image(symmetry, king));
                let lowest = board.symmetries(with_pawns).map(turned).fold([white, black], Ord::min);
                if lowest == [white, black] {
                    pairs.push(lowest);
                }
                let mut ways = board.symmetries(with_pawns).filter(|&symmetry| turned(symmetry) == lowest);
                let pair = pairs.partition_point(|&listed| listed < lowest) as u16;
                turnings[white.index() * 64 + black.index()] =
                    ways.next().map(|symmetry| Turning { pair, symmetry, second: ways.next() });
            }
        }
        KingPairs { pairs, turnings, images }
    }

    pub(crate) fn all(&self) -> &[[Square; 2]] {
        &self.pairs
    }

    /// How to reach the listed pair of two kings, unless they touch.
    #[inline]
    pub(crate) fn turning(&self, [white, black]: [Square; 2]) -> Option<Turning> {
        self.turnings[white.index() * 64 + black.index()]
    }

    /// The mirror that leaves a listed pair as it is, if there is one.
    #[inline]
    pub(crate) fn axis(&self, kings: [Square; 2]) -> Option<Symmetry> {
        self.turning(kings).and_then(|turning| turning.second)
    }

    /// Where a symmetry takes each square.
    #[inline]
    pub(crate) fn images(&self, symmetry: Symmetry) -> &[Square; 64] {
        &self.images[symmetry.index()]
    }

    /// Where a symmetry takes a set of squares.
    #[inline]
    pub(crate) fn image(&self, symmetry: Symmetry, set: SquareSet) -> SquareSet {
        if symmetry == Symmetry::IDENTITY {
            return set;
        }
        let images = self.images(symmetry);
        set.iter().map(|square| images[square.index()]).collect()
    }
}

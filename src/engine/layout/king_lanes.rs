//! The second way to fill a vector, for batches with few labels: with the squares of Black's king.
//!
//! That king is then no part of a block's geometry, and only White's is reduced by symmetry. A block has a
//! row for each pair of labels, and a row has a lane for each square. A quiet move picks the row that its
//! labels lead to, and does one of three things to the lanes:
//!
//! ```text
//! a rook goes a1-a4          Black's king steps right      White's king turns the board
//! . . . .                    → → → 0                       d c b a
//! 0 . . .                    → → → 0                       h g f e
//! 0 . . .                    → → → 0                       l k j i
//! . . . .                    → → → 0                       p o n m
//! a mask leaves out the      each lane reads               each lane reads
//! king that is in the way    its neighbour                 its image
//! ```
//!
//! A lane in which the king stands on another man is illegal, and so drops out by itself.

use std::array::from_fn;
use std::ops::Range;

use super::lanes::Lanes;
use crate::chess::{Attacks, Board, Square, SquareSet, Symmetry};
use crate::engine::kernel::{Kernel, Picks};
use crate::index::{Numbering, Turning};

/// What the rows and lanes of a batch's blocks stand for, and what a move does to the lanes.
pub(crate) struct KingLanes<K: Kernel> {
    /// For each row, the offset of its pair of labels among the label lanes.
    pub(crate) label_offsets: Vec<u32>,
    /// For each square of White's king, every way to turn it to that of a listed pair.
    pub(crate) turnings: Vec<Vec<Turning>>,
    /// The first has all squares.
    pub(crate) masks: Vec<K::Mask>,
    /// By the squares that an officer leaves and reaches: those that he passes, and the number of the mask
    /// that leaves them out.
    pub(crate) passed: Vec<[u64; 64]>,
    pub(crate) mask_numbers: Vec<[u16; 64]>,
    /// For each symmetry, and then for each of [`KING_STEPS`].
    pub(crate) shuffles: Vec<K::Shuffle>,
}

/// The numbers of the shuffles of Black's king's moves.
pub(crate) const KING_STEPS: Range<u32> = 8..16;

impl<K: Kernel> KingLanes<K> {
    pub(crate) fn new(k: K, numbering: &Numbering, lanes: &Lanes) -> Self {
        let (&Numbering { board, attacks, kings, .. }, [white, black]) = (numbering, &lanes.offsets);
        let label_offsets =
            Vec::from_iter(white.iter().flat_map(|at| black.iter().map(move |more| at + more)));
        let passed = Vec::from_iter(board.squares().map(|from| between(attacks, from)));
        let mut sets = passed.concat();
        sets.sort_unstable();
        sets.dedup();
        let number = |set| sets.partition_point(|&listed| listed < set) as u16;
        KingLanes {
            label_offsets,
            turnings: board.squares().map(|king| kings.turnings_of_white(king)).collect(),
            masks: sets.iter().map(|set| k.mask(board.full().bits() & !set)).collect(),
            mask_numbers: passed.iter().map(|sets| sets.map(number)).collect(),
            passed,
            shuffles: picks(board).iter().map(K::shuffle).collect(),
        }
    }
}

/// For each square, those that a man passes on his way there.
fn between(attacks: &Attacks, from: Square) -> [u64; 64] {
    from_fn(|to| {
        let to = Square(to as u8);
        let passed = |slides: fn(&Attacks, Square, SquareSet) -> SquareSet| {
            let onwards = Some(slides(attacks, from, to.into())).filter(|reach| reach.contains(to));
            onwards.map_or(0, |reach| (reach & slides(attacks, to, from.into())).bits())
        };
        passed(Attacks::rook) | passed(Attacks::bishop)
    })
}

fn picks(board: Board) -> Vec<Picks> {
    let reading = |source: &dyn Fn(Square) -> Option<Square>| -> Picks {
        from_fn(|lane| board.squares().nth(lane).and_then(source).map(|Square(from)| from))
    };
    let image = |symmetry: Symmetry| reading(&|lane| Some(board.image(symmetry, lane)));
    let mut picks = Vec::from_iter(board.symmetries(false).map(image));
    picks.resize(KING_STEPS.start as usize, reading(&|_| None));
    let steps = (-1..=1).flat_map(|right| (-1..=1).map(move |up| (right, up))).filter(|&step| step != (0, 0));
    picks.extend(steps.map(|step| reading(&|lane| board.offset(lane, step))));
    picks
}

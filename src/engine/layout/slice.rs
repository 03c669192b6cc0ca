//! The part of a batch that is in memory at one time.
//!
//! A pawn never goes back. So one placement of the pawns can be solved on its own, once those with pawns
//! further on are done. Its values serve its mirror image too.

use crate::chess::{SquareSet, Symmetry};
use crate::index::Numbering;

/// A placement of the pawns, with every way to add the other men.
pub(crate) struct Slice {
    /// By colour.
    pub(crate) pawns: [SquareSet; 2],
    /// Those that leave the pawns where they are.
    pub(crate) symmetries: Vec<Symmetry>,
    /// The numbers of the placement and, if that is another, of its mirror image.
    pub(crate) placements: Vec<usize>,
}

impl Slice {
    pub(crate) fn new(numbering: &Numbering, placement: usize) -> Slice {
        let pawns = numbering.pawns_of(placement as u128);
        let keeps = |&symmetry: &Symmetry| pawns.map(|pawns| numbering.kings.image(symmetry, pawns)) == pawns;
        let symmetries = numbering.board.symmetries(pawns != [SquareSet::EMPTY; 2]).filter(keeps).collect();
        let mut placements = vec![placement, mirrored(numbering, pawns)];
        placements.dedup();
        Slice { pawns, symmetries, placements }
    }

    /// The lower placement of each slice, in an order in which they can be solved.
    pub(crate) fn order(numbering: &Numbering, is_wanted: impl Fn([SquareSet; 2]) -> bool) -> Vec<usize> {
        let board = numbering.board;
        let steps_left = |[white, black]: [SquareSet; 2]| -> usize {
            let white = white.iter().map(|pawn| board.ranks() - board.rank_of(pawn));
            white.chain(black.iter().map(|pawn| board.rank_of(pawn))).sum()
        };
        let mut slices = Vec::new();
        for placement in 0..numbering.placements() as usize {
            let pawns = numbering.pawns_of(placement as u128);
            if is_wanted(pawns) && placement <= mirrored(numbering, pawns) {
                slices.push((steps_left(pawns), placement));
            }
        }
        slices.sort_unstable();
        slices.into_iter().map(|(_, placement)| placement).collect()
    }

    /// The lower placement of the slice that has this one.
    pub(crate) fn lower(numbering: &Numbering, placement: usize) -> usize {
        placement.min(mirrored(numbering, numbering.pawns_of(placement as u128)))
    }

    /// A placement with the ranks flipped and the colours swapped. Both must have as many pawns.
    pub(crate) fn flipped(numbering: &Numbering, placement: usize) -> usize {
        let [white, black] = numbering.pawns_of(placement as u128);
        numbering.placement_of([black, white].map(|pawns| numbering.kings.image(Symmetry::FLIP_RANKS, pawns)))
            as usize
    }
}

fn mirrored(numbering: &Numbering, pawns: [SquareSet; 2]) -> usize {
    numbering.placement_of(pawns.map(|pawns| numbering.kings.image(Symmetry::MIRROR_FILES, pawns))) as usize
}

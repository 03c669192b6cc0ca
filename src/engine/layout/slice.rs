//! The part of a batch that is in memory at one time.
//!
//! Kings and officers move within one pawn placement, or into its mirror image when the kings are
//! turned. A pawn never goes back. So a placement and its mirror image can be solved on their own,
//! once those with pawns further on are done.

use std::collections::BTreeMap;

use super::lane_kind::LaneKind;
use crate::chess::{Color, Square, SquareSet, Symmetry};
use crate::index::{Frame, Numbering, Turning};

/// A frame of a slice.
#[derive(Clone, Copy)]
pub(crate) struct SliceFrame {
    /// With king lanes it serves for every square of Black's king, and has that king on White's.
    pub(crate) frame: Frame,
    /// The squares that are left for the officers.
    pub(crate) free: u64,
    /// Which of the slice's placements it has.
    placement: usize,
}

/// The frames in which the pawns and one king stand alike, up to symmetry. No move of the other king
/// leads out of them.
pub(crate) struct Family {
    /// The squares of those men, in their lowest image.
    pub(crate) men: u64,
    /// The symmetries that leave them where they are.
    pub(crate) symmetries: Vec<Symmetry>,
    /// Each frame's place, and the symmetry that takes that image to it.
    pub(crate) frames: Vec<(usize, Symmetry)>,
}

/// A pawn placement and its mirror image, with every king pair that fits.
pub(crate) struct Slice {
    /// One or two, by number.
    pub(crate) placements: Vec<usize>,
    pub(crate) frames: Vec<SliceFrame>,
    /// For each of the placements and each king pair that fits, the place of its frame.
    places: Vec<Vec<u32>>,
    kind: LaneKind,
}

impl Slice {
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

    pub(crate) fn new(numbering: &Numbering, placement: usize, kind: LaneKind) -> Slice {
        let mut placements = vec![placement, mirrored(numbering, numbering.pawns_of(placement as u128))];
        placements.dedup();
        let (mut frames, mut places) = (Vec::new(), Vec::new());
        for (placement, &number) in placements.iter().enumerate() {
            let pawns = numbering.pawns_of(number as u128);
            let place = |&[white, black]: &[Square; 2]| {
                let frame =
                    Frame { pawns, kings: [white, if kind == LaneKind::King { white } else { black }] };
                if frame.exists() && frames.last().is_none_or(|last: &SliceFrame| last.frame != frame) {
                    frames.push(SliceFrame {
                        frame,
                        free: (numbering.board.full() - frame.occupied()).bits(),
                        placement,
                    });
                }
                frames.len().wrapping_sub(1) as u32
            };
            places.push(numbering.kings.all().iter().map(place).collect());
        }
        Slice { placements, frames, places, kind }
    }

    /// The place of the frame with one of the slice's placements, by its number, and a king pair.
    pub(crate) fn place(&self, placement: usize, pair: usize) -> usize {
        self.places[usize::from(placement != self.placements[0])][pair] as usize
    }

    /// The place of the frame that a king's move leads to, when the board is then turned this way.
    #[inline(always)]
    pub(crate) fn after(&self, from: &SliceFrame, turning: Turning) -> usize {
        let is_mirrored = turning.symmetry != Symmetry::IDENTITY && self.placements.len() == 2;
        self.places[from.placement ^ usize::from(is_mirrored)][usize::from(turning.pair)] as usize
    }

    /// The frames, by where the pawns and one king stand.
    pub(crate) fn families(&self, numbering: &Numbering, king: Color) -> Vec<Family> {
        let mut families: BTreeMap<_, Family> = BTreeMap::new();
        for (place, &SliceFrame { frame, .. }) in self.frames.iter().enumerate() {
            let symmetries = numbering.board.symmetries(frame.pawns != [SquareSet::EMPTY; 2]);
            let image = |(pawns, king): ([SquareSet; 2], SquareSet), symmetry| {
                (
                    pawns.map(|pawns| numbering.kings.image(symmetry, pawns)),
                    numbering.kings.image(symmetry, king),
                )
            };
            let is_in_lanes = (self.kind, king) == (LaneKind::King, Color::Black);
            let own =
                (frame.pawns, if is_in_lanes { SquareSet::EMPTY } else { frame.kings[king as usize].into() });
            let lowest = symmetries.clone().map(|symmetry| image(own, symmetry)).fold(own, Ord::min);
            let family = families.entry(lowest).or_insert_with(|| Family {
                men: (lowest.0[0] | lowest.0[1] | lowest.1).bits(),
                symmetries: symmetries
                    .clone()
                    .filter(|&symmetry| image(lowest, symmetry) == lowest)
                    .collect(),
                frames: Vec::new(),
            });
            let back = symmetries.clone().find(|&symmetry| image(lowest, symmetry) == own);
            family.frames.push((place, back.expect("every symmetry can be undone")));
        }
        families.into_values().collect()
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

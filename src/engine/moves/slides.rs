//! The handles of the commonest quiet moves, which are found without hashing.
//!
//! A *slide* takes one officer to another place in the order of his side, or to the same, and does not
//! turn the board.

use super::permutation::{Permutation, Transfer};
use crate::Color;
use crate::engine::layout::Lanes;
use crate::index::MoveKind;

/// The handles of the slides of the officer at one place, by his place afterwards and the kind of move.
pub(super) struct OfficerSlides([[u32; 4]; 16]);

impl OfficerSlides {
    /// `handle` compiles a move, given each colour's part in it.
    #[cold]
    pub(super) fn new(
        lanes: &Lanes,
        (side, before): (Color, usize),
        mut handle: impl FnMut([Transfer; 2]) -> u32,
    ) -> Box<Self> {
        let (mut handles, officers) = ([[0; 4]; 16], lanes.labels[side as usize].officers());
        for (after, handles) in handles.iter_mut().enumerate().take(officers) {
            for kind in MoveKind::ALL {
                let (mut parts, order) = (unmoved(lanes), Permutation::slide(officers, before, after));
                parts[side as usize] =
                    Transfer { order, mover: Some((before as u8, kind)), ..Transfer::default() };
                handles[kind as usize] = handle(parts);
            }
        }
        Box::new(OfficerSlides(handles))
    }

    #[inline(always)]
    pub(super) fn handle(&self, after: usize, kind: MoveKind) -> u32 {
        self.0[after % 16][kind as usize]
    }
}

/// The handles of one side that a thread has compiled.
#[derive(Default)]
pub(super) struct Slides {
    /// That of a king's move, which leaves all officers alone.
    pub(super) staying: Option<u32>,
    pub(super) by_officer: [Option<Box<OfficerSlides>>; 16],
}

/// Each colour's part in a move that leaves its officers alone.
pub(super) fn unmoved(lanes: &Lanes) -> [Transfer; 2] {
    lanes.labels.each_ref().map(|labels| Transfer::reordering(Permutation::slide(labels.officers(), 0, 0)))
}

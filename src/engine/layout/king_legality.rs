//! Which king lanes of a block are legal: those in which the mover gives no check.

use super::lanes::Lanes;
use crate::chess::{Color, Square, SquareSet};
use crate::index::subsets::ones;
use crate::index::{Frame, Labels, Numbering};

/// The legal squares of Black's king in the blocks of one frame.
pub(crate) struct KingLegality<'a> {
    numbering: &'a Numbering,
    labels: &'a [Labels; 2],
    /// See [`KingLanes::passed`](super::KingLanes::passed).
    passed: &'a [[u64; 64]],
    frame: Frame,
    kings: u64,
    /// In the latest block, for each label of the mover.
    by_label: Vec<u64>,
}

impl<'a> KingLegality<'a> {
    pub(crate) fn new(
        numbering: &'a Numbering,
        lanes: &'a Lanes,
        passed: &'a [[u64; 64]],
        frame: Frame,
    ) -> Self {
        let (white, attacks) = (frame.kings[Color::White as usize], numbering.attacks);
        let allows =
            |&black: &Square| Frame { kings: [white, black], ..frame }.allows(attacks, numbering.turn);
        let apart = (numbering.board.full() - white - attacks.king(white)).iter();
        let (kings, labels) = (SquareSet::from_iter(apart.filter(allows)).bits(), &lanes.labels);
        KingLegality {
            numbering,
            labels,
            passed,
            frame,
            kings,
            by_label: vec![0; labels[numbering.turn as usize].len()],
        }
    }

    /// The squares that are legal unless an officer says otherwise.
    pub(crate) fn kings(&self) -> u64 {
        self.kings
    }

    /// Goes to the block in which the mover has some of the `occupied` squares, and gives the lanes that are
    /// legal in any row.
    #[inline(always)]
    pub(crate) fn go_to(&mut self, movers: u64, occupied: u64) -> u64 {
        let (Numbering { attacks, turn, .. }, white) =
            (self.numbering, self.frame.kings[Color::White as usize]);
        self.by_label.fill(self.kings & !occupied);
        for (place, officer) in ones(movers).enumerate() {
            let men = self.frame.occupied() | SquareSet::from_bits(occupied);
            let mut checks = attacks.by_kind(Square(officer as u8), men).map(SquareSet::bits);
            if *turn == Color::Black {
                // His own king can stand in the way.
                let elsewhere = !self.passed[officer][white.index() % 64];
                checks = checks.map(|reach| (reach >> white.index() & 1).wrapping_neg() & elsewhere);
            }
            let [straight, diagonal, jump] = checks;
            let by_type = [straight | diagonal, straight, diagonal, jump];
            for (legal, label) in self.by_label.iter_mut().zip(self.labels[*turn as usize].all()) {
                *legal &= !by_type[(label >> (2 * place)) as usize % 4];
            }
        }
        self.by_label.iter().fold(0, |any, legal| any | legal)
    }

    /// The legal lanes in each row of that block.
    #[inline(always)]
    pub(crate) fn rows(&self) -> impl Iterator<Item = u64> {
        let (turn, blacks) = (self.numbering.turn as usize, self.labels[1].len());
        (0..self.labels[0].len())
            .flat_map(move |white| (0..blacks).map(move |black| self.by_label[[white, black][turn]]))
    }
}

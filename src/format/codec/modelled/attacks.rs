//! What one side's men attack in a geometry, whichever types its officers have.

use crate::chess::{Color, SquareSet};
use crate::index::subsets::ones;
use crate::index::{Block, Frame, Label, Labels, Numbering};

/// A power of two, so that a place needs no test.
const PLACES: usize = Labels::MOST_OFFICERS.next_power_of_two();

/// One side's men in a geometry.
#[derive(Default)]
pub(crate) struct SideAttacks {
    pub(crate) king: SquareSet,
    /// Its officers and pawns.
    pub(crate) men: SquareSet,
    /// The squares around the king that hold none of its men.
    pub(crate) flights: SquareSet,
    /// The places of its officers among those of both sides.
    officers: u64,
    /// The frame and all officers' squares. What follows holds for each colouring of them.
    cell: Option<(Frame, SquareSet)>,
    /// What the king and the pawns attack.
    pub(crate) fixed: SquareSet,
    /// For each place its square, and what an officer of this side would attack from there as each type.
    squares: [SquareSet; PLACES],
    attacks: [[SquareSet; 4]; PLACES],
}

impl SideAttacks {
    #[inline(always)]
    pub(crate) fn set(&mut self, numbering: &Numbering, block: &Block, color: Color) {
        let (attacks, frame) = (numbering.attacks, block.frame);
        let (king, pawns) = (frame.kings[color as usize], frame.pawns[color as usize]);
        self.officers = numbering.officers_of(color, block.colouring);
        if self.cell != Some((frame, block.occupied)) {
            (self.cell, self.king) = (Some((frame, block.occupied)), king.into());
            self.fixed = pawns.iter().fold(attacks.king(king), |all, pawn| all | attacks.pawn(color, pawn));
            // A king cannot hide behind itself.
            let occupied = (block.occupied | frame.occupied()) ^ frame.kings[!color as usize];
            for (place, square) in
                (if self.officers == 0 { SquareSet::EMPTY } else { block.occupied }).iter().enumerate()
            {
                let [rook, bishop, knight] = attacks.by_kind(square, occupied);
                (self.squares[place], self.attacks[place]) =
                    (square.into(), [rook | bishop, rook, bishop, knight]);
            }
        }
        self.men = ones(self.officers).fold(pawns, |men, place| men | self.squares[place % PLACES]);
        self.flights = attacks.king(king) & !self.men;
    }

    /// The square of each of its officers, and what he would attack as each type.
    #[inline(always)]
    pub(crate) fn officers(&self) -> impl Iterator<Item = (SquareSet, &[SquareSet; 4])> {
        ones(self.officers).map(|place| (self.squares[place % PLACES], &self.attacks[place % PLACES]))
    }

    #[inline(always)]
    pub(super) fn attacks(&self, label: Label) -> SquareSet {
        let mut label = label.bits();
        let mut all = self.fixed;
        for place in ones(self.officers) {
            (all, label) = (all | self.attacks[place % PLACES][label as usize & 3], label >> 2);
        }
        all
    }

    /// Its officers on some squares, as a set of places among its own.
    #[inline(always)]
    pub(super) fn officers_in(&self, squares: SquareSet) -> u16 {
        let is_in = |place: usize| u16::from(self.squares[place % PLACES].intersects(squares));
        ones(self.officers).zip(0..).fold(0, |set, (place, own)| set | is_in(place) << own)
    }
}

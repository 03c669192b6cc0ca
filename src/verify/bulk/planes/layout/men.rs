//! Where one side's men are in the lanes of a tile, and which positions of a band that makes illegal.

use fearless_simd::Simd;

use super::shape::PlaneShape;
use super::vectors::{PlaneBits, empty, whole_rows};
use crate::verify::bulk::reference::board::Movement;
use crate::verify::bulk::reference::sets::members;

/// The men of a tile. The mover's lanes are the rows of a band.
pub(crate) struct LaneMen {
    pub(crate) tile: usize,
    pub(crate) lanes: u64,
    /// The squares on which every lane has a man, and those on which any has an officer or the king.
    pub(crate) fixed: u64,
    pub(crate) officers: u64,
    pub(crate) kings: u64,
    /// For each square, the lanes with an officer there who has each [`Movement`].
    moving: [[u64; 4]; 64],
    pub(crate) king_on: [u64; 64],
    pub(crate) man_on: [u64; 64],
}

impl Default for LaneMen {
    fn default() -> LaneMen {
        LaneMen {
            tile: 0,
            lanes: 0,
            fixed: 0,
            officers: 0,
            kings: 0,
            moving: [[0; 4]; 64],
            king_on: [0; 64],
            man_on: [0; 64],
        }
    }
}

impl LaneMen {
    /// Becomes a tile of the mover (0) or of the other side (1).
    #[inline(always)]
    pub(crate) fn set(&mut self, shape: &PlaneShape, side: usize, tile: usize) {
        for square in members(self.officers | self.kings) {
            (self.moving[square], self.king_on[square], self.man_on[square]) = ([0; 4], 0, 0);
        }
        let (formations, officers) = (&shape.sides[side], shape.tables.order.labels[side].officers);
        let (group, word) = (
            (tile as u32 / formations.words as u32) as usize,
            (tile as u32 % formations.words as u32) as usize,
        );
        let (able, labels) = (
            &shape.tables.able[side][word * officers..],
            u64::MAX >> (64 - (formations.labels - 64 * word).min(64)),
        );
        (self.tile, self.lanes, self.fixed, self.officers, self.kings) =
            (tile, 0, formations.group(group).all, 0, 0);
        for formation in formations.of_group(group) {
            let first = formation.lane % 64;
            (self.officers, self.kings) =
                (self.officers | formation.officers, self.kings | 1 << formation.king);
            self.lanes |= labels << first;
            self.king_on[formation.king] |= labels << first;
            self.man_on[formation.king] |= labels << first;
            for (square, able) in members(formation.officers).zip(able) {
                self.man_on[square] |= labels << first;
                for movement in 0..3 {
                    self.moving[square][movement] |= able[movement] << first;
                }
            }
        }
    }

    /// The lanes that leave some squares empty.
    #[inline(always)]
    pub(crate) fn leaving(&self, squares: u64) -> u64 {
        let mut lanes = self.lanes;
        for square in members(squares & (self.officers | self.kings)) {
            lanes &= !self.man_on[square];
        }
        lanes
    }
}

/// The positions of a band that cannot be with one side to move, as pairs of a set of rows and a set of lanes.
#[derive(Default)]
pub(crate) struct Barred(Vec<[u64; 2]>);

impl Barred {
    /// The others. With `TURN` 0 the mover is to move, and those are the legal positions that are stored. With 1 the
    /// waiting side is, and those are the positions in which the mover is not in check.
    #[inline(always)]
    pub(crate) fn others<S: Simd, const TURN: usize, const P: usize>(
        &mut self,
        simd: S,
        shape: &PlaneShape,
        men: [&LaneMen; 2],
    ) -> PlaneBits<S> {
        let (attacker, other, mut allowed) = (men[TURN], men[1 - TURN], [men[0].lanes, men[1].lanes]);
        self.0.clear();
        for square in members((men[0].officers | men[0].kings) & (men[1].officers | men[1].kings)) {
            self.add([men[0].man_on[square], men[1].man_on[square]], &mut allowed);
        }
        for king in members(other.kings) {
            let (squares, mut attacking) =
                (if TURN == 0 { shape.kings[king] } else { shape.safe_kings[king] }, u64::MAX);
            for square in members(attacker.kings & squares) {
                attacking &= !attacker.king_on[square];
            }
            for square in members(if attacking == u64::MAX { 0 } else { attacker.officers }) {
                let passage = shape.board.passages[king][square];
                let movement = passage.among(shape.all_pawns() | men[0].fixed | men[1].fixed);
                let lanes = attacker.moving[square][movement as usize];
                if passage.between & (men[0].officers | men[0].kings | men[1].officers | men[1].kings) == 0 {
                    attacking |= lanes;
                } else if movement != Movement::Impossible {
                    let pair = [
                        lanes & attacker.leaving(passage.between),
                        other.king_on[king] & other.leaving(passage.between),
                    ];
                    self.add([pair[TURN], pair[1 - TURN]], &mut allowed);
                }
            }
            let pair = [attacking, other.king_on[king]];
            self.add([pair[TURN], pair[1 - TURN]], &mut allowed);
        }
        let mut plane = empty(simd);
        for byte in 0..P {
            plane[byte] = whole_rows(simd, allowed[0]) & (allowed[1] >> (8 * byte)) as u8;
        }
        for &[rows, lanes] in &self.0 {
            for byte in 0..P {
                plane[byte] &= !(whole_rows(simd, rows) & (lanes >> (8 * byte)) as u8);
            }
        }
        plane
    }

    /// Whole rows are simply taken out of those that are allowed.
    #[inline(always)]
    fn add(&mut self, [rows, lanes]: [u64; 2], allowed: &mut [u64; 2]) {
        if allowed[1] & !lanes == 0 {
            allowed[0] &= !rows;
        } else {
            self.0.push([rows, lanes]);
        }
    }
}

//! Taking the fingerprint of each table.
//!
//! A position's key is its row's times its lane's. So each lane of a tile sums its rows' keys times their weights, and
//! is multiplied only once.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, mask64x8, u64x8};

use super::layout::vectors::PlaneBits;
use super::layout::{Formation, LaneMen, PlaneShape};
use crate::verify::bulk::reference::keys::{man_key, officer_key, weight_of};
use crate::verify::bulk::reference::labels::type_bits;
use crate::verify::bulk::reference::sets::members;
use crate::{Fingerprint, Role, Value};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct SumsByLane([[u64; 8]; 8]);

/// What one thread has summed.
#[derive(Default)]
pub(super) struct KeySums {
    by_table: Vec<u64>,
    /// For the current tile, by army of the mover and by the symmetry that takes positions to where their keys are
    /// defined.
    by_lane: Vec<SumsByLane>,
    /// For each of those armies, the set of the symmetries that have any.
    used: Vec<u8>,
    /// The latest square of the mover's king, and the lanes that each symmetry has with it.
    king: Option<usize>,
    views: Vec<(usize, u64)>,
    /// One side's factor in the key of each row or lane.
    keys: Vec<u64>,
}

impl KeySums {
    /// Adds some rows of a band of the current tile, given its values as a file has them.
    #[inline(always)]
    pub(super) fn add<S: Simd, const P: usize>(
        &mut self,
        simd: S,
        shape: &PlaneShape,
        men: &[LaneMen; 2],
        rows: u64,
        [high, low]: &[PlaneBits<S>; 2],
    ) {
        let (movers, labels, mut sets) = (&shape.sides[0], &shape.tables.order.labels[0], [[[0; 64]; 3]; P]);
        for byte in 0..P {
            low[byte].store_array(&mut sets[byte][0]);
            high[byte].store_array(&mut sets[byte][1]);
            (high[byte] & low[byte]).store_array(&mut sets[byte][2]);
        }
        let [win, draw, loss] = [weight_of(Value::Win(1)), weight_of(Value::Draw), weight_of(Value::Loss(1))];
        let (weights, first) =
            ([win, draw, loss.wrapping_sub(win).wrapping_sub(draw)], 64 * (men[0].tile % movers.words));
        if self.used.is_empty() {
            self.used = vec![0; shape.tables.order.tables.movers.len()];
            self.by_lane = vec![SumsByLane([[0; 8]; 8]); 8 * self.used.len()];
        }
        for formation in movers.of_group(men[0].tile / movers.words) {
            let own = rows >> (formation.lane % 64) & u64::MAX >> (64 - labels.len().min(64));
            if own == 0 {
                continue;
            } else if self.king.replace(formation.king) != Some(formation.king) {
                self.find_views(shape, &men[1], formation.king);
            }
            for &(symmetry, lanes) in &self.views {
                set_keys(shape, (0, formation, first), symmetry, &mut self.keys);
                for bit in members(own) {
                    let (row, army) = ((formation.lane + bit) % 64, labels.armies[first + bit]);
                    let key = self.keys[row];
                    let sums = &mut self.by_lane[8 * army + symmetry].0;
                    self.used[army] |= 1 << symmetry;
                    for byte in 0..P {
                        let mut sum = u64x8::load_array_ref(simd, &sums[byte]);
                        for set in 0..3 {
                            let has = mask64x8::from_bitmask(
                                simd,
                                u64::from(sets[byte][set][row] & (lanes >> (8 * byte)) as u8),
                            );
                            sum = has.select(sum + key.wrapping_mul(weights[set]), sum);
                        }
                        sum.store_array(&mut sums[byte]);
                    }
                }
            }
        }
    }

    fn find_views(&mut self, shape: &PlaneShape, waiting: &LaneMen, king: usize) {
        let (order, mut lanes) = (&shape.tables.order, [0; 8]);
        for other in members(waiting.kings & shape.board.apart_from(king)) {
            let kings = [king, other].map(|king| usize::from(shape.board.images[shape.upright][king]));
            let first = order.lowest(kings).0;
            lanes[first ^ shape.upright] |= waiting.king_on[other];
            // With the kings on an axis both images count, and only a symmetric slice has both.
            if shape.symmetries.len() == 1
                && kings.iter().all(|&king| usize::from(shape.board.images[1][king]) == king)
            {
                lanes[first ^ shape.upright ^ 1] |= waiting.king_on[other];
            }
        }
        self.views.clear();
        self.views.extend((0..).zip(lanes).filter(|&(_, lanes)| lanes != 0));
    }

    /// For when all bands of a tile are added.
    #[inline(always)]
    pub(super) fn close_tile(&mut self, shape: &PlaneShape, tile: usize) {
        let (order, formations) = (&shape.tables.order, &shape.sides[1]);
        let (labels, first, armies) =
            (&order.labels[1], 64 * (tile % formations.words), order.tables.others.len());
        self.by_table.resize(order.tables.movers.len() * armies, 0);
        for symmetry in members(self.used.iter().fold(0, |all, &used| all | u64::from(used))) {
            let mut others = [0; 64];
            for formation in formations.of_group(tile / formations.words) {
                set_keys(shape, (1, formation, first), symmetry, &mut self.keys);
                others[formation.lane % 64..]
                    .iter_mut()
                    .zip(&labels.armies[first..])
                    .for_each(|(own, &army)| *own = army);
            }
            for army in (0..self.used.len()).filter(|&army| self.used[army] >> symmetry & 1 != 0) {
                let (sums, tables) = (
                    self.by_lane[8 * army + symmetry].0.as_flattened_mut(),
                    &mut self.by_table[army * armies..],
                );
                for ((sum, &key), other) in
                    sums.iter_mut().zip(&self.keys).zip(others).take(8 * shape.tables.lane_bytes)
                {
                    tables[other] = tables[other].wrapping_add(std::mem::take(sum).wrapping_mul(key));
                }
            }
        }
        self.used.fill(0);
        self.king = None;
    }

    /// Those of so many tables, by the sums of all threads.
    pub(super) fn fingerprints<'a>(
        tables: usize,
        all: impl Iterator<Item = &'a KeySums>,
    ) -> Vec<Fingerprint> {
        let mut fingerprints = vec![Fingerprint::default(); tables];
        for sums in all {
            fingerprints
                .iter_mut()
                .zip(&sums.by_table)
                .for_each(|(all, &sum)| *all += Fingerprint::from_sum(sum));
        }
        fingerprints
    }
}

/// Gives the lanes of one side's formation their factors in a key, for its labels from the `first` on.
#[inline(always)]
fn set_keys(
    shape: &PlaneShape,
    (side, formation, first): (usize, &Formation, usize),
    symmetry: usize,
    keys: &mut Vec<u64>,
) {
    let (images, labels) = (&shape.board.images[symmetry], &shape.tables.order.labels[side].list[first..]);
    let mut frame = man_key(images[formation.king], side, Role::King);
    for pawn in members(shape.pawns[side]) {
        frame = frame.wrapping_mul(man_key(images[pawn], side, Role::Pawn));
    }
    keys.resize(64, 0);
    let keys = &mut keys[formation.lane % 64..][..labels.len().min(64)];
    keys.fill(frame);
    for (officer, square) in members(formation.officers).enumerate() {
        let types = [0, 1, 2, 3].map(|bits| officer_key(images[square], side, bits));
        for (key, &label) in keys.iter_mut().zip(labels) {
            // A look-up would keep the loop from using vectors.
            let is = |bits: usize| types[bits] & u64::from(type_bits(label, officer) == bits).wrapping_neg();
            *key = key.wrapping_mul(is(0) | is(1) | is(2) | is(3));
        }
    }
}

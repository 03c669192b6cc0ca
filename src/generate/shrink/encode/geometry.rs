//! The contexts of rows of values, for a batch of columns at a time.
//!
//! They are those of `format::codec::modelled::contexts`, which has to take one value after another. Here all
//! symbols are known, so a neighbour by the mover's label is a load from another row, and one by the other
//! side's is a shuffle of the same row.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::planes::{ContextPlanes, SCALE};
use super::side::{BATCH, BatchedSide, MOST_SLICES, PerLabel, part};
use crate::format::Layout;
use crate::format::codec::modelled::contexts::{
    PackLabels, SQUARE_NEIGHBOUR, SQUARES, STATES, TABLE_PLACE, THREATS, THREATS_PLACE, UNKNOWN,
};
use crate::format::codec::modelled::neighbours::TYPE_NEIGHBOURS;
use crate::index::{Block, Numbering};

/// The rows of weights from one condition of a neighbour's context to the next.
const CONDITION: u16 = SCALE * STATES;

/// In a shuffle this gives 0.
const NO_LANE: u8 = 0x80;

/// What the labels of a pack mean in one geometry.
pub(super) struct BatchedGeometry {
    /// The type neighbours before this slot are by the mover's label.
    split: usize,
    mover: BatchedSide,
    other: BatchedSide,
    rows: Vec<RowLabel>,
    /// For each of the mover's labels, its part of the threats.
    threats: Vec<PerLabel>,
    /// For each of them, the other side's officers that it attacks.
    exposed: Vec<PerLabel>,
    columns: Vec<ColumnBatch>,
    /// 1 for each of the other side's labels that gives check.
    checks: Vec<[u8; BATCH]>,
}

/// What a label of the mover means in any geometry.
struct RowLabel {
    /// The places of its type neighbours. A missing one is past all labels.
    neighbours: [u32; TYPE_NEIGHBOURS],
    contexts: [u16; TYPE_NEIGHBOURS],
    table: u16,
}

/// What a batch of the other side's labels means.
#[derive(Default)]
#[repr(C, align(32))]
struct ColumnBatch {
    table: PerLabel,
    /// What a square neighbour that has agreed adds, which is nothing in the first column.
    agreed: PerLabel,
    // The rest depends on the geometry.
    threats: PerLabel,
    check: PerLabel,
    /// For each slice, the men of this side that are unguarded and those of the mover that are attacked.
    men: [[PerLabel; 2]; MOST_SLICES],
    slots: [ColumnSlot; TYPE_NEIGHBOURS],
}

/// One type neighbour of each label of a batch.
#[derive(Default)]
#[repr(C, align(32))]
struct ColumnSlot {
    fixed: PerLabel,
    /// The same with the checks of a geometry.
    contexts: PerLabel,
    /// The officer that is changed.
    officer: PerLabel,
    /// The shuffle that takes those neighbours from the batch itself.
    near: [u8; BATCH],
    /// The other batches that have some: how many labels back each is, and its shuffle.
    far: Vec<(usize, [u8; BATCH])>,
}

/// Some rows of a geometry that follow each other.
pub(super) struct PlacedRows<'a> {
    /// The mover's label in each.
    pub(super) movers: &'a [u32],
    pub(super) batches: Range<usize>,
    /// Where the row of each of the mover's labels starts.
    pub(super) starts: &'a [i32],
    /// Turns a place in the page into one for [`ContextPlanes::symbols_at`].
    pub(super) shift: i32,
}

impl BatchedGeometry {
    pub(super) fn new(layout: &Layout, labels: &PackLabels) -> BatchedGeometry {
        let (mover, other) = (BatchedSide::new(&layout.movers), BatchedSide::new(&layout.others));
        let height = labels.movers.len() as u32;
        let rows = (0..).zip(&labels.movers).map(|(place, own)| RowLabel {
            neighbours: own.neighbours.map(|neighbour| if neighbour == place { height } else { neighbour }),
            contexts: std::array::from_fn(|slot| SCALE * own.contexts[slot]),
            table: SCALE * own.contexts[TABLE_PLACE],
        });
        let mut columns = Vec::from_iter((0..other.batches).map(|_| ColumnBatch::default()));
        for (place, own) in labels.others.iter().enumerate() {
            let (batch, lane) = (&mut columns[place / BATCH], place % BATCH);
            batch.table[lane] = SCALE * own.contexts[TABLE_PLACE];
            batch.agreed[lane] = 2 * CONDITION * u16::from(place > 0);
            for (number, slot) in batch.slots.iter_mut().enumerate().skip(labels.split) {
                (slot.fixed[lane], slot.officer[lane]) = (SCALE * own.contexts[number], own.officers[number]);
                slot.near[lane] = NO_LANE;
                match own.neighbours[number] as usize {
                    missing if missing == place => slot.fixed[lane] += SCALE * UNKNOWN,
                    neighbour => slot.take(place, neighbour),
                }
            }
        }
        BatchedGeometry {
            split: labels.split,
            rows: rows.collect(),
            threats: vec![[0; _]; mover.batches],
            exposed: vec![[0; _]; mover.batches],
            checks: vec![[0; _]; other.batches],
            columns,
            mover,
            other,
        }
    }

    /// Turns to another geometry.
    #[inline(always)]
    pub(super) fn set<S: Simd, const SLICES: usize>(
        &mut self,
        simd: S,
        numbering: &Numbering,
        block: &Block,
    ) {
        let BatchedGeometry { mover, other, .. } = self;
        let zero = u16x16::splat(simd, 0);
        mover.set::<S, SLICES>(simd, numbering, block, numbering.turn);
        other.set::<S, SLICES>(simd, numbering, block, !numbering.turn);
        for (batch, (threats, exposed)) in self.threats.iter_mut().zip(&mut self.exposed).enumerate() {
            let targets = mover.count::<S, SLICES>(simd, batch, other.men.men).min(3);
            *threats =
                *(flights::<S, SLICES>(simd, other, mover, batch) * (8 * SCALE) + targets * (32 * SCALE));
            *exposed = [0; _];
        }
        for (place, (square, _)) in other.men.officers().enumerate() {
            for (batch, exposed) in self.exposed.iter_mut().enumerate() {
                let officers = u16x16::load_array(simd, *exposed);
                *exposed =
                    *mover.reaches::<S, SLICES>(simd, batch, square).select(officers | 1 << place, officers);
            }
        }
        for (batch, columns) in self.columns.iter_mut().enumerate() {
            let check = other.reaches::<S, SLICES>(simd, batch, mover.men.king).select(zero + 1, zero);
            self.checks[batch] = *check.narrow(check).split().0;
            columns.check = *(check * CONDITION);
            columns.threats =
                *((check + flights::<S, SLICES>(simd, mover, other, batch) * 2 + THREATS) * SCALE);
            for (slice, men) in columns.men.iter_mut().enumerate().take(SLICES) {
                let attacks = u16x16::load_array(simd, other.attacks[batch][slice]);
                *men = [*(!attacks & part(other.men.men, slice)), *(attacks & part(mover.men.men, slice))];
            }
            for slot in &mut columns.slots[self.split..] {
                let its_check = slot.neighbours(simd, |back| self.checks[batch - back / BATCH]);
                slot.contexts = *((check + its_check * 2) * CONDITION + u16x16::load_array(simd, slot.fixed));
            }
        }
    }

    /// Sets the contexts of some rows but for the square neighbours, and spoils up to a batch after them.
    #[inline(always)]
    pub(super) fn fill<S: Simd, const SLICES: usize>(
        &self,
        simd: S,
        rows: &PlacedRows,
        planes: &mut ContextPlanes,
    ) {
        let load = |batch: PerLabel| u16x16::load_array(simd, batch);
        let (labels, split, height) = (&self.rows[..], self.split, self.rows.len());
        let (starts, attacks) = (&rows.starts[..=height], &self.mover.attacks[..]);
        let (threats, exposed) =
            (&self.threats.as_flattened()[..height], &self.exposed.as_flattened()[..height]);
        // Backwards, since a row's last batch reaches into the next row.
        for batch in rows.batches.clone().rev() {
            let (columns, shift) = (&self.columns[batch], rows.shift + (BATCH * batch) as i32);
            // The mover's type neighbours have the same check as the entry.
            let both_checks = load(columns.check) * 3;
            for &mover in rows.movers {
                let (mover, men) = (mover as usize, &columns.men);
                let (label, at) = (&labels[mover], starts[mover] + shift);

                let (mut unguarded, mut hanging) = (load([0; _]), load([0; _]));
                for slice in 0..SLICES {
                    let attacks = u16x16::splat(simd, attacks[mover / BATCH][slice][mover % BATCH]);
                    unguarded |= load(men[slice][0]) & attacks;
                    hanging |= load(men[slice][1]) & !attacks;
                }
                let threats = plus_if_any(load(columns.threats) + threats[mover], 128 * SCALE, unguarded);
                planes.store(THREATS_PLACE, at, plus_if_any(threats, 256 * SCALE, hanging));
                planes.store(TABLE_PLACE, at, (load(columns.table) + label.table) & (255 * SCALE));

                for (number, slot) in columns.slots.iter().enumerate() {
                    let contexts = if number < split {
                        let source = starts[label.neighbours[number] as usize] + shift;
                        widened(simd, planes.symbols_at(source)) + both_checks + label.contexts[number]
                    } else {
                        let symbols = slot.neighbours(simd, |back| planes.symbols_at(at - back as i32));
                        plus_if_any(
                            symbols + load(slot.contexts),
                            4 * CONDITION,
                            load(slot.officer) & exposed[mover],
                        )
                    };
                    planes.store(number, at, contexts);
                }
            }
        }
    }

    /// The same for one of the square neighbours, given where the rows of its geometry start.
    #[inline(always)]
    pub(super) fn fill_square<S: Simd>(
        &self,
        simd: S,
        rows: &PlacedRows,
        number: usize,
        sources: &[i32],
        planes: &mut ContextPlanes,
    ) {
        let first = SCALE * SQUARE_NEIGHBOUR + 4 * CONDITION * number as u16;
        for batch in rows.batches.clone().rev() {
            let (columns, shift) = (&self.columns[batch], rows.shift + (BATCH * batch) as i32);
            let plain = u16x16::load_array(simd, columns.check) + first;
            let agreed = plain + u16x16::load_array(simd, columns.agreed);
            for &mover in rows.movers {
                let (at, source) = (rows.starts[mover as usize] + shift, sources[mover as usize] + shift);
                let has_agreed = widened(simd, planes.symbols_at(source - 1))
                    .simd_eq(widened(simd, planes.symbols_at(at - 1)));
                let contexts = widened(simd, planes.symbols_at(source)) + has_agreed.select(agreed, plain);
                planes.store(SQUARES.start + number, at, contexts);
            }
        }
    }
}

impl ColumnSlot {
    /// Notes the place of the neighbour of the label at a place.
    fn take(&mut self, place: usize, neighbour: usize) {
        let back = (place / BATCH - neighbour / BATCH) * BATCH;
        if back > 0 && self.far.iter().all(|&(known, _)| known != back) {
            self.far.push((back, [NO_LANE; _]));
        }
        let far = self.far.iter_mut().find(|(known, _)| *known == back);
        far.map_or(&mut self.near, |(_, shuffle)| shuffle)[place % BATCH] = (neighbour % BATCH) as u8;
    }

    /// For each lane the byte of its neighbour, or 0 if that is missing. `bytes` gives those of the batch
    /// so many labels back.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, simd: S, bytes: impl Fn(usize) -> [u8; BATCH]) -> u16x16<S> {
        let mut found = u8x16::load_array(simd, bytes(0)).swizzle_dyn_precise(self.near);
        for &(back, shuffle) in &self.far {
            found |= u8x16::load_array(simd, bytes(back)).swizzle_dyn_precise(shuffle);
        }
        widened(simd, *found)
    }
}

/// The flights of a side's king, up to three, against each label of a batch of its opponent.
#[inline(always)]
fn flights<S: Simd, const SLICES: usize>(
    simd: S,
    side: &BatchedSide,
    opponent: &BatchedSide,
    batch: usize,
) -> u16x16<S> {
    let all = u16x16::splat(simd, side.men.flights.len() as u16);
    (all - opponent.count::<S, SLICES>(simd, batch, side.men.flights)).min(3)
}

/// Adds to the lanes in which a set is not empty.
#[inline(always)]
fn plus_if_any<S: Simd>(contexts: u16x16<S>, more: u16, set: u16x16<S>) -> u16x16<S> {
    set.simd_eq(0).select(contexts, contexts + more)
}

#[inline(always)]
fn widened<S: Simd>(simd: S, bytes: [u8; BATCH]) -> u16x16<S> {
    let (low, high) = u8x16::load_array(simd, bytes).widen();
    low.combine(high)
}

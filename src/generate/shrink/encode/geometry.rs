//! The contexts of a row of values, for a batch of its columns at a time.
//!
//! They are those of `format::codec::modelled::contexts`, which has to take one value after another. Here all
//! symbols are known, so a neighbour by the mover's label is a load from another row, and one by the other
//! side's is a shuffle of the same row.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16};

use super::planes::{Planes, SCALE};
use super::side::{BATCH, BatchedSide, PerLabel, part};
use crate::format::Layout;
use crate::format::codec::modelled::contexts::{
    PackLabels, SQUARE_NEIGHBOUR, SQUARES, STATES, TABLE_PLACE, THREATS, THREATS_PLACE, UNKNOWN,
};
use crate::format::codec::modelled::neighbours::TYPE_NEIGHBOURS;
use crate::index::{Block, Numbering};

/// The rows of weights from one condition of a neighbour's context to the next.
const CONDITION: u16 = SCALE * STATES;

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
    /// The rest depends on the geometry.
    threats: PerLabel,
    check: PerLabel,
    /// For each slice, the men of this side that are unguarded and those of the mover that are attacked.
    men: [[PerLabel; 2]; 4],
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
    /// The batches that have those neighbours, each with the shuffle that takes them.
    sources: Vec<(usize, [u8; BATCH])>,
}

/// A row of values. Places are those of [`Planes::symbols_at`] once `shift` is added.
pub(super) struct PlacedRow<'a> {
    pub(super) mover: usize,
    pub(super) batches: Range<usize>,
    /// Where the row of each of the mover's labels starts.
    pub(super) starts: &'a [i32],
    /// Where the rows of its square neighbours start, if they are needed.
    pub(super) squares: Option<[i32; 2]>,
    pub(super) shift: i32,
}

impl BatchedGeometry {
    pub(super) fn new(layout: &Layout, labels: &PackLabels) -> BatchedGeometry {
        let (mover, other) = (
            BatchedSide::new(&layout.numbering, &layout.movers),
            BatchedSide::new(&layout.numbering, &layout.others),
        );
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
                match own.neighbours[number] as usize {
                    missing if missing == place => slot.fixed[lane] += SCALE * UNKNOWN,
                    neighbour => slot.take(lane, neighbour),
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
    pub(super) fn set<S: Simd>(&mut self, simd: S, numbering: &Numbering, block: &Block) {
        let BatchedGeometry { mover, other, .. } = self;
        mover.set(simd, numbering, block, numbering.turn);
        other.set(simd, numbering, block, !numbering.turn);
        for (batch, (threats, exposed)) in self.threats.iter_mut().zip(&mut self.exposed).enumerate() {
            let targets = mover.count(simd, batch, other.men.men).min(3);
            *threats = *(flights(simd, other, mover, batch) * (8 * SCALE) + targets * (32 * SCALE));
            let mut officers = u16x16::splat(simd, 0);
            for (place, (square, _)) in (0..).zip(other.men.officers()) {
                officers |= mover.reaches(simd, batch, square) << place as u32;
            }
            *exposed = *officers;
        }
        for (batch, columns) in self.columns.iter_mut().enumerate() {
            let check = other.reaches(simd, batch, mover.men.king);
            self.checks[batch] = check.map(|check| check as u8);
            columns.check = *(check * CONDITION);
            columns.threats = *((check + flights(simd, mover, other, batch) * 2 + THREATS) * SCALE);
            for (slice, men) in columns.men.iter_mut().enumerate().take(other.slices) {
                let attacks = u16x16::load_array(simd, other.attacks[slice * other.batches + batch]);
                *men = [*(!attacks & part(other.men.men, slice)), *(attacks & part(mover.men.men, slice))];
            }
            for slot in &mut columns.slots[self.split..] {
                let its_check = slot.neighbours(simd, |source| self.checks[source]);
                slot.contexts = *((check + its_check * 2) * CONDITION + u16x16::load_array(simd, slot.fixed));
            }
        }
    }

    /// Sets the contexts of some batches of a row, and spoils those of up to a batch of values after it.
    #[inline(always)]
    pub(super) fn fill<S: Simd>(&self, simd: S, row: PlacedRow, planes: &mut Planes) {
        let load = |batch: PerLabel| u16x16::load_array(simd, batch);
        let (label, start, zero) = (&self.rows[row.mover], row.starts[row.mover] + row.shift, load([0; _]));
        let threats = self.threats.as_flattened()[row.mover];
        let exposed = self.exposed.as_flattened()[row.mover];
        for batch in row.batches {
            let (columns, column) = (&self.columns[batch], (BATCH * batch) as i32);
            let (at, check) = (start + column, load(columns.check));

            let (mut unguarded, mut hanging) = (zero, zero);
            for (slice, men) in columns.men.iter().enumerate().take(self.mover.slices) {
                let attacks =
                    self.mover.attacks.as_flattened()[slice * self.mover.batches * BATCH + row.mover];
                (unguarded, hanging) =
                    (unguarded | load(men[0]) & attacks, hanging | load(men[1]) & !attacks);
            }
            let threats = load(columns.threats) + threats;
            let threats = plus_if_any(plus_if_any(threats, 128 * SCALE, unguarded), 256 * SCALE, hanging);
            planes.store(THREATS_PLACE, at, threats);
            planes.store(TABLE_PLACE, at, (load(columns.table) + label.table) & (255 * SCALE));

            for (number, slot) in columns.slots.iter().enumerate() {
                let contexts = if number < self.split {
                    let source = row.starts[label.neighbours[number] as usize] + row.shift + column;
                    widened(simd, planes.symbols_at(source)) + check * 3 + label.contexts[number]
                } else {
                    let symbols =
                        slot.neighbours(simd, |source| planes.symbols_at(start + (BATCH * source) as i32));
                    plus_if_any(symbols + load(slot.contexts), 4 * CONDITION, load(slot.officer) & exposed)
                };
                planes.store(number, at, contexts);
            }

            let Some(squares) = row.squares else { continue };
            let previous = widened(simd, planes.symbols_at(at - 1));
            for (number, context) in SQUARES.enumerate() {
                let source = squares[number] + row.shift + column;
                let has_agreed = widened(simd, planes.symbols_at(source - 1)).simd_eq(previous);
                let first = SCALE * SQUARE_NEIGHBOUR + 4 * CONDITION * number as u16;
                let contexts = widened(simd, planes.symbols_at(source)) + check + first;
                planes.store(context, at, contexts + has_agreed.select(load(columns.agreed), zero));
            }
        }
    }
}

impl ColumnSlot {
    /// Notes that the neighbour of a lane is the label at a place.
    fn take(&mut self, lane: usize, place: usize) {
        let known = self.sources.iter().position(|&(batch, _)| batch == place / BATCH);
        let source = known.unwrap_or_else(|| {
            self.sources.push((place / BATCH, [u8::MAX; _]));
            self.sources.len() - 1
        });
        self.sources[source].1[lane] = (place % BATCH) as u8;
    }

    /// For each lane the byte of its neighbour, or 0 if that is missing. `bytes` gives those of a batch.
    #[inline(always)]
    fn neighbours<S: Simd>(&self, simd: S, bytes: impl Fn(usize) -> [u8; BATCH]) -> u16x16<S> {
        let mut found = u8x16::splat(simd, 0);
        for &(batch, shuffle) in &self.sources {
            found |= u8x16::load_array(simd, bytes(batch)).swizzle_dyn_precise(shuffle);
        }
        widened(simd, *found)
    }
}

/// The flights of a side's king, up to three, against each label of a batch of its opponent.
#[inline(always)]
fn flights<S: Simd>(simd: S, side: &BatchedSide, opponent: &BatchedSide, batch: usize) -> u16x16<S> {
    let all = u16x16::splat(simd, side.men.flights.len() as u16);
    (all - opponent.count(simd, batch, side.men.flights)).min(3)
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

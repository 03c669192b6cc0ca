//! The values that a geometry's positions must have, by those one move later.

use std::ops::Range;
use std::sync::Arc;

use super::cache::{HeldPages, PageCache};
use super::maximum::{Landing, Landings, STEP, TAIL};
use super::memo::MemoKey;
use super::moves::{Change, FrameMoves, NextFrame};
use super::reference::labels::{TYPES, each_of};
use super::reference::order::{ReferenceFrame, ReferenceGeometry, ReferenceOrder};
use super::relabel::{Relabeller, Relabelling};
use super::stored::{CopyTarget, StoredValues, copy};
use super::vectors::vectorised;
use crate::chess::Effect;
use crate::format::code::{CHECKMATED, DRAW, at_the_end};
use crate::format::{Codec, TableSet};
use crate::store::Pack;
use crate::{Army, Result, Role};

/// Among [`Expected::values`], tells a stalemate from other draws.
pub(super) const STALEMATE: u8 = 0;
/// The most bytes of a page in the cache, unless one matrix alone has more.
const LARGEST_CACHED: usize = 512 << 10;

/// Gives packs that together have some tables, the one that a probe would read first.
pub(super) type FindPacks<'a> = dyn FnMut(&TableSet) -> Result<Vec<Arc<Pack>>> + 'a;

/// What one thread keeps from move to move.
pub(super) struct Scratch<'a> {
    cache: &'a PageCache,
    held: HeldPages,
    relabeller: Relabeller,
    /// What each of the two may take, beside what one geometry needs.
    most_bytes: usize,
}

impl<'a> Scratch<'a> {
    pub(super) fn new(cache: &'a PageCache, most_bytes: usize) -> Scratch<'a> {
        Scratch { cache, held: HeldPages::default(), relabeller: Relabeller::default(), most_bytes }
    }

    /// Lets go of the pages at hand. Asking the cache again tells it which are still in use.
    pub(super) fn release(&mut self) {
        self.held = HeldPages::default();
    }

    /// Starts afresh whatever has outgrown its share. Nothing may be in the middle of using it.
    pub(super) fn trim(&mut self) {
        if self.held.bytes > self.most_bytes {
            self.release();
        }
        if self.relabeller.bytes() > self.most_bytes {
            self.relabeller = Relabeller::default();
        }
    }
}

/// The values that one geometry must have, and the means to find them.
#[derive(Default)]
pub(super) struct Expected {
    /// The set of the legal rows.
    pub(super) legal: Vec<u64>,
    /// A matrix, of which only those rows count.
    pub(super) values: Vec<u8>,
    /// For each column, the value of a position without a move.
    ended: Vec<u8>,
    not_checking: Vec<u64>,
    frame: Option<ReferenceFrame>,
    moves: FrameMoves,
    /// For each move, its page among those at hand, its matrix in that, and its lanes in that.
    found: Vec<(usize, usize, Relabelling)>,
}

/// The tables that the moves from some others lead to.
pub(super) struct Successors<'a> {
    /// By the number of a [`Change`].
    next: [Option<NextTables<'a>>; Change::COUNT],
}

/// The tables that one [`Change`] leads to. Their matrices have a row for each label of the side that
/// has moved, so they are the stored ones transposed.
struct NextTables<'a> {
    id: usize,
    /// Whether the change does that, so that only the results count.
    ends_distance: bool,
    order: ReferenceOrder<'a>,
    size: usize,
    /// A page in the cache has `1 << shift` matrices.
    shift: u32,
    supplies: Vec<Supply<'a>>,
}

/// Where some of their values come from.
enum Supply<'a> {
    Stored(StoredValues<'a>),
    /// A derived pack has no values but those that its own moves give.
    Derived(ReferenceOrder<'a>, Box<Successors<'a>>, CopyTarget),
}

impl<'a> Successors<'a> {
    /// `ids` counts the sets of tables that share a cache.
    pub(super) fn of(
        order: &ReferenceOrder<'a>,
        find: &mut FindPacks,
        ids: &mut usize,
    ) -> Result<Successors<'a>> {
        let mut next = [const { None }; Change::COUNT];
        for (number, next) in next.iter_mut().enumerate() {
            let change = Change::numbered(number);
            if let Some(tables) = after(&order.tables, change) {
                *next = Some(NextTables::new(ReferenceOrder::new(order.board, tables), change, find, ids)?);
            }
        }
        Ok(Successors { next })
    }

    /// The bytes of the largest page.
    pub(super) fn largest_page(&self) -> usize {
        self.next.iter().flatten().map(|next| next.size << next.shift).max().unwrap_or(0)
    }

    /// Works out the values that a geometry of `order` must have.
    pub(super) fn evaluate(
        &self,
        order: &ReferenceOrder,
        geometry: &ReferenceGeometry,
        scratch: &mut Scratch,
        expected: &mut Expected,
    ) -> Result<()> {
        vectorised(
            #[inline(always)]
            || self.work_out(order, geometry, scratch, expected),
        )
    }

    #[inline(always)]
    fn work_out(
        &self,
        order: &ReferenceOrder,
        geometry: &ReferenceGeometry,
        scratch: &mut Scratch,
        expected: &mut Expected,
    ) -> Result<()> {
        let Expected { legal, values, ended, not_checking, frame, moves, found } = expected;
        let (rows, stride) = (&order.labels[0], order.labels[1].len().next_multiple_of(STEP));
        order.giving_no_check(geometry, 0, legal);
        if legal.iter().all(|&word| word == 0) {
            return Ok(());
        }
        if frame.replace(geometry.frame) != Some(geometry.frame) {
            moves.list(order, geometry.frame, self.next.each_ref().map(|next| Some(&next.as_ref()?.order)));
        }

        // Every page is fetched before any is looked at, since fetching changes what is at hand.
        let mut outcome = Ok(());
        found.clear();
        moves.each(
            order,
            (geometry, legal),
            #[inline(always)]
            |played| {
                let Some(next) = &self.next[played.frame.change] else { return };
                let relabelling = scratch.relabeller.get(next.id, order, &next.order, played.reordering);
                let offset = played.offset + relabelling.colouring as usize;
                let page = scratch.held.find(next.key(played.frame, offset));
                let page = page.or_else(|| {
                    next.fetch(played.frame, offset, scratch).map_err(|error| outcome = Err(error)).ok()
                });
                if let Some(page) = page {
                    found.push((page, (offset & ((1 << next.shift) - 1)) * next.size, relabelling));
                }
            },
        );
        outcome?;
        let mut landings = Landings::default();
        for &(page, start, relabelling) in &*found {
            let landing = Landing { bytes: &scratch.held.pages[page][start..], relabelling };
            if relabelling.keeps_columns {
                landings.keeping_columns.push(landing)
            } else {
                landings.moving_columns.push(landing)
            }
        }

        ended.clear();
        ended.resize(stride, CHECKMATED);
        if !order.pawn_checks(geometry.frame, 1) {
            order.giving_no_check(geometry, 1, not_checking);
            each_of(not_checking, |column| ended[column] = STALEMATE);
        }
        values.resize(rows.len() * stride, 0);
        let (columns, metric) = (order.labels[1].len(), order.tables.metric);
        landings.evaluate((&scratch.relabeller.offsets, columns), metric, legal, ended, values);
        Ok(())
    }
}

impl<'a> NextTables<'a> {
    fn new(
        order: ReferenceOrder<'a>,
        change: Change,
        find: &mut FindPacks,
        ids: &mut usize,
    ) -> Result<NextTables<'a>> {
        let (packs, width) = (find(&order.tables)?, order.labels[0].len());
        let (strides, size) = ([1, width], width * order.labels[1].len());
        let shift = packs.iter().map(|pack| u32::from(pack.shift())).max().unwrap_or(0);
        let mut supplies = Vec::new();
        // Where packs overlap, the last to fill a page wins.
        for pack in packs.into_iter().rev() {
            supplies.push(match pack.codec() {
                Codec::Derived => {
                    let shared = ReferenceOrder::new(order.board, common(&order.tables, pack.contents()));
                    let destination = CopyTarget::new(&shared, &order, strides, size);
                    let successors = Box::new(Successors::of(&shared, find, ids)?);
                    Supply::Derived(shared, successors, destination)
                }
                _ => Supply::Stored(StoredValues::new(pack, &order, strides, size)),
            });
        }
        *ids += 1;
        Ok(NextTables {
            id: *ids,
            ends_distance: order.tables.metric.ends_with(change.effect()),
            order,
            size,
            shift: shift.min((LARGEST_CACHED / size).max(1).ilog2()),
            supplies,
        })
    }

    #[inline(always)]
    fn key(&self, frame: &NextFrame, offset: usize) -> MemoKey {
        (self.id, (frame.origin + (offset >> self.shift)) as u64)
    }

    /// Brings the page with a geometry to hand, and gives its place there.
    #[cold]
    fn fetch(&self, frame: &NextFrame, offset: usize, scratch: &mut Scratch) -> Result<usize> {
        let (key, start) = (self.key(frame, offset), offset >> self.shift << self.shift);
        let offsets = start..self.order.per_placement().min(start + (1 << self.shift));
        let page = scratch.cache.get(key, offsets.len() * self.size + TAIL, |page| {
            // The pages that deriving this one reads are not kept at hand.
            let held = std::mem::take(&mut scratch.held);
            let filled = self
                .supplies
                .iter()
                .try_for_each(|supply| supply.fill(frame.pawns, offsets.clone(), page, scratch));
            scratch.held = held;
            if self.ends_distance {
                page.iter_mut().for_each(|byte| *byte = at_the_end(*byte));
            }
            filled
        })?;
        Ok(scratch.held.hold(key, page))
    }
}

impl Supply<'_> {
    fn fill(
        &self,
        pawns: [u64; 2],
        offsets: Range<usize>,
        page: &mut [u8],
        scratch: &mut Scratch,
    ) -> Result<()> {
        let (order, successors, destination) = match self {
            Supply::Stored(values) => return values.fill(pawns, offsets, page),
            Supply::Derived(order, successors, destination) => (order, successors, destination),
        };
        let (mut expected, mut rows, columns) = (Expected::default(), Vec::new(), destination.columns());
        let stride = order.labels[1].len().next_multiple_of(STEP);
        order.each(pawns, offsets.clone(), |geometry| {
            if scratch.held.bytes > scratch.most_bytes {
                scratch.release();
            }
            successors.evaluate(order, geometry, scratch, &mut expected)?;
            expected
                .values
                .iter_mut()
                .for_each(|value| *value = if *value == STALEMATE { DRAW } else { *value });
            rows.clear();
            each_of(&expected.legal, |row| {
                rows.extend(destination.offsets[0][row].map(|to| ((row * stride) as u32, to)))
            });
            if !rows.is_empty() {
                copy(
                    &rows,
                    &columns,
                    &expected.values,
                    &mut page[(geometry.offset - offsets.start) * destination.size..],
                );
            }
            Ok(())
        })
    }
}

/// The tables that a change leads to from some others, if it can happen there.
fn after(tables: &TableSet, change: Change) -> Option<TableSet> {
    if change.effect() == Effect::PawnStep
        && (tables.class().mover.pawns == 0 || !Change::tells_steps(tables.metric))
    {
        return None;
    }
    let each = |armies: &[Army], changed: &dyn Fn(Army, Role) -> Option<Army>| {
        let mut after: Vec<Army> =
            armies.iter().flat_map(|&army| TYPES.map(|role| changed(army, role))).flatten().collect();
        after.sort_unstable();
        after.dedup();
        Some(after).filter(|after| !after.is_empty())
    };
    let others = each(&tables.movers, &|army, role| match change.promotes {
        true => Some(army.without(Role::Pawn)?.with(role)).filter(|_| tables.pieces.contains(role)),
        false => Some(army),
    })?;
    let movers = each(&tables.others, &|army, role| match change {
        Change { takes_pawn: true, .. } => army.without(Role::Pawn),
        Change { takes_officer: true, .. } => army.without(role),
        _ => Some(army),
    })?;
    Some(TableSet { movers, others, ..*tables })
}

/// Those of some wanted tables that a pack has. There must be one.
fn common(wanted: &TableSet, pack: &TableSet) -> TableSet {
    let both =
        |wanted: &[Army], held: &[Army]| wanted.iter().copied().filter(|army| held.contains(army)).collect();
    TableSet {
        movers: both(&wanted.movers, &pack.movers),
        others: both(&wanted.others, &pack.others),
        ..*wanted
    }
}

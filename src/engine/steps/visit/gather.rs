//! Collecting the children of a group, so that a move becomes the maximum of two rows.
//!
//! The child of a quiet move has the other side to move, so its rows are our columns. Each block of children
//! is turned over once into a *buffer*, which has a row for each set of the mover's officers, slot and square
//! of his king, in that order. An illegal child is zero there.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{DROPPED, Kernel, LINE, TILE, spread, strip_bytes, transpose};
use crate::engine::layout::{Group, LabelMap, LabelMaps, Side, Stage};
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::index::Lineup;
use crate::index::subsets::worth_trying;

/// A block of children is asked for this many blocks before it is turned over.
const AHEAD: usize = 8;
/// So many blocks are located at a time, so that their bands are still in the cache when they are needed.
const LOCATED: usize = 512;
/// A set of so many bytes is cleared first, which brings its lines into the cache faster than scattered stores do.
const LARGE_SET: usize = 4 << 10;

/// A block of children, or with the waiter's king in the lanes one for each of his squares.
#[derive(Clone, Copy)]
struct Children {
    /// Their group's offset, the squares of the waiter's king there, and the band of the first.
    start: usize,
    kings: SquareSet,
    band: usize,
    /// From their board to ours, and from their columns to our slots.
    back: Symmetry,
    slots: LabelMap,
    /// The number of our set among those that are located, and where a strip has our king's row. With him in the
    /// lanes, that is the first.
    set: usize,
    at: usize,
}

#[derive(Default)]
pub(crate) struct GatherScratch {
    children: Vec<Children>,
    tiles: TileScratch,
}

#[derive(Default)]
struct TileScratch {
    /// For each of our columns, the offset of the children's row.
    rows: Vec<usize>,
    /// With our king in the lanes: for each column of the children, its offset in the buffer.
    places: Vec<usize>,
}

/// The bytes that a group's buffer has for each set, and within that for each slot.
#[derive(Clone, Copy)]
pub(crate) struct BufferShape {
    pub(crate) set: usize,
    pub(crate) strip: usize,
}

impl BufferShape {
    pub(crate) fn of(side: Side, group: &Group) -> BufferShape {
        let strip = strip_bytes(group.kings.len(), side.waiter.stride);
        BufferShape { set: side.mover.labels.len() * strip, strip }
    }
}

/// What is gathered for one group.
pub(crate) struct Gathering<'a, S> {
    pub(crate) stage: Stage<'a, S>,
    pub(crate) group: &'a Group,
    pub(crate) shape: BufferShape,
    /// All values of the other side.
    pub(crate) children: &'a [u8],
}

/// The waiter as the children have him, after one way to turn the board.
#[derive(Clone, Copy, Default)]
struct WaiterImage {
    officers: SquareSet,
    /// From the children's slots to ours.
    slots: LabelMap,
}

impl<S: Kernel> Gathering<'_, S> {
    /// Fills the part of the buffer that some sets have.
    pub(crate) fn fill(
        &self,
        sets: Range<usize>,
        buffer: &mut [u8],
        maps: &mut LabelMaps,
        scratch: &mut GatherScratch,
    ) {
        let (Stage { simd, engine, slice, side, .. }, group) = (self.stage, self.group);
        let per_part = (LOCATED / group.kings.len().max(1)).max(1);
        for (first, buffer) in
            sets.clone().step_by(per_part).zip(buffer.chunks_mut(per_part * self.shape.set))
        {
            maps.trim();
            // By the symmetry that leads back from the children.
            let mut waiters = [WaiterImage::default(); 8];
            for &symmetry in &slice.symmetries {
                let turned = engine.turner.officers(symmetry, group.waiter.officers);
                let slots = side.waiter.reordering(turned.back, maps);
                waiters[engine.turner.inverse(symmetry).index()] =
                    WaiterImage { officers: turned.squares, slots };
            }
            simd.vectorize(
                #[inline(always)]
                || self.locate(first..sets.end.min(first + per_part), &waiters, maps, &mut scratch.children),
            );
            simd.vectorize(
                #[inline(always)]
                || self.turn_over(&waiters, maps, scratch, buffer),
            );
        }
    }

    #[inline(always)]
    fn locate(
        &self,
        sets: Range<usize>,
        waiters: &[WaiterImage; 8],
        maps: &mut LabelMaps,
        all: &mut Vec<Children>,
    ) {
        let (Stage { engine, side, twin, .. }, group) = (self.stage, self.group);
        let squares = group.open.listed();
        all.clear();
        for (number, &places) in side.sets[sets].iter().enumerate() {
            let officers = squares.select(places);
            let kings = match side.mover.has_king_in_lanes {
                true => SquareSet::from_iter(group.kings.first()),
                false => group.kings - officers,
            };
            let mut latest = None;
            for king in kings.iter() {
                let home = twin.home(Lineup { officers, king });
                let (symmetry, theirs) = (home.symmetry(), &twin.groups[home.group as usize]);
                let back = engine.turner.inverse(symmetry);
                let slots = match latest {
                    Some((same, slots)) if same == symmetry => slots,
                    _ => latest.insert((symmetry, self.slots(symmetry, officers, maps))).1,
                };
                let kings = match side.waiter.has_king_in_lanes {
                    true => theirs.kings,
                    false => engine.turner.square(symmetry, group.waiter.king).into(),
                };
                let band = twin.band(
                    theirs,
                    theirs.set(waiters[back.index()].officers),
                    kings.first().unwrap_or(king),
                );
                twin.prefetch(band);
                let at = group.kings.below(king) * side.waiter.stride;
                all.push(Children { start: theirs.start, kings, band, back, slots, set: number, at });
            }
        }
    }

    /// The map from the children's labels of the mover to ours.
    #[inline(always)]
    fn slots(&self, symmetry: Symmetry, officers: SquareSet, maps: &mut LabelMaps) -> LabelMap {
        let (mover, order) =
            (self.stage.side.mover, self.stage.engine.turner.officers(symmetry, officers).back);
        #[cfg(test)]
        let order = if Sabotage::WrongSymmetry.is_active() { Default::default() } else { order };
        mover.reordering(order, maps)
    }

    #[inline(always)]
    fn turn_over(
        &self,
        waiters: &[WaiterImage; 8],
        maps: &LabelMaps,
        scratch: &mut GatherScratch,
        buffer: &mut [u8],
    ) {
        let (Stage { slice, side, .. }, GatherScratch { children: all, tiles }) = (self.stage, scratch);
        let (mover, stride) = (side.mover, side.waiter.stride);
        let is_spread = mover.stride < TILE
            && stride >= TILE
            && !side.waiter.has_king_in_lanes
            && slice.symmetries.len() == 1;
        // No block has our king on an officer, but the moves in narrow rows read his row there too.
        let has_gaps = !mover.has_king_in_lanes && stride < LINE;
        let (mut ahead, mut rest) = (all.iter(), &all[..]);
        ahead.by_ref().take(AHEAD).for_each(|children| self.prefetch(children));
        for (set, buffer) in buffer.chunks_exact_mut(self.shape.set).enumerate() {
            let blocks = rest
                .split_off(..rest.iter().take_while(|children| children.set == set).count())
                .unwrap_or_default();
            // Blocks that order our slots alike are turned over together, into whole strips.
            let is_whole = has_gaps
                && !is_spread
                && blocks.first().is_some_and(|first| blocks.iter().all(|other| other.slots == first.slots));
            if has_gaps && !is_whole || self.shape.set >= LARGE_SET {
                buffer.fill(0);
            }
            for together in blocks.chunks(if is_whole { blocks.len() } else { 1 }) {
                for later in ahead.by_ref().take(together.len()) {
                    self.prefetch(later);
                }
                match (is_spread, mover.stride) {
                    (true, 1) => self.spread::<1>(&together[0], buffer),
                    (true, _) => self.spread::<4>(&together[0], buffer),
                    _ => {
                        let first = together[0].at;
                        let columns = if is_whole { 0..self.shape.strip } else { first..first + stride };
                        self.transpose((together, columns), waiters, maps, tiles, buffer);
                    }
                }
            }
        }
    }

    /// Turns some blocks over into some columns of each strip.
    #[inline(always)]
    fn transpose(
        &self,
        (blocks, columns): (&[Children], Range<usize>),
        waiters: &[WaiterImage; 8],
        maps: &LabelMaps,
        TileScratch { rows, places }: &mut TileScratch,
        buffer: &mut [u8],
    ) {
        let (Stage { simd, side, .. }, strip) = (self.stage, self.shape.strip);
        rows.resize(columns.len(), 0);
        rows.fill(0);
        for children in blocks {
            let slots = maps.places(waiters[children.back.index()].slots, side.waiter.labels.len());
            self.find_rows(children, slots, &mut rows[children.at - columns.start..]);
        }
        let (slots, buffer) =
            (maps.places(blocks[0].slots, side.mover.labels.len()), &mut buffer[columns.start..]);
        let (from, columns) = ((self.children, &rows[..]), side.mover.columns);
        if side.mover.has_king_in_lanes {
            self.find_places(blocks[0].back, slots, places);
            transpose(simd, from, columns, buffer, |column| places[column]);
        } else {
            transpose(simd, from, columns, buffer, |column| slots[column] as usize * strip);
        }
    }

    /// Turns over a block whose rows have `N` bytes, and which has all labels in our order.
    #[inline(always)]
    fn spread<const N: usize>(&self, children: &Children, buffer: &mut [u8]) {
        let (Stage { simd, side, twin, .. }, strip) = (self.stage, self.shape.strip);
        let (bands, slots) = (&twin.bands[children.band..][..twin.mover.words], side.mover.labels.len());
        let (buffer, mut from) =
            (&mut buffer[children.at..], children.start + bands[0].first_row as usize * N);
        for first in (0..side.waiter.stride).step_by(TILE) {
            let set = (bands[first / 64].legal >> (first % 64)) as u16;
            spread::<S, N>(
                simd,
                &self.children[from..],
                set,
                #[inline(always)]
                |slot, row| {
                    if slot < slots {
                        buffer[slot * strip + first..][..TILE].copy_from_slice(&row);
                    }
                },
            );
            from += set.count_ones() as usize * N;
        }
    }

    #[inline(always)]
    fn prefetch(&self, children: &Children) {
        let twin = self.stage.twin;
        let bands = &twin.bands[children.band..][..children.kings.len() * twin.mover.words];
        if let Some((&first, &last)) = bands.first().zip(bands.last()) {
            twin.prefetch_rows(self.children.as_ptr().wrapping_add(children.start), [first, last]);
        }
    }

    /// Sets the offset of the children's row for each of our columns, given our slot for each of theirs.
    #[inline(always)]
    fn find_rows(&self, children: &Children, slots: &[u32], rows: &mut [usize]) {
        let Stage { engine, side, twin, .. } = self.stage;
        let (mut bands, stride) = (twin.bands[children.band..].iter(), side.mover.stride);
        for king in children.kings.iter() {
            let rows = &mut rows[side.waiter.first_column(engine.turner.square(children.back, king))..];
            for (slots, band) in slots.chunks(64).zip(&mut bands) {
                let mut at = children.start + band.first_row as usize * stride;
                for bit in worth_trying(band.legal, slots.len()) {
                    let is_legal = band.has(bit);
                    rows[slots[bit] as usize] = select_unpredictable(is_legal, at, 0);
                    at += usize::from(is_legal) * stride;
                }
            }
        }
    }

    /// A column in which our king is on a square that the group denies him is dropped.
    #[inline(always)]
    fn find_places(&self, back: Symmetry, slots: &[u32], places: &mut Vec<usize>) {
        let (Stage { engine, side, .. }, kings) = (self.stage, self.group.kings);
        places.resize(side.mover.columns, 0);
        for (theirs, places) in (0..).map(Square).zip(places.chunks_exact_mut(slots.len())) {
            let king = engine.turner.square(back, theirs);
            let first = if kings.contains(king) { kings.below(king) * side.waiter.stride } else { DROPPED };
            for (place, &slot) in places.iter_mut().zip(slots) {
                *place = first + slot as usize * self.shape.strip;
            }
        }
    }
}

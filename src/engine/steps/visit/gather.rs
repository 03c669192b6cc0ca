//! Collecting the children of a group, so that a move becomes the maximum of two rows.
//!
//! The child of a quiet move has the other side to move, so its rows are our columns. Each block of children
//! is turned over once into a *buffer*, which has a row for each set of the mover's officers, slot and square
//! of his king, in that order. An illegal child is zero there.

use std::ops::Range;

use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{Kernel, LINE, prefetch_lines, strip_bytes, transpose};
use crate::engine::layout::{Group, LabelChange, LabelMap, LabelMaps, Placement, Side, Stage};
#[cfg(test)]
use crate::engine::sabotage::Sabotage;
use crate::index::subsets::ones;

/// A block of children is asked for this many blocks before it is turned over.
const AHEAD: usize = 8;
/// So many blocks are located at a time, so that their bands are still in the cache when they are needed.
const LOCATED: usize = 512;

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
                let change = LabelChange::reordering(turned.back);
                let slots = maps.get(side.waiter.id, [&side.waiter.labels; 2], change);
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
                let home = twin.home(Placement { officers, king });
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
        maps.get(mover.id, [&mover.labels; 2], LabelChange::reordering(order))
    }

    #[inline(always)]
    fn turn_over(
        &self,
        waiters: &[WaiterImage; 8],
        maps: &LabelMaps,
        scratch: &mut GatherScratch,
        buffer: &mut [u8],
    ) {
        let (Stage { simd, side, .. }, GatherScratch { children: all, rows, places }) = (self.stage, scratch);
        let (mover, stride, strip) = (side.mover, side.waiter.stride, self.shape.strip);
        let (mut ahead, mut rest) = (all.iter(), &all[..]);
        ahead.by_ref().take(AHEAD).for_each(|children| self.prefetch(children));
        rows.resize(strip, 0);
        for (set, buffer) in buffer.chunks_exact_mut(self.shape.set).enumerate() {
            let blocks = rest
                .split_off(..rest.iter().take_while(|children| children.set == set).count())
                .unwrap_or_default();
            // Blocks that order our slots alike are turned over together, into whole strips. Any other way
            // leaves gaps where the king stands on an officer.
            let is_whole = !mover.has_king_in_lanes
                && stride < LINE
                && blocks
                    .first()
                    .is_some_and(|first| blocks.iter().all(|children| children.slots == first.slots));
            if !is_whole {
                buffer.fill(0);
            }
            for together in blocks.chunks(if is_whole { blocks.len() } else { 1 }) {
                let (first, rows) =
                    if is_whole { (0, &mut rows[..]) } else { (together[0].at, &mut rows[..stride]) };
                rows.fill(0);
                for children in together {
                    if let Some(later) = ahead.next() {
                        self.prefetch(later);
                    }
                    let slots = maps.places(waiters[children.back.index()].slots, side.waiter.labels.len());
                    self.find_rows(children, slots, &mut rows[children.at - first..]);
                }
                let (slots, buffer) =
                    (maps.places(together[0].slots, mover.labels.len()), &mut buffer[first..]);
                if mover.has_king_in_lanes {
                    self.find_places(together[0].back, slots, places);
                    transpose(simd, (self.children, rows), mover.columns, buffer, |column| places[column]);
                } else {
                    transpose(simd, (self.children, rows), mover.columns, buffer, |column| {
                        slots[column] as usize * strip
                    });
                }
            }
        }
    }

    #[inline(always)]
    fn prefetch(&self, children: &Children) {
        let (twin, stride) = (self.stage.twin, self.stage.side.mover.stride);
        let bands = &twin.bands[children.band..][..children.kings.len() * twin.mover.words];
        let Some((first, last)) = bands.first().zip(bands.last()) else { return };
        let rows = children.start + first.first_row as usize * stride..children.start + last.end() * stride;
        prefetch_lines(self.children.as_ptr(), rows, twin.lines_a_band);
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
                for bit in ones(band.legal) {
                    (rows[slots[bit] as usize], at) = (at, at + stride);
                }
            }
        }
    }

    /// A column in which our king is on a square that the group denies him goes past the end.
    #[inline(always)]
    fn find_places(&self, back: Symmetry, slots: &[u32], places: &mut Vec<usize>) {
        let (Stage { engine, side, .. }, kings) = (self.stage, self.group.kings);
        places.resize(side.mover.columns, 0);
        for (theirs, places) in (0..).map(Square).zip(places.chunks_exact_mut(slots.len())) {
            let king = engine.turner.square(back, theirs);
            let first =
                if kings.contains(king) { kings.below(king) * side.waiter.stride } else { usize::MAX / 2 };
            for (place, &slot) in places.iter_mut().zip(slots) {
                *place = first + slot as usize * self.shape.strip;
            }
        }
    }
}

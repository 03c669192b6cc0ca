//! Seeding a side that has the waiter's king in the lanes.
//!
//! A file has the kings outermost, so the lanes of one row lie in many frames. The frames with the mover's king
//! on one square are a *sheaf*. They are read side by side, so that an exit is taken back once for them all.

use std::ops::Range;

use super::push::{SeedScratch, Seeding};
use super::routes::Route;
use super::subtable::{LaneBlock, PageRun};
use crate::Result;
use crate::chess::{Square, SquareSet};
use crate::engine::kernel::Kernel;
use crate::engine::layout::LabelMaps;
use crate::engine::runtime::SHEAF_BYTES;
use crate::index::subsets::{choose, rank_without, unrank};
use crate::index::{Block, Checks, Frame, Lineup};

/// A task reads at most so many pages of each frame. With fewer it would share too many with other tasks.
const PAGES_A_FRAME: usize = 8;
/// The parents of about so many geometries are found before they are raised.
const FOUND_TOGETHER: u64 = 256;

/// A task: some cells of some sheaves.
pub(super) struct SheafPart {
    kings: SquareSet,
    /// Among the squares that the pawns and the mover's king leave.
    cells: Range<u64>,
}

/// What one frame has of that.
struct FramePart {
    mover: Square,
    waiter: Square,
    offsets: Range<usize>,
    /// The number of its next block among those that are decoded.
    next: usize,
}

impl SheafPart {
    /// Those that make up a route.
    pub(super) fn all(route: &Route) -> Vec<SheafPart> {
        let (subtable, numbering) = (route.subtable, route.subtable.numbering);
        let (page, per_frame) = (1 << subtable.shift, numbering.per_frame() as usize);
        let room = SHEAF_BYTES / numbering.board.area() / subtable.bytes_a_geometry();
        let offsets = room.clamp(page, PAGES_A_FRAME * page);
        let kings = numbering.kings.all().iter().map(|kings| kings[!numbering.turn as usize]);
        let kings = Vec::from_iter((SquareSet::from_iter(kings) & route.free()).iter());
        let cells = choose(route.free().len() - 1, numbering.all_officers());
        let step = cells.div_ceil(per_frame.div_ceil(offsets) as u64);
        let mut parts = Vec::new();
        for kings in kings.chunks((offsets / per_frame).max(1)) {
            let kings = SquareSet::from_iter(kings.iter().copied());
            let part = |first: u64| SheafPart { kings, cells: first..cells.min(first + step) };
            parts.extend((0..cells).step_by(step as usize).map(part));
        }
        parts
    }

    /// In the order of the file. A frame lists the cells in the sheaf's order, but for those on the waiter's king.
    fn frames(&self, route: &Route) -> Vec<FramePart> {
        let (numbering, mut frames) = (route.subtable.numbering, Vec::new());
        let (officers, per_frame) = (numbering.all_officers(), numbering.per_frame() as usize);
        let cell =
            |number| (number < choose(route.free().len() - 1, officers)).then(|| unrank(number, officers));
        let ends = [self.cells.start, self.cells.end].map(cell);
        for (pair, &kings) in numbering.kings.all().iter().enumerate() {
            let (mover, waiter) = (kings[!numbering.turn as usize], kings[numbering.turn as usize]);
            if !self.kings.contains(mover)
                || !(Frame { pawns: route.pawns, kings }).allows(numbering.attacks, numbering.turn)
            {
                continue;
            }
            let place = (route.free() - mover).below(waiter);
            let [start, end] = ends.map(|cell| {
                let before = cell.map_or(numbering.cells, |cell| rank_without(cell, place));
                pair * per_frame + (before * numbering.colourings) as usize
            });
            frames.extend((start < end).then_some(FramePart { mover, waiter, offsets: start..end, next: 0 }));
        }
        frames
    }
}

impl<S: Kernel> Seeding<'_, '_, S> {
    /// Pushes the blocks of one task.
    pub(super) fn push_sheaves(
        &self,
        part: &SheafPart,
        maps: &mut LabelMaps,
        scratch: &mut SeedScratch,
    ) -> Result<()> {
        let mut frames = part.frames(self.route);
        self.read_frames(&mut frames, scratch)?;
        frames.sort_by_key(|frame| frame.mover);
        let step = FOUND_TOGETHER.div_ceil(self.route.subtable.numbering.colourings);
        for sheaf in frames.chunk_by_mut(|one, other| one.mover == other.mover) {
            for first in part.cells.clone().step_by(step as usize) {
                maps.trim();
                self.stage.simd.vectorize(
                    #[inline(always)]
                    || self.find_in_sheaf(sheaf, first..part.cells.end.min(first + step), maps, scratch),
                );
                self.push_reached(maps, scratch)?;
            }
        }
        Ok(())
    }

    /// Notes where each frame begins, and decodes the pages in which an exit can end.
    fn read_frames(&self, frames: &mut [FramePart], scratch: &mut SeedScratch) -> Result<()> {
        let (subtable, mut pages) = (self.route.subtable, Vec::new());
        for FramePart { offsets, .. } in &*frames {
            pages.extend(offsets.start >> subtable.shift..offsets.end.div_ceil(1 << subtable.shift));
        }
        pages.dedup();
        let (mut frames, mut runs) = (frames, Vec::new());
        scratch.blocks.clear();
        for page in pages {
            let end = ((page + 1) << subtable.shift).min(subtable.numbering.per_placement() as usize);
            let (offsets, first) = (page << subtable.shift..end, scratch.blocks.len());
            let is_needed = self.stage.simd.vectorize(
                #[inline(always)]
                || self.list_page(offsets.clone(), &mut frames, &mut scratch.blocks),
            );
            runs.extend(is_needed.then_some(PageRun { offsets, blocks: first..scratch.blocks.len() }));
        }
        self.decode(&runs, scratch)
    }

    /// Adds the blocks of a page, and tells whether an exit can end in one. The frames that begin there are noted
    /// and passed.
    #[inline(always)]
    fn list_page(
        &self,
        offsets: Range<usize>,
        frames: &mut &mut [FramePart],
        blocks: &mut Vec<Checks>,
    ) -> bool {
        let mut is_needed = false;
        self.route.subtable.numbering.walk(
            self.route.pawns,
            offsets,
            #[inline(always)]
            |block| {
                if frames.first().is_some_and(|frame| frame.offsets.start == block.offset)
                    && let Some(frame) = frames.split_off_first_mut()
                {
                    frame.next = blocks.len();
                }
                blocks.push(block.checks);
                is_needed = is_needed || self.can_end_in(block);
            },
        );
        is_needed
    }

    /// It leaves out the waiter's king, so that the lanes of a row are all decoded or none.
    #[inline(always)]
    fn can_end_in(&self, block: &Block) -> bool {
        let [_, mover] = block.lineups(self.route.subtable.numbering.turn);
        let men = !self.route.free() | block.occupied | mover.king;
        self.route.exits.iter().any(|&(exit, _)| !self.route.ends(exit, mover, men).is_empty())
    }

    /// Finds the parents of a sheaf's next cells.
    #[inline(always)]
    fn find_in_sheaf(
        &self,
        sheaf: &mut [FramePart],
        cells: Range<u64>,
        maps: &mut LabelMaps,
        scratch: &mut SeedScratch,
    ) {
        let (subtable, king) = (self.route.subtable, sheaf[0].mover);
        let (numbering, mut finder) = (subtable.numbering, scratch.found.start(self.stage, self.route, maps));
        for occupied in numbering.cells_on(self.route.free() - king, cells) {
            for (colouring, officers) in numbering.movers_of(occupied).enumerate() {
                let mover = Lineup { officers: occupied - officers, king };
                if self.route.may_lead_to(mover) {
                    let lanes =
                        sheaf.iter().filter(|frame| !(occupied | self.route.passed).contains(frame.waiter));
                    let lanes = lanes.map(|frame| LaneBlock {
                        first_column: frame.waiter.index() * subtable.movers.len(),
                        block: frame.next + colouring,
                    });
                    finder.add(mover, Lineup { officers, king }, lanes);
                }
            }
            for frame in &mut *sheaf {
                frame.next += usize::from(!occupied.contains(frame.waiter)) * numbering.colourings as usize;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::KingLanes;
    use crate::engine::Method;
    use crate::engine::tests::{batch, files};
    use crate::processor::Processor;
    use crate::{Selection, Tablebase, generate};

    /// After a promotion a frame has 6,006 geometries, which is too many for one task.
    #[test]
    fn sheaves_that_are_cut_into_parts_give_the_same_files() {
        let (folder, batch) = (tempfile::tempdir().unwrap(), batch("4x4", "KBNvKRP"));
        generate(&Selection::named(batch.lead.board, batch.lead.tables()), &folder).unwrap();
        let tablebase = Tablebase::open(&folder);
        let [with, without] = [KingLanes([true; 2]), KingLanes::NONE]
            .map(|lanes| files(&batch, &tablebase, Processor::chosen(), Method::Bytes(lanes)));
        assert!(with == without);
    }
}

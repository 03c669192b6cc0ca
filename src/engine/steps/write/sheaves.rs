//! Putting a side that has the waiter's king in the lanes into the order of a file.
//!
//! A row has values for each frame with the mover's king on one square, which together are a *sheaf*. So it is found
//! once, and dealt out to them all. The frames keep their illegal entries until a page is taken from them.

use std::ops::Range;

use super::locate::BlockLocator;
use super::page::{PageRows, PageTaker};
use crate::chess::{Square, SquareSet, Symmetry};
use crate::engine::kernel::{Kernel, prefetch};
use crate::engine::layout::{LabelMaps, Stage};
use crate::format::Layout;
use crate::format::code::ILLEGAL;
use crate::index::subsets::choose;
use crate::index::{Frame, Lineup, Numbering};

/// About so many entries are found before they are dealt out.
const FOUND_TOGETHER: usize = 256;

/// The entries of one frame that are still to be filled.
pub(super) struct FrameRest<'a> {
    pub(super) mover: Square,
    waiter: Square,
    entries: &'a mut [u8],
}

/// Where the slice has an entry of each frame, but for the column at which the waiter's square begins.
#[derive(Clone, Copy)]
struct EntryPlace {
    at: usize,
    symmetry: Symmetry,
}

/// The cells that have been found, and their entries.
#[derive(Default)]
pub(crate) struct SheafScratch {
    cells: Vec<SquareSet>,
    entries: Vec<EntryPlace>,
}

/// The entries that one placement of a pack has, legal or not.
pub(super) fn entries_a_placement(layout: &Layout) -> usize {
    layout.numbering.per_placement() as usize * layout.movers.len() * layout.others.len()
}

/// Cuts those into their frames, one sheaf after another. A frame without a legal position is cleared instead.
pub(super) fn frames<'a>(
    numbering: &Numbering,
    pawns: [SquareSet; 2],
    entries: &'a mut [u8],
) -> Vec<FrameRest<'a>> {
    let (pairs, turn, mut frames) = (numbering.kings.all(), numbering.turn, Vec::new());
    for (&kings, entries) in pairs.iter().zip(entries.chunks_mut(entries.len() / pairs.len())) {
        if (Frame { pawns, kings }).allows(numbering.attacks, turn) {
            frames.push(FrameRest { mover: kings[turn as usize], waiter: kings[!turn as usize], entries });
        } else {
            entries.fill(ILLEGAL);
        }
    }
    frames.sort_by_key(|frame| frame.mover);
    frames
}

impl<S: Kernel> PageTaker<'_, S> {
    /// Fills the frames of a sheaf, given their pawns and the symmetry that turns their board into the slice's.
    pub(super) fn deal(
        &self,
        sheaf: &mut [FrameRest],
        (pawns, symmetry): ([SquareSet; 2], Symmetry),
        maps: &mut LabelMaps,
        scratch: &mut SheafScratch,
    ) {
        let (Layout { numbering, movers, others, .. }, king) = (self.layout, sheaf[0].mover);
        let squares = numbering.board.full() - pawns[0] - pawns[1] - king;
        let all = choose(squares.len(), numbering.all_officers());
        let step = FOUND_TOGETHER.div_ceil(numbering.colourings as usize * movers.len() * others.len());
        for first in (0..all).step_by(step) {
            let (cells, locator) =
                (first..all.min(first + step as u64), BlockLocator::new(self.stage, symmetry, maps));
            self.stage.simd.vectorize(
                #[inline(always)]
                || {
                    self.find(&locator, (squares, king), cells, maps, scratch);
                    sheaf.iter_mut().for_each(|frame| self.fill(frame, scratch));
                },
            );
        }
    }

    /// Finds the entries of some cells, given the squares that they are on and the mover's king.
    #[inline(always)]
    fn find(
        &self,
        locator: &BlockLocator<S>,
        (squares, king): (SquareSet, Square),
        cells: Range<u64>,
        maps: &mut LabelMaps,
        scratch: &mut SheafScratch,
    ) {
        let (Stage { side, .. }, layout) = (self.stage, self.layout);
        scratch.cells.clear();
        scratch.entries.clear();
        for occupied in layout.numbering.cells_on(squares, cells) {
            scratch.cells.push(occupied);
            for officers in layout.numbering.movers_of(occupied) {
                let waiter = Lineup { officers: occupied - officers, king };
                let place = locator.locate(Lineup { officers, king }, waiter, maps);
                let first_row = side.band_of(place.found, 0).first_row as usize;
                for &slot in maps.places(place.maps[0], layout.movers.len()) {
                    let row = place.start + (first_row + slot as usize) * side.waiter.stride;
                    prefetch(self.values.as_ptr(), row);
                    for &column in maps.places(place.maps[1], layout.others.len()) {
                        scratch
                            .entries
                            .push(EntryPlace { at: row + column as usize, symmetry: place.symmetry });
                    }
                }
            }
        }
    }

    /// Gives a frame its values of the entries that have been found.
    #[inline(always)]
    fn fill(&self, frame: &mut FrameRest, SheafScratch { cells, entries }: &SheafScratch) {
        let Stage { engine, side, .. } = self.stage;
        let columns: [usize; 8] = std::array::from_fn(|symmetry| {
            side.waiter.first_column(engine.turner.square(Symmetry::numbered(symmetry), frame.waiter))
        });
        for (occupied, places) in cells.iter().zip(entries.chunks_exact(entries.len() / cells.len())) {
            if !occupied.contains(frame.waiter) {
                let own = frame.entries.split_off_mut(..places.len()).expect("a frame has its cells");
                for (entry, place) in own.iter_mut().zip(places) {
                    *entry = self.values[place.at + columns[place.symmetry.index() % 8]];
                }
            }
        }
    }
}

impl PageRows {
    /// Takes the legal rows of a page from all entries of its placement. It lists no blocks.
    #[inline(always)]
    pub(super) fn take_legal(&mut self, layout: &Layout, page: usize, entries: &[u8]) {
        let (labels, width, offsets) = (layout.movers.len(), layout.others.len(), layout.span(page).1);
        let entries = &entries[offsets.start * labels * width..offsets.end * labels * width];
        self.make_room(layout);
        // An illegal entry is copied too, before the next takes its place.
        let (values, movers, mut end, mut rows) = (&mut self.values[..], &mut self.movers[..], 0, 0);
        for &byte in entries {
            values[end] = byte;
            end += usize::from(byte != ILLEGAL);
        }
        let mut mover = 0;
        for row in entries.chunks_exact(width) {
            movers[rows] = mover;
            rows += usize::from(row[0] != ILLEGAL);
            mover = if mover + 1 == labels as u32 { 0 } else { mover + 1 };
        }
        self.length = rows;
    }

    /// Lists the blocks of such a page.
    #[inline(always)]
    pub(super) fn list_blocks(&mut self, layout: &Layout, page: usize) {
        let mut end = 0;
        layout.walk(
            page,
            #[inline(always)]
            |block| {
                end += layout.non_checking.count(block.checks);
                self.blocks.push(*block);
                self.ends.push(end);
            },
        );
    }
}

//! The last step: taking a slice's legal values out of its blocks, counting and writing them.

use std::ops::Range;

use super::count::Counting;
use super::flip::{FrameLocation, flip, flipped_place, locate};
use crate::engine::kernel::{Kernel, LANES, prefetch};
use crate::engine::layout::Slice;
use crate::engine::moves::Permutation;
use crate::engine::rows::{Gather, KingGather};
use crate::engine::runtime::{WINDOW, Worker, Workers};
use crate::engine::shared::{Engine, Stage};
use crate::format::{Layout, Page, code};
use crate::index::Block;
use crate::store::{Pack, PackWriter};
use crate::{Color, Result, Square, Value};

/// A task encodes pages with about this many entries.
const TASK_ENTRIES: usize = 128 << 10;

/// Writes the values with one side to move into a pack.
pub(crate) struct SideWriter<'a, K: Kernel> {
    turn: Color,
    /// The pack's. In an even class it has White to move whatever the turn, so Black's values are flipped.
    layout: &'a Layout,
    writer: &'a PackWriter,
    gather: Gather<'a, K>,
    king_gather: KingGather<'a>,
    counting: Counting<'a>,
}

/// Some of the work on a window of pages.
enum WriteTask<'a> {
    /// The pages of the window before go into the file, in their order.
    Append(Vec<Vec<Page>>),
    Encode(Range<usize>, &'a mut Vec<Page>),
}

/// A geometry of a page, and where the slice has it.
struct PageBlock {
    block: Block,
    /// The offset of the block among the values, and the square of Black's king.
    start: usize,
    king: Square,
    /// The order of each colour's officers there, if the pack is flipped.
    orders: [Permutation; 2],
}

impl<'a, K: Kernel> SideWriter<'a, K> {
    pub(crate) fn new(
        engine: &'a Engine<K>,
        turn: Color,
        (layout, writer): (&'a Layout, &'a PackWriter),
        takes_fingerprint: bool,
    ) -> Self {
        let offsets = [turn, !turn].map(|side| engine.lanes.offsets[side as usize].as_slice());
        let (gather, counting) = (
            Gather::new(engine.kernel, layout, offsets),
            Counting::new(layout, engine.metric, takes_fingerprint),
        );
        SideWriter { turn, layout, writer, gather, king_gather: KingGather::new(layout, turn), counting }
    }

    /// Writes the pages of a slice.
    pub(crate) fn write(&self, stage: Stage<K>, workers: &Workers<K>, values: &[u8]) -> Result<()> {
        self.encode(workers, stage.slice, |worker, page| {
            let mut rows = std::mem::take(&mut worker.rows);
            rows.resize(self.layout.page_entries() + self.gather.slack(), 0);
            let length = stage.engine.kernel.run(
                #[inline(always)]
                || self.take_page(stage, worker, page, values, &mut rows),
            );
            let encoded = self.writer.encode(page, &rows[..length]);
            worker.rows = rows;
            Ok(encoded)
        })
    }

    /// The same, from a pack that has them: one of the same tables without pawns on their first ranks.
    pub(crate) fn copy(&self, slice: &Slice, workers: &Workers<K>, narrower: &Pack) -> Result<()> {
        self.encode(workers, slice, |worker, page| {
            let mut all = Vec::new();
            narrower.layout().read(narrower, page, |block, _, rows| {
                self.counting.count((), block, rows, &mut worker.counters[self.turn as usize]);
                all.extend_from_slice(rows);
            })?;
            Ok(self.writer.encode(page, &all))
        })
    }

    /// Has the pages of a slice encoded on all threads, and appends them in a fixed order.
    fn encode(
        &self,
        workers: &Workers<K>,
        slice: &Slice,
        encode: impl Fn(&mut Worker<K>, usize) -> Result<Page> + Sync,
    ) -> Result<()> {
        let (layout, entries) = (self.layout, self.layout.page_entries());
        let (per_task, all) =
            ((TASK_ENTRIES / entries).clamp(1, 8), 0..layout.numbering.per_placement() as usize);
        let parts = |pages: Range<usize>| {
            pages.clone().step_by(per_task).map(move |start| start..pages.end.min(start + per_task))
        };
        let stored = |&own: &usize| if self.flips() { Slice::flipped(&layout.numbering, own) } else { own };
        let mut parts = slice
            .placements
            .iter()
            .map(stored)
            .flat_map(|placement| parts(layout.pages_of(placement, &all)))
            .peekable();
        let (window, mut encoded) = ((WINDOW / (entries * per_task)).max(1) * workers.size(), Vec::new());
        let append = |pages: Vec<Vec<Page>>| self.writer.append(&Vec::from_iter(pages.into_iter().flatten()));
        while parts.peek().is_some() {
            let (parts, earlier) =
                (Vec::from_iter(parts.by_ref().take(window)), std::mem::take(&mut encoded));
            encoded.resize_with(parts.len(), Vec::new);
            let tasks =
                parts.into_iter().zip(&mut encoded).map(|(pages, slot)| WriteTask::Encode(pages, slot));
            workers.each(
                [WriteTask::Append(earlier)].into_iter().chain(tasks),
                |worker, task| match task {
                    WriteTask::Append(pages) => append(pages),
                    WriteTask::Encode(mut pages, slot) => {
                        pages.try_for_each(|page| encode(worker, page).map(|page| slot.push(page)))
                    }
                },
            )?;
        }
        append(encoded)
    }

    fn flips(&self) -> bool {
        self.layout.numbering.turn != self.turn
    }

    /// Fills `rows` with a page's values and counts them. Tells how many there are.
    #[inline(always)]
    fn take_page(
        &self,
        stage: Stage<K>,
        worker: &mut Worker<K>,
        page: usize,
        values: &[u8],
        rows: &mut [u8],
    ) -> usize {
        let (engine, k, size) = (stage.engine, stage.engine.kernel, stage.engine.dimensions.size());
        let (mut blocks, mut frame, mut found) = (Vec::with_capacity(1 << self.layout.shift), None, None);
        self.layout.walk_with(
            k,
            page,
            #[inline(always)]
            |block| {
                if frame.replace(block.frame) != Some(block.frame) {
                    found = Some(locate(stage, block.frame, self.flips()));
                }
                let Some(location @ FrameLocation { frame, king, .. }) = found else { return };
                let (place, orders) = if self.flips() {
                    flipped_place(stage, block, location)
                } else {
                    let cell = k.extract(block.occupied.bits(), stage.slice.frames[frame].free);
                    (stage.place(!self.turn, frame, cell, block.colouring), Default::default())
                };
                blocks.push(PageBlock { block: *block, start: place * size, king, orders });
            },
        );

        let (mut length, mut starts, mut flipped) = (0, Vec::new(), Vec::new());
        let (ahead, lines) = ((1024 / size).clamp(1, 8), size.min(4096).div_ceil(LANES));
        for (number, &PageBlock { ref block, start, king, orders }) in blocks.iter().enumerate() {
            // The blocks lie in the order of a sweep, so no processor can guess the next.
            if let Some(later) = blocks.get(number + ahead) {
                (0..lines).for_each(|line| prefetch(values.as_ptr(), later.start + line * LANES));
            }
            let (room, lane) = (&mut rows[length..], start + king.index());
            let taken = match (&engine.king_lanes, self.flips()) {
                (None, false) => self.gather.take(block.checks, &values[start..], room, &mut starts),
                (None, true) => {
                    flip(engine, worker, (&values[start..], orders), &mut flipped);
                    self.gather.take(block.checks, &flipped, room, &mut starts)
                }
                (Some(_), false) => self.king_gather.take(
                    block.checks,
                    |row| values[lane + row * engine.dimensions.width],
                    room,
                ),
                (Some(_), true) => {
                    let offsets = worker.compiled.reordered_rows(engine, orders);
                    self.king_gather.take(block.checks, |row| values[lane + offsets[row]], room)
                }
            };
            self.counting.count(k, block, &rows[length..][..taken], &mut worker.counters[self.turn as usize]);
            length += taken;
        }
        // Only now that the checkmates are counted can they be made like other losses.
        let most = code::byte(engine.metric, engine.metric.kept(Value::Loss(0)));
        if most < code::CHECKMATED {
            rows[..length].iter_mut().for_each(|byte| *byte = most.min(*byte));
        }
        length
    }
}

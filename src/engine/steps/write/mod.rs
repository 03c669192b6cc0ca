//! The last step: counting a slice's values and writing them, in the order of the files.

mod count;
mod load;
mod locate;
pub(super) mod page;
pub(super) mod sheaves;

use std::ops::Range;

use super::worker::Worker;
use crate::chess::Symmetry;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{SideGroups, Slice, Stage};
use crate::engine::runtime::{WINDOW, Workers};
use crate::format::{Layout, Page};
use crate::store::{Pack, PackWriter};
use crate::{Color, Metric, Result};
use count::Counting;
pub(crate) use load::load;
use page::{PageRows, PageTaker};
use sheaves::{entries_a_placement, frames};

/// A task encodes pages with about this many entries.
const TASK_ENTRIES: usize = 128 << 10;

/// Writes the values with one side to move into a pack.
pub(crate) struct SideWriter<'a> {
    turn: Color,
    /// The pack's. In an even class it has White to move whatever the turn, so Black's values are flipped.
    layout: &'a Layout,
    writer: &'a PackWriter,
    counting: Counting<'a>,
}

/// Some of the work on a window of pages.
enum WriteTask<'a> {
    /// The pages of the window before go into the file, in their order.
    Append(Vec<Vec<Page>>),
    /// With the number of their placement among the slice's.
    Encode(Range<usize>, usize, &'a mut Vec<Page>),
}

/// Encodes one page, given that number too.
type Encode<'a> = dyn Fn(&mut Worker, usize, usize) -> Result<Page> + Sync + 'a;

impl<'a> SideWriter<'a> {
    pub(crate) fn new(
        metric: Metric,
        turn: Color,
        (layout, writer): (&'a Layout, &'a PackWriter),
        takes_fingerprint: bool,
    ) -> Self {
        SideWriter { turn, layout, writer, counting: Counting::new(layout, metric, takes_fingerprint) }
    }

    /// The spare bytes that writing a side takes.
    pub(crate) fn spare_bytes(&self, slice: &Slice, side: &SideGroups) -> usize {
        usize::from(side.waiter.has_king_in_lanes) * slice.placements.len() * entries_a_placement(self.layout)
    }

    /// Writes the pages of a slice.
    pub(crate) fn write<S: Kernel>(
        &self,
        stage: Stage<S>,
        workers: &Workers<Worker>,
        values: &[u8],
        spare: &mut [u8],
    ) -> Result<()> {
        let (taker, placements) =
            (PageTaker { stage, layout: self.layout, values }, self.placements(stage.slice));
        if !stage.side.waiter.has_king_in_lanes {
            return self.encode(workers, &placements, &|worker, page, number| {
                taker.take(page, placements[number].1, &mut worker.maps, &mut worker.write);
                Ok(self.finish(stage, page, worker))
            });
        }
        let length = entries_a_placement(self.layout);
        for (&(placement, symmetry), entries) in placements.iter().zip(spare.chunks_mut(length)) {
            let pawns = self.layout.numbering.pawns_of(placement as u128);
            let mut frames = frames(&self.layout.numbering, pawns, entries);
            workers.each(frames.chunk_by_mut(|one, other| one.mover == other.mover), |worker, sheaf| {
                taker.deal(sheaf, (pawns, symmetry), &mut worker.maps, &mut worker.sheaf);
                Ok(())
            })?;
        }
        self.encode(workers, &placements, &|worker, page, number| {
            stage.simd.vectorize(
                #[inline(always)]
                || {
                    worker.write.rows.take_legal(self.layout, page, &spare[number * length..]);
                    if self.counting.needs_blocks(page) {
                        worker.write.rows.list_blocks(self.layout, page);
                    }
                },
            );
            Ok(self.finish(stage, page, worker))
        })
    }

    /// Counts and compresses the page that a worker has taken.
    fn finish<S: Kernel>(&self, stage: Stage<S>, page: usize, worker: &mut Worker) -> Page {
        let (rows, counters) = (&mut worker.write.rows, &mut worker.counters[self.turn as usize]);
        stage.simd.vectorize(
            #[inline(always)]
            || self.counting.count(rows, counters),
        );
        self.writer.encode(page, &rows.values[..rows.length * self.layout.others.len()])
    }

    /// Writes the pages of a slice from a pack of the same tables, which has no pawns on their first ranks.
    pub(crate) fn copy(&self, slice: &Slice, workers: &Workers<Worker>, narrower: &Pack) -> Result<()> {
        self.encode(workers, &self.placements(slice), &|worker, page, _| {
            let mut all = PageRows::default();
            narrower.layout().read(narrower, page, |block, movers, rows| {
                all.blocks.push(*block);
                all.movers.extend_from_slice(movers);
                all.length = all.movers.len();
                all.ends.push(all.length);
                all.values.extend_from_slice(rows);
            })?;
            self.counting.count(&all, &mut worker.counters[self.turn as usize]);
            Ok(self.writer.encode(page, &all.values))
        })
    }

    /// A slice's placements in the pack, each with the symmetry that turns its board into the slice's.
    fn placements(&self, slice: &Slice) -> Vec<(usize, Symmetry)> {
        let numbering = &self.layout.numbering;
        let in_pack = |(&placement, symmetry): (&usize, Symmetry)| match numbering.turn == self.turn {
            true => (placement, symmetry),
            false => (Slice::flipped(numbering, placement), symmetry.after(Symmetry::FLIP_RANKS)),
        };
        slice.placements.iter().zip([Symmetry::IDENTITY, Symmetry::MIRROR_FILES]).map(in_pack).collect()
    }

    /// Has the pages of those encoded on all threads, and appends them in a fixed order.
    fn encode(
        &self,
        workers: &Workers<Worker>,
        placements: &[(usize, Symmetry)],
        encode: &Encode,
    ) -> Result<()> {
        let (layout, entries) = (self.layout, self.layout.page_entries());
        let (per_task, all) =
            ((TASK_ENTRIES / entries).clamp(1, 8), 0..layout.numbering.per_placement() as usize);
        let parts = |(number, &(placement, _)): (usize, &(usize, Symmetry))| {
            let pages = layout.pages_of(placement, &all);
            pages.clone().step_by(per_task).map(move |start| (start..pages.end.min(start + per_task), number))
        };
        let mut parts = placements.iter().enumerate().flat_map(parts).peekable();
        let (window, mut encoded) = ((WINDOW / (entries * per_task)).max(1) * workers.size(), Vec::new());
        let append = |tasks: Vec<Vec<Page>>| {
            let pages = Vec::from_iter(tasks.into_iter().flatten());
            pages.chunks((WINDOW / entries).max(1)).try_for_each(|pages| self.writer.append(pages))
        };
        while parts.peek().is_some() {
            let (parts, earlier) =
                (Vec::from_iter(parts.by_ref().take(window)), std::mem::take(&mut encoded));
            encoded.resize_with(parts.len(), Vec::new);
            let tasks = parts.into_iter().zip(&mut encoded);
            let tasks = tasks.map(|((pages, number), slot)| WriteTask::Encode(pages, number, slot));
            workers.each(
                [WriteTask::Append(earlier)].into_iter().chain(tasks),
                |worker, task| match task {
                    WriteTask::Append(pages) => append(pages),
                    WriteTask::Encode(mut pages, number, slot) => {
                        pages.try_for_each(|page| encode(worker, page, number).map(|page| slot.push(page)))
                    }
                },
            )?;
        }
        append(encoded)
    }
}

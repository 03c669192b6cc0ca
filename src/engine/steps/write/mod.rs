//! The last step: counting a slice's values and writing them, in the order of the files.

mod count;
pub(super) mod page;

use std::ops::Range;

use super::worker::Worker;
use crate::chess::Symmetry;
use crate::engine::kernel::Kernel;
use crate::engine::layout::{Slice, Stage};
use crate::engine::runtime::{WINDOW, Workers};
use crate::format::{Layout, Page, code};
use crate::store::{Pack, PackWriter};
use crate::{Color, Metric, Result, Value};
use count::Counting;
use page::{PageRows, PageTaker};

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
    /// With the symmetry that turns their board into the slice's.
    Encode(Range<usize>, Symmetry, &'a mut Vec<Page>),
}

/// Encodes one page.
type Encode<'a> = dyn Fn(&mut Worker, usize, Symmetry) -> Result<Page> + Sync + 'a;

impl<'a> SideWriter<'a> {
    pub(crate) fn new(
        metric: Metric,
        turn: Color,
        (layout, writer): (&'a Layout, &'a PackWriter),
        takes_fingerprint: bool,
    ) -> Self {
        SideWriter { turn, layout, writer, counting: Counting::new(layout, metric, takes_fingerprint) }
    }

    /// Writes the pages of a slice.
    pub(crate) fn write<S: Kernel>(
        &self,
        stage: Stage<S>,
        workers: &Workers<Worker>,
        values: &[u8],
    ) -> Result<()> {
        let (taker, metric) = (PageTaker { stage, layout: self.layout, values }, stage.engine.metric);
        let checkmated = code::byte(metric, metric.kept(Value::Loss(0)));
        self.encode(workers, stage.slice, stage.side.waiter.has_king_in_lanes, &|worker, page, symmetry| {
            taker.take(page, symmetry, &mut worker.maps, &mut worker.write);
            let (rows, counters) = (&mut worker.write.rows, &mut worker.counters[self.turn as usize]);
            let end = rows.ends.last().map_or(0, |end| end * self.layout.others.len());
            stage.simd.vectorize(
                #[inline(always)]
                || {
                    self.counting.count(rows, counters);
                    // Only now that the checkmates are counted can they be made like other losses.
                    if checkmated < code::CHECKMATED {
                        rows.values[..end].iter_mut().for_each(|byte| *byte = checkmated.min(*byte));
                    }
                },
            );
            Ok(self.writer.encode(page, &rows.values[..end]))
        })
    }

    /// The same, from a pack that has them: one of the same tables without pawns on their first ranks.
    pub(crate) fn copy(&self, slice: &Slice, workers: &Workers<Worker>, narrower: &Pack) -> Result<()> {
        self.encode(workers, slice, false, &|worker, page, _| {
            let mut all = PageRows::default();
            narrower.layout().read(narrower, page, |block, movers, rows| {
                all.blocks.push(*block);
                all.movers.extend_from_slice(movers);
                all.ends.push(all.movers.len());
                all.values.extend_from_slice(rows);
            })?;
            self.counting.count(&all, &mut worker.counters[self.turn as usize]);
            Ok(self.writer.encode(page, &all.values))
        })
    }

    /// Has the pages of a slice encoded on all threads, and appends them in a fixed order.
    ///
    /// With a king in the lanes, like parts of all frames are in the same cache lines. They are then encoded one
    /// after another, and the whole slice is one window.
    fn encode(
        &self,
        workers: &Workers<Worker>,
        slice: &Slice,
        has_king_lanes: bool,
        encode: &Encode,
    ) -> Result<()> {
        let (layout, entries) = (self.layout, self.layout.page_entries());
        let (per_task, all) = (
            (TASK_ENTRIES / entries).clamp(1, if has_king_lanes { 2 } else { 8 }),
            0..layout.numbering.per_placement() as usize,
        );
        let parts = |(&placement, symmetry): (&usize, Symmetry)| {
            let (placement, symmetry) = match layout.numbering.turn == self.turn {
                true => (placement, symmetry),
                false => (Slice::flipped(&layout.numbering, placement), symmetry.after_rank_flip()),
            };
            let pages = layout.pages_of(placement, &all);
            pages
                .clone()
                .step_by(per_task)
                .map(move |start| (start..pages.end.min(start + per_task), symmetry))
        };
        let mut parts = slice
            .placements
            .iter()
            .zip([Symmetry::IDENTITY, Symmetry::MIRROR_FILES])
            .flat_map(parts)
            .peekable();
        let window =
            if has_king_lanes { usize::MAX } else { (WINDOW / (entries * per_task)).max(1) * workers.size() };
        let (mut encoded, per_frame) = (Vec::new(), layout.numbering.per_frame() as usize);
        let append = |tasks: Vec<Vec<Page>>| {
            let pages = Vec::from_iter(tasks.into_iter().flatten());
            pages.chunks((WINDOW / entries).max(1)).try_for_each(|pages| self.writer.append(pages))
        };
        while parts.peek().is_some() {
            let (parts, earlier) =
                (Vec::from_iter(parts.by_ref().take(window)), std::mem::take(&mut encoded));
            encoded.resize_with(parts.len(), Vec::new);
            let mut tasks = Vec::from_iter(parts.into_iter().zip(&mut encoded));
            if has_king_lanes {
                tasks.sort_by_cached_key(|((pages, _), _)| {
                    layout.span(pages.start).1.start % per_frame / (per_task << layout.shift)
                });
            }
            let tasks =
                tasks.into_iter().map(|((pages, symmetry), slot)| WriteTask::Encode(pages, symmetry, slot));
            workers.each(
                [WriteTask::Append(earlier)].into_iter().chain(tasks),
                |worker, task| match task {
                    WriteTask::Append(pages) => append(pages),
                    WriteTask::Encode(mut pages, symmetry, slot) => {
                        pages.try_for_each(|page| encode(worker, page, symmetry).map(|page| slot.push(page)))
                    }
                },
            )?;
        }
        append(encoded)
    }
}

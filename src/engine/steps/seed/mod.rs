//! The first step: seeding a slice with the best of each position's exits.

mod by_king;
mod by_labels;
mod start;
mod task;

use start::Starts;
use task::{SeedTask, Seeding};

use crate::engine::kernel::Kernel;
use crate::engine::layout::Side;
use crate::engine::moves::{CacheUsage, Subtables, make_room};
use crate::engine::runtime::Workers;
use crate::engine::shared::Stage;
use crate::{Color, Result};

/// The subtables of both sides, and what they share.
pub(crate) struct SubtableCache<'a> {
    pub(crate) subtables: [Subtables<'a>; 2],
    pub(crate) usage: CacheUsage,
}

/// Fills one side's bounds, and gives its values a sound start.
///
/// It goes in the order of the files, so that it needs only a few pages of the subtables at a time.
pub(crate) fn seed<K: Kernel>(
    stage: Stage<K>,
    workers: &Workers<K>,
    turn: Color,
    side: &mut Side,
    cache: &mut SubtableCache,
) -> Result<()> {
    let (engine, mut tasks) = (stage.engine, Vec::new());
    let (from, per_task) = (engine.source(turn), engine.blocks_per_task());
    let per_frame = engine.cells.len() * engine.colourings.len();
    // The captures from one family lead to the same frames.
    for (frame, _) in stage.slice.families(from.numbering, !turn).into_iter().flat_map(|family| family.frames)
    {
        for start in (0..per_frame).step_by(per_task) {
            tasks.push(SeedTask { frame, blocks: start..per_frame.min(start + per_task) });
        }
    }

    // A round ends when the cache is full. Its first task always gets on, so the work ends too.
    let mut left = tasks.as_mut_slice();
    while let Some(next) = left.iter().position(|task| !task.blocks.is_empty()) {
        left = &mut left[next..];
        if cache.usage.is_full() {
            make_room(
                &mut cache.subtables.iter_mut().flatten().flatten().collect::<Vec<_>>(),
                &mut cache.usage,
            );
        }
        let seeding = Seeding {
            stage,
            from,
            subtables: &cache.subtables[turn as usize],
            usage: &cache.usage,
            starts: Starts::new(stage, turn, side),
        };
        let round =
            left.iter_mut().enumerate().take_while(|(number, _)| *number == 0 || !seeding.usage.is_full());
        workers.each(round, |worker, (_, task)| match &engine.king_lanes {
            Some(lanes) => engine.kernel.run(
                #[inline(always)]
                || seeding.work_by_king(lanes, worker, task),
            ),
            None => engine.kernel.run(
                #[inline(always)]
                || seeding.work_by_labels(worker, task),
            ),
        })?;
    }
    Ok(())
}

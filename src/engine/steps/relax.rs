//! The third step: recomputing each side in turn from its quiet moves, until nothing changes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::mark::{Marking, shortest_new_win};
use super::sweep::{Sweep, SweepTask};
use crate::engine::kernel::{Kernel, LANES};
use crate::engine::layout::{Flag, Side};
use crate::engine::moves::ListCache;
use crate::engine::runtime::{SharedArray, Workers};
use crate::engine::shared::Stage;
use crate::{Color, Result};

/// With more than one changed child for this many live vectors, it is cheaper to visit them all than to mark.
const BUSY_SHARE: usize = 6;

/// What passes from one sweep to the next, in the order of the next. No flag is set between slices.
pub(crate) struct Changes {
    /// The children that have changed.
    changed: Vec<Flag>,
    /// The vectors that read those.
    dirty: Vec<Flag>,
}

impl Changes {
    pub(crate) fn new(vectors: usize) -> Changes {
        Changes { changed: Flag::many(vectors), dirty: Flag::many(vectors) }
    }
}

/// Takes both sides' values from their start to the fixed point, which is exact. Stalemates are counted
/// for the sides that are `counted`.
pub(crate) fn relax<K: Kernel>(
    stage: Stage<K>,
    workers: &Workers<K>,
    list_cache: &ListCache<K>,
    sides: &mut [Side; 2],
    Changes { changed, dirty }: &mut Changes,
    counted: [bool; 2],
) -> Result<()> {
    let (k, per_block) = (stage.engine.kernel, stage.engine.dimensions.vectors());
    let (vectors, per_task) = (stage.blocks() * per_block, stage.engine.blocks_per_sweep_task * per_block);
    let (changed, dirty) = (&mut changed[..vectors], &mut dirty[..vectors]);
    let [mut side, mut other] = sides.each_mut();
    let (mut turn, mut changed_count, mut live) = (Color::White, 0, [0; 2]);
    for number in 0.. {
        // Each side's first sweep must visit every vector, to find its checkmates.
        if number >= 2 && changed_count == 0 {
            break;
        }
        let visits_all = number < 2 || changed_count > live[turn as usize] / BUSY_SHARE;
        if !visits_all {
            let shortest = shortest_new_win(stage.engine.metric, number);
            let marking = Marking {
                stage,
                list_cache,
                turn,
                shortest,
                bounds: &side.bounds,
                children: &other.values,
                dirty,
            };
            workers.each(changed.chunks_mut(per_task).enumerate(), |worker, (task, changed)| {
                k.run(
                    #[inline(always)]
                    || marking.run(worker, task, changed),
                );
                Ok(())
            })?;
        } else if changed_count > 0 {
            workers.each(changed.chunks_mut(1 << 20), |_, flags| {
                flags.chunks_mut(LANES).for_each(Flag::clear);
                Ok(())
            })?;
        }

        let sweep = Sweep {
            stage,
            list_cache,
            number,
            turn,
            visits_all,
            counts_stalemates: counted[turn as usize],
            values: SharedArray::new(&mut side.values),
            children: &other.values,
            changed,
        };
        let totals = [0; 3].map(AtomicUsize::new);
        let tasks = side.live[..vectors].chunks_mut(per_task).zip(dirty.chunks_mut(per_task));
        let tasks = tasks.zip(side.bounds.chunks_mut(per_task * stage.engine.dimensions.width)).enumerate();
        workers.each(tasks, |worker, (number, ((live, dirty), bounds))| {
            let outcome = k.run(
                #[inline(always)]
                || sweep.run(worker, SweepTask { number, bounds, live, dirty }),
            );
            for (total, part) in totals.iter().zip([outcome.visited, outcome.settled, outcome.changed]) {
                if part > 0 {
                    total.fetch_add(part, Relaxed);
                }
            }
            Ok(())
        })?;
        let [visited, settled, changed] = totals.map(AtomicUsize::into_inner);
        live[turn as usize] = if visits_all { visited } else { live[turn as usize] } - settled;
        (side, other, turn, changed_count) = (other, side, !turn, changed);
    }
    Ok(())
}

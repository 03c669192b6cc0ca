//! The second step: listing a slice's quiet moves once, as far as the memory for them goes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::engine::kernel::Kernel;
use crate::engine::moves::{ListCache, TaskLists};
use crate::engine::runtime::Workers;
use crate::engine::shared::Stage;
use crate::{Color, Result};

/// Fills the list cache with the moves of both sides.
pub(crate) fn list<K: Kernel>(stage: Stage<K>, workers: &Workers<K>, cache: &mut ListCache<K>) -> Result<()> {
    let (per_task, blocks, most) = (stage.engine.blocks_per_sweep_task, stage.blocks(), cache.most_bytes);
    cache.tasks.resize_with(blocks.div_ceil(per_task).min(most / size_of::<TaskLists>()), TaskLists::default);
    cache.tasks.iter_mut().for_each(|lists| lists.thread = None);
    let bytes = AtomicUsize::new(cache.bytes());
    let compiled: Vec<_> = cache.compiled.iter_mut().map(Mutex::new).collect();
    let tasks = (0..).step_by(per_task).zip(&mut cache.tasks);
    // Once the memory is used up, only the tasks that already have some are kept.
    let tasks = tasks.filter(|(_, kept)| bytes.load(Relaxed) < most || kept.by_color[0].bytes() > 0);
    workers.each(tasks, |worker, (first, kept)| {
        let (lister, mut compiled) = (&mut worker.lister, compiled[worker.thread].lock());
        if compiled.bytes() > worker.most_compiled_bytes {
            return Ok(());
        }
        for (turn, list) in Color::BOTH.into_iter().zip(&mut kept.by_color) {
            let before = list.bytes() + compiled.bytes();
            stage.engine.kernel.run(
                #[inline(always)]
                || lister.list((stage, turn), &mut compiled, first, 0..per_task.min(blocks - first)),
            );
            list.copy(&lister.list);
            bytes.fetch_add(list.bytes() + compiled.bytes() - before, Relaxed);
        }
        kept.thread = Some(worker.thread);
        Ok(())
    })
}

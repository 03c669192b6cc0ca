//! Sharing a batch's work among threads, each with scratch space of its own.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::machine::with_idle_threads;
use crate::observer::go_on;
use crate::{Observer, Result};

/// The threads of one batch, each of which keeps a `W` between its tasks.
pub(crate) struct Workers<'a, W> {
    workers: Vec<Mutex<W>>,
    observer: &'a dyn Observer,
}

impl<'a, W: Default + Send> Workers<'a, W> {
    pub(crate) fn new(threads: usize, observer: &'a dyn Observer) -> Self {
        Workers { workers: (0..threads).map(|_| Mutex::default()).collect(), observer }
    }

    /// How many threads may take part.
    pub(crate) fn size(&self) -> usize {
        self.workers.len()
    }

    /// Does the tasks, in their order, on this thread and on any that has nothing else to do.
    pub(crate) fn each<T: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut W, T) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = self.size().min(tasks.size_hint().1.unwrap_or(usize::MAX));
        let (tasks, arrived) = (Mutex::new(Some(tasks.fuse())), AtomicUsize::new(0));
        let next = || tasks.lock().as_mut()?.next();
        let take_part = || {
            let mut worker = self.workers[arrived.fetch_add(1, Relaxed)].lock();
            while let Some(task) = next() {
                let done = go_on(self.observer).and_then(|()| work(&mut worker, task));
                // The first failure ends the work, and is the one that is reported.
                if done.is_err() && tasks.lock().take().is_some() {
                    return done;
                }
            }
            Ok(())
        };
        if threads <= 1 { take_part() } else { on_threads(threads, &take_part) }
    }

    pub(crate) fn into_inner(self) -> impl Iterator<Item = W> {
        self.workers.into_iter().map(Mutex::into_inner)
    }
}

/// Not generic, so that the pool's code is compiled once.
fn on_threads(threads: usize, take_part: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    with_idle_threads(threads, take_part).into_iter().collect()
}

//! Separate queues for each kind of work, so that a slow kind holds up only itself.

use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::task::JoinError;

/// The kinds of work that wait for the disk or the processor.
pub(super) struct Queues {
    pub(super) probes: WorkQueue,
    /// Reading the figures of every table of a board.
    pub(super) figures: WorkQueue,
    /// Searching whole tables.
    pub(super) examples: WorkQueue,
    /// Proving positions beyond the tables.
    pub(super) searches: WorkQueue,
    /// Choosing the moves of games, which may take a search.
    pub(super) moves: WorkQueue,
    pub(super) generation: WorkQueue,
}

impl Queues {
    /// The five slow queues each get a sixth of the connections at most, so that some are left for probes.
    pub(super) fn new(connections: usize) -> Queues {
        let few = (connections / 6).min(32);
        Queues {
            probes: WorkQueue::new(16, Semaphore::MAX_PERMITS),
            figures: WorkQueue::new(2, few),
            examples: WorkQueue::new(1, few),
            searches: WorkQueue::new(1, few),
            moves: WorkQueue::new(4, few),
            generation: WorkQueue::new(1, few),
        }
    }
}

/// Work that waits its turn for a few threads.
pub(super) struct WorkQueue {
    threads: Arc<Semaphore>,
    /// For requests that run or wait.
    places: Semaphore,
}

impl WorkQueue {
    fn new(threads: usize, places: usize) -> WorkQueue {
        WorkQueue { threads: Arc::new(Semaphore::new(threads)), places: Semaphore::new(places) }
    }

    /// Does the work in its turn; `None` if the queue is full, and an error if the work panics.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<Result<T, JoinError>> {
        let _place = self.places.try_acquire().ok()?;
        let thread = self.threads.clone().acquire_owned().await.ok()?;
        // Work goes on when its client hangs up, so it is the work that holds the thread's permit.
        let work = move || {
            let _thread = thread;
            work()
        };
        Some(tokio::task::spawn_blocking(work).await)
    }
}

//! Running the jobs of an agenda side by side, as the queue lets them start.
//!
//! The calling thread only passes messages. A job works on the run's threads, and its files are
//! published on a thread of their own, since syncing waits for the disk.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use super::Run;
use super::agenda::QueuedJob;
use super::compare::SolvedTables;
use super::execute::{Executor, Publishing};
use super::progress::RunMeter;
use super::queue::Queue;
use crate::Result;
use crate::error::Limit;
use crate::generate::discard::room::DiskRoom;
use crate::store::Catalog;
use crate::verify::{IsWanted, Prover};

/// Publishing needs little, and under `ulimit -v` every stack counts.
const PUBLISHER_STACK: usize = 256 << 10;

/// How far a job has come.
enum JobStep<'a> {
    Worked(Result<Publishing<'a>>),
    Published(Result<Option<SolvedTables>>),
}

/// The place of a job and how far it has come, unless it has panicked.
type Message<'a> = (usize, thread::Result<JobStep<'a>>);

/// Runs an agenda, whose proofs are of the wanted tables. After a failure, the jobs in flight may
/// still finish.
pub(super) fn run(
    run: &Run,
    agenda: &[QueuedJob],
    (room, inputs): (DiskRoom, &Catalog),
    is_wanted: &IsWanted,
) -> Result<Vec<SolvedTables>> {
    let ledger = run.ledger();
    ledger.tidy(run.selection.collection(), run.observer);
    let prover = Prover::new(&run.tablebase, &ledger, true, run.observer);
    let executor = &Executor { run, inputs, prover, meter: RunMeter::new(run.observer, agenda), is_wanted };
    let mut queue = Queue::new(agenda, run.limits).within(room);
    let ((sender, receiver), mut solved, mut failure) = (mpsc::channel(), Vec::new(), None);
    // A bound on the spare arrays, which only a job that solves takes over.
    let mut spare = 0;
    let sender = &sender;
    run.threads.scope(|pool| {
        thread::scope(|outside| {
            loop {
                while failure.is_none()
                    && let Some(place) = queue.start()
                {
                    if agenda[place].job.is_some() {
                        spare = 0;
                    } else if !queue.has_memory_for(spare) {
                        run.spares.free();
                        spare = 0;
                    }
                    let work = move || JobStep::Worked(executor.work(&agenda[place]));
                    pool.spawn(move |_| tell(sender, place, work));
                }
                if queue.is_idle() {
                    return;
                }
                let (place, step) = next_message(&receiver);
                let outcome = match step.unwrap_or_else(|panic| resume_unwind(panic)) {
                    JobStep::Worked(work) => {
                        queue.release(place);
                        spare += agenda[place].job.map_or(0, |job| job.memory);
                        work.and_then(|publish| {
                            let publish = move || tell(sender, place, || JobStep::Published(publish()));
                            let publisher = thread::Builder::new().stack_size(PUBLISHER_STACK);
                            publisher.spawn_scoped(outside, publish).map_err(Limit::Thread)?;
                            Ok(())
                        })
                    }
                    JobStep::Published(tables) => tables.map(|tables| {
                        solved.extend(tables);
                        queue.finish(place);
                    }),
                };
                if let Err(error) = outcome {
                    queue.abandon();
                    failure.get_or_insert(error);
                }
            }
        })
    });
    failure.map_or(Ok(solved), Err)
}

fn tell<'a>(sender: &Sender<Message<'a>>, place: usize, step: impl FnOnce() -> JobStep<'a>) {
    drop(sender.send((place, catch_unwind(AssertUnwindSafe(step)))));
}

/// A caller that is itself a thread of the pool must work while it waits, as it may be the only one.
fn next_message<T>(receiver: &Receiver<T>) -> T {
    let mut wait = Duration::ZERO;
    loop {
        if let Ok(message) = receiver.recv_timeout(wait) {
            return message;
        }
        wait = match rayon::yield_now() {
            Some(rayon::Yield::Executed) => Duration::ZERO,
            Some(rayon::Yield::Idle) => Duration::from_millis(1),
            None => Duration::from_secs(3600),
        };
    }
}

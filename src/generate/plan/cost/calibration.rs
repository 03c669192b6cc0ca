//! Comparing this machine's cores with the nominal one.

use std::time::Duration;

use crate::machine::{Threads, thread_time};
use crate::{Board, Error, Generator, Result, Selection, Tablebase};

/// Other programs also slow a core down through its caches, but seldom in every try.
const TRIES: usize = 3;
/// How many times their expected time these small jobs take on the nominal core.
const SMALL_JOBS: f64 = 1.35;

/// How long a core takes, as a multiple of what the nominal one does, by some small jobs in a temporary folder.
/// Only the time that the thread has the core counts, so other programs change little.
pub(crate) fn time_factor() -> Result<f64> {
    let folder = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
    let selection = Selection { pawns: Some(0), ..Selection::through(Board::new(3, 4)?, 6) };
    Threads::start(Some(1))?.install(|| {
        let tablebase = Tablebase::open(&folder);
        let run = Generator::new(&tablebase, &selection).prepare(1 << 30)?;
        let (mut taken, mut expected) = (0.0, 0.0);
        for job in run.jobs()?.all() {
            let (mut fastest, mut files) = (Duration::MAX, Vec::new());
            for _ in 0..TRIES {
                let start = thread_time();
                let solution = run.solve(job, run.catalog(), &|_| {})?;
                (fastest, files) = (fastest.min(thread_time() - start), solution.files);
            }
            taken += fastest.as_secs_f64();
            expected += job.seconds();
            files.into_iter().try_for_each(|file| file.publish())?;
        }
        Ok(taken / (SMALL_JOBS * expected))
    })
}

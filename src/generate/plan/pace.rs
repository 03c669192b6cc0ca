//! Gauging this machine's cores.

use std::time::Duration;

use super::estimate::Pace;
use crate::generate::options::Settings;
use crate::generate::run::Run;
use crate::generate::run::budget::Budget;
use crate::machine::{Threads, thread_time};
use crate::{Board, Error, Result, Selection, Tablebase};

/// Other programs also slow a core down through its caches, but seldom in every try.
const TRIES: usize = 3;

/// Times one core on some small jobs, in a temporary folder. Only the time that the thread has the
/// core counts, so other programs change little.
pub(crate) fn measure_pace() -> Result<Pace> {
    let folder = tempfile::tempdir().map_err(Error::io("write in", &std::env::temp_dir()))?;
    let selection = Selection { pawns: Some(0), ..Selection::through(Board::new(3, 4)?, 6) };
    Threads::start(Some(1))?.install(|| {
        let run = Run::new(&Tablebase::open(&folder), &selection, Settings::new(Budget::new(1 << 30, 1)))?;
        let (jobs, mut taken) = (run.jobs()?, 0.0);
        for job in jobs.all() {
            let (mut fastest, mut files) = (Duration::MAX, Vec::new());
            for _ in 0..TRIES {
                let start = thread_time();
                let solution = run.solve(job, &|_| {})?;
                (fastest, files) = (fastest.min(thread_time() - start), solution.files);
            }
            taken += fastest.as_secs_f64();
            files.into_iter().try_for_each(|file| file.publish())?;
        }
        Ok(Pace::of_small_jobs(jobs.all(), taken))
    })
}

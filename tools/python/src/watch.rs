//! Running work without the GIL, while the calling thread sees to Ctrl-C and to progress.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use minitb::Observer;
use parking_lot::Mutex;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Reduced;
use crate::errors::{ResourceError, exception};

/// How often the calling thread wakes.
const TICK: Duration = Duration::from_millis(100);

/// How far a stretch of work has come. One call may go through several, each counted from zero.
#[pyclass(module = "minitb", frozen, get_all)]
pub(crate) struct Progress {
    stage: String,
    unit: String,
    done: u64,
    total: u64,
    part: f64,
    seconds_left: Option<f64>,
}

type ProgressFields<'a> = (&'a str, &'a str, u64, u64, f64, Option<f64>);

#[pymethods]
impl Progress {
    #[new]
    fn new(
        stage: String,
        unit: String,
        done: u64,
        total: u64,
        part: f64,
        seconds_left: Option<f64>,
    ) -> Progress {
        Progress { stage, unit, done, total, part, seconds_left }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, ProgressFields<'_>> {
        (
            py.get_type::<Progress>(),
            (&self.stage, &self.unit, self.done, self.total, self.part, self.seconds_left),
        )
    }

    fn __repr__(&self) -> String {
        let Progress { stage, unit, done, total, part, .. } = self;
        format!("{stage} {:.0}%, {done} of {total} {unit}", 100.0 * part).trim_start().into()
    }
}

/// Keeps what the work reports until the calling thread takes it.
#[derive(Default)]
pub(crate) struct Watch {
    latest: Mutex<Option<Progress>>,
    notices: Mutex<Vec<String>>,
    is_cancelled: AtomicBool,
}

impl Observer for Watch {
    fn progress(&self, progress: &minitb::Progress) {
        let minitb::Progress { unit, done, total, part, .. } = *progress;
        // A stretch with nothing to do would hide the end of the one before it.
        if done == 0 && total == 0 {
            return;
        }
        let seconds_left = progress.time_left().map(|time| time.as_secs_f64());
        *self.latest.lock() = Some(Progress {
            stage: progress.stage.clone(),
            unit: unit.into(),
            done,
            total,
            part,
            seconds_left,
        });
    }

    fn notice(&self, text: &str) {
        self.notices.lock().push(text.into());
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl Watch {
    /// Fails with whatever a signal's handler or the callback raises.
    fn pass_on(&self, py: Python, callback: Option<&Bound<PyAny>>) -> PyResult<()> {
        let (latest, notices) = (self.latest.lock().take(), std::mem::take(&mut *self.notices.lock()));
        for notice in notices {
            py.import("logging")?.call_method1("getLogger", ("minitb",))?.call_method1("info", (notice,))?;
        }
        callback.zip(latest).map(|(callback, progress)| callback.call1((progress,))).transpose()?;
        py.check_signals()
    }
}

/// Does some work on another thread. An exception here cancels it, and is raised once it has stopped.
pub(crate) fn watched<T: Send>(
    py: Python,
    callback: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Watch) -> minitb::Result<T> + Send,
) -> PyResult<T> {
    let (watch, (alive, mut ended)) = (&Watch::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
            let _alive = alive;
            work(watch)
        })?;
        let seen = loop {
            let ended = &mut ended;
            let goes_on = py.detach(move || ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout));
            match watch.pass_on(py, callback) {
                Ok(()) if goes_on => {}
                seen => break seen,
            }
        };
        watch.is_cancelled.store(true, Relaxed);
        let outcome = py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        seen.and(outcome.map_err(exception))
    })
}

/// This process's threads for batches. Those of rayon's own pool would be gone in a child of `fork`, such
/// as a worker of a data loader, and any work given to them would wait for ever.
pub(crate) fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut known, process) = (POOL.lock(), std::process::id());
    if let Some((_, pool)) = known.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    let refused =
        |cause| ResourceError::new_err(format!("cannot start threads: {cause}; set RAYON_NUM_THREADS lower"));
    let pool = Box::leak(Box::new(ThreadPoolBuilder::new().build().map_err(refused)?));
    Ok(known.insert((process, pool)).1)
}

/// The number that is asked for, or else that of the pool.
pub(crate) fn thread_count(asked: Option<usize>) -> PyResult<usize> {
    asked.map_or_else(|| Ok(pool()?.current_num_threads()), Ok)
}

//! Solving, in the background, the distances that a player's tables lack.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::generator::Generator;
use crate::machine::{Threads, most_memory};
use crate::search::player::{DistanceSource, Player};
use crate::store::ScratchFolder;
use crate::{Configuration, Metric, Move, Pieces, Position, Result, Rules, Searcher, Selection, Tablebase};

const PREFIX: &str = "minitb-distances-";
/// The most bytes for solving, for decoded values, and for one ending's files. A folder that has grown past
/// the last is replaced before the next ending.
const MEMORY: u64 = 512 << 20;
const CACHE: u64 = 64 << 20;
const DISK: u64 = 256 << 20;
/// Work that nobody has asked about for this long makes way for other work.
const ABANDONED: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(1);
/// What a line may take to search, where its distances are too costly to solve.
const SEARCH_TIME: Duration = Duration::from_secs(1);
const SEARCH_BYTES: u64 = 64 << 20;

type EndingKey = (Rules, Metric, Configuration);

/// DTM or DTZ tables in a temporary folder, which goes when this does. They are made as they are asked for, on one
/// thread, and rest on no other folder.
pub(crate) struct TemporaryTables {
    pieces: Pieces,
    /// The most that an ending may be expected to take, with all that it depends on.
    seconds: f64,
    state: Mutex<TemporaryState>,
}

#[derive(Default)]
struct TemporaryState {
    running: Option<BackgroundJob>,
    folder: Option<Arc<TemporaryFolder>>,
    /// Whether each ending is there, or else is too costly or has failed.
    outcomes: FxHashMap<EndingKey, bool>,
}

struct BackgroundJob {
    ending: EndingKey,
    asked: Instant,
    cancel: Arc<AtomicBool>,
    thread: JoinHandle<bool>,
}

struct TemporaryFolder {
    tablebase: Tablebase,
    /// An estimate.
    bytes: AtomicU64,
    _folder: ScratchFolder,
}

impl Tablebase {
    /// The moves of both sides up to mate, the fastest win against the longest defence; none for
    /// a draw. Where DTM is missing it goes by DTZ or DTC, and the mate may then not be the fastest.
    ///
    /// Under a limit on moves it goes by DTZ while the mate does not fit, and ends where the limit draws the game.
    ///
    /// Where there is only WDL it solves the distances in a temporary folder, if that is expected to take
    /// ten seconds at most, and otherwise searches for a second.
    ///
    /// # Errors
    /// [`Error::Missing`](crate::Error::Missing) if the line cannot be found without another table,
    /// [`Error::Failed`](crate::Error::Failed) if the tables contradict each other, and those of
    /// [`Tablebase::analyse`].
    pub fn best_line(&self, start: &Position) -> Result<Vec<Move>> {
        TemporaryTables::for_lines(self.pieces()).best_line(self, start, Duration::MAX)
    }
}

impl TemporaryTables {
    /// For a caller that waits for them.
    pub(crate) fn for_lines(pieces: Pieces) -> TemporaryTables {
        TemporaryTables { pieces, seconds: 10.0, state: Mutex::default() }
    }

    /// For a caller that plays on meanwhile.
    #[cfg(feature = "cli")]
    pub(crate) fn for_games(pieces: Pieces) -> TemporaryTables {
        TemporaryTables { pieces, seconds: 120.0, state: Mutex::default() }
    }

    /// [`Tablebase::best_line`], which waits at most `max_wait` for these tables.
    pub(crate) fn best_line(
        &self,
        tablebase: &Tablebase,
        start: &Position,
        max_wait: Duration,
    ) -> Result<Vec<Move>> {
        let searcher = Searcher::new(tablebase).time(SEARCH_TIME).threads(1).memory(SEARCH_BYTES);
        Player { searcher, source: self, max_wait }.best_line(start, true)
    }

    /// Takes the work on an ending a step further; `None` while it goes on.
    fn poll(&self, ending: EndingKey) -> Option<Option<Tablebase>> {
        let state = &mut *self.state.lock();
        if let Some(job) = state.running.take_if(|job| job.thread.is_finished()) {
            let is_made = job.thread.join().unwrap_or(false);
            if is_made || !job.cancel.load(Ordering::Relaxed) {
                state.outcomes.insert(job.ending, is_made);
            }
        }
        if let Some(&is_made) = state.outcomes.get(&ending) {
            return Some(
                state.folder.as_ref().filter(|_| is_made).map(|folder| folder.tablebase.only(ending.1)),
            );
        }
        match &mut state.running {
            Some(job) if job.ending == ending => job.asked = Instant::now(),
            Some(job) if job.asked.elapsed() > ABANDONED => job.cancel.store(true, Ordering::Relaxed),
            Some(_) => {}
            // Without a folder or a thread the player does as it would without these tables.
            None => return self.start(state, ending).err().map(|_| None),
        }
        None
    }

    fn start(&self, state: &mut TemporaryState, ending: EndingKey) -> io::Result<()> {
        if state.folder.take_if(|folder| folder.bytes.load(Ordering::Relaxed) > DISK).is_some() {
            state.outcomes.retain(|_, is_made| !*is_made);
        }
        let folder =
            state.folder.clone().map_or_else(|| TemporaryFolder::new(self.pieces).map(Arc::new), Ok)?;
        state.folder = Some(folder.clone());
        let (rules, metric, table) = ending;
        let selection = Selection {
            pieces: self.pieces,
            metric,
            ..Selection::named(rules.board(), [table]).under(rules)
        };
        let (cancel, seconds) = (Arc::new(AtomicBool::new(false)), self.seconds);
        let observer = cancel.clone();
        let solve = move || folder.solve(&selection, seconds, &observer).unwrap_or(false);
        let thread = thread::Builder::new().spawn(solve)?;
        state.running = Some(BackgroundJob { ending, asked: Instant::now(), cancel, thread });
        Ok(())
    }
}

impl DistanceSource for TemporaryTables {
    fn tables_for(
        &self,
        position: &Position,
        metric: Metric,
        is_late: &dyn Fn() -> bool,
    ) -> Option<Tablebase> {
        loop {
            match self.poll((position.rules(), metric, position.configuration())) {
                Some(outcome) => return outcome,
                None if is_late() => return None,
                None => thread::sleep(POLL),
            }
        }
    }
}

impl Drop for TemporaryTables {
    fn drop(&mut self) {
        if let Some(job) = self.state.get_mut().running.take() {
            job.cancel.store(true, Ordering::Relaxed);
            job.thread.join().ok();
        }
    }
}

impl TemporaryFolder {
    fn new(pieces: Pieces) -> io::Result<TemporaryFolder> {
        let folder = ScratchFolder::new(&std::env::temp_dir(), PREFIX)?;
        let tablebase = Tablebase::open_all([folder.path()], pieces).with_cache(CACHE);
        Ok(TemporaryFolder { tablebase, bytes: AtomicU64::new(0), _folder: folder })
    }

    /// Makes a selection's tables unless they are too costly, and tells which.
    fn solve(&self, selection: &Selection, seconds: f64, cancel: &AtomicBool) -> Result<bool> {
        // Every thread of the caller's pool may be waiting for this.
        Threads::start(Some(1))?.install(|| {
            let generator = Generator::new(&self.tablebase, selection)
                .memory(MEMORY.min(most_memory(1) / 2))
                .observer(cancel);
            let plan = generator.rough_plan()?;
            if plan.seconds() > seconds || plan.peak_disk() > u128::from(DISK) {
                return Ok(false);
            }
            self.bytes.fetch_add(plan.peak_disk() as u64, Ordering::Relaxed);
            generator.run().map(|_| true)
        })
    }
}

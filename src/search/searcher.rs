//! Searching a position, for users of the library.

use std::path::Path;
use std::time::Duration;

use super::alpha_beta::{Goal, LineEnd, SearchMemory, SearchTables, SearchThreads, Timer, in_time};
#[cfg(any(unix, windows))]
use super::certificate::{Certificate, Claim};
use super::conclusion::Conclusion;
use super::proof::{Proof, ProofRequest};
use crate::machine::{Threads, memory_budget_on, threads_and_observer};
use crate::{Color, Error, Observer, Position, Result, Tablebase};

/// The line of play is read from the transposition table, which is quick unless entries were evicted.
const TIME_FOR_THE_LINE: Duration = Duration::from_millis(100);

/// Finds the result of a position that is in no table, by a search that ends in those that there are.
/// It gives only what it has proved. The `total` of each report of its progress is 0.
///
/// ```
/// use minitb::{Searcher, Tablebase, Value};
///
/// let no_tables = Tablebase::open(tempfile::tempdir()?);
/// let conclusion = Searcher::new(&no_tables).solve(&"rqkr/pppp/PPPP/RQKR w".parse()?)?;
/// assert_eq!(conclusion.evaluation, Some(Value::Win(7).into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Searcher<'a> {
    pub(crate) tablebase: &'a Tablebase,
    time: Duration,
    threads: Option<usize>,
    memory: Option<u64>,
    pub(crate) observer: &'a dyn Observer,
    pub(crate) request: ProofRequest<'a>,
}

impl<'a> Searcher<'a> {
    pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(10);
    /// The least memory that a search takes, and what each thread adds to it.
    const LEAST_MEMORY: u64 = 4 << 20;
    const MEMORY_A_THREAD: u64 = 512 << 10;

    /// A search of ten seconds on rayon's current thread pool, in three quarters of the machine's memory.
    pub fn new(tablebase: &'a Tablebase) -> Searcher<'a> {
        let (time, request) = (Searcher::DEFAULT_TIME, ProofRequest::default());
        Searcher { tablebase, time, threads: None, memory: None, observer: &(), request }
    }

    /// Takes at most this long for a position, by the clock on the wall.
    pub fn time(self, time: Duration) -> Searcher<'a> {
        Searcher { time, ..self }
    }

    threads_and_observer!('a);

    /// Stays within this many bytes, beside the tablebase's cache. It takes them only as it needs them.
    pub fn memory(self, bytes: u64) -> Searcher<'a> {
        Searcher { memory: Some(bytes), ..self }
    }

    /// Keeps its strategies in a folder, every few seconds, and goes on from those that are there. Reading them is not
    /// held to the time.
    pub fn state(self, folder: &'a Path) -> Searcher<'a> {
        Searcher { request: ProofRequest { state: Some(folder), ..self.request }, ..self }
    }

    /// Threads and memory for a front end that must go on: a budget that is too large or too small is put right.
    #[cfg(feature = "page")]
    pub(crate) fn within(self, threads: usize, bytes: u64) -> Searcher<'a> {
        let most = crate::machine::most_memory(threads) / 2;
        self.threads(threads).memory(bytes.min(most).max(Searcher::least_memory(threads)))
    }

    /// The same search in other tables.
    pub(crate) fn with_tables(&self, tablebase: &'a Tablebase) -> Searcher<'a> {
        Searcher { tablebase, ..*self }
    }

    /// Searches until the result and its distance are certain, or the time is up.
    ///
    /// # Errors
    /// [`Error::Illegal`] for a man that the game lacks, [`Error::Memory`] if the budget is too small,
    /// [`Error::Stopped`] if it is cancelled, and those of a table that is there but cannot be read. With a state,
    /// also those of its files, and [`Error::Limit`] once a strategy outgrows the budget.
    pub fn solve(&self, position: &Position) -> Result<Conclusion> {
        self.with_proof(position, conclude)
    }

    /// The same, with a certificate if there is a result. Writing that down is not held to the time.
    /// It uses only the DTM tables.
    ///
    /// # Errors
    /// Those of [`Searcher::solve`].
    #[cfg(any(unix, windows))]
    pub fn certify(&self, position: &Position) -> Result<(Conclusion, Option<Certificate>)> {
        // A win without a distance to mate would give its strategy nothing to go by.
        let tables = self.tablebase.only(crate::Metric::Dtm).collection_under(position.rules());
        self.with_tables(&self.tablebase.of_collection(tables)).with_proof(position, |proof| {
            let conclusion = conclude(proof)?;
            proof.threads.timer.allow(Duration::MAX);
            let safe = proof
                .request
                .goal
                .filter(|_| conclusion.verdict == Some(true))
                .map(|goal| Claim::Safe(goal.side));
            let certificate =
                proof.proved.bound().map(Claim::Result).or(safe).map(|claim| proof.certificate(claim));
            Ok((conclusion, in_time(certificate.transpose())?.flatten()))
        })
    }

    /// The least budget for this many threads.
    pub(crate) fn least_memory(threads: usize) -> u64 {
        Searcher::LEAST_MEMORY + Searcher::MEMORY_A_THREAD * threads as u64
    }

    pub(super) fn with_proof<T: Send>(
        &self,
        position: &Position,
        work: impl FnOnce(&mut Proof) -> Result<T> + Send,
    ) -> Result<T> {
        self.tablebase.admit(position)?;
        let threads = Threads::count(self.threads)?;
        let (budget, needed) = (memory_budget_on(threads, self.memory)?, Searcher::least_memory(threads));
        if budget < needed {
            let [needed, budget] = [needed, budget].map(u128::from);
            return Err(Error::Memory { work: "a search".into(), needed, budget });
        }
        let (tables, memory) =
            (SearchTables::for_board(self.tablebase, position.board())?, budget - needed / 2);
        // A search that is kept is a long one, and is nearly all strategies.
        let for_positions = if self.request.state.is_some() { memory / 8 } else { memory / 2 };
        let (hash, timer) =
            (SearchMemory::new(for_positions, threads), Timer::start(self.time, self.observer));
        let threads = SearchThreads::new(threads, &tables, &hash, &timer);
        let mut proof = Proof::new(threads, *position, self.request, memory - for_positions);
        let outcome = Threads::start(self.threads)?.install(|| work(&mut proof));
        proof.flush().and(outcome)
    }
}

fn conclude(proof: &mut Proof) -> Result<Conclusion> {
    let goal = proof.request.goal;
    if in_time(proof.find_result())?.is_some() && goal.is_none() {
        proof.flush()?;
        in_time(proof.find_distance())?;
    }
    let (position, proved, mut line) = (proof.position, proof.proved, Vec::new());
    proved.check(&position)?;
    proof.threads.timer.allow(TIME_FOR_THE_LINE);
    in_time(proof.follow(position, proved, &mut line))?;
    let is_met = |goal: Goal| goal.judge(&position, proved).map(|end| end != LineEnd::Missed);
    Ok(Conclusion {
        evaluation: proved.evaluation(),
        line,
        safe: Color::BOTH.into_iter().find(|&color| proved.bound().is_none() && proof.is_safe(color)),
        visited: proof.threads.visited(),
        verdict: goal.map_or(proved.bound().map(|_| true), is_met),
        is_waiting: proof.is_waiting,
        outlook: proof.outlook(),
    })
}

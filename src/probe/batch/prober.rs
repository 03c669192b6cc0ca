//! Probing many positions at once, for users of the library.

use rustc_hash::{FxHashMap, FxHashSet};

use super::position::Probe;
use super::requests::{Lookup, Requester};
use super::results::{BatchResults, read_many};
use crate::machine::{Threads, threads_and_observer};
use crate::observer::Meter;
use crate::probe::evaluate::value_by_rules;
use crate::{Analysis, Category, Evaluation, Metric, Observer, Position, Result, Rules, Tablebase};

/// Looks many positions up at once, on all cores, and decodes each page once for all that lie in it.
///
/// The more positions, the faster each is. The answers are those that a [`Tablebase`] gives one by one.
///
/// ```
/// use minitb::{Position, Prober, Selection, Tablebase, Value};
///
/// let folder = tempfile::tempdir()?;
/// minitb::generate(&Selection::through("4x4".parse()?, 3), &folder)?;
/// let positions: [Position; 2] = ["4/k1P1/2K1/4 w".parse()?, "k3/4/1K2/2RR w".parse()?];
///
/// let tablebase = Tablebase::open(&folder);
/// let probes = Prober::new(&tablebase).moves().run(&positions)?;
/// assert_eq!(probes.analyse(0)?.moves[0].value(), Some(Value::Win(3)));
/// assert!(matches!(probes.evaluate(1), Err(minitb::Error::Missing { .. })));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Prober<'a> {
    tablebase: &'a Tablebase,
    metric: Option<Metric>,
    reads_moves: bool,
    reads_every_metric: bool,
    threads: Option<usize>,
    observer: &'a dyn Observer,
}

/// What a [`Prober`] has read, by the place of each position in its list. Share it between threads.
pub struct Probes<'a> {
    tablebase: Tablebase,
    positions: &'a [Position],
    /// By metric.
    lookups: [Option<BatchResults>; 4],
    /// The metrics that have a folder for each game.
    present: FxHashMap<Rules, Vec<Metric>>,
}

impl<'a> Prober<'a> {
    /// A prober of the positions alone, in whichever metric there is, on rayon's current thread pool.
    pub fn new(tablebase: &'a Tablebase) -> Prober<'a> {
        Prober {
            tablebase,
            metric: None,
            reads_moves: false,
            reads_every_metric: false,
            threads: None,
            observer: &(),
        }
    }

    /// Also reads the value after each legal move, for [`Probes::analyse`].
    pub fn moves(self) -> Prober<'a> {
        Prober { reads_moves: true, ..self }
    }

    /// Answers from the tables of this metric alone.
    pub fn metric(self, metric: Metric) -> Prober<'a> {
        Prober { metric: Some(metric), ..self }
    }

    /// Reads each metric that has distances, and not just the first that answers.
    #[cfg(feature = "cli")]
    pub(crate) fn every_metric(self) -> Prober<'a> {
        Prober { reads_every_metric: true, ..self }
    }

    threads_and_observer!('a);

    /// Reads the tables. The result takes four bytes for each position and for each value, and the work
    /// 100 to 200 MiB more, however many there are.
    ///
    /// # Errors
    /// [`Error::Stopped`](crate::Error::Stopped). A missing or damaged table is an error only of the
    /// positions that need it.
    pub fn run<'p>(&self, positions: &'p [Position]) -> Result<Probes<'p>> {
        let tablebase =
            self.metric.map_or_else(|| self.tablebase.share(), |metric| self.tablebase.only(metric));
        tablebase.read_ahead(positions, self.reads_moves);
        let games: FxHashSet<Rules> = positions.iter().map(Position::rules).collect();
        let present = games.into_iter().map(|rules| (rules, tablebase.metrics_of(rules))).collect();
        let (mut probes, threads) = (
            Probes { tablebase, positions, lookups: Default::default(), present },
            Threads::start(self.threads)?,
        );
        for &metric in probes.tablebase.metrics() {
            if metric == probes.tablebase.metric()
                || probes.present.values().flatten().any(|&there| there == metric)
            {
                probes.lookups[metric as usize] = Some(threads.install(|| self.read(&probes, metric))?);
            }
        }
        Ok(probes)
    }

    /// Reads one metric, for the positions that those before it have not answered in full.
    fn read(&self, probes: &Probes, metric: Metric) -> Result<BatchResults> {
        let (tablebase, count) = (probes.tablebase.only(metric), probes.positions.len());
        let is_wanted =
            |number| self.reads_every_metric && metric != Metric::Wdl || !probes.is_answered(number);
        let request = |position: &Position, requester: &mut Requester| match value_by_rules(position) {
            Some(value) => requester.add_known(Lookup::Value(value)),
            None => requester.add(position),
        };
        let meter = Meter::new(self.observer, count as u64, "positions");
        read_many(&tablebase, count, &meter, |number, requester| {
            let position = &probes.positions[number];
            if is_wanted(number) && tablebase.admit(position).is_ok() {
                request(position, requester);
                if self.reads_moves {
                    position
                        .legal_moves(tablebase.pieces())
                        .for_each(|played| request(&position.play(played), requester));
                }
            }
        })
    }
}

impl Probes<'_> {
    /// What [`Tablebase::evaluate`] gives for the position at this place of the list.
    ///
    /// # Errors
    /// Those of [`Tablebase::evaluate`].
    ///
    /// # Panics
    /// If the list has no such place.
    pub fn evaluate(&self, place: usize) -> Result<Evaluation> {
        self.probe(place).evaluate()
    }

    /// What [`Tablebase::category`] gives for it.
    ///
    /// # Errors
    /// Those of [`Tablebase::category`].
    ///
    /// # Panics
    /// If the list has no such place.
    pub fn category(&self, place: usize) -> Result<Category> {
        let probe = self.probe(place);
        probe.category(probe.evaluate()?)
    }

    /// What [`Tablebase::analyse`] gives for it. Without [`Prober::moves`] each move is looked up now.
    ///
    /// # Errors
    /// Those of [`Tablebase::analyse`].
    ///
    /// # Panics
    /// If the list has no such place.
    pub fn analyse(&self, place: usize) -> Result<Analysis> {
        self.probe(place).analyse()
    }

    pub(crate) fn probe(&self, number: usize) -> Probe<'_> {
        let position = &self.positions[number];
        Probe {
            lookups: self.lookups.each_ref().map(|all| all.as_ref().map_or(&[][..], |all| all.of(number))),
            present: Some(&self.present[&position.rules()]),
            ..Probe::new(&self.tablebase, position)
        }
    }

    fn is_answered(&self, number: usize) -> bool {
        let are_values = |some: &[Lookup]| some.iter().all(|lookup| matches!(lookup, Lookup::Value(_)));
        self.lookups
            .iter()
            .flatten()
            .map(|all| all.of(number))
            .any(|some| !some.is_empty() && are_values(some))
    }
}

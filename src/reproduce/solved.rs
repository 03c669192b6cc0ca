//! The figures that need tables: the user's where they are complete, or else temporary ones.

use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::clock::Clock;
use super::ours::{Ours, unknown};
use crate::chess::Collection;
use crate::error::command::{CommandResult, Library};
use crate::verify::published::{Figure, Scope};
use crate::verify::{Coverage, Totals};
use crate::{Board, Error, Generator, Metric, Pieces, Position, Tablebase, Value};

/// The tables that a figure is read from.
type Need = (Board, Scope);

/// Finds or makes tables, and reads figures from them.
pub(super) struct Solved {
    /// The temporary folder, which alone is written to, and then the user's.
    tablebase: Tablebase,
    _temporary: TempDir,
    costs: FxHashMap<Need, Duration>,
    totals: FxHashMap<Need, Totals>,
    /// An error for each file that could not be used.
    pub(super) faults: Vec<Error>,
}

impl Solved {
    pub(super) fn new(folders: &[PathBuf]) -> CommandResult<Solved> {
        let temporary = tempfile::Builder::new().prefix("minitb-").tempdir();
        let temporary = temporary.map_err(Error::io("make a folder in", &std::env::temp_dir()))?;
        let tablebase = Tablebase::open_all([&[temporary.path().to_owned()], folders].concat(), Pieces::ALL);
        Ok(Solved {
            tablebase,
            _temporary: temporary,
            costs: FxHashMap::default(),
            totals: FxHashMap::default(),
            faults: Vec::new(),
        })
    }

    /// A rough guess at one core's time for making what the user's folders lack.
    pub(super) fn cost(&mut self, figure: &Figure<'_>) -> CommandResult<Duration> {
        let need = need(figure)?;
        self.past_bad_files(|solved| solved.cost_of(need), |_| Duration::ZERO)
    }

    pub(super) fn compute(&mut self, figure: &Figure<'_>, clock: &mut Clock) -> CommandResult<Ours> {
        self.past_bad_files(|solved| solved.make_and_read(figure, clock), Ours::Missing)
    }

    /// Does some work again without each damaged file that it meets, whose tables are then missing. A file
    /// that cannot be passed over, such as one of a later format, ends it with a reason.
    fn past_bad_files<T>(
        &mut self,
        mut work: impl FnMut(&mut Solved) -> CommandResult<T>,
        failed: fn(String) -> T,
    ) -> CommandResult<T> {
        loop {
            let fault = match work(self) {
                Err(Library(fault)) if fault.file().is_some() => fault,
                outcome => return outcome,
            };
            if self.faults.iter().any(|known| known.file() == fault.file()) {
                return Ok(failed(fault.to_string()));
            }
            fault.file().map(|file| self.tablebase.catalog().discard(file, &())).transpose()?;
            self.faults.push(fault);
            self.costs.clear();
            self.totals.clear();
        }
    }

    fn cost_of(&mut self, need: Need) -> CommandResult<Duration> {
        if let Some(&cost) = self.costs.get(&need) {
            return Ok(cost);
        }
        let mut cost = Duration::ZERO;
        if self.look_for(need)?.is_none() {
            let plan = Generator::new(&self.tablebase, &need.1.selection(need.0)).rough_plan()?;
            let seconds = plan.seconds() * plan.threads() as f64;
            cost = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        }
        self.costs.insert(need, cost);
        Ok(cost)
    }

    fn make_and_read(&mut self, figure: &Figure<'_>, clock: &mut Clock) -> CommandResult<Ours> {
        let need = need(figure)?;
        let cost = self.cost_of(need)?;
        if !self.totals.contains_key(&need) && cost > clock.affordable() {
            return Ok(clock.too_long(cost));
        }
        if self.look_for(need)?.is_none() {
            let selection = need.1.selection(need.0);
            let generator = Generator::new(&self.tablebase, &selection).observer(clock.observer);
            match clock.time(cost, || generator.run()) {
                Err(Error::Stopped) => return Ok(Ours::Missing("the time ran out; allow more".into())),
                Err(refusal) if refusal.is_bad_request() => return Ok(Ours::Missing(refusal.to_string())),
                outcome => drop(outcome?),
            }
        }
        if let Ok(position) = figure.scope.parse::<Position>() {
            return Ok(match self.tablebase.value(&position)? {
                Value::Win(plies) => Ours::Exact(plies.div_ceil(2).into()),
                Value::Draw => Ours::Text("draw".into()),
                Value::Loss(_) => Ours::Text("loss".into()),
            });
        }
        match (self.look_for(need)?, figure.measure(Metric::Dtm)) {
            (Some(totals), Some(measure)) => Ok(Ours::Exact(measure(&totals.stats).into())),
            (Some(totals), None) if figure.name == "bytes" => Ok(Ours::Unlike(totals.bytes.into())),
            _ => Err(unknown(figure)),
        }
    }

    /// The totals of the needed tables, if every one of them is there in full.
    fn look_for(&mut self, need: Need) -> CommandResult<Option<&Totals>> {
        if !self.totals.contains_key(&need) {
            let (board, scope) = need;
            let standard = Collection { board, pieces: Pieces::ALL, metric: Metric::Dtm };
            let men = scope.selection(board).most_men();
            let tables = self.tablebase.catalog().inventory(board, men, |table| scope.has(table))?.whole()?;
            let totals = Coverage::new(standard, &tables).totals(scope);
            self.totals.extend(totals.map(|totals| (need, totals)));
        }
        Ok(self.totals.get(&need))
    }
}

fn need(figure: &Figure<'_>) -> CommandResult<Need> {
    let of_position = || Some(Scope::Table(figure.scope.parse::<Position>().ok()?.configuration()));
    Ok((figure.board, figure.plain_scope().or_else(of_position).ok_or_else(|| unknown(figure))?))
}

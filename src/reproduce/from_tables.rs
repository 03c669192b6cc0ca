//! The figures that need tables: the user's where they are complete, or else temporary ones.

use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::outcome::OurFigure::{self, Exact, Incomparable, NotComputed, Text};
use super::outcome::unknown;
use super::time_budget::TimeBudget;
use crate::chess::Collection;
use crate::error::command::{CommandResult, Library};
use crate::verify::published::{Figure, Scope};
use crate::verify::{Coverage, Ledger, Totals};
use crate::{Board, Error, Generator, Metric, Pieces, Position, Tablebase, Value};

/// The tables that a figure is read from.
type NeededTables = (Board, Scope);

/// Finds or makes tables, and reads figures from them.
pub(super) struct FigureTables {
    /// The temporary folder, which alone is written to, and then the user's.
    tablebase: Tablebase,
    _temporary: TempDir,
    costs: FxHashMap<NeededTables, Duration>,
    totals: FxHashMap<NeededTables, Totals>,
    /// An error for each file that could not be used.
    pub(super) faults: Vec<Error>,
}

impl FigureTables {
    pub(super) fn new(folders: &[PathBuf]) -> CommandResult<FigureTables> {
        let temporary = tempfile::Builder::new().prefix("minitb-").tempdir();
        let temporary = temporary.map_err(Error::io("make a folder in", &std::env::temp_dir()))?;
        let tablebase = Tablebase::open_all([&[temporary.path().to_owned()], folders].concat(), Pieces::ALL);
        Ok(FigureTables {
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
        self.skipping_bad_files(|tables| tables.cost_of(need), |_| Duration::ZERO)
    }

    pub(super) fn compute(
        &mut self,
        figure: &Figure<'_>,
        budget: &mut TimeBudget,
    ) -> CommandResult<OurFigure> {
        self.skipping_bad_files(|tables| tables.make_and_read(figure, budget), NotComputed)
    }

    /// Does some work again without each damaged file that it meets, whose tables are then missing. A file
    /// that cannot be passed over, such as one of a later format, ends it with a reason.
    fn skipping_bad_files<T>(
        &mut self,
        mut work: impl FnMut(&mut FigureTables) -> CommandResult<T>,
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

    fn cost_of(&mut self, need: NeededTables) -> CommandResult<Duration> {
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

    fn make_and_read(&mut self, figure: &Figure<'_>, budget: &mut TimeBudget) -> CommandResult<OurFigure> {
        let need = need(figure)?;
        let cost = self.cost_of(need)?;
        if !self.totals.contains_key(&need) && cost > budget.affordable() {
            return Ok(budget.too_long(cost));
        }
        if self.look_for(need)?.is_none() {
            let selection = need.1.selection(need.0);
            let generator = Generator::new(&self.tablebase, &selection).observer(budget.observer);
            match budget.time(cost, || generator.run()) {
                Err(Error::Stopped) => return Ok(NotComputed("the time ran out; allow more".into())),
                Err(refusal) if refusal.is_bad_request() => return Ok(NotComputed(refusal.to_string())),
                outcome => drop(outcome?),
            }
        }
        if let Ok(position) = figure.scope.parse::<Position>() {
            return Ok(match self.tablebase.value(&position)? {
                Value::Win(plies) => Exact(plies.div_ceil(2).into()),
                Value::Draw => Text("draw".into()),
                Value::Loss(_) => Text("loss".into()),
            });
        }
        match (self.look_for(need)?, figure.measure(Metric::Dtm)) {
            (Some(totals), Some(measure)) => Ok(Exact(measure(&totals.stats).into())),
            (Some(totals), None) if figure.name == "bytes" => Ok(Incomparable(totals.bytes.into())),
            _ => Err(unknown(figure)),
        }
    }

    /// The totals of the needed tables, if every one of them is there in full.
    fn look_for(&mut self, need: NeededTables) -> CommandResult<Option<&Totals>> {
        if !self.totals.contains_key(&need) {
            let (board, scope) = need;
            let standard = Collection {
                board,
                pieces: Pieces::ALL,
                metric: Metric::Dtm,
                rules: crate::Rules::of(board),
            };
            let men = scope.selection(board).most_men();
            let (tablebase, wanted) = (&self.tablebase, |table| scope.has(table));
            let tables = match scope {
                // A figure may be the value of one of its positions, which no summary has.
                Scope::Table(_) => tablebase.catalog().inventory(board, men, wanted),
                _ => Ledger::open(tablebase.folders(), None).inventory(tablebase, board, men, wanted),
            }?
            .whole()?;
            let totals = Coverage::new(standard, &tables).totals(scope);
            self.totals.extend(totals.map(|totals| (need, totals)));
        }
        Ok(self.totals.get(&need))
    }
}

fn need(figure: &Figure<'_>) -> CommandResult<NeededTables> {
    let of_position = || Some(Scope::Table(figure.scope.parse::<Position>().ok()?.configuration()));
    Ok((figure.board, figure.plain_scope().or_else(of_position).ok_or_else(|| unknown(figure))?))
}

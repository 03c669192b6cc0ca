//! The figures that need tables: the user's where they are complete, or else temporary ones.

use std::path::PathBuf;
use std::time::Duration;

use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::{Clock, Ours, unknown};
use crate::count::Configurations;
use crate::generate::{Pace, Run};
use crate::verify::published::{Figure, Scope};
use crate::{
    Board, Configuration, Error, PawnRanks, Pieces, Position, Result, Selection, Stats, TableInfo, Tablebase,
    Value,
};

/// The tables that a figure is read from.
type Need = (Board, Scope);

/// Finds or makes tables, and reads figures from them.
pub(super) struct Solver {
    /// The temporary folder, which alone is written to, and then the user's.
    folders: Vec<PathBuf>,
    _temporary: TempDir,
    costs: FxHashMap<Need, Duration>,
    /// The statistics and the bytes of tables that have been found.
    totals: FxHashMap<Need, (Stats, u64)>,
}

impl Solver {
    pub(super) fn new(folders: &[PathBuf]) -> Result<Solver> {
        let temporary = tempfile::Builder::new().prefix("minitb-").tempdir();
        let temporary = temporary.map_err(Error::io("make a folder in", &std::env::temp_dir()))?;
        let folders = [&[temporary.path().to_owned()], folders].concat();
        Ok(Solver {
            folders,
            _temporary: temporary,
            costs: FxHashMap::default(),
            totals: FxHashMap::default(),
        })
    }

    /// A rough guess at one core's time for making what the user's folders lack.
    pub(super) fn cost(&mut self, figure: &Figure<'_>) -> Result<Duration> {
        let need = need(figure)?;
        if let Some(&cost) = self.costs.get(&need) {
            return Ok(cost);
        }
        let mut cost = Duration::ZERO;
        if self.look_for(need)?.is_none() {
            let jobs = Run::new(&selection(need), self.folders.clone())?.plan()?;
            let seconds = jobs.to_do().map(|job| Pace::REFERENCE.seconds(job)).sum();
            cost = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        }
        self.costs.insert(need, cost);
        Ok(cost)
    }

    pub(super) fn compute(&mut self, figure: &Figure<'_>, clock: &mut Clock) -> Result<Ours> {
        let (need, cost) = (need(figure)?, self.cost(figure)?);
        if !self.totals.contains_key(&need) && cost > clock.affordable() {
            return Ok(clock.too_long(cost));
        }
        if self.look_for(need)?.is_none() {
            let selection = selection(need);
            let run = Run { stop: clock.stop(), ..Run::new(&selection, self.folders.clone())? };
            match clock.time(cost, || run.generate()) {
                Err(Error::Stopped) => return Ok(Ours::Missing("the time ran out; raise --time".into())),
                Err(Error::Limit(cause)) => return Ok(Ours::Missing(cause)),
                outcome => outcome?,
            }
        }
        if let Ok(position) = figure.scope.parse::<Position>() {
            return Ok(match self.tablebase().value(&position)? {
                Value::Win(plies) => Ours::Exact(plies.div_ceil(2).into()),
                Value::Draw => Ours::Text("draw".into()),
                Value::Loss(_) => Ours::Text("loss".into()),
            });
        }
        match (self.look_for(need)?, figure.measure()) {
            (Some((stats, _)), Some(measure)) => Ok(Ours::Exact(measure(stats).into())),
            (Some(&(_, bytes)), None) if figure.name == "bytes" => Ok(Ours::Unlike(bytes.into())),
            _ => Err(unknown(figure)),
        }
    }

    /// Opened anew each time, so that it sees what has just been made.
    fn tablebase(&self) -> Tablebase {
        Tablebase::open_all(&self.folders, Pieces::ALL)
    }

    /// The totals of the needed tables, if every one of them is there in full.
    fn look_for(&mut self, need: Need) -> Result<Option<&(Stats, u64)>> {
        if !self.totals.contains_key(&need) {
            let (board, scope) = need;
            let mut tables = self.tablebase().tables(board)?;
            tables.retain(|TableInfo { configuration, pawn_ranks, .. }| {
                covers(scope, *configuration) && (*pawn_ranks == PawnRanks::All || configuration.pawns() == 0)
            });
            let selected = Configurations::of(&selection(need));
            if tables.len() as u128
                == selected.count(|shape| !matches!(scope, Scope::Men(men) if men != shape.men))
            {
                let bytes = tables.iter().map(|table| table.bytes).sum();
                self.totals.insert(need, (tables.iter().map(|table| &table.stats).sum(), bytes));
            }
        }
        Ok(self.totals.get(&need))
    }
}

fn need(figure: &Figure<'_>) -> Result<Need> {
    let of_position = || Some(Scope::Table(figure.scope.parse::<Position>().ok()?.configuration()));
    Ok((figure.board, figure.plain_scope().or_else(of_position).ok_or_else(|| unknown(figure))?))
}

fn selection((board, scope): Need) -> Selection {
    match scope {
        Scope::All => Selection::through(board, board.area()),
        Scope::Men(men) => Selection::through(board, men),
        Scope::Table(table) => Selection::named(board, [table]),
    }
}

fn covers(scope: Scope, table: Configuration) -> bool {
    match scope {
        Scope::All => true,
        Scope::Men(men) => table.men() == men,
        Scope::Table(named) => table == named,
    }
}

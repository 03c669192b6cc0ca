//! A tablebase, with a method for each of the library's builders.

use std::path::PathBuf;
use std::time::Duration;

use minitb::{Depth, Generator, Metric, Pieces, Prober, Sampler, Searcher, Shrink, Tablebase, Verifier, Wdl};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::answers::{Probe, Solution};
use crate::batch::Request;
use crate::boards::Batch;
use crate::errors::{CheckError, InputError, choose, exception, explain, parse};
use crate::games::GameChoice;
use crate::position::GivenPosition;
use crate::selection::Selection;
use crate::watch::{pool, thread_count, watched};

const MOST_PROBLEMS_SHOWN: usize = 20;

/// What long work may use, and whom it tells how it goes.
#[derive(FromPyObject)]
struct Resources<'py>(Option<usize>, Option<u64>, Option<Bound<'py, PyAny>>);

#[pyclass(module = "minitb._native", frozen)]
pub(crate) struct Tables {
    tablebase: Tablebase,
    game: GameChoice,
    pieces: Pieces,
    /// `None` to answer from whatever is there, and otherwise to work in DTM.
    metric: Option<Metric>,
}

#[pymethods]
impl Tables {
    #[new]
    fn new(
        folders: Vec<PathBuf>,
        game: Option<&str>,
        definitions: Option<&str>,
        pieces: &str,
        metric: Option<&str>,
        cache: Option<u64>,
    ) -> PyResult<Tables> {
        let metrics =
            [("dtm", Metric::Dtm), ("dtc", Metric::Dtc), ("dtz", Metric::Dtz), ("wdl", Metric::Wdl)];
        let (pieces, metric) =
            (parse(pieces)?, metric.map(|name| choose("metric", name, &metrics)).transpose()?);
        let tablebase =
            cache.into_iter().fold(Tablebase::open_all(folders, pieces), |all, bytes| all.with_cache(bytes));
        Ok(Tables { tablebase, game: GameChoice::new(game, definitions)?, pieces, metric })
    }

    /// Gives the names of the selected tables.
    fn generate(
        &self,
        py: Python,
        selection: &Selection,
        verify: bool,
        shrink: bool,
        resources: Resources,
    ) -> PyResult<Vec<String>> {
        let Resources(threads, memory, progress) = resources;
        let (selection, threads) = (self.select(selection), thread_count(threads)?);
        let tables = watched(py, progress.as_ref(), |watch| {
            let mut generator = Generator::new(&self.tablebase, &selection).threads(threads).observer(watch);
            generator = memory.into_iter().fold(generator, Generator::memory);
            generator = shrink.then_some(Shrink::Full).into_iter().fold(generator, Generator::shrink);
            if verify { generator.verify().run() } else { generator.run() }
        })?;
        Ok(tables.iter().map(|table| table.configuration.to_string()).collect())
    }

    /// Gives the number of positions that it has checked.
    fn verify(&self, py: Python, selection: &Selection, quick: bool, resources: Resources) -> PyResult<u64> {
        let Resources(threads, memory, progress) = resources;
        let (selection, threads) = (self.select(selection), thread_count(threads)?);
        let report = watched(py, progress.as_ref(), |watch| {
            let verifier = Verifier::new(&self.tablebase, &selection).threads(threads).observer(watch);
            let verifier = memory.into_iter().fold(verifier, Verifier::memory);
            verifier.depth(if quick { Depth::Quick } else { Depth::Full }).run()
        })?;
        let problems = Vec::from_iter(report.problems().iter().take(MOST_PROBLEMS_SHOWN).map(explain));
        if report.is_ok() { Ok(report.positions()) } else { Err(CheckError::new_err(problems.join("\n"))) }
    }

    fn probe(&self, py: Python, position: GivenPosition) -> PyResult<Probe> {
        let (positions, pool) = ([position.read(&self.game).map_err(exception)?], pool()?);
        let analyse = || {
            let probes = self.prober().run(&positions)?;
            probes.evaluate(0).and_then(|_| probes.analyse(0))
        };
        let analysis = py.detach(|| pool.install(analyse)).map_err(exception)?;
        Ok(Probe::of(&analysis, self.metric.unwrap_or_default()))
    }

    fn best_line(&self, py: Python, position: GivenPosition) -> PyResult<Vec<String>> {
        let position = position.read(&self.game).map_err(exception)?;
        let line = py.detach(|| self.tablebase.best_line(&position)).map_err(exception)?;
        Ok(line.into_iter().map(|played| position.uci(played)).collect())
    }

    /// Gives the records of the positions, and those of their moves.
    fn values<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        wants_moves: bool,
    ) -> PyResult<[Bound<'py, PyByteArray>; 2]> {
        let (pool, metric) = (pool()?, self.metric.unwrap_or_default());
        let records = watched(py, None, |watch| {
            pool.install(|| {
                Request { prober: self.prober().observer(watch), game: &self.game, metric, wants_moves }
                    .answer(batch)
            })
        })?;
        Ok([records.positions, records.moves].map(|bytes| PyByteArray::new(py, &bytes)))
    }

    fn solve(
        &self,
        py: Python,
        position: GivenPosition,
        seconds: f64,
        resources: Resources,
    ) -> PyResult<Solution> {
        let Resources(threads, memory, progress) = resources;
        let no_time =
            |_| InputError::new_err(format!("`seconds` must be a finite number from 0, not {seconds}"));
        let time = Duration::try_from_secs_f64(seconds).map_err(no_time)?;
        let (position, threads) = (position.read(&self.game).map_err(exception)?, thread_count(threads)?);
        let conclusion = watched(py, progress.as_ref(), |watch| {
            let searcher = Searcher::new(&self.tablebase).time(time).threads(threads).observer(watch);
            memory.into_iter().fold(searcher, Searcher::memory).solve(&position)
        })?;
        Ok(Solution::of(&position, &conclusion))
    }

    #[expect(clippy::too_many_arguments, reason = "they are those of the Python method")]
    fn sample(
        &self,
        py: Python,
        selection: &Selection,
        count: u64,
        seed: u64,
        result: Option<&str>,
        plies: Option<u16>,
        playable: bool,
        critical: bool,
        split: Option<[i64; 2]>,
        mirror: bool,
    ) -> PyResult<Vec<String>> {
        let results = [("win", Wdl::Win), ("draw", Wdl::Draw), ("loss", Wdl::Loss)];
        let result = result.map(|name| choose("result", name, &results)).transpose()?;
        let percent = |number: i64| {
            u8::try_from(number)
                .map_err(|_| InputError::new_err(format!("`split` takes percentages, not {number}")))
        };
        let split = split.map(|[from, to]| PyResult::Ok(percent(from)?..percent(to)?)).transpose()?;
        let (selection, pool, mut fens) = (self.select(selection), pool()?, Vec::new());
        watched(py, None, |watch| {
            let mut sampler = Sampler::new(&self.tablebase, &selection).seed(seed).observer(watch);
            sampler = result.into_iter().fold(sampler, Sampler::result);
            sampler = plies.into_iter().fold(sampler, Sampler::plies);
            sampler = split.into_iter().fold(sampler, Sampler::split);
            sampler = if playable { sampler.playable() } else { sampler };
            sampler = if critical { sampler.critical() } else { sampler };
            sampler = if mirror { sampler.mirror() } else { sampler };
            let keep = |positions: &[minitb::Position]| {
                fens.extend(positions.iter().map(ToString::to_string));
                Ok(())
            };
            pool.install(|| sampler.run(count, keep))
        })?;
        Ok(fens)
    }
}

impl Tables {
    fn select(&self, selection: &Selection) -> minitb::Selection {
        selection.of(&self.game, self.pieces, self.metric.unwrap_or_default())
    }

    fn prober(&self) -> Prober<'_> {
        self.metric.into_iter().fold(Prober::new(&self.tablebase), Prober::metric)
    }
}

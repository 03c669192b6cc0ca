//! Printing all that is known of one position.

use std::time::Duration;

use crate::cli::console::Console;
use crate::cli::output::{self, Format};
use crate::cli::questions::Rendered;
use crate::cli::remedy;
use crate::cli::report::report;
use crate::cli::solve::unsettled;
use crate::probe::{Answer, pgn, split};
use crate::{
    Analysis, Error, Evaluation, Generator, Metric, Move, Position, Result, Searcher, Selection, Tablebase,
    Value,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum ProbeFormat {
    /// The board, the result, every move ranked and the best line
    Text,
    /// The object of the lichess tablebase API, on one line
    Json,
    /// A header and a row for each position: fen, result, plies
    Tsv,
    /// The best line as a game
    Pgn,
}

impl ProbeFormat {
    /// The same, if other commands have it too.
    pub(super) fn shared(self) -> Option<Format> {
        match self {
            ProbeFormat::Text => Some(Format::Text),
            ProbeFormat::Json => Some(Format::Json),
            ProbeFormat::Tsv => Some(Format::Tsv),
            ProbeFormat::Pgn => None,
        }
    }
}

pub(super) struct Prober {
    pub(super) tablebase: Tablebase,
    pub(super) format: ProbeFormat,
    pub(super) generates: bool,
    /// `None` if it may not search.
    pub(super) search_time: Option<Duration>,
}

impl Prober {
    /// Renders a position. If it lacks tables, it first makes them or searches, if that is asked for.
    pub(super) fn complete(&self, position: &Position, turn_assumed: bool) -> Result<Rendered> {
        let rendered = self.render(position, turn_assumed)?;
        match (&rendered.shortfall, self.search_time) {
            (Some(Error::Missing { .. }), Some(time)) => {
                let searched = self.search(position, turn_assumed, time)?;
                Ok(searched.unwrap_or(Rendered { shortfall: Some(unsettled(time, false)), ..rendered }))
            }
            (Some(error @ Error::Missing { needed, .. }), None) if self.generates => {
                self.generate(position, needed, error)?;
                self.render(position, turn_assumed)
            }
            _ => Ok(rendered),
        }
    }

    /// Renders what a search proves; `None` if that is no result.
    fn search(&self, position: &Position, turn_assumed: bool, time: Duration) -> Result<Option<Rendered>> {
        let conclusion =
            Searcher::new(&self.tablebase).time(time).observer(&Console::new()).solve(position)?;
        if conclusion.evaluation.is_none() {
            return Ok(None);
        }
        let (mut analysis, line) = (self.tablebase.analyse(position)?, conclusion.line_to_mate());
        conclusion.add_to(&mut analysis);
        let text = match self.format {
            ProbeFormat::Tsv => Some(self.row(position, analysis.evaluation())),
            ProbeFormat::Json => Some(self.json(&analysis)?),
            ProbeFormat::Text => Some(report(&analysis, line.unwrap_or_default(), turn_assumed)),
            ProbeFormat::Pgn => {
                let value = analysis.value.filter(|&value| value == Value::Draw || line.is_some());
                value.map(|value| pgn(position, value.into(), line.unwrap_or_default()))
            }
        };
        let no_line =
            || Error::Failed("the result is proved, but not the best line; give it more --time".into());
        Ok(Some(Rendered { shortfall: text.is_none().then(no_line), text }))
    }

    /// Makes the tables that an error has asked for.
    fn generate(&self, position: &Position, needed: &Selection, error: &Error) -> Result<()> {
        let (folders, console) = (self.tablebase.folders(), Console::new());
        let refusal = || Error::Limit(remedy::explain(error, folders));
        if !remedy::is_feasible(needed, folders) {
            return Err(refusal());
        }
        output::warn(format_args!("generating {} on {}", position.configuration(), position.board()));
        match Generator::new(&self.tablebase, needed).observer(&console).run() {
            // The remedy's command has the budget that it takes.
            Err(Error::Memory { .. }) => Err(refusal()),
            made => made.map(drop),
        }
    }

    fn render(&self, position: &Position, turn_assumed: bool) -> Result<Rendered> {
        let tablebase = &self.tablebase;
        let (known, mut missing) = split(tablebase.evaluate(position))?;
        let text = match self.format {
            ProbeFormat::Tsv if known.is_some() => Some(self.row(position, known)),
            ProbeFormat::Tsv => Some(self.row(position, tablebase.analyse(position)?.evaluation())),
            ProbeFormat::Json => Some(self.json(&self.analyse(position, &mut missing)?)?),
            ProbeFormat::Text => {
                let analysis = self.analyse(position, &mut missing)?;
                // A table that has only results is not expected to give a line.
                let has_line = known.is_none_or(|known| known.distance.is_some());
                let line = if has_line { self.best_line(position, &mut missing)? } else { None };
                Some(report(&analysis, &line.unwrap_or_default(), turn_assumed))
            }
            ProbeFormat::Pgn => match self.best_line(position, &mut missing)? {
                Some(line) => Some(pgn(position, tablebase.infer(position)?, &line)),
                None => None,
            },
        };
        // The position's own table comes with all the others.
        let all = |error: Error| match error {
            Error::Missing { metric, .. } => error.needing(|| tablebase.only(metric).selection_of(position)),
            error => error,
        };
        Ok(Rendered { text, shortfall: missing.map(all) })
    }

    /// Notes in `missing`, unless that has an error already, what the best unknown move lacks.
    fn analyse(&self, position: &Position, missing: &mut Option<Error>) -> Result<Analysis> {
        let analysis = self.tablebase.analyse(position)?;
        let unknown = analysis.moves.iter().find(|ranked| ranked.known_after.is_none());
        *missing = missing.take().or_else(|| self.tablebase.evaluate(&unknown?.after).err());
        Ok(analysis)
    }

    /// Notes in `missing` what the line lacks, which matters most, if it cannot be found.
    fn best_line(&self, position: &Position, missing: &mut Option<Error>) -> Result<Option<Vec<Move>>> {
        let (line, lack) = split(self.tablebase.best_line(position))?;
        *missing = lack.or(missing.take());
        Ok(line)
    }

    fn json(&self, analysis: &Analysis) -> Result<String> {
        serde_json::to_string(&Answer::new(&self.tablebase, analysis)?)
            .map_err(|cause| output::failed(cause.into()))
    }

    /// The plies are those of the metric that is asked for, or else of DTM.
    fn row(&self, position: &Position, known: Option<Evaluation>) -> String {
        let metric = Some(self.tablebase.metric()).filter(|&metric| metric != Metric::Wdl);
        let plies = known.zip(metric).and_then(|(known, metric)| known.value_in(metric)?.plies());
        let result = known.map_or("unknown", |known| known.result.name());
        format!("{position}\t{result}\t{}", plies.map(|plies| plies.to_string()).unwrap_or_default())
    }
}

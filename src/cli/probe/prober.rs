//! Printing all that is known of one position.

use std::time::Duration;

use crate::cli::console::Console;
use crate::cli::output::{self, Format};
use crate::cli::questions::Rendered;
use crate::cli::remedy;
use crate::cli::report::report;
use crate::cli::solve::unsettled;
use crate::probe::{Answer, pgn};
use crate::{
    Analysis, Error, Evaluation, Generator, Move, Position, Result, Searcher, Selection, Tablebase, Value,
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
            ProbeFormat::Tsv => Some(row(position, analysis.evaluation())),
            ProbeFormat::Json => Some(json(&analysis)?),
            ProbeFormat::Text => Some(report(&analysis, line.unwrap_or_default(), turn_assumed)),
            ProbeFormat::Pgn => {
                let value = analysis.value.filter(|&value| value == Value::Draw || line.is_some());
                value.map(|value| pgn(position, value, line.unwrap_or_default()))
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
        let (value, mut missing) = split(tablebase.judge(position))?;
        let text = match self.format {
            ProbeFormat::Tsv if value.is_some() => Some(row(position, value.map(Evaluation::from))),
            ProbeFormat::Tsv => Some(row(position, tablebase.analyse(position)?.evaluation())),
            ProbeFormat::Json => Some(json(&self.analyse(position, &mut missing)?)?),
            ProbeFormat::Text => {
                let analysis = self.analyse(position, &mut missing)?;
                Some(report(
                    &analysis,
                    &self.best_line(position, &mut missing)?.unwrap_or_default(),
                    turn_assumed,
                ))
            }
            ProbeFormat::Pgn => match self.best_line(position, &mut missing)? {
                Some(line) => Some(pgn(position, tablebase.infer(position)?, &line)),
                None => None,
            },
        };
        // The position's own table comes with all the others.
        Ok(Rendered {
            text,
            shortfall: missing.map(|error| error.needing(|| tablebase.selection_of(position))),
        })
    }

    /// Notes in `missing`, unless that has an error already, what the best unknown move lacks.
    fn analyse(&self, position: &Position, missing: &mut Option<Error>) -> Result<Analysis> {
        let analysis = self.tablebase.analyse(position)?;
        let unknown = analysis.moves.iter().find(|ranked| ranked.value_after.is_none());
        *missing = missing.take().or_else(|| self.tablebase.judge(&unknown?.after).err());
        Ok(analysis)
    }

    /// Notes in `missing` what the line lacks, which matters most, if it cannot be found.
    fn best_line(&self, position: &Position, missing: &mut Option<Error>) -> Result<Option<Vec<Move>>> {
        let (line, lack) = split(self.tablebase.best_line(position))?;
        *missing = lack.or(missing.take());
        Ok(line)
    }
}

/// An answer, or else the error for a missing table. Any other error stays one.
fn split<T>(outcome: Result<T>) -> Result<(Option<T>, Option<Error>)> {
    match outcome {
        Err(missing @ Error::Missing { .. }) => Ok((None, Some(missing))),
        outcome => Ok((Some(outcome?), None)),
    }
}

fn json(analysis: &Analysis) -> Result<String> {
    serde_json::to_string(&Answer::new(analysis)).map_err(|cause| output::failed(cause.into()))
}

fn row(position: &Position, known: Option<Evaluation>) -> String {
    let plies = known.and_then(Evaluation::value).and_then(Value::plies).map(|plies| plies.to_string());
    format!(
        "{position}\t{}\t{}",
        known.map_or("unknown", |known| known.result.name()),
        plies.unwrap_or_default()
    )
}

//! Printing all that is known of one position.

use crate::cli::console::Console;
use crate::cli::output::{self, Format};
use crate::cli::questions::Rendered;
use crate::cli::remedy;
use crate::cli::report::report;
use crate::probe::{Answer, pgn};
use crate::{Analysis, Error, Evaluation, Generator, Move, Position, Result, Tablebase, Value};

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
}

impl Prober {
    /// Renders a position, after making the tables that it lacks if that is asked for.
    pub(super) fn complete(&self, position: &Position, turn_assumed: bool) -> Result<Rendered> {
        let rendered = self.render(position, turn_assumed)?;
        let Some(error @ Error::Missing { needed, .. }) =
            rendered.shortfall.as_ref().filter(|_| self.generates)
        else {
            return Ok(rendered);
        };
        let (folders, console) = (self.tablebase.folders(), Console::new());
        let refusal = || Error::Limit(remedy::explain(error, folders));
        if !remedy::is_feasible(needed, folders) {
            return Err(refusal());
        }
        output::warn(format_args!("generating {} on {}", position.configuration(), position.board()));
        match Generator::new(&self.tablebase, needed).observer(&console).run() {
            // The remedy's command has the budget that it takes.
            Err(Error::Memory { .. }) => Err(refusal()),
            made => made.and_then(|_| self.render(position, turn_assumed)),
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

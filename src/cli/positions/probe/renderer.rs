//! Printing all that is known of one position.

use std::time::Duration;

use super::ProbeArgs;
use crate::chess::Judgement;
use crate::cli::output::{self, Format};
use crate::cli::positions::pipeline::Rendered;
use crate::cli::positions::report::{report, tree};
use crate::error::command::{CommandResult, Failed, Library};
use crate::generate::TemporaryTables;
use crate::probe::{Answer, Probe, pgn, split};
use crate::{
    Analysis, Color, Conclusion, Diagram, Error, Evaluation, Metric, Position, Prober, Tablebase, Value,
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
    /// The whole solution of a mate: the key, and the answer to every defence
    Tree,
    /// A picture of the board, on one line
    Svg,
}

impl ProbeFormat {
    /// How many answers a thread may render before they are printed: a few MiB at most.
    pub(super) fn buffered_per_thread(self) -> usize {
        match self {
            ProbeFormat::Tsv => 4096,
            ProbeFormat::Tree => 2,
            _ => 512,
        }
    }

    /// The same format, if other commands have it too.
    pub(super) fn shared(self) -> Option<Format> {
        match self {
            ProbeFormat::Text | ProbeFormat::Tree => Some(Format::Text),
            ProbeFormat::Json => Some(Format::Json),
            ProbeFormat::Tsv => Some(Format::Tsv),
            ProbeFormat::Pgn | ProbeFormat::Svg => None,
        }
    }
}

/// Renders what the tables say.
pub(super) struct Renderer<'a> {
    pub(super) args: &'a ProbeArgs,
    pub(super) tablebase: &'a Tablebase,
    /// For the lines of tables that have only results.
    pub(super) distances: TemporaryTables,
    pub(super) format: ProbeFormat,
}

impl Renderer<'_> {
    /// The columns of TSV.
    pub(super) fn columns(&self) -> &'static [&'static str] {
        &["fen", "result", "plies", "best"][..3 + usize::from(self.args.best_moves)]
    }

    /// A prober for just the values that the format shows, if it shows any.
    pub(super) fn prober(&self) -> Option<Prober<'_>> {
        let prober = Prober::new(self.tablebase);
        self.shows_values().then(|| match self.format {
            ProbeFormat::Json => prober.moves().every_metric(),
            _ if self.args.best_moves || self.format == ProbeFormat::Text => prober.moves(),
            _ => prober,
        })
    }

    fn shows_values(&self) -> bool {
        self.format != ProbeFormat::Svg || self.args.best_moves
    }

    pub(super) fn render(&self, probe: Probe, turn_assumed: bool) -> CommandResult<Rendered> {
        let Probe { tablebase, position, .. } = probe;
        if !self.shows_values() {
            return Ok(Rendered { text: Some(self.diagram(position).to_string()), shortfall: None });
        }
        let (known, mut missing) = split(probe.evaluate())?;
        let best_line = || self.distances.best_line(tablebase, position, Duration::MAX);
        let judged = |known| probe.category(known).map(|category| Judgement { known, category });
        let text = match self.format {
            ProbeFormat::Tsv if self.args.best_moves => Some(self.full_row(&analyse(probe, &mut missing)?)),
            ProbeFormat::Tsv if known.is_some() => Some(self.row(position, known.map(judged).transpose()?)),
            ProbeFormat::Tsv => Some(self.full_row(&probe.analyse()?)),
            ProbeFormat::Json => Some(json(probe, &analyse(probe, &mut missing)?)?),
            ProbeFormat::Text => {
                let analysis = analyse(probe, &mut missing)?;
                let line = match known {
                    // A table that has only results is not expected to give a line.
                    Some(Evaluation { distance: None, .. }) => split(best_line())?.0,
                    _ => needed(best_line(), &mut missing)?,
                };
                Some(report(&analysis, &line.unwrap_or_default(), turn_assumed))
            }
            ProbeFormat::Pgn => match needed(best_line(), &mut missing)? {
                Some(line) => Some(pgn(position, judged(tablebase.infer(position)?)?, &line)),
                None => None,
            },
            ProbeFormat::Tree => needed(tree(tablebase, position, turn_assumed), &mut missing)?,
            ProbeFormat::Svg => Some(self.full_diagram(&analyse(probe, &mut missing)?)),
        };
        // The position's own table comes with all the others.
        let all = |error: Error| match error {
            Error::Missing { metric, .. } => error.needing(|| tablebase.only(metric).selection_of(position)),
            error => error,
        };
        Ok(Rendered { text, shortfall: missing.map(all).map(Library) })
    }

    /// Renders a result that a search has proved.
    pub(super) fn render_proved(
        &self,
        probe: Probe,
        conclusion: &Conclusion,
        turn_assumed: bool,
    ) -> CommandResult<Rendered> {
        let (mut analysis, line) = (probe.analyse()?, conclusion.line_to_mate());
        conclusion.add_to(&mut analysis);
        let text = match self.format {
            ProbeFormat::Tsv => Some(self.full_row(&analysis)),
            ProbeFormat::Json => Some(json(probe, &analysis)?),
            ProbeFormat::Text => Some(report(&analysis, line.unwrap_or_default(), turn_assumed)),
            ProbeFormat::Pgn => {
                let value = analysis.value.filter(|&value| value == Value::Draw || line.is_some());
                value
                    .and(analysis.judgement())
                    .map(|judgement| pgn(probe.position, judgement, line.unwrap_or_default()))
            }
            ProbeFormat::Tree => Some(tree(probe.tablebase, probe.position, turn_assumed)?),
            ProbeFormat::Svg => Some(self.full_diagram(&analysis)),
        };
        let no_line = || Failed("the result is proved, but not the best line; give it more --time".into());
        Ok(Rendered { shortfall: text.is_none().then(no_line), text })
    }

    fn diagram(&self, position: &Position) -> Diagram {
        Diagram::new(position).bottom(if self.args.flip { Color::Black } else { Color::White })
    }

    fn full_diagram(&self, analysis: &Analysis) -> String {
        self.diagram(&analysis.position).answered_by(analysis).to_string()
    }

    /// The plies are those of the metric that is asked for, or else of DTM.
    fn row(&self, position: &Position, judgement: Option<Judgement>) -> String {
        let metric = Some(self.tablebase.metric()).filter(|&metric| metric != Metric::Wdl);
        let plies = judgement.zip(metric).and_then(|(own, metric)| own.known.value_in(metric)?.plies());
        let (fen, result) = (position.exact_fen(), Judgement::name(judgement));
        match plies {
            Some(plies) => format!("{fen}\t{result}\t{plies}"),
            None => format!("{fen}\t{result}\t"),
        }
    }

    /// With the best moves, if they are asked for.
    fn full_row(&self, analysis: &Analysis) -> String {
        let row = self.row(&analysis.position, analysis.judgement());
        if !self.args.best_moves {
            return row;
        }
        let best: Vec<String> =
            analysis.best_moves().map(|ranked| analysis.position.uci(ranked.played)).collect();
        row + "\t" + &best.join(" ")
    }
}

/// Also notes in `missing`, unless that is set already, the table that the first unknown move lacks.
fn analyse(probe: Probe, missing: &mut Option<Error>) -> CommandResult<Analysis> {
    let analysis = probe.analyse()?;
    let unknown = analysis.moves.iter().find(|ranked| ranked.known_after.is_none());
    *missing = missing.take().or_else(|| probe.tablebase.evaluate(&unknown?.after).err());
    Ok(analysis)
}

/// Notes in `missing` the table that a line or a tree lacks, in place of one that only a move lacks.
fn needed<T>(outcome: Result<T, Error>, missing: &mut Option<Error>) -> CommandResult<Option<T>> {
    let (found, lack) = split(outcome)?;
    *missing = lack.or(missing.take());
    Ok(found)
}

fn json(probe: Probe, analysis: &Analysis) -> CommandResult<String> {
    Ok(serde_json::to_string(&Answer::new(probe, analysis)?).map_err(|cause| output::failed(cause.into()))?)
}

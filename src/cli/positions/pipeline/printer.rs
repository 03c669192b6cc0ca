//! Printing the answers to rows in their order, with what went wrong.

use std::io::{BufWriter, Stdout, Write};
use std::num::NonZeroUsize;

use lru::LruCache;

use super::file::InputRow;
use crate::cli::output::{self, Format};
use crate::cli::remedy;
use crate::error::command::{CommandError, CommandResult, Failed, Library, Refused};
use crate::text::{counted, excerpt};
use crate::{Error, Position, Tablebase};

const CACHED_REMEDIES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
const BUFFER: usize = 64 << 10;

/// What there is to print of a position.
pub(crate) struct Rendered {
    pub(crate) text: Option<String>,
    /// Why that is not all that was asked for.
    pub(crate) shortfall: Option<CommandError>,
}

/// Why a row was not answered in full.
enum Problem {
    /// The text is not a legal position.
    Input(CommandError),
    /// The tables gave no answer.
    Tables(CommandError),
    /// An answer was printed, with some of it unknown.
    Partial(CommandError),
}

pub(crate) struct Printer<'a> {
    tablebase: &'a Tablebase,
    /// `None` for a format that only one command has.
    format: Option<Format>,
    columns: &'a [&'a str],
    out: BufWriter<Stdout>,
    /// Whether the rows are those of a file. Otherwise there is one, whose problem ends the command.
    is_of_file: bool,
    /// The same few tables are missing for line after line.
    remedies: LruCache<String, String>,
    rows: u64,
    bad: u64,
    unanswered: u64,
}

impl<'a> Printer<'a> {
    /// The columns are those of TSV, and begin with `fen` and `result`.
    pub(crate) fn new(
        tablebase: &'a Tablebase,
        format: Option<Format>,
        columns: &'a [&'a str],
    ) -> Printer<'a> {
        let (out, remedies) =
            (BufWriter::with_capacity(BUFFER, std::io::stdout()), LruCache::new(CACHED_REMEDIES));
        Printer {
            tablebase,
            format,
            columns,
            out,
            is_of_file: false,
            remedies,
            rows: 0,
            bad: 0,
            unanswered: 0,
        }
    }

    /// Prints the header, if the format has one.
    pub(super) fn begin(&mut self, is_of_file: bool) -> CommandResult<()> {
        self.is_of_file = is_of_file;
        if self.is(Format::Tsv) { output::line(self.columns.join("\t")) } else { Ok(()) }
    }

    /// Prints a row that is no position.
    pub(super) fn refuse(&mut self, row: &InputRow, error: CommandError) -> CommandResult<()> {
        self.start_row()?;
        self.fail(row, &output::tsv_text(&excerpt(row.text.trim())), Problem::Input(error))
    }

    pub(super) fn answer(
        &mut self,
        row: &InputRow,
        position: &Position,
        turn_assumed: bool,
        outcome: CommandResult<Rendered>,
    ) -> CommandResult<()> {
        self.start_row()?;
        if turn_assumed && !self.is(Format::Text) {
            self.warn(row, "no side to move was given; White to move is assumed")?;
        }
        if let Some(remark) = position.remark().filter(|_| self.is(Format::Tsv)) {
            self.warn(row, &format!("note: {remark}"))?;
        }
        let problem = match outcome {
            Ok(Rendered { text, shortfall }) => {
                text.map_or(Ok(()), |text| self.line(&text))?;
                shortfall.map(Problem::Partial)
            }
            Err(error @ Library(Error::Illegal(_))) => Some(Problem::Input(error)),
            Err(error) => Some(Problem::Tables(error)),
        };
        problem.map_or(Ok(()), |problem| self.fail(row, &position.to_string(), problem))
    }

    pub(super) fn flush(&mut self) -> CommandResult<()> {
        Ok(self.out.flush().map_err(output::failed)?)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// Fails if a row was not answered in full.
    pub(super) fn finish(self) -> CommandResult<()> {
        let Printer { rows, bad, unanswered, .. } = self;
        let summary =
            format!("{} of {} not answered in full", bad + unanswered, counted(rows, "line", "lines"));
        match (bad, unanswered) {
            (0, 0) => Ok(()),
            (_, 0) => Err(Refused(summary)),
            _ => Err(Failed(summary)),
        }
    }

    fn is(&self, format: Format) -> bool {
        self.format == Some(format)
    }

    fn start_row(&mut self) -> CommandResult<()> {
        self.rows += 1;
        if self.is(Format::Text) && self.rows > 1 { self.line("") } else { Ok(()) }
    }

    fn fail(&mut self, row: &InputRow, fen: &str, problem: Problem) -> CommandResult<()> {
        *(if matches!(problem, Problem::Input(_)) { &mut self.bad } else { &mut self.unanswered }) += 1;
        let has_no_text = !matches!(problem, Problem::Partial(_));
        let (Problem::Input(error) | Problem::Tables(error) | Problem::Partial(error)) = problem;
        if has_no_text && self.is(Format::Tsv) {
            self.line(&format!("{fen}\terror{}", "\t".repeat(self.columns.len() - 2)))?;
        }
        if !self.is_of_file {
            return self.flush().and(Err(error));
        }
        let explain = || error.explain(|error| remedy::explain(error, self.tablebase.folders()));
        let explained = self.remedies.get_or_insert(format!("{error:?}"), explain).clone();
        if has_no_text && self.is(Format::Json) {
            self.line(&serde_json::json!({ "error": explained }).to_string())?;
        }
        self.warn(row, &explained)
    }

    fn line(&mut self, text: &str) -> CommandResult<()> {
        Ok(self
            .out
            .write_all(text.as_bytes())
            .and_then(|()| self.out.write_all(b"\n"))
            .map_err(output::failed)?)
    }

    /// The rows before it come first, in case both streams go to one place.
    fn warn(&mut self, row: &InputRow, text: &str) -> CommandResult<()> {
        self.flush()?;
        output::warn(if self.is_of_file { format!("line {}: {text}", row.number) } else { text.to_owned() });
        Ok(())
    }
}

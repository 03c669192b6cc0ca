//! Printing the answers to rows in their order, with what went wrong.

use std::io::{BufWriter, Stdout, Write};
use std::num::NonZeroUsize;
use std::path::Path;

use lru::LruCache;

use super::file::InputRow;
use crate::cli::output::{self, Format};
use crate::cli::remedy;
use crate::error::command::{CommandError, CommandResult, Failed, Library, Refused};
use crate::text::{counted, excerpt};
use crate::{Error, Game, Position, Tablebase};

const CACHED_REMEDIES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
const BUFFER: usize = 64 << 10;

/// What there is to print of a position.
pub(crate) struct Rendered {
    pub(crate) text: Option<String>,
    /// Why that is not all that was asked for.
    pub(crate) shortfall: Option<CommandError>,
}

pub(crate) struct Printer<'a> {
    tablebase: &'a Tablebase,
    /// That of all rows, unless each has the one of its board.
    pub(super) game: Option<&'a Game>,
    /// `None` for a format that only one command has.
    format: Option<Format>,
    columns: &'a [&'a str],
    out: BufWriter<Stdout>,
    /// Whether the rows are those of a file. Otherwise there is one, whose problem ends the command.
    is_of_file: bool,
    /// The same few tables are missing for line after line.
    remedies: LruCache<String, String>,
    rows: u64,
    /// The rows that were not answered in full, and those of them that are no legal position.
    unanswered: u64,
    bad: u64,
}

impl<'a> Printer<'a> {
    /// The columns are those of TSV, and begin with `fen` and `result`.
    pub(crate) fn new(
        tablebase: &'a Tablebase,
        game: Option<&'a Game>,
        format: Option<Format>,
        columns: &'a [&'a str],
    ) -> Printer<'a> {
        let (out, remedies) =
            (BufWriter::with_capacity(BUFFER, std::io::stdout()), LruCache::new(CACHED_REMEDIES));
        Printer {
            tablebase,
            game,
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
        self.bad += 1;
        self.fail(row, Some(output::tsv_text(&excerpt(row.text.trim()))), error)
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
        if let Some(remark) = self.game.and_then(|game| game.remark(position)) {
            self.warn(row, &format!("note: {remark}"))?;
        }
        match outcome {
            Ok(Rendered { text, shortfall }) => {
                text.map_or(Ok(()), |text| self.line(&text))?;
                shortfall.map_or(Ok(()), |error| self.fail(row, None, error))
            }
            Err(error) => {
                self.bad += u64::from(matches!(error, Library(Error::Illegal(_))));
                self.fail(row, Some(position.to_string()), error)
            }
        }
    }

    pub(super) fn flush(&mut self) -> CommandResult<()> {
        Ok(self.out.flush().map_err(output::failed)?)
    }

    /// Ends a file, and fails if a row of it was not answered in full.
    pub(super) fn finish(self, path: &Path) -> CommandResult<()> {
        let Printer { rows, bad, unanswered, .. } = self;
        if rows == 0 {
            output::note(format_args!("no positions in {}", path.display()));
        }
        let summary = format!("{unanswered} of {} not answered in full", counted(rows, "line", "lines"));
        match unanswered {
            0 => Ok(()),
            _ if unanswered == bad => Err(Refused(summary)),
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

    /// With a `fen`, the error takes the place of the row's answer.
    fn fail(&mut self, row: &InputRow, fen: Option<String>, error: CommandError) -> CommandResult<()> {
        self.unanswered += 1;
        if let Some(fen) = fen.as_ref().filter(|_| self.is(Format::Tsv)) {
            self.line(&format!("{fen}\terror{}", "\t".repeat(self.columns.len() - 2)))?;
        }
        if !self.is_of_file {
            return self.flush().and(Err(error));
        }
        let explain = || error.explain(|error| remedy::explain(error, self.tablebase.folders()));
        let explained = self.remedies.get_or_insert(format!("{error:?}"), explain).clone();
        if fen.is_some() && self.is(Format::Json) {
            self.line(&serde_json::json!({ "error": explained }).to_string())?;
        }
        self.warn(row, &explained)
    }

    fn line(&mut self, text: &str) -> CommandResult<()> {
        Ok(writeln!(self.out, "{text}").map_err(output::failed)?)
    }

    /// The rows before it come first, in case both streams go to one place.
    fn warn(&mut self, row: &InputRow, text: &str) -> CommandResult<()> {
        self.flush()?;
        output::warn(if self.is_of_file { format!("line {}: {text}", row.number) } else { text.to_owned() });
        Ok(())
    }
}

//! Results on standard output, as text, TSV or JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use crate::error::command::CommandResult;
use crate::probe::incompleteness;
use crate::text::grouped;
use crate::{Board, Count, Error, Selection, TableInfo};

/// Writes a line to standard output. Unlike `println!`, it returns an error when that fails.
pub(super) fn line(text: impl std::fmt::Display) -> CommandResult<()> {
    Ok(print(text)?)
}

/// The same, inside a call of the library.
pub(super) fn print(text: impl std::fmt::Display) -> Result<(), Error> {
    writeln!(std::io::stdout().lock(), "{text}").map_err(failed)
}

/// The error for a failed write to standard output.
pub(super) fn failed(cause: std::io::Error) -> Error {
    Error::io("write to", Path::new("standard output"))(cause)
}

/// Writes a line to standard error, if anyone still reads it.
pub(super) fn warn(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

/// Says so if the figures of some tables might be taken for those of chess.
pub(super) fn remark_on(board: Board, tables: &[TableInfo]) {
    if let Some(remark) =
        board.remark().filter(|_| tables.iter().any(|table| table.configuration.pawns() > 0))
    {
        warn(format_args!("note: {remark}"));
    }
}

/// Says of which numbers of men some tables are not all that is selected, and why.
pub(super) fn note_gaps(selection: &Selection, tables: &[TableInfo], what: &str) -> BTreeMap<usize, String> {
    let most = tables.last().map_or(0, |table| table.configuration.men());
    let why = |men: usize| {
        let end = |men| tables.partition_point(|table| table.configuration.men() <= men);
        match &tables[end(men - 1)..end(men)] {
            [] => selection.named.is_empty().then(|| "no tables".into()),
            level => incompleteness(selection, level),
        }
    };
    let gaps: BTreeMap<usize, String> = (2..=most).filter_map(|men| Some((men, why(men)?))).collect();
    gaps.iter()
        .for_each(|(men, why)| warn(format_args!("note: the {what} of {men} men are incomplete: {why}")));
    gaps
}

/// Any text as one cell of TSV. It loses what would end the cell or join it to others, and gets an
/// apostrophe in front if it would be taken for a formula or a comment. A signed number is neither.
pub(super) fn tsv_text(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace('"', "");
    let is_number =
        |rest: &str| rest.starts_with(|first: char| first.is_ascii_digit()) && text.parse::<f64>().is_ok();
    match text.trim_start().strip_prefix(['=', '+', '-', '@', '#', '＝', '＋', '－', '＠']) {
        Some(rest) if !is_number(rest) => format!("'{text}"),
        _ => text,
    }
}

/// How rows are printed.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// Aligned columns, for people
    #[default]
    Text,
    /// A header and tab-separated rows
    Tsv,
    /// An array with an object for each row
    Json,
}

/// What a row stands for.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum By {
    /// A row for each number of men
    #[default]
    Men,
    /// A row for each configuration
    Table,
}

/// One entry of a row.
#[derive(Clone)]
pub(super) enum Cell {
    Text(String),
    /// A number with its unit.
    Amount(String),
    Count(Count),
    /// A number and the decimal places to show.
    Real(f64, usize),
    Empty,
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub(super) fn yes_or_no(is_so: bool) -> Cell {
        Cell::text(if is_so { "yes" } else { "no" })
    }

    pub(super) fn count(count: impl Into<u128>) -> Cell {
        Cell::Count(Count::from(count.into()))
    }

    fn show(&self, format: Format) -> String {
        match (self, format) {
            (Cell::Text(text), Format::Tsv) => tsv_text(text),
            (Cell::Text(text) | Cell::Amount(text), _) => text.clone(),
            (Cell::Count(count), Format::Text) => grouped(count),
            (Cell::Count(count), _) => count.to_string(),
            (Cell::Real(real, places), _) if real.is_finite() => format!("{real:.places$}"),
            _ => String::new(),
        }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Cell::Text(text) | Cell::Amount(text) => text.serialize(serializer),
            // Past 128 bits a count is a string of digits.
            Cell::Count(count) => match count.to_u128() {
                Some(count) => count.serialize(serializer),
                None => serializer.collect_str(count),
            },
            // A real keeps its decimal places. What shows as nothing is null.
            Cell::Real(..) | Cell::Empty => {
                RawValue::from_string(self.show(Format::Json)).ok().serialize(serializer)
            }
        }
    }
}

/// A row as an object, with the header's names in their order.
struct Object<'a>(&'a [&'a str], &'a [Cell]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

/// Lays an array out with one object to a line.
struct OneRowEach;

impl Formatter for OneRowEach {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"\n  " } else { b",\n  " })
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b"\n]\n")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// Prints rows under a header.
pub(super) fn table(format: Format, header: &[&str], rows: &[Vec<Cell>]) -> CommandResult<()> {
    let shown = rows.iter().map(|row| row.iter().map(|cell| cell.show(format)).collect::<Vec<_>>());
    let titles: Vec<String> = header.iter().map(ToString::to_string).collect();
    let lines = match format {
        Format::Text => {
            let is_text = |column: usize| {
                rows.first().is_some_and(|row| matches!(row.get(column), Some(Cell::Text(_))))
            };
            aligned(std::iter::once(titles).chain(shown).collect(), is_text)
        }
        Format::Tsv => std::iter::once(titles).chain(shown).map(|row| row.join("\t")).collect(),
        Format::Json => {
            let mut out = io::BufWriter::new(io::stdout().lock());
            let mut json = serde_json::Serializer::with_formatter(&mut out, OneRowEach);
            let written = json.collect_seq(rows.iter().map(|row| Object(header, row)));
            return Ok(written.map_err(io::Error::from).and_then(|()| out.flush()).map_err(failed)?);
        }
    };
    line(lines.join("\n"))
}

/// Pads each column to one width: text to the left, numbers to the right.
fn aligned(rows: Vec<Vec<String>>, is_text: impl Fn(usize) -> bool) -> Vec<String> {
    let widest = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(widest).collect();
    let pad = |(column, cell): (usize, &String)| {
        let width = widths[column];
        if is_text(column) { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned())
        .collect()
}

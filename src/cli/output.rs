//! Results on standard output, as text, TSV or JSON.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::error::command::CommandResult;
use crate::probe::incompleteness;
use crate::text::grouped;
use crate::{Count, Error, Selection, TableInfo};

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

/// The same, for something that is no error.
pub(super) fn note(text: impl std::fmt::Display) {
    warn(format_args!("note: {text}"));
}

/// Notes each number of men for which selected tables are missing or partial, and gives the reasons.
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
    gaps.iter().for_each(|(men, why)| note(format_args!("the {what} of {men} men are incomplete: {why}")));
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
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    /// Aligned columns, for people
    #[default]
    Text,
    /// A header and tab-separated rows
    Tsv,
    /// An array with an object for each row
    Json,
}

/// A format of rows, or `None` for the one other format that a command has. The alias also keeps clap
/// from taking the flag for an optional one.
pub(super) type FormatOrOther = Option<Format>;

/// Reads a [`FormatOrOther`], given the other format's name and help.
pub(super) fn format_or(
    name: &'static str,
    help: &'static str,
) -> impl TypedValueParser<Value = FormatOrOther> {
    let of_rows = Format::value_variants().iter().filter_map(Format::to_possible_value);
    PossibleValuesParser::new(of_rows.chain([PossibleValue::new(name).help(help)]))
        .map(|name| Format::from_str(&name, false).ok())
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

    /// A published figure, which need not be a whole number.
    pub(super) fn count_or_text(text: &str) -> Cell {
        text.parse::<u128>().map_or(Cell::text(text), Cell::count)
    }

    fn show(&self, format: Format) -> String {
        match (self, format) {
            (Cell::Text(text), Format::Tsv) => tsv_text(text),
            (Cell::Text(text) | Cell::Amount(text), Format::Json) => json!(text).to_string(),
            (Cell::Text(text) | Cell::Amount(text), _) => text.clone(),
            (Cell::Count(count), Format::Text) => grouped(count),
            // Past 128 bits a count is a string of digits.
            (Cell::Count(count), Format::Json) if count.to_u128().is_none() => format!("\"{count}\""),
            (Cell::Count(count), _) => count.to_string(),
            (Cell::Real(real, places), _) if real.is_finite() => format!("{real:.places$}"),
            (_, Format::Json) => "null".into(),
            _ => String::new(),
        }
    }
}

/// Prints rows under a header. In JSON each row is an object on a line of its own.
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
            let object = |row: Vec<String>| {
                let fields = header.iter().zip(row).map(|(name, cell)| format!("\"{name}\": {cell}"));
                format!("\n  {{{}}}", Vec::from_iter(fields).join(", "))
            };
            return line(format_args!("[{}\n]", Vec::from_iter(shown.map(object)).join(",")));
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

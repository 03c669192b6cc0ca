//! Results on standard output, as text, TSV or JSON.

use std::io::Write;
use std::path::Path;

use crate::{Error, Result};

/// Writes a line to standard output. Unlike `println!`, it returns an error when that fails.
pub(super) fn line(text: impl std::fmt::Display) -> Result<()> {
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

/// A number with its digits grouped, for people.
pub(super) fn grouped(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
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
    Count(u128),
    /// A number and the decimal places to show.
    Real(f64, usize),
    Empty,
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    pub(super) fn count(count: impl Into<u128>) -> Cell {
        Cell::Count(count.into())
    }

    fn show(&self, format: Format) -> String {
        match (self, format) {
            (Cell::Text(text), Format::Json) => serde_json::Value::from(text.as_str()).to_string(),
            (Cell::Text(text), _) => text.clone(),
            (Cell::Count(count), Format::Text) => grouped(*count),
            (Cell::Count(count), _) => count.to_string(),
            (Cell::Real(real, places), _) if real.is_finite() => format!("{real:.places$}"),
            (_, Format::Json) => "null".into(),
            _ => String::new(),
        }
    }
}

/// Prints rows under a header.
pub(super) fn table(format: Format, header: &[&str], rows: &[Vec<Cell>]) -> Result<()> {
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
                let fields = header.iter().zip(row).map(|(name, value)| format!("\"{name}\": {value}"));
                format!("\n  {{{}}}", fields.collect::<Vec<_>>().join(", "))
            };
            vec![format!("[{}\n]", shown.map(object).collect::<Vec<_>>().join(","))]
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

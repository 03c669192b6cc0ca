//! The cells of a row of CSV.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

/// Reads a row line by line, so that a command never waits for more input than the row has.
pub(super) struct CellReader {
    reader: Reader,
    /// The cells one after another, and where each ends.
    text: Vec<u8>,
    ends: Vec<usize>,
}

/// How a row stands after one of its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowState {
    Whole,
    /// A quoted cell goes on in the next line.
    Open,
    /// A cell of several lines has text after its closing quote, which RFC 4180 forbids.
    Malformed,
}

impl CellReader {
    pub(super) fn new(separator: char) -> CellReader {
        let reader = ReaderBuilder::new().delimiter(separator as u8).build();
        CellReader { reader, text: Vec::new(), ends: Vec::new() }
    }

    /// Reads a line with its line break: the first of a row, or the next of one that is open.
    pub(super) fn read(&mut self, line: &str, is_first: bool) -> RowState {
        if is_first {
            self.reader.reset();
            self.text.clear();
            self.ends.clear();
        }
        let (mut rest, mut used, mut is_continued) = (line.as_bytes(), self.text.len(), !is_first);
        self.text.resize(used + line.len(), 0);
        loop {
            // Spaces after a separator are no part of the cell.
            rest = &rest[rest.iter().take_while(|&&byte| byte == b' ' && !is_continued).count()..];
            let (result, taken, written) = self.reader.read_field(rest, &mut self.text[used..]);
            used += written;
            let ReadFieldResult::Field { record_end } = result else {
                self.text.truncate(used);
                return RowState::Open;
            };
            if std::mem::take(&mut is_continued) && !ends_with_its_quote(&line[..taken - 1]) {
                return RowState::Malformed;
            }
            self.ends.push(used);
            if record_end {
                return RowState::Whole;
            }
            rest = &rest[taken..];
        }
    }

    /// A cell of the row, without its quotes.
    pub(super) fn cell(&self, place: usize) -> Option<Cow<'_, str>> {
        let end = *self.ends.get(place)?;
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(String::from_utf8_lossy(&self.text[start..end]))
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..).map_while(|place| self.cell(place))
    }
}

fn ends_with_its_quote(last_line: &str) -> bool {
    last_line.trim_end().strip_suffix('"').is_some_and(|text| !text.replace("\"\"", "").contains('"'))
}

//! Files of positions, as editors and spreadsheets save them.

use std::collections::VecDeque;
use std::path::Path;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::csv::{CellReader, RowState};
use crate::cli::lines::Lines;
use crate::cli::output;
use crate::error::command::CommandResult;
use crate::{Error, Position};

const SEPARATORS: [char; 3] = ['\t', ',', ';'];
/// What the column of the positions may be called, with the likeliest first.
const COLUMN_NAMES: [&str; 3] = ["fen", "epd", "position"];
/// The most bytes and lines of a row: far past what a spreadsheet's cell holds.
const LONGEST_ROW: usize = 1 << 20;
const MOST_LINES_PER_ROW: usize = 10_000;
/// How many lines of a title may stand above a header, and how long a pipe may take to deliver them.
const MOST_TITLE_LINES: usize = 20;
const TITLE_WAIT: Duration = Duration::from_millis(100);

const TOO_LONG: &str = "the row is longer than 1 MiB or 10,000 lines; shorten it, or close its quote";
const UNCLOSED: &str = "a quote opens a cell and none closes it; add one at the cell's end";
const NO_POSITION: &str =
    "the row has no position in the header's column; below a header `#` starts no comment";

/// The text that should be a position, and the number of its first line.
pub(super) struct InputRow {
    pub(super) number: u64,
    pub(super) text: String,
    /// Why no position could be taken from the row, whose first line is then the text.
    pub(super) fault: Option<&'static str>,
}

/// The rows of a file: a position a line, or below a header of several columns CSV.
pub(super) struct PositionFile {
    lines: Lines,
    /// Lines that have been read and not yet taken, each with a line break.
    ahead: VecDeque<String>,
    /// How many have been taken.
    taken: u64,
    /// One for each of the separators.
    readers: [CellReader; 3],
    header: Option<CsvHeader>,
    is_at_top: bool,
    /// The last line that was read in search of a closing quote, in vain. A row that begins before it
    /// has one line, so no line is read more than twice.
    searched: u64,
}

#[derive(Clone, Copy)]
struct CsvHeader {
    /// Which of the readers splits its rows.
    reader: usize,
    /// The place of the positions, and which of the names they have.
    column: usize,
    name: usize,
    lines: usize,
    /// Under one column, separators and quotes belong to the FEN.
    has_several_columns: bool,
}

impl PositionFile {
    pub(super) fn open(path: &Path) -> CommandResult<PositionFile> {
        Ok(PositionFile {
            lines: Lines::open(path, LONGEST_ROW)?,
            ahead: VecDeque::new(),
            taken: 0,
            readers: SEPARATORS.map(CellReader::new),
            header: None,
            is_at_top: true,
            searched: 0,
        })
    }

    /// The next row; `None` at the end, or if none has come by the deadline.
    pub(super) fn next(&mut self, deadline: Option<Instant>) -> CommandResult<Option<InputRow>> {
        while self.look_ahead(0, deadline)? == Poll::Ready(true) {
            if is_blank(&self.ahead[0]) {
                self.skip(1);
            } else if let Some(header) = self.header {
                let Poll::Ready(extent) = self.read_cells(header, deadline)? else { break };
                let cell = self.readers[header.reader].cell(header.column).unwrap_or_default().into_owned();
                match extent {
                    Err(fault) => return Ok(Some(self.take(1, Some(fault)))),
                    // Files that were joined repeat their header.
                    Ok(lines) if is_named(&cell, header.name) => self.skip(lines),
                    Ok(lines) if cell.trim().is_empty() || is_comment(&cell) => {
                        return Ok(Some(self.take(lines, Some(NO_POSITION))));
                    }
                    Ok(lines) => return Ok(Some(InputRow { text: cell, ..self.take(lines, None) })),
                }
            } else if is_comment(&self.ahead[0])
                && (has_ranks(&self.ahead[0]) || self.header_at(0, 1).is_none())
            {
                self.skip(1);
            } else if !self.take_header()? {
                return Ok(Some(self.take(1, None)));
            }
        }
        Ok(None)
    }

    /// Reads until the line at this place of those ahead is there; `false` if the file ends before it.
    fn look_ahead(&mut self, place: usize, deadline: Option<Instant>) -> CommandResult<Poll<bool>> {
        while self.ahead.len() <= place {
            match self.lines.next(deadline)? {
                Poll::Ready(Some(line)) => self.ahead.push_back(
                    String::from_utf8(line)
                        .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()),
                ),
                none => return Ok(none.map(|_| false)),
            }
        }
        Ok(Poll::Ready(true))
    }

    fn skip(&mut self, lines: usize) {
        self.taken += lines as u64;
        self.ahead.drain(..lines);
    }

    /// The next few lines as a row, whose text is the first.
    fn take(&mut self, lines: usize, fault: Option<&'static str>) -> InputRow {
        let mut row = InputRow { number: self.taken + 1, text: std::mem::take(&mut self.ahead[0]), fault };
        row.text.pop();
        self.skip(lines);
        row
    }

    /// Reads the next row of CSV, and gives the number of its lines or what is wrong with it.
    fn read_cells(
        &mut self,
        header: CsvHeader,
        deadline: Option<Instant>,
    ) -> CommandResult<Poll<Result<usize, &'static str>>> {
        let (mut bytes, mut lines) = (0, 0);
        let fault = loop {
            bytes += self.ahead[lines].len();
            if bytes > LONGEST_ROW + 1 || lines == MOST_LINES_PER_ROW {
                break TOO_LONG;
            }
            let state = self.readers[header.reader].read(&self.ahead[lines], lines == 0);
            if state == RowState::Whole {
                return Ok(Poll::Ready(Ok(lines + 1)));
            }
            let may_go_on = state == RowState::Open && self.taken + 1 >= self.searched;
            match if may_go_on { self.look_ahead(lines + 1, deadline)? } else { Poll::Ready(false) } {
                Poll::Pending => return Ok(Poll::Pending),
                Poll::Ready(true) => lines += 1,
                Poll::Ready(false) => break UNCLOSED,
            }
        };
        self.searched = self.searched.max(self.taken + 1 + lines as u64);
        Ok(Poll::Ready(Err(fault)))
    }

    /// Takes a header if one comes next, or at the top of the file after a title.
    fn take_header(&mut self) -> CommandResult<bool> {
        let mut lines = 0;
        if std::mem::take(&mut self.is_at_top) {
            let deadline = Some(Instant::now() + TITLE_WAIT);
            while lines <= MOST_TITLE_LINES
                && self.look_ahead(lines, deadline)? == Poll::Ready(true)
                && (is_comment(&self.ahead[lines]) || !looks_like_position(&self.ahead[lines]))
            {
                lines += 1;
            }
        } else if !has_ranks(&self.ahead[0]) {
            lines = 1;
        }
        let headers = (0..lines).filter_map(|start| Some((start, self.header_at(start, lines)?)));
        let Some((start, header)) = headers.min_by_key(|(_, header)| header.name) else { return Ok(false) };
        for (number, line) in (self.taken + 1..).zip(self.ahead.range(..start)) {
            if !is_blank(line) && !is_comment(line) {
                output::warn(format_args!(
                    "line {number}: note: passed over as a title, since a header follows"
                ));
            }
        }
        self.skip(start + header.lines);
        self.header = Some(header).filter(|header| header.has_several_columns);
        Ok(true)
    }

    /// The header that begins at one of the lines ahead and ends before another, if there is one.
    fn header_at(&mut self, start: usize, end: usize) -> Option<CsvHeader> {
        let first = &self.ahead[start];
        // A header may begin with `#`, as NumPy's does, but prose after the sign is a comment.
        let is_prose = first.trim_start().starts_with("# ") && (first.contains(", ") || first.contains("; "));
        if is_prose || first.len() > LONGEST_ROW {
            return None;
        }
        let headers = self.readers.iter_mut().enumerate().filter_map(|(reader, cells)| {
            let states = (start..end).map(|at| (at + 1 - start, cells.read(&self.ahead[at], at == start)));
            let (lines, state) = { states }.find(|&(_, state)| state != RowState::Open)?;
            let place = |name| Some((name, cells.cells().position(|cell| is_named(&cell, name))?));
            let (name, column) = (0..COLUMN_NAMES.len()).find_map(place)?;
            let has_several_columns = lines > 1 || first.trim_end().contains(SEPARATORS[reader]);
            (state == RowState::Whole && !cells.cells().any(|cell| looks_like_position(&cell)))
                .then_some(CsvHeader { reader, column, name, lines, has_several_columns })
        });
        headers.min_by_key(|header| header.name)
    }
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\'' | '\u{feff}' | '\u{1a}')
}

fn is_named(cell: &str, name: usize) -> bool {
    cell.trim_matches(is_padding).eq_ignore_ascii_case(COLUMN_NAMES[name])
}

/// Whether a line has only empty cells, Excel's `sep=;` or a fence of Markdown.
fn is_blank(line: &str) -> bool {
    let text = line.trim_matches(|letter| is_padding(letter) || SEPARATORS.contains(&letter));
    let is_word = |word: &str| word.bytes().all(|letter| letter.is_ascii_lowercase());
    line.len() <= LONGEST_ROW + 1
        && (["", "sep="].contains(&text) || text.strip_prefix("```").is_some_and(is_word))
}

/// A spreadsheet puts a comment that has a comma in quotes.
fn is_comment(line: &str) -> bool {
    let text = line.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let is_one_cell = |rest: &str| rest.strip_suffix('"').is_some_and(|inner| !inner.contains('"'));
    text.starts_with('#') || text.strip_prefix("\"#").is_some_and(is_one_cell)
}

/// Whether a word of it has ranks with a king in them. A date has only the slashes.
fn has_ranks(text: &str) -> bool {
    let mut words = text.split(|letter| letter == ' ' || SEPARATORS.contains(&letter));
    words.any(|word| word.bytes().filter(|&byte| byte == b'/').count() > 1 && word.contains(['K', 'k']))
}

fn looks_like_position(text: &str) -> bool {
    has_ranks(text) || matches!(text.parse::<Position>(), Ok(_) | Err(Error::Illegal(_)))
}

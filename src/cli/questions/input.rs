//! Files of positions, as editors and spreadsheets save them.

use std::collections::VecDeque;
use std::path::Path;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::cells::{Quoting, SEPARATORS, Splitter};
use crate::cli::lines::Lines;
use crate::cli::output;
use crate::{PositionBuilder, Result};

/// How far a closing quote is looked for, in bytes and in lines: past what a spreadsheet's cell holds.
const LONGEST_ROW: usize = 128 << 10;
const MOST_LINES_A_ROW: usize = 1000;
/// How many lines of a title may stand above a header, and how long a pipe may take to deliver them.
const MOST_TITLE_LINES: usize = 20;
const TITLE_PATIENCE: Duration = Duration::from_millis(100);

/// The text that should be a position, and the number of its first line.
pub(super) struct InputRow {
    pub(super) number: u64,
    pub(super) text: String,
}

/// The rows of a file. Blank lines, comments, Excel's `sep=`, Markdown's fences, headers and a title above
/// the first are passed over; below a header only the `fen` column counts.
pub(super) struct PositionFile {
    lines: Lines,
    /// Lines that have been read, and not yet taken.
    ahead: VecDeque<String>,
    /// How many have been taken.
    taken: u64,
    /// One for each of the separators.
    splitters: [Splitter; 3],
    /// Which of them splits the rows, and the place of the column, once a header has named it.
    column: Option<(usize, usize)>,
    is_at_top: bool,
}

impl PositionFile {
    pub(super) fn open(path: &Path) -> Result<PositionFile> {
        Ok(PositionFile {
            lines: Lines::open(path, PositionBuilder::LONGEST_TEXT)?,
            ahead: VecDeque::new(),
            taken: 0,
            splitters: SEPARATORS.map(Splitter::new),
            column: None,
            is_at_top: true,
        })
    }

    /// The next row; `None` at the end, or if none has come by the deadline.
    pub(super) fn next(&mut self, deadline: Option<Instant>) -> Result<Option<InputRow>> {
        while self.look_ahead(0, deadline)? == Poll::Ready(true) {
            let number = self.taken + 1;
            let is_comment = self.ahead[0].trim_start().starts_with('#');
            let is_too_long = self.ahead[0].len() > PositionBuilder::LONGEST_TEXT;
            let lines = if is_comment || is_too_long { Some(1) } else { self.lines_of_row(deadline)? };
            let Some(row) = lines.map(|lines| self.take(lines)) else { break };
            let content = content(&row);
            if is_too_long && !content.starts_with('#') {
                return Ok(Some(InputRow { number, text: row }));
            }
            if content.is_empty() || ["#", "sep=", "```"].iter().any(|mark| content.starts_with(mark)) {
                continue;
            }
            if let Some(column) = fen_column(&mut self.splitters, &row) {
                // Under a header of one column, separators belong to the FEN.
                self.column = Some(column).filter(|&(splitter, _)| row.trim().contains(SEPARATORS[splitter]));
                self.is_at_top = false;
            } else if self.is_at_top && self.is_title(&row)? {
                output::warn(format_args!(
                    "line {number}: note: passed over as a title, since a header follows"
                ));
            } else {
                self.is_at_top = false;
                let cell =
                    self.column.and_then(|(by, at)| self.splitters[by].find(&row, |place, _| place == at));
                return Ok(Some(InputRow { number, text: cell.map_or(row, |(_, cell)| cell) }));
            }
        }
        Ok(None)
    }

    /// Reads until the line at this place of those ahead is there; `false` if the file ends before it.
    fn look_ahead(&mut self, place: usize, deadline: Option<Instant>) -> Result<Poll<bool>> {
        while self.ahead.len() <= place {
            match self.lines.next(deadline)? {
                Poll::Ready(Some(line)) => self.ahead.push_back(String::from_utf8_lossy(&line).into_owned()),
                none => return Ok(none.map(|_| false)),
            }
        }
        Ok(Poll::Ready(true))
    }

    /// The first few lines ahead as one.
    fn take(&mut self, lines: usize) -> String {
        self.taken += lines as u64;
        self.ahead.drain(..lines).reduce(|row, next| row + " " + &next).unwrap_or_default()
    }

    /// How many lines the next row has: one, unless a later one closes a quote of its. `None` if those
    /// have not come by the deadline.
    fn lines_of_row(&mut self, deadline: Option<Instant>) -> Result<Option<usize>> {
        if !self.ahead[0].contains('"') {
            return Ok(Some(1));
        }
        let (mut text, mut lines) = (self.ahead[0].clone(), 1);
        let mut candidates = self.column.map_or(0..SEPARATORS.len(), |(splitter, _)| splitter..splitter + 1);
        let Some(splitter) = candidates.find(|&each| self.splitters[each].quoting(&text) == Quoting::Open)
        else {
            return Ok(Some(1));
        };
        while text.len() < LONGEST_ROW && lines < MOST_LINES_A_ROW {
            match self.look_ahead(lines, deadline)? {
                Poll::Pending => return Ok(None),
                Poll::Ready(false) => break,
                Poll::Ready(true) => (text, lines) = (text + "\n" + &self.ahead[lines], lines + 1),
            }
            if self.ahead[lines - 1].contains('"') {
                match self.splitters[splitter].quoting(&text) {
                    Quoting::Whole => return Ok(Some(lines)),
                    Quoting::Broken => break,
                    Quoting::Open => {}
                }
            }
        }
        Ok(Some(1))
    }

    /// Whether a header comes before anything that looks like a position.
    fn is_title(&mut self, row: &str) -> Result<bool> {
        let (deadline, mut line) = (Instant::now() + TITLE_PATIENCE, row.to_owned());
        for place in 0..MOST_TITLE_LINES {
            if looks_like_position(&line) || self.look_ahead(place, Some(deadline))? != Poll::Ready(true) {
                break;
            }
            line.clone_from(&self.ahead[place]);
            if fen_column(&mut self.splitters, &line).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// A line from its first letter that is neither padding nor a separator.
fn content(line: &str) -> &str {
    line.trim_start_matches(|letter| is_padding(letter) || SEPARATORS.contains(&letter))
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\'' | '\u{feff}' | '\u{1a}')
}

/// Whether it is one, or has ranks with a king in them. A date has only the slashes.
fn looks_like_position(line: &str) -> bool {
    let has_ranks = |word: &str| word.matches('/').count() > 1 && word.contains(['K', 'k']);
    line.split_whitespace().any(has_ranks) || PositionBuilder::from_fen(line).is_ok()
}

/// If this line is a header, its splitter and the place of the positions.
fn fen_column(splitters: &mut [Splitter], line: &str) -> Option<(usize, usize)> {
    if line.bytes().filter(|&byte| byte == b'/').count() > 1 {
        return None;
    }
    ["fen", "epd", "position"].into_iter().find_map(|title| {
        let is_title = |_, cell: &str| cell.trim_matches(is_padding).eq_ignore_ascii_case(title);
        splitters.iter_mut().enumerate().find_map(|(which, each)| Some((which, each.find(line, is_title)?.0)))
    })
}

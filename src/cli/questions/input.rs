//! Files of positions, as editors and spreadsheets save them.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::quotes::{Quoting, cells};
use crate::chess::PositionBuilder;

const SEPARATORS: [char; 3] = ['\t', ',', ';'];
/// How far a closing quote is looked for, in bytes and in lines: past what a spreadsheet's cell holds.
const LONGEST_ROW: usize = 128 << 10;
const MOST_LINES_A_ROW: usize = 1000;

/// The lines that should hold a position, each with its number. Blank lines, comments, Excel's
/// `sep=`, Markdown's fences and headers are passed over; below a header only the `fen` column counts.
pub(super) struct PositionFile {
    bytes: io::Bytes<BufReader<Box<dyn Read>>>,
    /// Lines that were read in search of a closing quote.
    ahead: VecDeque<String>,
    number: u64,
    after_return: bool,
    /// The separator and the place of the column, once a header has named it.
    column: Option<(char, usize)>,
}

impl PositionFile {
    pub(super) fn new(source: impl Read + 'static) -> io::Result<PositionFile> {
        let mut source = BufReader::new(source);
        // The decoder knows UTF-16 only by its byte order mark, which some programs leave out.
        let mark: &[u8] = match source.fill_buf()? {
            [1..=255, 0, ..] => b"\xff\xfe",
            [0, 1..=255, ..] => b"\xfe\xff",
            _ => b"",
        };
        let decoded: Box<dyn Read> = Box::new(DecodeReaderBytes::new(mark.chain(source)));
        Ok(PositionFile {
            bytes: BufReader::new(decoded).bytes(),
            ahead: VecDeque::new(),
            number: 0,
            after_return: false,
            column: None,
        })
    }

    /// The next line, whatever ends it. Of one that is too long, only enough is kept to refuse it.
    fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            let byte = self.bytes.next().transpose()?;
            let after_return = std::mem::replace(&mut self.after_return, byte == Some(b'\r'));
            match byte {
                Some(b'\n') if after_return => {}
                None if line.is_empty() => return Ok(None),
                None | Some(b'\n' | b'\r') => break,
                Some(byte) if line.len() <= PositionBuilder::LONGEST_TEXT => line.push(byte),
                Some(_) => {}
            }
        }
        Ok(Some(String::from_utf8_lossy(&line).into_owned()))
    }

    fn line(&mut self) -> io::Result<Option<String>> {
        self.number += 1;
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    /// The row that begins with a line: the line alone, unless a later one closes a quote of its.
    fn row(&mut self, line: String) -> io::Result<String> {
        let separators = self.column.map_or(SEPARATORS.to_vec(), |(separator, _)| vec![separator]);
        let (mut state, mut more, mut length) = (Quoting::CellStart.after(&line, &separators), 0, 0);
        while state == Quoting::Open && length < LONGEST_ROW && more < MOST_LINES_A_ROW {
            if more == self.ahead.len() {
                let Some(next) = self.read_line()? else { break };
                self.ahead.push_back(next);
            }
            let next = &self.ahead[more];
            (state, more, length) = (state.after(next, &separators), more + 1, length + next.len());
        }
        if matches!(state, Quoting::Open | Quoting::Broken) {
            return Ok(line);
        }
        self.number += more as u64;
        Ok(self.ahead.drain(..more).fold(line, |row, next| row + " " + &next))
    }

    pub(super) fn next(&mut self) -> io::Result<Option<(u64, String)>> {
        while let Some(line) = self.line()? {
            let number = self.number;
            if line.len() > PositionBuilder::LONGEST_TEXT && !content(&line).starts_with('#') {
                return Ok(Some((number, line)));
            }
            let row = if line.trim_start().starts_with('#') { line } else { self.row(line)? };
            if content(&row).is_empty()
                || ["#", "sep=", "```"].iter().any(|mark| content(&row).starts_with(mark))
            {
                continue;
            } else if let Some(column) = fen_column(&row) {
                // Under a header of one column, separators belong to the FEN.
                self.column = Some(column).filter(|&(separator, _)| row.trim().contains(separator));
                continue;
            }
            let cell = self.column.and_then(|(separator, place)| cells(&row, separator).nth(place));
            return Ok(Some((number, cell.unwrap_or(&row).to_owned())));
        }
        Ok(None)
    }
}

/// A line from its first letter that is neither padding nor a separator.
fn content(line: &str) -> &str {
    line.trim_start_matches(|letter| is_padding(letter) || SEPARATORS.contains(&letter))
}

fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || "\"'\u{feff}\u{1a}".contains(letter)
}

/// If this line is a header, its separator and the place of the positions.
fn fen_column(line: &str) -> Option<(char, usize)> {
    if line.matches('/').count() > 1 {
        return None;
    }
    let place = |title: &str, separator| {
        let is_title = |cell: &str| cell.trim_matches(is_padding).eq_ignore_ascii_case(title);
        Some((separator, cells(line, separator).position(is_title)?))
    };
    let column = |title| SEPARATORS.into_iter().find_map(|separator| place(title, separator));
    ["fen", "epd", "position"].into_iter().find_map(column)
}

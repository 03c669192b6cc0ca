//! Reads a tour from text: a numbered grid, a list of squares, or a pair of coordinates a line.

use crate::board::{Board, MOST_SQUARES, Square};
use crate::error::{Error, Result};
use crate::tour::{Tour, follow};

/// A line that has something in it.
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl<'a> Line<'a> {
    fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_gap = |letter: char| letter.is_whitespace() || ",;|\"'()[]>→\u{feff}".contains(letter);
        // Dashes and the like between words are an arrow or a table's rule.
        self.text.split(is_gap).filter(|word| !word.chars().all(|letter| "-–+=:".contains(letter)))
    }

    fn error(&self, fault: impl std::fmt::Display) -> Error {
        Error::Input(format!("line {}: {fault}", self.number))
    }

    fn numbers(&self) -> Result<Vec<i32>> {
        let read = |word: &str| {
            let number = word.strip_suffix(".0").unwrap_or(word).parse().ok();
            let number = number.filter(|number| (0..=MOST_SQUARES).contains(number));
            number.ok_or_else(|| {
                self.error(format_args!("`{word:.20}` is not a step or coordinate; {COMMENTS}"))
            })
        };
        self.words().map(read).collect()
    }
}

const COMMENTS: &str = "put # before a line that is not part of the tour";

/// Within a line a comment needs a space after its #, or a spreadsheet's `#N/A` would pass for one.
fn without_comment(line: &str) -> &str {
    if line.trim_start().starts_with('#') { "" } else { line.split("# ").next().unwrap_or(line) }
}

/// Reads and checks a tour. Without a `board`, it is the smallest that holds the squares.
pub fn check(text: &str, board: Option<Board>, closed: bool) -> Result<Tour> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let lines = lines.map(|(line, number)| Line { number, text: without_comment(line) });
    let lines: Vec<Line> = lines.filter(|line| line.words().next().is_some()).collect();
    let last = lines.last().ok_or_else(|| Error::Input("there is no tour in it: it is empty".into()))?;

    // No board two squares wide has a tour, so two numbers a line are not a grid.
    let tour = if last.words().any(|word| word.contains(char::is_alphabetic)) {
        from_path(named_squares(&lines)?, board)?
    } else if lines[0].words().count() == 2 {
        from_path(coordinates(&lines)?, board)?
    } else {
        from_grid(&lines, board)?
    };
    if closed && !tour.is_closed() {
        let ((first, last), step) = (tour.ends(), tour.squares().len() + 1);
        return Err(Error::BadTour(format!("step {step}: {last} back to {first} is not a knight's move")));
    }
    Ok(tour)
}

/// Squares such as `a1 b3`, `a1-b3` or `1. Na1 2. Nb3`.
fn named_squares(lines: &[Line]) -> Result<Vec<Square>> {
    let mut path = Vec::new();
    for line in lines {
        let words = line.words().flat_map(|word| word.split(['-', '–', '.', ':']));
        for word in words.filter(|word| word.contains(|letter: char| !letter.is_ascii_digit())) {
            let bare = word.strip_prefix('N').filter(|rest| rest.starts_with(char::is_lowercase));
            let square = bare.unwrap_or(word).parse();
            path.push(
                square.map_err(|_| line.error(format_args!("`{word:.20}` is not a square; {COMMENTS}")))?,
            );
        }
    }
    Ok(path)
}

/// Pairs of file and rank, which count from 0 if any is 0.
fn coordinates(lines: &[Line]) -> Result<Vec<Square>> {
    let read = |line: &Line| match line.numbers()?[..] {
        [file, rank] => Ok(Square { file, rank }),
        _ => Err(line.error("expected a file and a rank, as on the first line")),
    };
    let path = lines.iter().map(read).collect::<Result<Vec<_>>>()?;
    let origin = i32::from(path.iter().all(|square| square.file > 0 && square.rank > 0));
    Ok(path.into_iter().map(|square| square.shifted((-origin, -origin))).collect())
}

fn from_path(mut path: Vec<Square>, board: Option<Board>) -> Result<Tour> {
    let extent = |along: fn(&Square) -> i32| path.iter().map(along).max().unwrap_or(0) as u64 + 1;
    let smallest = || Board::new(extent(|square| square.file), extent(|square| square.rank));
    let board =
        board.map_or_else(smallest, Ok).map_err(|cause| Error::Input(format!("{cause}; give --board")))?;
    // A closed tour is often written with its start again at the end.
    if matches!(path[..], [first, .., last, again] if first == again && last.attacks(first)) {
        path.truncate(board.area().max(path.len() - 1));
    }
    Tour::new(board, path)
}

/// Rows of step numbers from 1, or from 0, with the first rank at the bottom.
fn from_grid(lines: &[Line], expected: Option<Board>) -> Result<Tour> {
    let rows = lines.iter().map(Line::numbers).collect::<Result<Vec<_>>>()?;
    let files = rows[0].len();
    if let Some((line, row)) = lines.iter().zip(&rows).find(|(_, row)| row.len() != files) {
        return Err(line.error(format_args!("it has {} numbers, and the first row has {files}", row.len())));
    }
    let board = Board::new(files as u64, rows.len() as u64).map_err(Error::Input)?;
    if let Some(expected) = expected.filter(|&expected| expected != board) {
        return Err(Error::BadTour(format!("the grid is {board}, not {expected}")));
    }
    let mut steps: Vec<(i32, Square)> = rows.into_iter().rev().flatten().zip(board.squares()).collect();
    steps.sort_by_key(|&(step, _)| step);
    // Zeros beside a 1 may instead be the squares that an unfinished tour has not reached.
    let zeros = steps.iter().take_while(|&&(step, _)| step == 0).count();
    let from_zero = zeros == 1 && steps.get(1).is_none_or(|&(_, second)| second.attacks(steps[0].1));
    let (first, steps) = if from_zero { (0, &steps[..]) } else { (1, &steps[zeros..]) };

    let mut path = Vec::with_capacity(board.area());
    let mut numbered = steps.chunk_by(|one, other| one.0 == other.0);
    for wanted in (first..).take(board.area()) {
        let fault = match numbered.next().filter(|squares| squares[0].0 == wanted) {
            Some(&[(_, square)]) => {
                path.push(square);
                continue;
            }
            Some([(_, one), (_, other), ..]) => format!("step {wanted} is on both {one} and {other}"),
            _ => format!("step {wanted} is missing"),
        };
        follow(board, &path, first as usize)?;
        return Err(Error::BadTour(fault));
    }
    follow(board, &path, first as usize)?;
    Tour::new(board, path)
}

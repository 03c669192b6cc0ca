//! What `probe` and `solve` share: reading positions in chunks, and printing their answers in order.

mod csv;
mod file;
mod printer;

use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::error::command::{CommandError, CommandResult};
use crate::machine::{cores, process_limit};
use crate::{Game, Position, Rules};
use file::{InputRow, PositionFile};
pub(super) use printer::{Printer, Rendered};

/// A chunk takes up to this many rows, or bytes of them. In a larger one, more rows share a page of the tables.
const CHUNK_ROWS: u64 = 256 << 10;
const CHUNK_BYTES: usize = 16 << 20;
/// Under a limit on the process's memory, a chunk has a row for each so many bytes of that.
const MEMORY_PER_ROW: u64 = 8 << 10;
/// A chunk waits this long for each row past its first, about what answering it takes, for more to come.
const WAIT_PER_ROW: Duration = Duration::from_micros(5);

/// The legal positions of a chunk.
#[derive(Default)]
pub(super) struct InputChunk {
    pub(super) positions: Vec<Position>,
    /// For each, whether the side to move had to be assumed.
    pub(super) turns_assumed: Vec<bool>,
}

/// Prints the answers to the next few positions, and flushes them.
pub(super) type Emit<'a> = dyn FnMut(Vec<CommandResult<Rendered>>) -> CommandResult<()> + 'a;

/// A command's own work. It must emit every position of the chunk, in order.
pub(super) type Render<'a> = dyn Fn(&InputChunk, &mut Emit) -> CommandResult<()> + 'a;

pub(super) fn answer_text(text: &str, mut printer: Printer, render: &Render) -> CommandResult<()> {
    printer.begin(false)?;
    answer(&[InputRow { number: 1, text: text.to_owned(), fault: None }], &mut printer, render)
}

/// Answers every line that it can, and fails at the end if there was one that it could not.
pub(super) fn answer_file(path: &Path, mut printer: Printer, render: &Render) -> CommandResult<()> {
    let (mut file, mut rows) = (PositionFile::open(path)?, Vec::new());
    printer.begin(true)?;
    let most =
        process_limit(cores()).map_or(u64::MAX, |limit| limit / MEMORY_PER_ROW).clamp(1, CHUNK_ROWS) as usize;
    loop {
        let read = read_chunk(&mut file, most, &mut rows);
        answer(&rows, &mut printer, render).and(read)?;
        if rows.is_empty() {
            return printer.finish(path);
        }
    }
}

fn answer(rows: &[InputRow], printer: &mut Printer, render: &Render) -> CommandResult<()> {
    let (chunk, refusals) = parse(rows, printer.game);
    let (mut rows, mut refusals) = (rows.iter().enumerate(), refusals.into_iter().peekable());
    // Prints the rows up to the next that is a position, and gives that.
    let mut next_asked = |printer: &mut Printer| {
        for (place, row) in rows.by_ref() {
            match refusals.next_if(|&(refused, _)| refused == place) {
                Some((_, error)) => printer.refuse(row, error)?,
                None => return Ok(Some(row)),
            }
        }
        CommandResult::Ok(None)
    };
    let (mut asked, mut due) = (chunk.positions.iter().zip(&chunk.turns_assumed), next_asked(printer)?);
    render(&chunk, &mut |outcomes| {
        for (outcome, (position, &turn_assumed)) in outcomes.into_iter().zip(asked.by_ref()) {
            due.map_or(Ok(()), |row| printer.answer(row, position, turn_assumed, outcome))?;
            due = next_asked(printer)?;
        }
        printer.flush()
    })?;
    printer.flush()
}

/// Waits for one row, and takes those that follow soon after. There are none at the end of the file.
fn read_chunk(file: &mut PositionFile, most: usize, rows: &mut Vec<InputRow>) -> CommandResult<()> {
    rows.clear();
    let (mut bytes, mut deadline) = (0, None);
    while rows.len() < most
        && bytes < CHUNK_BYTES
        && let Some(row) = file.next(deadline)?
    {
        bytes += row.text.len();
        rows.push(row);
        // The first row does not wait: its writer may need the answer, which is quicker than any sleep.
        deadline = Some(deadline.map_or_else(Instant::now, |deadline| deadline + WAIT_PER_ROW));
    }
    Ok(())
}

/// The positions, and for each other row its place and what is wrong with it.
fn parse(rows: &[InputRow], game: Option<&Game>) -> (InputChunk, Vec<(usize, CommandError)>) {
    /// Rows are parsed this many at a time, so that a chunk's results are not held twice.
    const AT_ONCE: usize = 8192;
    let read = |row: &InputRow| {
        row.fault.map_or(Ok(()), |fault| Err(CommandError::Refused(fault.into())))?;
        let by_board = || Position::read(&row.text, &|board| Ok(Rules::of(board)));
        Ok::<_, CommandError>(game.map_or_else(by_board, |game| game.read(&row.text))?)
    };
    let (mut chunk, mut refusals) = (InputChunk::default(), Vec::new());
    chunk.positions.reserve(rows.len());
    let outcomes = rows.chunks(AT_ONCE).flat_map(|some| some.par_iter().map(read).collect::<Vec<_>>());
    for (place, outcome) in outcomes.enumerate() {
        match outcome {
            Ok((position, turn_assumed)) => {
                chunk.positions.push(position);
                chunk.turns_assumed.push(turn_assumed);
            }
            Err(error) => refusals.push((place, error)),
        }
    }
    (chunk, refusals)
}

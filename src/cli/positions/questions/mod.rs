//! Answering a position that is typed, or each one of a file, for `probe` and `solve`.

mod cells;
mod input;
mod printer;

use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::cli::output;
use crate::cli::output::Format;
use crate::error::command::CommandError;
use crate::error::command::CommandResult;
use crate::machine::{cores, process_limit};
use crate::{Error, Position, PositionBuilder, Tablebase};
use input::{InputRow, PositionFile};
use printer::Printer;
pub(crate) use printer::Rendered;

/// A round takes up to this many rows, or bytes of them. The more, the more share a page of the tables.
const ROUND_ROWS: u64 = 256 << 10;
const ROUND_BYTES: usize = 16 << 20;
/// Under a limit on the process's memory, a round has a row for each so many bytes of that.
const LIMIT_A_ROW: u64 = 8 << 10;
/// A round waits this long for each row past its first, about what answering it takes, for more to come.
const PATIENCE_A_ROW: Duration = Duration::from_micros(5);

/// The legal positions of a round.
#[derive(Default)]
pub(crate) struct Questions {
    pub(crate) positions: Vec<Position>,
    /// For each, whether the side to move had to be assumed.
    pub(crate) turns_assumed: Vec<bool>,
}

/// Prints what there is of the next few positions, at once.
pub(crate) type Emit<'a> = dyn FnMut(Vec<CommandResult<Rendered>>) -> CommandResult<()> + 'a;

/// A command that answers positions.
pub(crate) struct Respondent<'a> {
    pub(crate) tablebase: &'a Tablebase,
    /// `None` for one of the command's own.
    pub(crate) format: Option<Format>,
    /// Those of TSV, which begin with `fen` and `result`.
    pub(crate) columns: &'a [&'a str],
    /// Must emit every position, in order.
    pub(crate) render: &'a dyn Fn(&Questions, &mut Emit) -> CommandResult<()>,
}

impl Respondent<'_> {
    pub(crate) fn answer_text(&self, text: &str) -> CommandResult<()> {
        let mut printer = Printer::begin(self.tablebase, self.format, self.columns, false)?;
        self.answer(&[InputRow { number: 1, text: text.to_owned(), fault: None }], &mut printer)
    }

    /// Answers every line that it can, and fails at the end if there was one that it could not.
    pub(crate) fn answer_file(&self, path: &Path) -> CommandResult<()> {
        let (mut file, mut rows) = (PositionFile::open(path)?, Vec::new());
        let mut printer = Printer::begin(self.tablebase, self.format, self.columns, true)?;
        let most = process_limit(cores()).map_or(u64::MAX, |limit| limit / LIMIT_A_ROW).clamp(1, ROUND_ROWS)
            as usize;
        loop {
            let read = read_round(&mut file, most, &mut rows);
            self.answer(&rows, &mut printer).and(read)?;
            if rows.is_empty() {
                break;
            }
        }
        if printer.is_empty() {
            output::warn(format_args!("note: no positions in {}", path.display()));
        }
        printer.finish()
    }

    fn answer(&self, rows: &[InputRow], printer: &mut Printer) -> CommandResult<()> {
        let (questions, refusals) = parse(rows);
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
        let (mut asked, mut due) =
            (questions.positions.iter().zip(&questions.turns_assumed), next_asked(printer)?);
        (self.render)(&questions, &mut |outcomes| {
            for (outcome, (position, &turn_assumed)) in outcomes.into_iter().zip(asked.by_ref()) {
                due.map_or(Ok(()), |row| printer.answer(row, position, turn_assumed, outcome))?;
                due = next_asked(printer)?;
            }
            printer.flush()
        })?;
        printer.flush()
    }
}

/// Waits for one row, and takes those that follow soon after. There are none at the end of the file.
fn read_round(file: &mut PositionFile, most: usize, rows: &mut Vec<InputRow>) -> CommandResult<()> {
    rows.clear();
    let (mut bytes, mut deadline) = (0, None);
    while rows.len() < most
        && bytes < ROUND_BYTES
        && let Some(row) = file.next(deadline)?
    {
        bytes += row.text.len();
        rows.push(row);
        // A lone row does not wait: its writer may be waiting, and the shortest sleep outlasts the answer.
        deadline = Some(deadline.map_or_else(Instant::now, |deadline| deadline + PATIENCE_A_ROW));
    }
    Ok(())
}

/// The positions, and for each other row its place and what is wrong with it.
fn parse(rows: &[InputRow]) -> (Questions, Vec<(usize, CommandError)>) {
    /// Rows are parsed this many at a time, so that a round's results are not held twice.
    const AT_ONCE: usize = 8192;
    let read = |row: &InputRow| {
        row.fault.map_or(Ok(()), |fault| Err(CommandError::Refused(fault.into())))?;
        let men = PositionBuilder::from_fen(&row.text)?;
        Ok::<_, CommandError>((men.build()?, men.is_turn_assumed()))
    };
    let (mut questions, mut refusals) = (Questions::default(), Vec::new());
    questions.positions.reserve(rows.len());
    let outcomes = rows.chunks(AT_ONCE).flat_map(|some| some.par_iter().map(read).collect::<Vec<_>>());
    for (place, outcome) in outcomes.enumerate() {
        match outcome {
            Ok((position, turn_assumed)) => {
                questions.positions.push(position);
                questions.turns_assumed.push(turn_assumed);
            }
            Err(error) => refusals.push((place, error)),
        }
    }
    (questions, refusals)
}

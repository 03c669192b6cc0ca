//! One position of a given value, found quickly enough for someone who waits.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use parking_lot::Mutex;

use crate::error::command::{CommandResult, Refused};
use crate::probe::scan;
use crate::search::player::Player;
use crate::{Board, Configuration, Evaluation, Position, Searcher, TableInfo, Tablebase, Value};

/// A larger table is read only if no other has such a position.
const QUICK_POSITIONS: u64 = 5_000_000;
/// How many positions of a table are drawn, in the hope that one has a single solution.
const DRAWN: usize = 16;
/// How many tables are read in the hope of a better problem, and how many to get past damaged ones.
const TABLES_FOR_BETTER: usize = 4;
const TABLES_FOR_ANY: usize = 64;

/// How good a problem a position makes. The better, the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ProblemQuality {
    /// Its solution needs a table that is missing.
    Unsolved,
    OnlyMove,
    SeveralSolutions,
    OneSolution,
}

/// A position of these tables that has this value in their metric: if such a one turns up, with several legal
/// moves of which one is best. With a seed it comes from a random table, and without from one with the
/// fewest men. Damaged files are passed over, unless nothing else is found.
pub(super) fn problem(
    tablebase: &Tablebase,
    board: Board,
    tables: &[TableInfo],
    value: Value,
    seed: Option<u64>,
) -> CommandResult<Position> {
    let (mut best, mut fault) = (None::<(ProblemQuality, Position)>, None);
    for (read, table) in candidates(tables, value, seed).into_iter().take(TABLES_FOR_ANY).enumerate() {
        let is_worth_reading = value != Value::Loss(0) && read < TABLES_FOR_BETTER && is_quick(table);
        if best.is_some_and(|(quality, _)| quality > ProblemQuality::OnlyMove || !is_worth_reading) {
            break;
        }
        let drawn = draw(tablebase, board, table.configuration, value, seed);
        for position in drawn.map_err(|error| fault = Some(error)).unwrap_or_default() {
            match quality(tablebase, &position) {
                Ok(ProblemQuality::OneSolution) => return Ok(position),
                Ok(quality) if best.is_none_or(|(best, _)| quality > best) => {
                    best = Some((quality, position))
                }
                Ok(_) => {}
                Err(error) => fault = Some(error),
            }
        }
    }
    let none = || {
        Refused(format!(
            "these {board} tables have no position in which the side to move {}",
            Evaluation::of(tablebase.metric(), value)
        ))
    };
    best.map(|(_, position)| position).ok_or_else(|| fault.unwrap_or_else(none))
}

fn is_quick(table: &TableInfo) -> bool {
    table.stats.legal() <= QUICK_POSITIONS
}

/// The tables that have such a position, in the order to try them.
fn candidates(tables: &[TableInfo], value: Value, seed: Option<u64>) -> Vec<&TableInfo> {
    let having: Vec<&TableInfo> =
        tables.iter().filter(|table| table.stats.by_value().any(|(other, _)| other == value)).collect();
    let (Some(seed), Some(first)) = (seed, having.first().map(|table| table.configuration)) else {
        return having;
    };
    // Most tables are crowded ones, and those make poor problems.
    let (mut good, rest): (Vec<_>, Vec<_>) = having.into_iter().partition(|table| {
        table.configuration == first || is_quick(table) && table.configuration.men() <= first.men() + 3
    });
    fastrand::Rng::with_seed(seed).shuffle(&mut good);
    [good, rest].concat()
}

/// A few of a table's positions of this value, the most promising first.
fn draw(
    tablebase: &Tablebase,
    board: Board,
    table: Configuration,
    value: Value,
    seed: Option<u64>,
) -> CommandResult<Vec<Position>> {
    // The lowest hashes are a fair sample, whatever the order of the scan.
    let drawn = Mutex::new(BTreeMap::new());
    let enter = |position: &Position, _| {
        let is_forced = position.legal_moves(tablebase.pieces()).nth(1).is_none();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, position));
        let mut drawn = drawn.lock();
        drawn.insert((is_forced, hash), *position);
        if drawn.len() > DRAWN {
            drawn.pop_last();
        }
        Ok(())
    };
    scan(tablebase, board, &[table], |_, other| other == value, enter)?;
    let mut drawn: Vec<Position> = drawn.into_inner().into_values().collect();
    // A check gives the first move away.
    drawn.sort_by_key(Position::is_check);
    Ok(drawn)
}

/// Fails if a move or the best line runs into a damaged file.
fn quality(tablebase: &Tablebase, position: &Position) -> CommandResult<ProblemQuality> {
    let analysis = tablebase.analyse(position)?;
    match Player::of(Searcher::new(tablebase)).best_line(position, false) {
        Err(error) if error.is_missing() => Ok(ProblemQuality::Unsolved),
        Err(error) => Err(error.into()),
        Ok(_) if analysis.moves.len() <= 1 => Ok(ProblemQuality::OnlyMove),
        Ok(_) if analysis.best_moves().count() > 1 => Ok(ProblemQuality::SeveralSolutions),
        Ok(_) => Ok(ProblemQuality::OneSolution),
    }
}

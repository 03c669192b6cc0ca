//! The whole solution of a mate, as a tree of text.

use rustc_hash::FxHashSet;

use super::pgn::move_number;
use crate::error::Limit;
use crate::probe::problem::{best_moves, one_ply_on};
use crate::{Color, Error, Move, Position, Result, Tablebase, Value};

const MOST_LINES: usize = 10_000;
/// A mate of up to this many plies is written out wherever it recurs.
const LONGEST_REPEATED: u16 = 3;

struct SolutionWriter<'a> {
    tablebase: &'a Tablebase,
    lines: Vec<String>,
    /// The winner's positions whose solutions are written.
    written: FxHashSet<Position>,
}

/// A line for the key and for each defence with its answer, indented by depth; none without a mate. Of
/// several fastest answers it follows the first, and names the others. The tables and the value are in DTM.
pub(crate) fn solution(tablebase: &Tablebase, start: &Position, value: Value) -> Result<Vec<String>> {
    let mut writer = SolutionWriter { tablebase, lines: Vec::new(), written: FxHashSet::default() };
    let ply = usize::from(start.turn() == Color::Black);
    match value {
        Value::Win(_) => writer.answer(start, value, ply, 0, None)?,
        Value::Loss(_) => writer.defences(start, value, ply, 0)?,
        Value::Draw => {}
    }
    Ok(writer.lines)
}

impl SolutionWriter<'_> {
    /// Writes the winner's move behind the defence that it answers, and then all that follows.
    fn answer(
        &mut self,
        position: &Position,
        value: Value,
        ply: usize,
        depth: usize,
        defence: Option<String>,
    ) -> Result<()> {
        if self.lines.len() == MOST_LINES {
            return Err(Limit::SolutionLines(MOST_LINES).into());
        }
        let best: Vec<Move> = best_moves(self.tablebase, position, value).collect::<Result<_>>()?;
        let (&played, duals) = best.split_first().ok_or_else(|| Error::contradiction(position))?;
        let (mut line, san) = ("    ".repeat(depth), position.san(played));
        line += &match defence {
            Some(defence) if position.turn() == Color::Black => format!("{defence} {san}"),
            Some(defence) => format!("{defence} {} {san}", move_number(ply)),
            None => format!("{} {san}{}", move_number(ply), if duals.is_empty() { "!" } else { "" }),
        };
        if !duals.is_empty() {
            line +=
                &format!(" (or {})", Vec::from_iter(duals.iter().map(|&dual| position.san(dual))).join(", "));
        }
        let is_repeated = value < Value::Win(LONGEST_REPEATED) && !self.written.insert(*position);
        self.lines.push(if is_repeated { line + ", and on as above" } else { line });
        if is_repeated {
            Ok(())
        } else {
            self.defences(&position.play(played), one_ply_on(value), ply + 1, depth + 1)
        }
    }

    /// Writes each move of the loser, the longest defences first.
    fn defences(&mut self, position: &Position, value: Value, ply: usize, depth: usize) -> Result<()> {
        let judged = |played| Ok((self.tablebase.judge(&position.play(played))?, played));
        let mut defences: Vec<(Value, Move)> =
            position.legal_moves(self.tablebase.pieces()).map(judged).collect::<Result<_>>()?;
        defences.sort_by_key(|&(value, _)| value);
        // Every line ends only if each defence is mated, and no later than this position promises.
        let longest = one_ply_on(value);
        if defences.first().is_some_and(|&(value, _)| value != longest) {
            return Err(Error::contradiction(position));
        }
        defences.into_iter().try_for_each(|(value, played)| {
            let defence = format!("{} {}", move_number(ply), position.san(played));
            self.answer(&position.play(played), value, ply + 1, depth, Some(defence))
        })
    }
}

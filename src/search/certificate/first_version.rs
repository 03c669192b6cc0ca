//! Certificates of the first version, which have a line of text for each move, and the strategies that they stand for.

use rustc_hash::FxHashMap;

use super::header::{CertificateHeader, CertificateLines};
use crate::error::{Failure, Limit, StrategyFault, Syntax};
use crate::machine::memory_budget;
use crate::observer::go_on;
use crate::search::alpha_beta::{LineEnd, SearchTables};
use crate::search::strategy::Strategy;
use crate::{Color, Move, Observer, Position, Result, Tablebase};

/// A bound on what a line takes while it is read and checked.
const BYTES_A_LINE: u64 = 640;
/// These are parsed as they come, so that nonsense is refused at once. The others are counted first, so
/// that too many are.
const FIRST_LINES: u64 = 10_000;

/// The side to move tells whose strategy a move is part of.
#[derive(Default)]
pub(super) struct ListedMoves(FxHashMap<Position, Move>);

impl ListedMoves {
    /// Reads the lines after the header, and adds their tables to it.
    pub(super) fn read(lines: &mut CertificateLines, header: &mut CertificateHeader) -> Result<ListedMoves> {
        let (most, mut moves, mut later) =
            (memory_budget(None)? / BYTES_A_LINE, ListedMoves::default(), String::new());
        while let Some(line) = lines.next()? {
            if lines.number > most {
                return Err(Limit::CertificateLines(most).into());
            } else if lines.number < FIRST_LINES {
                moves.add(&line, header).map_err(|cause| lines.fault(cause))?;
            } else {
                later.extend([&line, "\n"]);
            }
        }
        for (number, line) in (FIRST_LINES..).zip(later.lines()) {
            lines.number = number;
            moves.add(line, header).map_err(|cause| lines.fault(cause))?;
        }
        header.entries = moves.0.len() as u64;
        Ok(moves)
    }

    fn add(&mut self, line: &str, header: &mut CertificateHeader) -> Result<()> {
        let Some((fen, played)) = line.strip_prefix("move ").and_then(|entry| entry.rsplit_once(' ')) else {
            return header.add_table(line);
        };
        let position = header.position.rules().position(fen)?;
        let is_new = self.0.insert(position, position.parse_move(played)?).is_none();
        is_new.then_some(()).ok_or_else(|| Syntax::RepeatedLine.into())
    }

    /// One side's strategy, and the distances of its nodes. What it lacks is left for the checker to find.
    pub(super) fn strategy(
        &self,
        header: &CertificateHeader,
        side: Color,
        tablebase: &Tablebase,
        observer: &dyn Observer,
    ) -> Result<(Strategy, Vec<u16>)> {
        let (goal, mut tables) = (header.claim.goal(side), SearchTables::of(tablebase));
        let mut no_tables = tables.through(0);
        let end = |position: &Position| {
            let tables =
                if header.tables.contains(&position.configuration()) { &mut tables } else { &mut no_tables };
            Ok(goal.end(tables, position)?.map(LineEnd::plies))
        };
        let choose = |threat: &Position| match self.0.get(threat) {
            Some(played) if !threat.legal_moves(header.pieces).any(|legal| legal == *played) => {
                Err(Failure::Unsound(side, StrategyFault::IllegalMove, Box::new(*threat)).into())
            }
            played => go_on(observer).map(|()| played.copied()),
        };
        let strategy = Strategy::of_moves((goal, header.position, header.pieces), end, choose)?;
        match strategy.distances() {
            Ok(distances) => Ok((strategy, distances)),
            Err(circles) => {
                Err(Failure::Unsound(side, StrategyFault::Circle, Box::new(strategy.position(circles[0])))
                    .into())
            }
        }
    }
}

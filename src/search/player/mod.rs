//! The one player behind the UCI engine, the page and the best line.
//!
//! It takes its moves from the tables, from distances that are solved on demand, or else from a search.
//!
//! | Part | Job |
//! |---|---|
//! | [`history`] | The positions of a game, of which the third occurrence is a draw |
//! | [`ranking`] | The order of the moves by the tables |
//! | [`distance`] | A search for distances that keep clear of repetitions, or that no table has |
//! | `suggest` | The best moves in a game, each with its line |
//! | `root` | The order of the moves by alpha-beta search |

mod distance;
mod history;
mod ranking;
#[cfg(feature = "page")]
mod root;
#[cfg(feature = "page")]
mod suggest;

use std::time::Duration;

use web_time::Instant;

use super::alpha_beta::SearchTables;
use crate::{Error, Metric, Move, Position, Result, Searcher, Tablebase, Value, Wdl};
pub(crate) use history::History;
use history::PlayState;
use ranking::MoveRanking;
#[cfg(feature = "cli")]
pub(crate) use root::Suggestion;

/// Where a player gets the distances that its tables lack. `()` has none.
pub(crate) trait DistanceSource: Sync {
    /// One metric's tables of a position and of all that can follow it, if they are ready before it `is_late`. Any
    /// work on them goes on afterwards.
    fn tables_for(
        &self,
        position: &Position,
        metric: Metric,
        is_late: &dyn Fn() -> bool,
    ) -> Option<Tablebase>;
}

impl DistanceSource for () {
    fn tables_for(&self, _: &Position, _: Metric, _: &dyn Fn() -> bool) -> Option<Tablebase> {
        None
    }
}

/// It wins as fast as it knows how within the limit on moves and never by way of a third occurrence, and otherwise
/// makes it hard for the opponent.
pub(crate) struct Player<'a> {
    /// For what no distances settle. Its tables and its observer are the player's.
    pub(crate) searcher: Searcher<'a>,
    pub(crate) source: &'a dyn DistanceSource,
    /// How long it may wait for distances. Without them it looks for a way forward for half as long again,
    /// before it turns to the search.
    pub(crate) max_wait: Duration,
}

impl<'a> Player<'a> {
    /// One that solves no distances.
    #[cfg(feature = "page")]
    pub(crate) fn of(searcher: Searcher<'a>) -> Player<'a> {
        Player { searcher, source: &(), max_wait: Duration::ZERO }
    }

    /// The moves of both sides up to mate or the limit on moves, as far as distances give them; none for a draw. It
    /// fails with the table that is missing, unless a search `may_finish` a line that has only results to go by.
    pub(crate) fn best_line(&self, start: &Position, may_finish: bool) -> Result<Vec<Move>> {
        let began = Instant::now();
        let is_late = || began.elapsed() >= self.max_wait;
        let (mut state, mut line) = (self.start(History::new(*start), &is_late)?, Vec::new());
        if state.tables.evaluate(start)?.is_some_and(|known| known.result == Wdl::Draw) {
            return Ok(line);
        }
        loop {
            let position = state.history.position();
            let moves = Vec::from_iter(position.legal_moves(state.tables.pieces()));
            if position.is_checkmate() || position.is_at_limit() {
                return Ok(line);
            } else if moves.is_empty() || state.history.times(&position) > 1 {
                return Err(Error::contradiction(&position));
            }
            let ranking = self.rank(&mut state, &moves, 1)?;
            let leader = ranking.candidates[0];
            match leader.value {
                Some(Value::Draw) if line.is_empty() => return Ok(line),
                Some(Value::Draw) => return Err(Error::contradiction(&position)),
                Some(_) => line.push(leader.played),
                None => {
                    let searches = may_finish && ranking.lacks_distances();
                    let conclusion = searches.then(|| self.searcher.solve(&position)).transpose()?;
                    let rest = conclusion.as_ref().and_then(|conclusion| conclusion.line_to_mate());
                    line.extend(rest.ok_or_else(|| self.missing_table(start, [position, leader.after]))?);
                    return Ok(line);
                }
            }
            state.history.push(leader.after);
        }
    }

    fn start<'b>(&self, history: History, is_late: &'b dyn Fn() -> bool) -> Result<PlayState<'b>> {
        self.searcher.tablebase.admit(&history.position())?;
        Ok(PlayState { history, tables: SearchTables::of(self.searcher.tablebase), is_late })
    }

    /// The error for the first of two positions whose distance is in no table.
    fn missing_table(&self, start: &Position, positions: [Position; 2]) -> Error {
        let usual = self.searcher.tablebase.metric();
        let tables = self.searcher.tablebase.only(if usual == Metric::Wdl { Metric::Dtm } else { usual });
        let error = positions.iter().find_map(|position| tables.judge(position).err());
        error.unwrap_or_else(|| Error::contradiction(&positions[0])).needing(|| tables.selection_of(start))
    }

    /// Ranks by the state's tables, or by DTZ where the limit on moves may come first: its own, or else solved.
    fn rank(&self, state: &mut PlayState, moves: &[Move], lines: usize) -> Result<MoveRanking> {
        let position = state.history.position();
        self.searcher.tablebase.read_ahead(&[position], true);
        let mut ranking = self.rank_by_distance(state, moves, lines)?;
        if !ranking.needs_dtz(&position) {
            return Ok(ranking);
        }
        let by_dtz = |tables: Tablebase| {
            let mut state = PlayState { tables: SearchTables::of(&tables), ..state.clone() };
            MoveRanking::new(&mut state, moves, lines)
                .map(|ranking| Some(ranking).filter(MoveRanking::is_settled))
        };
        let tablebase = self.searcher.tablebase;
        let own = tablebase.metrics().contains(&Metric::Dtz).then(|| by_dtz(tablebase.only(Metric::Dtz)));
        let solved = || by_dtz(self.source.tables_for(&position, Metric::Dtz, state.is_late)?).ok()?;
        if let Some(better) = own.transpose()?.flatten().or_else(solved) {
            return Ok(better);
        }
        ranking.hurry(state)?;
        Ok(ranking)
    }

    /// If the state's tables have only results, solved ones take their place.
    fn rank_by_distance(&self, state: &mut PlayState, moves: &[Move], lines: usize) -> Result<MoveRanking> {
        let (ranking, position) = (MoveRanking::new(state, moves, lines)?, state.history.position());
        if ranking.lacks_distances()
            && let Some(solved) = self.source.tables_for(&position, Metric::Dtm, state.is_late)
        {
            let own = std::mem::replace(&mut state.tables, SearchTables::of(&solved));
            match MoveRanking::new(state, moves, lines) {
                Ok(better) if better.is_settled() => return Ok(better),
                // Temporary files may be cleared away at any time.
                _ => state.tables = own,
            }
        }
        Ok(ranking)
    }
}

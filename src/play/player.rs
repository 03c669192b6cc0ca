//! Choosing a move, or a whole line: from the tables, from distances that are solved on demand, or by search.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::distance::{DistanceSearch, NEVER};
use super::history::History;
use super::ranking::{Candidate, MoveRanking};
use crate::search::{Brief, Endings, Suggestion};
use crate::{Error, Metric, Move, Position, Result, Searcher, Tablebase, Value, Wdl};

/// How far a drawn line is followed. Match runners take one of a single ply for the end of the game.
const DRAWN_PLIES: usize = 8;

/// Where a player gets the distances that its tables lack. `()` has none.
pub(crate) trait DistanceSource: Sync {
    /// DTM tables of a position and of all that can follow it, if they are ready before it `is_late`. Any
    /// work on them goes on afterwards.
    fn tables_for(&self, position: &Position, is_late: &dyn Fn() -> bool) -> Option<Tablebase>;
}

impl DistanceSource for () {
    fn tables_for(&self, _: &Position, _: &dyn Fn() -> bool) -> Option<Tablebase> {
        None
    }
}

/// It wins as fast as it knows how and never by way of a third occurrence, and otherwise makes it hard for
/// the opponent.
pub(crate) struct Player<'a> {
    /// For what no distances settle. Its tables and its observer are the player's.
    pub(crate) searcher: Searcher<'a>,
    pub(crate) source: &'a dyn DistanceSource,
    /// How long it may wait for distances, or work them out, before it turns to the search.
    pub(crate) patience: Duration,
}

impl Player<'_> {
    /// The best `lines` of some legal moves, the best first. A search shows them to `review` after each depth.
    pub(crate) fn suggest(
        &self,
        history: &History,
        moves: &[Move],
        lines: usize,
        review: impl FnMut(usize, &[Suggestion]) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Suggestion>> {
        let began = Instant::now();
        let is_late = || began.elapsed() >= self.patience || self.searcher.observer.is_cancelled();
        let mut tables = self.tables(&history.position())?;
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        let ranking = self.rank(&mut tables, history, moves, lines, &is_late)?;
        if !ranking.is_settled() {
            return self.search(&mut tables, history, &ranking, &is_late, review);
        }
        let best = ranking.candidates[0].worth;
        let suggest = |leader: &Candidate| {
            let line = self.continuation(tables.clone(), history.clone(), leader, &is_late)?;
            Ok(Suggestion::from_tables(line, leader.known, !leader.is_doubtful && leader.worth == best))
        };
        ranking.leaders().iter().map(suggest).collect()
    }

    /// The moves of both sides up to mate, as far as distances give them; none for a draw. It fails with the
    /// table that is missing, unless a search `may_finish` a line that has only results to go by.
    pub(crate) fn best_line(&self, start: &Position, may_finish: bool) -> Result<Vec<Move>> {
        let began = Instant::now();
        let is_late = || began.elapsed() >= self.patience;
        let (mut tables, mut history, mut line) = (self.tables(start)?, History::new(*start), Vec::new());
        if tables.evaluate(start)?.is_some_and(|known| known.result == Wdl::Draw) {
            return Ok(line);
        }
        loop {
            let position = history.position();
            let moves = Vec::from_iter(position.legal_moves(tables.pieces()));
            if position.is_checkmate() {
                return Ok(line);
            } else if moves.is_empty() || history.times(&position) > 1 {
                return Err(Error::contradiction(&position));
            }
            let ranking = self.rank(&mut tables, &history, &moves, 1, &is_late)?;
            let leader = ranking.candidates[0];
            match leader.worth {
                Some(Value::Draw) if line.is_empty() => return Ok(line),
                Some(Value::Draw) => return Err(Error::contradiction(&position)),
                Some(_) => line.push(leader.played),
                None => {
                    let searches = may_finish && ranking.lacks_distances();
                    let conclusion = searches.then(|| self.searcher.solve(&position)).transpose()?;
                    let rest = conclusion.as_ref().and_then(|conclusion| conclusion.line_to_mate());
                    line.extend(rest.ok_or_else(|| self.lack(start, [position, leader.after]))?);
                    return Ok(line);
                }
            }
            history.push(leader.after);
        }
    }

    fn tables(&self, position: &Position) -> Result<Endings> {
        let tablebase = self.searcher.tablebase;
        tablebase.admit(position).map(|()| Endings::of(tablebase))
    }

    /// The error for the first of two positions that has no distance, which one of them has not.
    fn lack(&self, start: &Position, positions: [Position; 2]) -> Error {
        let usual = self.searcher.tablebase.metric();
        let tables = self.searcher.tablebase.only(if usual == Metric::Wdl { Metric::Dtm } else { usual });
        let error = positions.iter().find_map(|position| tables.judge(position).err());
        error.unwrap_or_else(|| Error::contradiction(&positions[0])).needing(|| tables.selection_of(start))
    }

    /// Ranks by `tables`. If they have only results, solved ones take their place.
    fn rank(
        &self,
        tables: &mut Endings,
        history: &History,
        moves: &[Move],
        lines: usize,
        is_late: &dyn Fn() -> bool,
    ) -> Result<MoveRanking> {
        let ranking = MoveRanking::new(tables, history, moves, lines, is_late)?;
        let solved = ranking.lacks_distances().then(|| self.source.tables_for(&history.position(), is_late));
        let Some(solved) = solved.flatten() else { return Ok(ranking) };
        let mut solved = Endings::of(&solved);
        let better = MoveRanking::new(&mut solved, history, moves, lines, is_late);
        // Temporary files may be cleared away at any time.
        let Some(better) = better.ok().filter(MoveRanking::is_settled) else { return Ok(ranking) };
        *tables = solved;
        Ok(better)
    }

    /// A move and the play after it, as far as that is known to be best, but with a reply if the game goes on.
    fn continuation(
        &self,
        mut tables: Endings,
        mut history: History,
        first: &Candidate,
        is_late: &dyn Fn() -> bool,
    ) -> Result<Vec<Move>> {
        let (mut line, mut after) = (vec![first.played], first.after);
        while !history.is_drawn(&after) && after.has_legal_move() {
            history.push(after);
            let moves = Vec::from_iter(after.legal_moves(tables.pieces()));
            let next = self.rank(&mut tables, &history, &moves, 1, is_late)?.candidates[0];
            let is_long = next.worth == Some(Value::Draw) && line.len() >= DRAWN_PLIES;
            if line.len() > 1 && (is_long || next.worth.is_none() || next.is_doubtful) {
                break;
            }
            line.push(next.played);
            after = next.after;
        }
        Ok(line)
    }

    /// Where the tables leave the leaders open. If they have the result, the search keeps to it.
    fn search(
        &self,
        tables: &mut Endings,
        history: &History,
        ranking: &MoveRanking,
        is_late: &dyn Fn() -> bool,
        mut review: impl FnMut(usize, &[Suggestion]) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Suggestion>> {
        let (all, lines) = (&ranking.candidates, ranking.leaders().len());
        let mut brief = Brief {
            position: history.position(),
            moves: all.iter().map(|each| each.played).collect(),
            preferred: Vec::new(),
            lines,
            stale: history.drawn(),
        };
        let is_unranked_win = |each: &Candidate| each.result() == Some(Wdl::Win) && each.worth.is_none();
        if !all.iter().any(is_unranked_win) && all.iter().any(|each| each.known.is_none()) {
            return self.searcher.suggest(&brief, review);
        }
        let [mut allowed, preferred] = shortlist(tables, history, all, is_late)?;
        // A mate that the search finds may be slow, and to take turns with it could undo the progress.
        if !brief.stale.is_empty() {
            allowed.clone_from(&preferred);
        }
        if lines == 1 {
            brief.moves.clone_from(&allowed);
        }
        brief.preferred = preferred;
        let with_results = |suggestions: &[Suggestion]| {
            let mut suggestions = suggestions.to_vec();
            for suggestion in &mut suggestions {
                let known =
                    all.iter().find(|each| each.played == suggestion.line[0]).and_then(|each| each.known);
                suggestion.known = suggestion.known.or(known);
                // The search may not have seen all moves that can be as good.
                let result = known.map(|known| known.result);
                let mut rivals = all.iter().filter(|each| each.known.is_none() || each.result() >= result);
                suggestion.is_best = rivals.clone().count() == 1
                    || suggestion.is_best && rivals.all(|rival| brief.moves.contains(&rival.played));
            }
            suggestions.sort_by_key(|each| {
                Reverse((allowed.contains(&each.line[0]), each.known.map(|known| known.result)))
            });
            suggestions
        };
        // To the search all wins without a distance look alike, so it would not see which way is forward.
        let to_mate = self.searcher.tablebase.only(Metric::Dtm);
        let searcher = self.searcher.with_tables(&to_mate);
        Ok(with_results(&searcher.suggest(&brief, |depth, found| review(depth, &with_results(found)))?))
    }
}

/// The moves that keep the best result, and those of them to prefer. A winner prefers the fastest way to a
/// capture, a pawn move or mate, and if none is found in time, positions that are new.
fn shortlist(
    tables: &mut Endings,
    history: &History,
    all: &[Candidate],
    is_late: &dyn Fn() -> bool,
) -> Result<[Vec<Move>; 2]> {
    let (position, best) = (history.position(), all.iter().filter_map(Candidate::result).max());
    let moves = Vec::from_iter(all.iter().filter(|each| each.result() == best).map(|each| each.played));
    if best != Some(Wdl::Win) {
        return Ok([moves.clone(), moves]);
    }
    let found =
        DistanceSearch::new(tables, history, Metric::Dtz, position.turn(), is_late)?.run(&moves, 1)?;
    let costs = Vec::from_iter(moves.iter().zip(found).map(|(&played, plies)| {
        (played, (plies.least == NEVER, plies.most, history.times(&position.play(played))))
    }));
    let least = costs.iter().map(|&(_, cost)| cost).min().expect("a move wins");
    let allowed = costs.iter().filter(|(_, cost)| cost.0 == least.0);
    let preferred = costs.iter().filter(|(_, cost)| *cost == least);
    Ok([allowed.map(|&(played, _)| played).collect(), preferred.map(|&(played, _)| played).collect()])
}

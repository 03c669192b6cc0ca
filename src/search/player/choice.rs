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
    /// How long it may wait for distances. Without them it looks for a way forward for half as long again,
    /// before it turns to the search.
    pub(crate) max_wait: Duration,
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
        let is_past = |time| began.elapsed() >= time || self.searcher.observer.is_cancelled();
        let is_late = || is_past(self.max_wait);
        let mut tables = self.tables(&history.position())?;
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        let mut ranking = self.rank(&mut tables, history, moves, lines, &is_late)?;
        ranking.break_ties(&mut tables, history);
        if !ranking.is_settled() {
            return self.search(&mut tables, history, &ranking, &|| is_past(self.max_wait * 3 / 2), review);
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
        let is_late = || began.elapsed() >= self.max_wait;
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
            let mut ranking = self.rank(&mut tables, &history, &moves, 1, is_late)?;
            // Nobody goes wrong in a line, so any longest defence will do. A drawn one should go on.
            if ranking.candidates[0].worth == Some(Value::Draw) {
                ranking.break_ties(&mut tables, &history);
            }
            let next = ranking.candidates[0];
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
        let (all, lines, stale) = (&ranking.candidates, ranking.leaders().len(), history.drawn());
        let is_win = |each: &&Candidate| each.result() == Some(Wdl::Win);
        let has_result = all.iter().filter(is_win).any(|win| win.worth.is_none())
            || all.iter().all(|each| each.known.is_some());
        let [allowed, preferred] = match all.iter().find(is_win).map(|win| win.played) {
            _ if has_result => shortlist(tables, history, all, is_late)?,
            // Only a move without a table can be better than the first of the ranked wins.
            win => {
                let may_lead =
                    |each: &&Candidate| each.known.is_none() || win.is_none_or(|win| win == each.played);
                [all.iter().filter(may_lead).map(|each| each.played).collect(), Vec::new()]
            }
        };
        let moves = if lines == 1 { allowed.clone() } else { all.iter().map(|each| each.played).collect() };
        let brief = Brief { position: history.position(), moves, preferred, lines, stale };
        let completed = |found: &[Suggestion]| {
            let mut found = Vec::from_iter(found.iter().map(|each| complete(each, all, &brief.moves)));
            if has_result {
                found.sort_by_key(|each| {
                    Reverse((allowed.contains(&each.line[0]), each.known.map(|known| known.result)))
                });
            }
            found
        };
        // To the search all wins without a distance look alike, so it would not see which way is forward.
        let to_mate = self.searcher.tablebase.only(Metric::Dtm);
        let searcher = self.searcher.with_tables(if has_result { &to_mate } else { self.searcher.tablebase });
        Ok(completed(&searcher.suggest(&brief, |depth, found| review(depth, &completed(found)))?))
    }
}

/// A suggestion of a search among some moves, with what the tables say of them all.
fn complete(suggestion: &Suggestion, all: &[Candidate], searched: &[Move]) -> Suggestion {
    let played = suggestion.line[0];
    let by_table = all.iter().find(|each| each.played == played).and_then(|each| each.known);
    let known = by_table.filter(|known| known.value().is_some()).or(suggestion.known).or(by_table);
    let is_no_better = |other: &Candidate| {
        let Some((other, known)) = other.known.zip(known) else { return false };
        other.result < known.result || other.value().is_some_and(|value| Some(value) <= known.value())
    };
    let is_beaten = |other: &Candidate| {
        other.played == played
            || is_no_better(other)
            || suggestion.is_best && searched.contains(&other.played)
    };
    Suggestion { known, is_best: all.iter().all(is_beaten), ..suggestion.clone() }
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
    // A mate that the search finds may be a slow one. If that has led to repetitions, only progress counts.
    let is_free = history.drawn().is_empty();
    let allowed = costs.iter().filter(|(_, cost)| is_free || *cost == least);
    let preferred = costs.iter().filter(|(_, cost)| *cost == least);
    Ok([allowed.map(|&(played, _)| played).collect(), preferred.map(|&(played, _)| played).collect()])
}

//! The best moves in a game, each with the line that follows it.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use web_time::Instant;

use super::Player;
use super::distance::NEVER;
use super::history::{History, PlayState};
use super::ranking::{Candidate, MoveRanking};
use super::root::{MoveRequest, Suggestion};
use crate::{Evaluation, Metric, Move, Result, Value, Wdl};

/// How far a drawn line is followed. Match runners take one of a single ply for the end of the game.
const DRAWN_PLIES: usize = 8;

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
        let (is_late, is_later) = (|| is_past(self.max_wait), || is_past(self.max_wait * 3 / 2));
        let mut state = self.start(history.clone(), &is_late)?;
        if moves.is_empty() {
            return Ok(Vec::new());
        }
        let mut ranking = self.rank(&mut state, moves, lines)?;
        break_ties(&mut state, &mut ranking);
        if !ranking.is_settled() {
            return self.search(PlayState { is_late: &is_later, ..state }, &ranking, review);
        }
        let best = ranking.candidates[0].value;
        let suggest = |leader: &Candidate| {
            let line = self.continuation(state.clone(), leader)?;
            let is_best = !leader.is_doubtful && leader.value == best;
            Ok(Suggestion { line, known: leader.known, is_best, ..Suggestion::default() })
        };
        ranking.leaders().iter().map(suggest).collect()
    }

    /// A move and the play after it, as far as that is known to be best, but with a reply if the game goes on.
    fn continuation(&self, mut state: PlayState, first: &Candidate) -> Result<Vec<Move>> {
        let (mut line, mut after) = (vec![first.played], first.after);
        while !state.history.is_drawn(&after) && !after.is_at_limit() && after.has_legal_move() {
            state.history.push(after);
            let moves = Vec::from_iter(after.legal_moves(state.tables.pieces()));
            let mut ranking = self.rank(&mut state, &moves, 1)?;
            // Nobody goes wrong in a line, so any longest defence will do. A drawn one should go on.
            if ranking.candidates[0].value == Some(Value::Draw) {
                break_ties(&mut state, &mut ranking);
            }
            let next = ranking.candidates[0];
            let is_long = next.value == Some(Value::Draw) && line.len() >= DRAWN_PLIES;
            if line.len() > 1 && (is_long || next.value.is_none() || next.is_doubtful) {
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
        mut state: PlayState,
        ranking: &MoveRanking,
        mut review: impl FnMut(usize, &[Suggestion]) -> ControlFlow<()> + Send,
    ) -> Result<Vec<Suggestion>> {
        let (all, lines, drawn) = (&ranking.candidates, ranking.leaders().len(), state.history.drawn());
        let is_win = |each: &&Candidate| each.result() == Some(Wdl::Win);
        let has_result = all.iter().filter(is_win).any(|win| win.value.is_none())
            || all.iter().all(|each| each.known.is_some());
        let [allowed, preferred] = match all.iter().find(is_win).map(|win| win.played) {
            _ if has_result => shortlist(&mut state, all)?,
            // Only a move without a table can be better than the first of the ranked wins.
            win => {
                let may_lead =
                    |each: &&Candidate| each.known.is_none() || win.is_none_or(|win| win == each.played);
                [all.iter().filter(may_lead).map(|each| each.played).collect(), Vec::new()]
            }
        };
        let moves = if lines == 1 { allowed.clone() } else { all.iter().map(|each| each.played).collect() };
        let request = MoveRequest { position: state.history.position(), moves, preferred, lines, drawn };
        let completed = |found: &[Suggestion]| {
            let mut found = Vec::from_iter(found.iter().map(|each| complete(each, all, &request.moves)));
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
        Ok(completed(&searcher.suggest(&request, |depth, found| review(depth, &completed(found)))?))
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
fn shortlist(state: &mut PlayState, all: &[Candidate]) -> Result<[Vec<Move>; 2]> {
    let (position, best) = (state.history.position(), all.iter().filter_map(Candidate::result).max());
    let moves = Vec::from_iter(all.iter().filter(|each| each.result() == best).map(|each| each.played));
    if best != Some(Wdl::Win) {
        return Ok([moves.clone(), moves]);
    }
    let (found, history) = (state.distances(Metric::Dtz, position.turn(), &moves, 1)?, &state.history);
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

/// Orders the equals of the leaders by the problems that they set. After a winning move there are none.
fn break_ties(state: &mut PlayState, ranking: &mut MoveRanking) {
    let rank = |each: &Candidate| (each.value, each.is_doubtful, each.known.and_then(Evaluation::value));
    let mut wanted = ranking.leaders().len();
    for equals in ranking.candidates.chunk_by_mut(|one, other| rank(one) == rank(other)) {
        if wanted > 0 && equals[0].value.is_some_and(|value| value <= Value::Draw) {
            equals.sort_by_cached_key(|each| Reverse(problems(state, each)));
        }
        wanted = wanted.saturating_sub(equals.len());
    }
}

/// How hard a move makes it for the opponent: first by the replies that give the result away, and then by
/// whether the game goes on.
fn problems(PlayState { tables, history, .. }: &mut PlayState, candidate: &Candidate) -> impl Ord + use<> {
    let (after, is_repeated) = (candidate.after, history.is_drawn(&candidate.after));
    let replies = after.children(tables.pieces()).filter(|_| !is_repeated);
    let mistakes = replies.filter(|next| {
        // Any of the moves is as good, so a table that cannot be read only goes uncounted.
        let mut by_table = || tables.evaluate(next).ok().flatten().map(|known| known.result);
        (if history.is_drawn(next) { Some(Wdl::Draw) } else { by_table() }) > candidate.result()
    });
    (mistakes.count(), !is_repeated && after.has_legal_move(), !after.has_insufficient_material())
}

//! The order of a game's moves by what the tables say.

use std::cmp::Reverse;

use super::distance::{DistanceSearch, NEVER, Plies};
use super::history::History;
use crate::search::Endings;
use crate::{Error, Evaluation, Metric, Move, Position, Result, Value, Wdl};

/// A legal move, with what it is worth to the side that makes it, repetitions counted.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) played: Move,
    pub(super) after: Position,
    pub(super) known: Option<Evaluation>,
    /// In the ranking's metric, if the tables give that.
    pub(super) worth: Option<Value>,
    /// Whether a repetition may yet change the worth, since the search for that was cut short.
    pub(super) is_doubtful: bool,
}

impl Candidate {
    pub(super) fn result(&self) -> Option<Wdl> {
        self.known.map(|known| known.result)
    }

    fn set_drawn(&mut self) {
        (self.known, self.worth) = (Some(Wdl::Draw.into()), Some(Value::Draw));
    }
}

/// Some moves of a position, by the most that each can be worth.
pub(super) struct MoveRanking {
    /// What the position's own table says.
    pub(super) own: Option<Evaluation>,
    pub(super) candidates: Vec<Candidate>,
    /// How many of them are wanted.
    lines: usize,
}

impl MoveRanking {
    /// Ranks some legal moves, of which there is at least one. A search for the way round repetitions ends
    /// when it `is_late`.
    pub(super) fn new(
        tables: &mut Endings,
        history: &History,
        moves: &[Move],
        lines: usize,
        is_late: &dyn Fn() -> bool,
    ) -> Result<MoveRanking> {
        let position = history.position();
        let own = tables.evaluate(&position)?;
        let known_after: Vec<Option<Evaluation>> =
            moves.iter().map(|&played| tables.evaluate(&position.play(played))).collect::<Result<_>>()?;
        // All moves up to the next capture or pawn move lead into one table. Going by its metric alone makes
        // progress, where two metrics in turns could lead round in a circle.
        let quiet =
            moves.iter().zip(&known_after).filter(|(played, _)| !Metric::Dtz.ends_with(played.effect()));
        let mut distances = quiet.map(|(_, &known)| known).chain([own]).filter_map(|known| known?.distance);
        let metric = distances.find(|distance| distance.plies > 0).map_or(Metric::Dtm, |found| found.metric);

        let candidate = |(&played, known): (&Move, Option<Evaluation>)| Candidate {
            played,
            after: position.play(played),
            known: known.map(|known| known.for_parent(played.effect())),
            worth: known.and_then(|known| known.worth_in(metric, played.effect())),
            is_doubtful: false,
        };
        let candidates: Vec<Candidate> = moves.iter().zip(known_after).map(candidate).collect();
        let value = own.and_then(|own| own.value_in(metric));
        let is_whole = moves.len() == position.legal_moves(tables.pieces()).count()
            && candidates.iter().all(|candidate| candidate.worth.is_some());
        if is_whole && value.is_some() && value != candidates.iter().filter_map(|each| each.worth).max() {
            return Err(Error::contradiction(&position));
        }

        let mut ranking = MoveRanking { own, lines: lines.min(candidates.len()), candidates };
        ranking.count_repetitions(tables, history, metric, is_late)?;
        let best_of = |result: Wdl| result.after(if result == Wdl::Loss { NEVER } else { 1 });
        let limit = value.or(own.map(|own| best_of(own.result))).unwrap_or(Value::Win(1));
        ranking.candidates.sort_by_key(|candidate| {
            let most = candidate.worth.unwrap_or(candidate.result().map_or(limit, best_of).min(limit));
            // A distance to mate that is not known counts as the longest.
            let to_mate = candidate.known.map(|known| known.value().unwrap_or(known.result.after(NEVER)));
            let is_new = most > Value::Draw && history.times(&candidate.after) == 0;
            Reverse((most, candidate.worth.is_some(), !candidate.is_doubtful, to_mate, is_new))
        });
        Ok(ranking)
    }

    /// The moves that are wanted.
    pub(super) fn leaders(&self) -> &[Candidate] {
        &self.candidates[..self.lines]
    }

    /// Whether the tables rank the leaders above all other moves.
    pub(super) fn is_settled(&self) -> bool {
        self.leaders().iter().all(|leader| leader.worth.is_some())
    }

    /// Whether the position has a table, but that or a leader's has no distances.
    pub(super) fn lacks_distances(&self) -> bool {
        let is_bare = |known: Evaluation| known.distance.is_none() && known.result != Wdl::Draw;
        let is_unranked = |leader: &Candidate| leader.known.is_some() && leader.worth.is_none();
        !self.is_settled()
            && self.own.is_some_and(|own| is_bare(own) || self.leaders().iter().any(is_unranked))
    }

    /// Makes draws of third occurrences, and lengthens the distances whose fastest way leads through one.
    fn count_repetitions(
        &mut self,
        tables: &mut Endings,
        history: &History,
        metric: Metric,
        is_late: &dyn Fn() -> bool,
    ) -> Result<()> {
        if history.drawn().is_empty() {
            return Ok(());
        }
        self.candidates
            .iter_mut()
            .filter(|each| history.is_drawn(&each.after))
            .for_each(Candidate::set_drawn);
        let best = self.candidates.iter().filter_map(|candidate| candidate.worth).max();
        let Some(winner) = best.and_then(|best| best.winner(history.position().turn())) else {
            return Ok(());
        };
        let is_rival = |each: &&mut Candidate| each.worth.map(Wdl::from) == best.map(Wdl::from);
        let rivals: Vec<&mut Candidate> = self.candidates.iter_mut().filter(is_rival).collect();
        let moves = Vec::from_iter(rivals.iter().map(|rival| rival.played));
        let found = DistanceSearch::new(tables, history, metric, winner, is_late)?.run(&moves, self.lines)?;
        for (rival, plies @ Plies { least, .. }) in rivals.into_iter().zip(found) {
            let result = rival.result().expect("a move with a worth has a result");
            let worth = result.after(least.saturating_add(1));
            if least == NEVER {
                rival.set_drawn();
            } else if !plies.is_exact() {
                (rival.known, rival.worth, rival.is_doubtful) = (Some(result.into()), Some(worth), true);
            } else if rival.worth != Some(worth) {
                (rival.known, rival.worth) = (Some(Evaluation::of(metric, worth)), Some(worth));
            }
        }
        Ok(())
    }

    /// Orders the equals of the leaders by the problems that they set. After a winning move there are none.
    pub(super) fn break_ties(&mut self, tables: &mut Endings, history: &History) {
        let standing =
            |each: &Candidate| (each.worth, each.is_doubtful, each.known.and_then(Evaluation::value));
        let mut wanted = self.lines;
        for equals in self.candidates.chunk_by_mut(|one, other| standing(one) == standing(other)) {
            if wanted > 0 && equals[0].worth.is_some_and(|worth| worth <= Value::Draw) {
                equals.sort_by_cached_key(|each| Reverse(problems(tables, history, each)));
            }
            wanted = wanted.saturating_sub(equals.len());
        }
    }
}

/// How hard a move makes it for the opponent: first by the replies that give the result away, and then by
/// whether the game goes on.
fn problems(tables: &mut Endings, history: &History, candidate: &Candidate) -> impl Ord + use<> {
    let (after, is_repeated) = (candidate.after, history.is_drawn(&candidate.after));
    let replies = after.legal_moves(tables.pieces()).filter(|_| !is_repeated);
    let mistakes = replies.map(|reply| after.play(reply)).filter(|next| {
        // Any of the moves is as good, so a table that cannot be read only goes uncounted.
        let mut by_table = || tables.evaluate(next).ok().flatten().map(|known| known.result);
        (if history.is_drawn(next) { Some(Wdl::Draw) } else { by_table() }) > candidate.result()
    });
    (mistakes.count(), !is_repeated && after.has_legal_move(), !after.has_insufficient_material())
}

//! The order of a game's moves by what the tables say.

use std::cmp::Reverse;

use super::distance::{NEVER, Plies};
use super::history::PlayState;
use crate::{Category, Error, Evaluation, Metric, Move, Position, Result, Value, Wdl};

/// A legal move, with what it is worth to the side that makes it, repetitions counted.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) played: Move,
    pub(super) after: Position,
    pub(super) known: Option<Evaluation>,
    /// In the ranking's metric, if the tables give that.
    pub(super) value: Option<Value>,
    /// Whether a repetition may yet change the value, since the search for that was cut short.
    pub(super) is_doubtful: bool,
}

impl Candidate {
    pub(super) fn result(&self) -> Option<Wdl> {
        self.known.map(|known| known.result)
    }

    /// Whether the limit on moves may come before the end that is known, if it is played in this position.
    fn may_be_late(&self, position: &Position) -> bool {
        let category = self.known.map(|known| Category::of_move(position, self.played, known));
        category.is_some_and(|category| category.is_open() || category.is_drawn_by_limit())
    }

    fn set_drawn(&mut self) {
        (self.known, self.value) = (Some(Wdl::Draw.into()), Some(Value::Draw));
    }
}

/// Some moves of a position, by the most that each can be worth.
pub(super) struct MoveRanking {
    /// What the position's own table says.
    own: Option<Evaluation>,
    pub(super) candidates: Vec<Candidate>,
    /// How many of them are wanted.
    lines: usize,
}

impl MoveRanking {
    /// Ranks some legal moves, of which there is at least one.
    pub(super) fn new(state: &mut PlayState, moves: &[Move], lines: usize) -> Result<MoveRanking> {
        let (position, tables) = (state.history.position(), &mut state.tables);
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
            known: known.map(|known| known.for_parent(played.effect(), position.rules())),
            value: known.and_then(|known| known.move_value_in(metric, played.effect(), position.rules())),
            is_doubtful: false,
        };
        let candidates: Vec<Candidate> = moves.iter().zip(known_after).map(candidate).collect();
        let value = own.and_then(|own| own.value_in(metric));
        let is_whole = moves.len() == position.legal_moves(tables.pieces()).count()
            && candidates.iter().all(|candidate| candidate.value.is_some());
        if is_whole && value.is_some() && value != candidates.iter().filter_map(|each| each.value).max() {
            return Err(Error::contradiction(&position));
        }

        let mut ranking = MoveRanking { own, lines: lines.min(candidates.len()), candidates };
        ranking.count_repetitions(state, metric)?;
        let best_of = |result: Wdl| result.after(if result == Wdl::Loss { NEVER } else { 1 });
        let limit = value.or(own.map(|own| best_of(own.result))).unwrap_or(Value::Win(1));
        ranking.candidates.sort_by_key(|candidate| {
            let most = candidate.value.unwrap_or(candidate.result().map_or(limit, best_of).min(limit));
            // A distance to mate that is not known counts as the longest.
            let to_mate = candidate.known.map(|known| known.value().unwrap_or(known.result.after(NEVER)));
            let is_new = most > Value::Draw && state.history.times(&candidate.after) == 0;
            let suits_limit = candidate.may_be_late(&position) == (most < Value::Draw);
            Reverse((
                Wdl::from(most),
                suits_limit,
                most,
                candidate.value.is_some(),
                !candidate.is_doubtful,
                to_mate,
                is_new,
            ))
        });
        Ok(ranking)
    }

    /// The moves that are wanted.
    pub(super) fn leaders(&self) -> &[Candidate] {
        &self.candidates[..self.lines]
    }

    /// Whether the tables rank the leaders above all other moves.
    pub(super) fn is_settled(&self) -> bool {
        self.leaders().iter().all(|leader| leader.value.is_some())
    }

    /// Whether the position has a table, but that or a leader's has no distances.
    pub(super) fn lacks_distances(&self) -> bool {
        let lacks_distance = |known: Evaluation| known.distance.is_none() && known.result != Wdl::Draw;
        let is_unranked = |leader: &Candidate| leader.known.is_some() && leader.value.is_none();
        !self.is_settled()
            && self.own.is_some_and(|own| lacks_distance(own) || self.leaders().iter().any(is_unranked))
    }

    /// Whether the limit on moves may decide the game, and the ranking does not tell.
    pub(super) fn needs_dtz(&self, position: &Position) -> bool {
        let category = |each: &Candidate| Some(Category::of_move(position, each.played, each.known?));
        let mut rivals = self.candidates.iter().filter(|each| each.result() == self.candidates[0].result());
        category(&self.candidates[0]) != Some(Category::Win)
            && rivals.any(|each| category(each).is_some_and(Category::is_open))
    }

    /// Where the limit is near, leads with a winning move that gets to a capture, a pawn move or mate in time.
    pub(super) fn hurry(&mut self, state: &mut PlayState) -> Result<()> {
        /// A search finds no way forward that is longer.
        const NEAR: u16 = 20;
        let position = state.history.position();
        let left = position.rules().limit().map_or(NEVER, |limit| limit.saturating_sub(position.clock()));
        let wins = self.candidates.iter().take_while(|each| each.result() == Some(Wdl::Win));
        let moves = Vec::from_iter(wins.map(|each| each.played));
        if left <= NEAR && !moves.is_empty() {
            let found = state.distances(Metric::Dtz, position.turn(), &moves, 1)?;
            let in_time = (0..moves.len()).filter(|&place| found[place].most < left);
            if let Some(fastest) = in_time.min_by_key(|&place| found[place].most) {
                self.candidates[..=fastest].rotate_right(1);
            }
        }
        Ok(())
    }

    /// Makes draws of third occurrences, and lengthens the distances whose fastest way leads through one.
    fn count_repetitions(&mut self, state: &mut PlayState, metric: Metric) -> Result<()> {
        let history = &state.history;
        if history.drawn().is_empty() {
            return Ok(());
        }
        let repeating = self.candidates.iter_mut().filter(|each| history.is_drawn(&each.after));
        repeating.for_each(Candidate::set_drawn);
        let best = self.candidates.iter().filter_map(|candidate| candidate.value).max();
        let Some(winner) = best.and_then(|best| best.winner(history.position().turn())) else {
            return Ok(());
        };
        let is_rival = |each: &&mut Candidate| each.value.map(Wdl::from) == best.map(Wdl::from);
        let rivals: Vec<&mut Candidate> = self.candidates.iter_mut().filter(is_rival).collect();
        let moves = Vec::from_iter(rivals.iter().map(|rival| rival.played));
        let found = state.distances(metric, winner, &moves, self.lines)?;
        for (rival, Plies { least, most }) in rivals.into_iter().zip(found) {
            let result = rival.result().expect("a move with a value has a result");
            let value = result.after(least.saturating_add(1));
            if least == NEVER {
                rival.set_drawn();
            } else if least < most {
                (rival.known, rival.value, rival.is_doubtful) = (Some(result.into()), Some(value), true);
            } else if rival.value != Some(value) {
                (rival.known, rival.value) = (Some(Evaluation::of(metric, value)), Some(value));
            }
        }
        Ok(())
    }
}

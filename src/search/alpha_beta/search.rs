//! Principal variation search. Guesses steer and prune it, and what it proves goes into the transposition table.

use rustc_hash::FxHashSet;

use super::heuristic::estimate;
use super::key::Key;
use super::ordering::{MoveOrder, OrderedMove};
use super::proved::Proved;
use super::score::{Score, Window};
use super::tables::SearchTables;
use super::timer::{Halt, Halting, Timer};
use super::transposition::{Guess, Transposition, TranspositionTable};
use crate::{Color, Move, Pieces, Position, Value};

/// The depth that a move uses up. A nearly forced move uses less, and a late one in the order more.
pub(crate) const PLY: i16 = 4;
/// The stack has room for a search of this depth.
pub(crate) const MOST_DEPTH: i16 = 100 * PLY;
/// How many plies of captures and checks are followed past the depth.
const QUIESCENCE_PLIES: u8 = 6;
/// A thread looks at the clock once in this many positions.
const POSITIONS_A_POLL: u64 = 512;

/// The result of searching a position, or a move.
#[derive(Clone, Copy)]
pub(crate) struct NodeResult {
    pub(crate) score: Score,
    pub(crate) proved: Proved,
}

impl NodeResult {
    /// Below that of any move.
    const WORST: NodeResult = NodeResult { score: Score::NOTHING, proved: Proved::exactly(Value::Loss(0)) };

    fn for_parent(self) -> NodeResult {
        NodeResult { score: self.score.for_parent(), proved: self.proved.for_parent() }
    }

    fn or(self, other: NodeResult) -> NodeResult {
        NodeResult { score: self.score.max(other.score), proved: self.proved.or(other.proved) }
    }
}

/// One thread's search.
pub(crate) struct SearchThread<'a> {
    pub(crate) pieces: Pieces,
    /// The side for which a draw is as good as a win, if there is one.
    pub(crate) defender: Option<Color>,
    pub(crate) visited: u64,
    pub(crate) tables: SearchTables,
    pub(crate) order: MoveOrder,
    pub(crate) hash: &'a TranspositionTable,
    timer: &'a Timer<'a>,
    /// The positions that lead to the current one.
    pub(crate) path: Vec<Key>,
    /// The positions that end the game in a draw by repetition.
    pub(crate) drawn: FxHashSet<Position>,
}

impl<'a> SearchThread<'a> {
    pub(super) fn new(tables: SearchTables, hash: &'a TranspositionTable, timer: &'a Timer, id: u64) -> Self {
        let (pieces, order) = (tables.pieces(), MoveOrder::new(tables.pieces(), id));
        let (path, drawn) = Default::default();
        SearchThread { pieces, defender: None, visited: 0, tables, order, hash, timer, path, drawn }
    }

    /// Counts a position as visited, and tells whether to go on.
    pub(crate) fn visit(&mut self) -> Halting<()> {
        self.visited += 1;
        match self.visited % POSITIONS_A_POLL {
            _ if self.timer.is_answered() => Err(Halt::Over),
            0 => self.timer.count(POSITIONS_A_POLL),
            _ => Ok(()),
        }
    }

    /// What the transposition table, the material and the tables say of a position.
    pub(super) fn probe(&mut self, position: &Position, key: Key) -> Halting<Transposition> {
        if self.drawn.contains(position) {
            return Ok(Transposition::of(Proved::exactly(Value::Draw)));
        }
        let mut entry = self.hash.get(key);
        entry.proved = entry.proved.and(SearchTables::by_material(position));
        if !entry.proved.is_exact()
            && let Some(proved) = self.tables.by_table(position)?
        {
            entry.proved = self.hash.add(key, Transposition::of(proved));
        }
        Ok(entry)
    }

    /// The proved part of that.
    pub(crate) fn proved(&mut self, position: &Position) -> Halting<Proved> {
        Ok(self.probe(position, Key::of(position))?.proved)
    }

    pub(crate) fn search(&mut self, position: &Position, depth: i16, window: Window) -> Halting<NodeResult> {
        if depth <= 0 {
            return self.quiescence(position, QUIESCENCE_PLIES, window);
        }
        self.visit()?;
        let (key, visited) = (Key::of(position), self.visited);
        let entry = self.probe(position, key)?;
        if let Some(score) = self.cutoff(position, key, &entry, depth, window) {
            return Ok(self.clamped(position, score, entry.proved));
        }
        self.path.push(key);
        let outcome = self.search_moves(position, entry.best, depth, window);
        self.path.pop();
        let (NodeResult { score, proved }, best) = outcome?;
        let guess = Some(Guess { score, bound: window.place_of(score), depth, defender: self.defender });
        let effort = (self.visited - visited + 1).ilog2() as u8;
        let proved =
            self.hash.add(key, Transposition { proved: proved.and(entry.proved), guess, best, effort });
        Ok(self.clamped(position, score, proved))
    }

    /// Searches the position after a move, and gives the outcome for the side that has made it.
    pub(crate) fn search_after(
        &mut self,
        after: &Position,
        depth: i16,
        window: Window,
    ) -> Halting<NodeResult> {
        self.search(after, depth, window.for_child()).map(NodeResult::for_parent)
    }

    /// A score that makes a search of the moves needless.
    fn cutoff(
        &self,
        position: &Position,
        key: Key,
        entry: &Transposition,
        depth: i16,
        window: Window,
    ) -> Option<Score> {
        let [least, most] = self.limits(position, entry.proved);
        if least >= window.beta.min(most) || most <= window.alpha {
            return Some(if most <= window.alpha { most } else { least });
        } else if self.path.contains(&key) {
            // Only a guess: either side may have had something better than to repeat.
            return Some(Score::DRAW);
        }
        let guess = entry.guess.filter(|guess| guess.depth >= depth && guess.defender == self.defender)?;
        (guess.bound.is_eq() || guess.bound == window.place_of(guess.score)).then_some(guess.score)
    }

    /// The outcome of a position's moves, and the best one if any is above `window.alpha`.
    fn search_moves(
        &mut self,
        position: &Position,
        hash_move: Option<Move>,
        depth: i16,
        mut window: Window,
    ) -> Halting<(NodeResult, Option<Move>)> {
        let moves = match self.order.all(position, hash_move) {
            Err(mate) => return Ok((self.certain(position, Proved::exactly(Value::Win(1))), Some(mate))),
            Ok(moves) if moves.is_empty() => {
                return Ok((self.certain(position, Proved::at_the_end(position)), None));
            }
            Ok(moves) => moves,
        };
        let depth = depth - PLY.min(1 + moves.len().next_power_of_two().ilog2() as i16);
        let (mut all, mut best) = (NodeResult::WORST, None);
        for (place, &OrderedMove { played, is_forcing, .. }) in moves.iter().enumerate() {
            let (after, alpha) = (position.play(played), window.alpha);
            let reduction = if is_forcing || place == 0 { 0 } else { PLY / 2 * place.ilog2() as i16 };
            let first_window = if place == 0 { window } else { Window::above(alpha) };
            let mut tried = self.search_after(&after, depth - reduction, first_window)?;
            if place > 0 && tried.score > alpha && (reduction > 0 || tried.score < window.beta) {
                tried = self.search_after(&after, depth, window)?;
            }
            all = all.or(tried);
            if tried.score > alpha {
                (window.alpha, best) = (tried.score, Some(played));
            }
            if tried.score >= window.beta {
                self.order.reward(position, &moves[..=place]);
                if place + 1 < moves.len() {
                    all.proved = all.proved.or(Proved::NOT_MATING);
                }
                break;
            }
        }
        Ok((NodeResult { proved: all.proved.and(Proved::NOT_MATING), ..all }, best))
    }

    /// Plays on until no capture gains anything, and no king is in check.
    fn quiescence(&mut self, position: &Position, plies: u8, window: Window) -> Halting<NodeResult> {
        self.visit()?;
        if !position.has_legal_move() || self.drawn.contains(position) {
            return Ok(self.certain(position, self.within_one_ply(position)));
        }
        let by_material = SearchTables::by_material(position);
        if let Some(proved) = self.tables.by_table(position)? {
            return Ok(self.certain(position, proved));
        }
        let must_move = plies > 0 && position.is_check();
        let stand_pat = || NodeResult { score: estimate(position, self.defender), proved: Proved::NOT_MATED };
        let mut all = if must_move { NodeResult::WORST } else { stand_pat() };
        let moves = match must_move {
            true => self.order.all(position, None),
            false if plies > 0 && all.score < window.beta => Ok(self.order.conversions(position)),
            false => Ok(Default::default()),
        };
        let Ok(moves) = moves else { return Ok(self.certain(position, Proved::exactly(Value::Win(1)))) };
        for OrderedMove { played, .. } in moves {
            if all.score >= window.beta {
                all.proved = all.proved.or(Proved::NOT_MATED);
                break;
            }
            let window = Window { alpha: window.alpha.max(all.score), ..window };
            let found = self.quiescence(&position.play(played), plies - 1, window.for_child())?;
            all = all.or(found.for_parent());
        }
        Ok(self.clamped(position, all.score, all.proved.and(by_material)))
    }

    fn certain(&self, position: &Position, proved: Proved) -> NodeResult {
        self.clamped(position, Score::DRAW, proved)
    }

    /// Brings a score within what is proved.
    fn clamped(&self, position: &Position, score: Score, proved: Proved) -> NodeResult {
        let [least, most] = self.limits(position, proved);
        NodeResult { score: score.max(least).min(most), proved }
    }

    /// The least and the most that a position can score. To a defender a draw is as good as a win.
    fn limits(&self, position: &Position, proved: Proved) -> [Score; 2] {
        [proved.least(), proved.most()].map(|limit| match self.defender.map(|side| side == position.turn()) {
            Some(true) if limit >= Score::DRAW => Score::SAFE,
            Some(false) if limit <= Score::DRAW => Score::SAFE.for_parent(),
            _ => limit,
        })
    }
}

//! Alpha-beta search. Guesses steer it and cut it short, and what it proves on the way is noted.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::heuristic::estimate;
use super::key::Key;
use super::ordering::{MoveOrder, Try};
use super::proved::Proved;
use super::score::Worth;
use super::tables::Endings;
use super::timer::{Halt, Halting, Timer};
use super::transposition::{Guess, Note, Notes};
use crate::{Color, Move, Pieces, Position, Value};

/// The depth that a move takes. One that is nearly forced takes less, and one that promises little more.
pub(crate) const PLY: i16 = 4;
/// The stack has room for a search of this depth.
pub(crate) const DEEPEST: i16 = 100 * PLY;
/// How many plies of captures and checks are followed past the depth.
const SETTLING_PLIES: u8 = 6;
/// A thread looks at the clock once in this many positions.
const POSITIONS_A_LOOK: u64 = 512;

/// The range within which a search must tell worths apart: above `alpha`, and below `beta`.
#[derive(Clone, Copy)]
pub(crate) struct Aim {
    pub(crate) alpha: Worth,
    pub(crate) beta: Worth,
}

impl Aim {
    /// Only whether a position is worth more than this.
    pub(crate) fn above(alpha: Worth) -> Aim {
        Aim { alpha, beta: alpha + 1 }
    }

    /// Any win will do.
    pub(crate) fn at_a_result() -> Aim {
        Aim { alpha: Worth::WON.for_child(), beta: Worth::WON }
    }

    /// Whether a worth falls short of the range, within it, or past it.
    fn place_of(self, worth: Worth) -> Ordering {
        (worth >= self.beta).cmp(&(worth <= self.alpha))
    }

    fn for_child(self) -> Aim {
        Aim { alpha: self.beta.for_child(), beta: self.alpha.for_child() }
    }
}

/// What a search has made of a position, or of a move.
#[derive(Clone, Copy)]
pub(crate) struct Appraisal {
    pub(crate) worth: Worth,
    pub(crate) proved: Proved,
}

impl Appraisal {
    /// Of a choice of no moves yet.
    const WORST: Appraisal = Appraisal { worth: Worth::NOTHING, proved: Proved::exactly(Value::Loss(0)) };

    fn for_parent(self) -> Appraisal {
        Appraisal { worth: self.worth.for_parent(), proved: self.proved.for_parent() }
    }

    fn or(self, other: Appraisal) -> Appraisal {
        Appraisal { worth: self.worth.max(other.worth), proved: self.proved.or(other.proved) }
    }
}

/// One thread's search.
pub(crate) struct Lookahead<'a> {
    pub(crate) pieces: Pieces,
    /// The side that is content with any way not to lose, if either is.
    pub(crate) defender: Option<Color>,
    pub(crate) visited: u64,
    pub(crate) endings: Endings,
    pub(crate) order: MoveOrder,
    pub(crate) notes: &'a Notes,
    timer: &'a Timer<'a>,
    /// The positions that lead to the current one.
    pub(crate) path: Vec<Key>,
    /// Those that end the game in a draw, by repetition.
    pub(crate) drawn: FxHashSet<Position>,
}

impl<'a> Lookahead<'a> {
    pub(crate) fn new(
        pieces: Pieces,
        endings: Endings,
        notes: &'a Notes,
        timer: &'a Timer<'a>,
        thread: usize,
    ) -> Self {
        let order = MoveOrder::new(pieces, thread);
        let (path, drawn) = Default::default();
        Lookahead { pieces, defender: None, visited: 0, endings, order, notes, timer, path, drawn }
    }

    /// Counts a position as visited, and tells whether to go on.
    pub(crate) fn visit(&mut self) -> Halting<()> {
        self.visited += 1;
        match self.visited % POSITIONS_A_LOOK {
            _ if self.timer.is_overtaken() => Err(Halt::Over),
            0 => self.timer.count(POSITIONS_A_LOOK),
            _ => Ok(()),
        }
    }

    /// What the notes and the tables have of a position.
    pub(crate) fn recall(&mut self, position: &Position, key: Key) -> Halting<Note> {
        if self.drawn.contains(position) {
            return Ok(Note { proved: Proved::exactly(Value::Draw), ..Note::BLANK });
        }
        let mut note = self.notes.get(key);
        note.proved = note.proved.and(Endings::by_material(position));
        if !note.proved.is_exact()
            && let Some(proved) = self.endings.by_table(position)?
        {
            note.proved = self.notes.add(key, Note { proved, ..Note::BLANK });
        }
        Ok(note)
    }

    pub(crate) fn search(&mut self, position: &Position, depth: i16, aim: Aim) -> Halting<Appraisal> {
        if depth <= 0 {
            return self.settle(position, SETTLING_PLIES, aim);
        }
        self.visit()?;
        let (key, visited) = (Key::of(position), self.visited);
        let note = self.recall(position, key)?;
        if let Some(worth) = self.foregone(position, key, &note, depth, aim) {
            return Ok(self.appraisal(position, worth, note.proved));
        }
        self.path.push(key);
        let outcome = self.search_moves(position, note.best, depth, aim);
        self.path.pop();
        let (Appraisal { worth, proved }, best) = outcome?;
        let guess = Some(Guess { worth, leeway: aim.place_of(worth), depth, defender: self.defender });
        let effort = (self.visited - visited + 1).ilog2() as u8;
        let proved = self.notes.add(key, Note { proved: proved.and(note.proved), guess, best, effort });
        Ok(self.appraisal(position, worth, proved))
    }

    /// Searches the position after a move, and gives the outcome for the side that has made it.
    pub(crate) fn search_after(&mut self, after: &Position, depth: i16, aim: Aim) -> Halting<Appraisal> {
        self.search(after, depth, aim.for_child()).map(Appraisal::for_parent)
    }

    /// A worth that makes a search of the moves needless.
    fn foregone(&self, position: &Position, key: Key, note: &Note, depth: i16, aim: Aim) -> Option<Worth> {
        let [least, most] = self.limits(position, note.proved);
        if least >= aim.beta.min(most) || most <= aim.alpha {
            return Some(if most <= aim.alpha { most } else { least });
        } else if self.path.contains(&key) {
            // Only a guess: either side may have had something better than to repeat.
            return Some(Worth::DRAW);
        }
        let guess = note.guess.filter(|guess| guess.depth >= depth && guess.defender == self.defender)?;
        (guess.leeway.is_eq() || guess.leeway == aim.place_of(guess.worth)).then_some(guess.worth)
    }

    /// The outcome of a position's moves, and the best one if any is above `aim.alpha`.
    fn search_moves(
        &mut self,
        position: &Position,
        noted: Option<Move>,
        depth: i16,
        mut aim: Aim,
    ) -> Halting<(Appraisal, Option<Move>)> {
        let tries = match self.order.all(position, noted) {
            Err(mate) => return Ok((self.certain(position, Proved::exactly(Value::Win(1))), Some(mate))),
            Ok(tries) if tries.is_empty() => {
                return Ok((self.certain(position, Proved::at_the_end(position)), None));
            }
            Ok(tries) => tries,
        };
        let depth = depth - PLY.min(1 + tries.len().next_power_of_two().ilog2() as i16);
        let (mut all, mut best) = (Appraisal::WORST, None);
        for (place, &Try { played, is_forcing, .. }) in tries.iter().enumerate() {
            let (after, alpha) = (position.play(played), aim.alpha);
            let reduction = if is_forcing || place == 0 { 0 } else { PLY / 2 * place.ilog2() as i16 };
            let mut tried = self.search_after(
                &after,
                depth - reduction,
                if place == 0 { aim } else { Aim::above(alpha) },
            )?;
            if place > 0 && tried.worth > alpha && (reduction > 0 || tried.worth < aim.beta) {
                tried = self.search_after(&after, depth, aim)?;
            }
            all = all.or(tried);
            if tried.worth > alpha {
                (aim.alpha, best) = (tried.worth, Some(played));
            }
            if tried.worth >= aim.beta {
                self.order.reward(position, &tries[..=place]);
                all.proved =
                    if place + 1 < tries.len() { all.proved.or(Proved::NOT_MATING) } else { all.proved };
                break;
            }
        }
        Ok((Appraisal { proved: all.proved.and(Proved::NOT_MATING), ..all }, best))
    }

    /// Plays on until no capture is worth making, and no king is in check.
    fn settle(&mut self, position: &Position, plies: u8, aim: Aim) -> Halting<Appraisal> {
        self.visit()?;
        if !position.has_legal_move() || self.drawn.contains(position) {
            return Ok(self.certain(position, self.at_a_glance(position)));
        }
        let by_material = Endings::by_material(position);
        if let Some(proved) = self.endings.by_table(position)? {
            return Ok(self.certain(position, proved));
        }
        let must_move = plies > 0 && position.is_check();
        let standing = || Appraisal { worth: estimate(position, self.defender), proved: Proved::NOT_MATED };
        let mut all = if must_move { Appraisal::WORST } else { standing() };
        let tries = match must_move {
            true => self.order.all(position, None),
            false if plies > 0 && all.worth < aim.beta => Ok(self.order.conversions(position)),
            false => Ok(Default::default()),
        };
        let Ok(tries) = tries else { return Ok(self.certain(position, Proved::exactly(Value::Win(1)))) };
        for Try { played, .. } in tries {
            if all.worth >= aim.beta {
                all.proved = all.proved.or(Proved::NOT_MATED);
                break;
            }
            let aim = Aim { alpha: aim.alpha.max(all.worth), ..aim };
            all = all.or(self.settle(&position.play(played), plies - 1, aim.for_child())?.for_parent());
        }
        Ok(self.appraisal(position, all.worth, all.proved.and(by_material)))
    }

    fn certain(&self, position: &Position, proved: Proved) -> Appraisal {
        self.appraisal(position, Worth::DRAW, proved)
    }

    /// Brings a worth within what is proved.
    fn appraisal(&self, position: &Position, worth: Worth, proved: Proved) -> Appraisal {
        let [least, most] = self.limits(position, proved);
        Appraisal { worth: worth.max(least).min(most), proved }
    }

    /// The least and the most that a position can be worth. To a defender a draw is as good as a win.
    fn limits(&self, position: &Position, proved: Proved) -> [Worth; 2] {
        [proved.least(), proved.most()].map(|limit| match self.defender.map(|side| side == position.turn()) {
            Some(true) if limit >= Worth::DRAW => Worth::SAFE,
            Some(false) if limit <= Worth::DRAW => Worth::SAFE.for_parent(),
            _ => limit,
        })
    }
}

//! The search of one position: first for its result, and then for its distance to mate.

use super::defence::Defence;
use crate::search::alpha_beta::{Halting, Key, MOST_DEPTH, PLY, Proved, Score, SearchThreads, Window};
use crate::{Color, Position};

/// A position that seems within this many centipawns of level is likely a draw, and the defences then
/// get this many times the work of the alpha-beta search.
const LEVEL: i16 = 200;
const SHARE_WHEN_LEVEL: u64 = 6;

/// What is proved of a position so far, with the threads and the defences that prove more.
pub(crate) struct Proof<'a> {
    pub(crate) threads: SearchThreads<'a>,
    pub(crate) position: Position,
    pub(crate) proved: Proved,
    /// By the defender's colour.
    pub(crate) defences: [Defence; 2],
}

impl<'a> Proof<'a> {
    /// Each defence may take this many bytes.
    pub(crate) fn new(threads: SearchThreads<'a>, position: Position, bytes: u64) -> Proof<'a> {
        let defences = Color::BOTH.map(|defender| Defence::new(position, defender, bytes));
        Proof { threads, position, proved: Proved::NOTHING, defences }
    }

    /// Whether one side is proved not to lose.
    pub(crate) fn is_safe(&self, color: Color) -> bool {
        self.proved.is_safe(color == self.position.turn())
    }

    /// Looks ever deeper for a mate, and in between works on the defence of the side that seems worse off.
    pub(crate) fn find_result(&mut self) -> Halting<()> {
        let (position, mut depth) = (self.position, 0);
        while self.proved.bound().is_none() {
            depth = MOST_DEPTH.min(depth + PLY);
            self.threads.timer.stage(format!("depth {}:", depth / PLY));
            let before = self.threads.visited();
            let found =
                self.threads.race(None, |thread| thread.search(&position, depth, Window::any_win()))?;
            let (visited, is_level) = (self.threads.visited(), found.score.centipawns().abs() < LEVEL);
            let share = (visited - before) * if is_level { SHARE_WHEN_LEVEL } else { 1 };
            self.learn(found.proved);
            // In a small ending the search soon runs out of new positions.
            self.threads.timer.with_budget(share.max(visited / 4), || self.find_defences(found.score))?;
        }
        Ok(())
    }

    /// Works on the defence of the side that is worse off if the position has this score, and once that
    /// holds on the other side's.
    pub(crate) fn find_defences(&mut self, score: Score) -> Halting<()> {
        let worse = if score < Score::DRAW { self.position.turn() } else { !self.position.turn() };
        self.defend(worse)?;
        if self.is_safe(worse) { self.defend(!worse) } else { Ok(()) }
    }

    /// Rules out ever longer mates, until the shortest is known.
    pub(crate) fn find_distance(&mut self) -> Halting<()> {
        while !self.proved.is_exact() {
            let (position, target) = (self.position, self.proved.nearest_mate());
            self.threads.timer.stage("shorter mates:".into());
            self.learn(self.threads.race(None, |thread| thread.prove_mate(&position, target))?);
        }
        Ok(())
    }

    fn defend(&mut self, defender: Color) -> Halting<()> {
        if self.is_safe(defender) || self.proved.bound().is_some() {
            return Ok(());
        }
        let defence = &mut self.defences[defender as usize];
        defence.grow(&self.threads)?;
        let proved = match defence.holds(&self.position) {
            true if defender == self.position.turn() => Proved::NOT_LOST,
            true => Proved::NOT_WON,
            false => self.threads.main().hash.get(Key::of(&self.position)).proved,
        };
        self.learn(proved);
        Ok(())
    }

    pub(crate) fn learn(&mut self, proved: Proved) {
        self.proved = self.proved.and(proved);
    }
}

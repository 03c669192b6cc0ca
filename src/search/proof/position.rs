//! The search of one position: first for its result, and then for its distance to mate.

use super::defence::Defence;
use crate::search::alpha_beta::key::Key;
use crate::search::alpha_beta::proved::Proved;
use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{Aim, DEEPEST, PLY};
use crate::search::alpha_beta::threads::Team;
use crate::search::alpha_beta::timer::Halting;
use crate::{Color, Position};

/// A position that seems within this many centipawns of level is likely a draw, and the defences then
/// get this many times the work of the lookahead.
const LEVEL: i16 = 200;
const SHARE_WHEN_LEVEL: u64 = 6;

pub(crate) struct Inquiry<'a> {
    pub(crate) team: Team<'a>,
    pub(crate) position: Position,
    pub(crate) proved: Proved,
    /// By the defender's colour.
    pub(crate) defences: [Defence; 2],
}

impl<'a> Inquiry<'a> {
    /// Each defence may take this many bytes.
    pub(crate) fn new(team: Team<'a>, position: Position, bytes: u64) -> Inquiry<'a> {
        let defences = Color::BOTH.map(|defender| Defence::new(position, defender, bytes));
        Inquiry { team, position, proved: Proved::NOTHING, defences }
    }

    /// Whether one side is proved not to lose.
    pub(crate) fn is_safe(&self, color: Color) -> bool {
        self.proved.is_safe(color == self.position.turn())
    }

    /// Looks ever deeper for a mate, and in between works on the defence of the side that seems worse off.
    pub(crate) fn find_result(&mut self) -> Halting<()> {
        let (position, mut depth) = (self.position, 0);
        while self.proved.bound().is_none() {
            depth = DEEPEST.min(depth + PLY);
            self.team.timer.stage(format!("depth {}:", depth / PLY));
            let before = self.team.visited();
            let found =
                self.team.race(None, |lookahead| lookahead.search(&position, depth, Aim::at_a_result()))?;
            let (visited, is_level) = (self.team.visited(), found.worth.centipawns().abs() < LEVEL);
            let share = (visited - before) * if is_level { SHARE_WHEN_LEVEL } else { 1 };
            self.learn(found.proved);
            // In a small ending the lookahead soon runs out of new positions.
            self.team.timer.give_a_turn(share.max(visited / 4), || self.find_defences(found.worth))?;
        }
        Ok(())
    }

    /// Works on the defence of the side that is worse off if the position has this worth, and once that
    /// holds on the other side's.
    pub(crate) fn find_defences(&mut self, worth: Worth) -> Halting<()> {
        let worse = if worth < Worth::DRAW { self.position.turn() } else { !self.position.turn() };
        self.defend(worse)?;
        if self.is_safe(worse) { self.defend(!worse) } else { Ok(()) }
    }

    /// Rules out ever longer mates, until the shortest is known.
    pub(crate) fn find_distance(&mut self) -> Halting<()> {
        while !self.proved.is_exact() {
            let (position, target) = (self.position, self.proved.nearest_mate());
            self.team.timer.stage("shorter mates:".into());
            self.learn(self.team.race(None, |lookahead| lookahead.decide(&position, target))?);
        }
        Ok(())
    }

    fn defend(&mut self, defender: Color) -> Halting<()> {
        if self.is_safe(defender) || self.proved.bound().is_some() {
            return Ok(());
        }
        let defence = &mut self.defences[defender as usize];
        defence.grow(&self.team)?;
        let proved = match defence.holds(&self.position) {
            true if defender == self.position.turn() => Proved::NOT_LOST,
            true => Proved::NOT_WON,
            false => self.team.leader().notes.get(Key::of(&self.position)).proved,
        };
        self.learn(proved);
        Ok(())
    }

    pub(crate) fn learn(&mut self, proved: Proved) {
        self.proved = self.proved.and(proved);
    }
}

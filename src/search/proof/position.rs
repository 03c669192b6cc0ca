//! The search of one position: first for its result, and then for its distance to mate.

use std::path::Path;

use super::growth::{Growth, Pause, too_large};
use super::outlook::Outlook;
use crate::search::alpha_beta::{Goal, Halting, MOST_DEPTH, PLY, Proved, Score, SearchThreads, Window};
use crate::{Color, Position, Result};

/// A position that seems within this many centipawns of level is likely a draw.
const LEVEL: i16 = 500;
/// How many times the work of the alpha-beta search the strategies get, in such a position and in any other: at first,
/// and once so many positions have been visited. A goal always gets the most.
const SHARES: [[u64; 2]; 2] = [[6, 1], [30, 4]];
const MANY_VISITS: u64 = 3_000_000;

/// What is to be proved, and where the work is kept.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProofRequest<'a> {
    /// Only this, and not the whole result.
    pub(crate) goal: Option<Goal>,
    pub(crate) state: Option<&'a Path>,
    /// Only one share of the open nodes, from 0, and how many shares there are.
    pub(crate) share: Option<(u64, u64)>,
}

/// What is proved of a position so far, with the threads and the strategies that prove more.
pub(crate) struct Proof<'a> {
    pub(crate) threads: SearchThreads<'a>,
    pub(crate) position: Position,
    pub(crate) proved: Proved,
    pub(crate) request: ProofRequest<'a>,
    /// Whether all that is left is for other shares.
    pub(crate) is_waiting: bool,
    pub(super) growths: Vec<Growth>,
    /// What all strategies together may take.
    pub(super) bytes: u64,
}

impl<'a> Proof<'a> {
    pub(crate) fn new(
        threads: SearchThreads<'a>,
        position: Position,
        request: ProofRequest<'a>,
        bytes: u64,
    ) -> Self {
        Proof {
            threads,
            position,
            proved: Proved::NOTHING,
            request,
            is_waiting: false,
            growths: Vec::new(),
            bytes,
        }
    }

    /// Whether one side is proved not to lose.
    pub(crate) fn is_safe(&self, color: Color) -> bool {
        self.proved.is_safe(color == self.position.turn())
    }

    /// Looks ever deeper for a mate, and in between works on the strategies that are likely to hold.
    pub(crate) fn find_result(&mut self) -> Halting<()> {
        let (position, timer, mut depth) = (self.position, self.threads.timer, 0);
        while self.is_open(self.request.goal) && !self.is_waiting {
            depth = MOST_DEPTH.min(depth + PLY);
            timer.stage(format!("depth {}:", depth / PLY));
            let before = self.threads.visited();
            let found = self.threads.race(|thread| thread.search(&position, depth, Window::any_win()))?;
            self.learn(found.proved);
            let (visited, winner) = (self.threads.visited(), self.likely_winner(found.score));
            let ratio = match self.request.goal {
                Some(_) => SHARES[1][0],
                None => SHARES[usize::from(visited > MANY_VISITS)][usize::from(winner.is_some())],
            };
            // In a small ending the search soon runs out of new positions.
            let share = (ratio * (visited - before)).max(visited / 4);
            match (self.request.goal, winner) {
                (Some(goal), _) => timer.with_budget(share, || self.pursue(goal))?,
                (None, None) => timer.with_budget(share, || self.find_defences(found.score))?,
                (None, Some(winner)) => {
                    timer.with_budget(share / 2, || self.pursue(Goal::win(winner)))?;
                    timer.with_budget(share / 2, || self.find_defences(found.score))?;
                }
            }
        }
        Ok(())
    }

    /// Works on the defence of the side that is worse off if the position has this score, and once that
    /// holds on the other side's.
    pub(crate) fn find_defences(&mut self, score: Score) -> Halting<()> {
        let worse = if score < Score::DRAW { self.position.turn() } else { !self.position.turn() };
        self.pursue(Goal::safety(worse))?;
        if self.is_safe(worse) { self.pursue(Goal::safety(!worse)) } else { Ok(()) }
    }

    /// Rules out ever longer mates, until the shortest is known.
    pub(crate) fn find_distance(&mut self) -> Halting<()> {
        while !self.proved.is_exact() {
            let (position, target) = (self.position, self.proved.nearest_mate());
            self.threads.timer.stage("shorter mates:".into());
            self.learn(self.threads.race(|thread| thread.prove_mate(&position, target))?);
        }
        Ok(())
    }

    pub(crate) fn learn(&mut self, proved: Proved) {
        self.proved = self.proved.and(proved);
    }

    /// What the closed strategies prove of any position.
    pub(crate) fn by_strategies(&self, position: &Position) -> Proved {
        self.growths.iter().filter_map(|growth| growth.proved(position)).fold(Proved::NOTHING, Proved::and)
    }

    /// That of the largest strategy that is still of use.
    pub(crate) fn outlook(&self) -> Option<Outlook> {
        let open = self.growths.iter().filter(|growth| self.is_open(Some(growth.goal)));
        let frontier = &mut *open.max_by_key(|growth| growth.bytes())?.frontier.write();
        frontier.walk();
        Some(Outlook::with_endings(&frontier.strategy, self.threads.main().guide.table_men.max(4) + 1))
    }

    /// Writes all that is not on disk yet.
    pub(crate) fn flush(&self) -> Result<()> {
        self.growths.iter().try_for_each(Growth::flush)
    }

    /// Whether the result is unknown, and it is not known either whether a goal can be met.
    fn is_open(&self, goal: Option<Goal>) -> bool {
        self.proved.bound().is_none()
            && goal.is_none_or(|goal| goal.judge(&self.position, self.proved).is_none())
    }

    /// The side that is far ahead by a score, or else one against which no defence has been found.
    fn likely_winner(&self, score: Score) -> Option<Color> {
        let better = if score < Score::DRAW { !self.position.turn() } else { self.position.turn() };
        let has_failed = |growth: &&Growth| !growth.goal.must_win && growth.frontier.read().attempt > 0;
        let failed = self.growths.iter().filter(has_failed).map(|growth| !growth.goal.side);
        let mut likely = (score.centipawns().abs() >= LEVEL).then_some(better).into_iter().chain(failed);
        likely.find(|&side| !self.is_safe(!side))
    }

    fn pursue(&mut self, goal: Goal) -> Halting<()> {
        if !self.is_open(Some(goal)) {
            return Ok(());
        }
        let (growth, pause) = self.grow(goal)?;
        match pause {
            Pause::Closed => self.learn(self.by_strategies(&self.position)),
            Pause::Full if self.request.state.is_some() => return Err(too_large(goal, self.bytes).into()),
            Pause::Full => self.growths[growth].start_again(&mut self.threads.main())?,
            Pause::Waiting => self.is_waiting = true,
            Pause::Failed => {}
        }
        Ok(())
    }

    /// Works on the strategy for a goal, and gives its place among them.
    pub(super) fn grow(&mut self, goal: Goal) -> Halting<(usize, Pause)> {
        let others = self.growths.iter().filter(|growth| growth.goal != goal);
        let bytes = self.bytes.saturating_sub(others.map(Growth::bytes).sum()).max(self.bytes / 8);
        let place = self.growths.iter().position(|growth| growth.goal == goal).unwrap_or(self.growths.len());
        if place == self.growths.len() {
            let mut growth = Growth::new(goal, self.position, &mut self.threads.main())?;
            self.request.state.map(|folder| growth.keep_in(folder, &self.threads, bytes)).transpose()?;
            self.request.share.inspect(|&(share, shares)| growth.keep_to_share(share, shares));
            self.growths.push(growth);
        }
        Ok((place, self.growths[place].grow(&self.threads, bytes)?))
    }
}

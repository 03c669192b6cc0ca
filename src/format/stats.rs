//! The figures that each table carries about itself.

use std::iter::Sum;
use std::ops::AddAssign;

use super::code::{self, LONG};
use crate::{Metric, Value, Wdl};

/// How many unique positions have each value, in one table or in the sum of several of one metric.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Positions by their distance in plies. Like the next, it has no zeros at its end.
    by_plies: Vec<u64>,
    /// Those of them that are lost at an odd distance or won at an even one, as none is in DTM.
    off_parity: Vec<u64>,
    /// The wins and the losses that have no distance, as all but checkmates in WDL.
    unmeasured: [u64; 2],
    draws: u64,
    stalemates: u64,
}

impl Stats {
    /// Counts positions of one value.
    pub(crate) fn add(&mut self, metric: Metric, value: Value, positions: u64) {
        let is_loss = value < Value::Draw;
        match value.plies().map(usize::from) {
            _ if positions == 0 => {}
            None => self.draws += positions,
            Some(1..) if metric == Metric::Wdl => self.unmeasured[usize::from(is_loss)] += positions,
            Some(plies) => {
                add_at(&mut self.by_plies, plies, positions);
                if value.is_off_parity() {
                    add_at(&mut self.off_parity, plies, positions);
                }
            }
        }
    }

    /// Gives its long value to one position that was counted by its byte, if any is left.
    pub(crate) fn lengthen(&mut self, metric: Metric, value: Value) {
        let (by_byte, at) = (Wdl::from(value).after(LONG), usize::from(LONG));
        let [all, off_parity] =
            [&self.by_plies, &self.off_parity].map(|counts| counts.get(at).copied().unwrap_or(0));
        match by_byte.is_off_parity() {
            true if off_parity > 0 => self.off_parity[at] -= 1,
            false if all > off_parity => {}
            _ => return,
        }
        self.by_plies[at] -= 1;
        self.add(metric, value, 1);
        while self.off_parity.pop_if(|count| *count == 0).is_some() {}
    }

    /// The positions whose distance is too long for a byte.
    pub(crate) fn long_positions(&self, metric: Metric) -> u64 {
        if code::has_long(metric) { self.by_plies.iter().skip(LONG.into()).sum() } else { 0 }
    }

    /// The same positions as WDL counts them.
    pub(crate) fn without_distances(&self) -> Stats {
        let mut stats = Stats { stalemates: self.stalemates, ..Stats::default() };
        for (value, positions) in self.by_value() {
            stats.add(
                Metric::Wdl,
                if value == Value::Loss(0) { value } else { Wdl::from(value).after(1) },
                positions,
            );
        }
        stats
    }

    /// Notes that this many of the draws are stalemates.
    pub(crate) fn add_stalemates(&mut self, positions: u64) {
        self.stalemates += positions;
    }

    /// The number of positions at each distance in plies. In DTM the losses are at even places and the
    /// wins at odd ones. WDL has only the checkmates here.
    pub fn histogram(&self) -> &[u64] {
        &self.by_plies
    }

    /// Each value that some positions have, with their number.
    pub(crate) fn by_value(&self) -> impl Iterator<Item = (Value, u64)> {
        let others = [
            (Value::Win(1), self.unmeasured[0]),
            (Value::Loss(1), self.unmeasured[1]),
            (Value::Draw, self.draws),
        ];
        self.measured().chain(others.into_iter().filter(|&(_, positions)| positions > 0))
    }

    /// All positions.
    pub fn legal(&self) -> u64 {
        self.draws + self.by_plies.iter().chain(&self.unmeasured).sum::<u64>()
    }

    /// Positions in which the side to move is checkmated.
    pub fn checkmates(&self) -> u64 {
        self.by_plies.first().copied().unwrap_or(0)
    }

    /// Positions in which the side to move is stalemated.
    pub fn stalemates(&self) -> u64 {
        self.stalemates
    }

    /// Positions that the side to move wins.
    pub fn wins(&self) -> u64 {
        self.by_value().filter(|&(value, _)| value > Value::Draw).map(|(_, positions)| positions).sum()
    }

    /// Drawn positions, stalemates included.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// Positions that the side to move loses, checkmates included.
    pub fn losses(&self) -> u64 {
        self.legal() - self.draws - self.wins()
    }

    /// The longest win in plies, or 0 if there is none.
    pub fn longest_win(&self) -> u16 {
        self.longest(Wdl::Win)
    }

    /// The longest loss in plies, or 0 if there is none.
    pub fn longest_loss(&self) -> u16 {
        self.longest(Wdl::Loss)
    }

    /// The sum of the distances of all won and lost positions, in plies.
    pub fn ply_sum(&self) -> u64 {
        (0..).zip(&self.by_plies).map(|(plies, positions)| plies * positions).sum()
    }

    /// The numbers that docs/internals/formats.md lists, in LEB128.
    pub(crate) fn to_bytes(&self, metric: Metric) -> Vec<u8> {
        let mut numbers =
            [&[self.by_plies.len() as u64, self.draws, self.stalemates], &self.by_plies[..]].concat();
        match metric {
            Metric::Dtm => {}
            Metric::Wdl => numbers.extend(self.unmeasured),
            _ => numbers.extend([self.off_parity.len() as u64].iter().chain(&self.off_parity)),
        }
        let mut bytes = Vec::new();
        for number in numbers {
            leb128::write::unsigned(&mut bytes, number).expect("writing to memory succeeds");
        }
        bytes
    }

    /// Takes what [`Stats::to_bytes`] wrote from the front of `bytes`.
    pub(crate) fn from_bytes(metric: Metric, bytes: &mut &[u8]) -> Option<Stats> {
        let most = if code::has_long(metric) { u64::from(code::LONGEST) + 1 } else { u8::MAX.into() };
        let mut numbers = |count: u64| -> Option<Vec<u64>> {
            (0..Some(count).filter(|&count| count <= most)?)
                .map(|_| leb128::read::unsigned(bytes).ok())
                .collect()
        };
        let [length, draws, stalemates] = numbers(3)?.try_into().ok()?;
        let mut stats = Stats { by_plies: numbers(length)?, draws, stalemates, ..Stats::default() };
        match metric {
            Metric::Dtm => {}
            Metric::Wdl => stats.unmeasured = numbers(2)?.try_into().ok()?,
            _ => stats.off_parity = numbers(1).and_then(|length| numbers(length[0]))?,
        }
        stats.by_plies.iter().chain(&stats.unmeasured).copied().try_fold(draws, u64::checked_add)?;
        let are_parts =
            (0..).zip(&stats.off_parity).all(|(plies, part)| stats.by_plies.get(plies) >= Some(part));
        (stalemates <= draws && are_parts).then_some(stats)
    }

    /// The same as [`Stats::by_value`], for the values that have a distance.
    fn measured(&self) -> impl Iterator<Item = (Value, u64)> {
        let at = |(plies, &all): (u16, &u64)| {
            let off_parity = self.off_parity.get(usize::from(plies)).copied().unwrap_or(0);
            let wins = if plies.is_multiple_of(2) { off_parity } else { all - off_parity };
            [(Value::Win(plies), wins), (Value::Loss(plies), all - wins)]
        };
        (0..).zip(&self.by_plies).flat_map(at).filter(|&(_, positions)| positions > 0)
    }

    fn longest(&self, result: Wdl) -> u16 {
        let values = self.measured().map(|(value, _)| value).filter(|&value| Wdl::from(value) == result);
        values.filter_map(Value::plies).max().unwrap_or(0)
    }
}

fn add_at(counts: &mut Vec<u64>, place: usize, more: u64) {
    counts.resize(counts.len().max(place + 1), 0);
    counts[place] += more;
}

impl AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Stats) {
        for (ours, theirs) in
            [(&mut self.by_plies, &other.by_plies), (&mut self.off_parity, &other.off_parity)]
        {
            theirs.iter().enumerate().rev().for_each(|(plies, &positions)| add_at(ours, plies, positions));
        }
        self.unmeasured = [0, 1].map(|result| self.unmeasured[result] + other.unmeasured[result]);
        self.draws += other.draws;
        self.stalemates += other.stalemates;
    }
}

impl<'a> Sum<&'a Stats> for Stats {
    fn sum<I: Iterator<Item = &'a Stats>>(all: I) -> Stats {
        let mut sum = Stats::default();
        all.for_each(|stats| sum += stats);
        sum
    }
}

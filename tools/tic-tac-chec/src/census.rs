//! The wins, losses and draws of a solution, counting both mirror images of a position.

use crate::army::Position;
use crate::game::{Colour, Game};
use crate::index::Index;
use crate::solve::Solution;
use crate::value::Value;

/// The counts for one phase of the game.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub positions: u64,
    pub wins: u64,
    pub losses: u64,
    /// In plies.
    pub longest_win: u8,
}

impl Census {
    /// The plies in which pieces may only be placed.
    pub fn placing(index: &Index, solution: &Solution) -> Census {
        let size = u64::from(index.rules.size);
        let ordered = |from: u64, count: u64| (from - count + 1..=from).product::<u64>();
        let chosen = |count| ordered(size, count) / ordered(count, count);
        let after = |plies: u64| chosen(plies.div_ceil(2)) * chosen(plies / 2) * ordered(size * size, plies);
        let mut census = Census { positions: (0..2 * (size - 1)).map(after).sum(), ..Census::default() };
        solution.opening.iter().for_each(|&(_, value)| census.add(value, 1));
        census
    }

    /// The rest of the game.
    pub fn moving(index: &Index, solution: &Solution) -> Census {
        let mut histogram = [0; 256];
        for (number, values) in solution.blocks.iter().enumerate() {
            let images = 1 + u64::from(index.block(number).has_twin());
            values.iter().for_each(|&value| histogram[usize::from(value)] += images);
        }
        let mut census = Census { positions: histogram.iter().sum(), ..Census::default() };
        (0..=u8::MAX).zip(histogram).for_each(|(value, count)| census.add(Value(value), count));
        census
    }

    fn add(&mut self, value: Value, count: u64) {
        match value.plies() {
            Some(plies) if value.is_win() && count > 0 => {
                self.wins += count;
                self.longest_win = self.longest_win.max(plies);
            }
            Some(_) => self.losses += count,
            None => {}
        }
    }

    pub fn draws(&self) -> u64 {
        self.positions - self.wins - self.losses
    }
}

/// A position after the opening whose win is as long as any.
pub fn longest_win(index: &Index, solution: &Solution) -> Option<Game> {
    let longest =
        |values: &[u8]| values.iter().map(|&value| if Value(value).is_win() { value } else { 0 }).max();
    let (value, number) = solution.blocks.iter().map(|values| longest(values)).zip(0..).max()?;
    let entry = solution.blocks[number].iter().position(|&other| Some(other) == value)?;
    let block = index.block(number);
    let position = Position { mover: block.movers()[entry], waiter: block.waiter };
    Some(Game { position, turn: Colour::White, placing: false })
}

//! Retrograde analysis, a ply at a time, driven by the positions that the last ply decided.
//!
//! More than nine positions in ten are draws, so nothing ever sweeps the whole table. A move into a
//! lost position wins. A move into a won position is refuted, and a position whose last move is
//! refuted is lost. What is never decided is a draw.
//!
//! All moves from a block lead to positions where its waiting army, or that army less one piece,
//! is to move. With the frontier sorted by the army to move, a block finds its work in at most five
//! slices and writes only to itself: it stays in the cache, and threads share nothing.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::army::{Army, Piece, Position, Spot, each};
use crate::error::{Error, Result};
use crate::index::{Block, Index, armies};
use crate::rules::Rules;
use crate::value::Value;

/// The value of every position.
pub struct Solution {
    /// The bytes of [`Value`]s, by block and entry, for the game after the opening.
    pub blocks: Vec<Vec<u8>>,
    /// The positions of the opening that are not draws, in a fixed order.
    pub opening: Vec<(Position, Value)>,
}

/// While solving, a cell is 0 until one of its moves is refuted, then the number of moves left,
/// and in the end this flag with its value.
const DECIDED: u8 = 0x80;

/// Tells a cell that one of its moves ends the game in `plies`. True if that decides it.
fn settle(cell: &mut u8, plies: u8, count_moves: impl FnOnce() -> u32) -> bool {
    if *cell >= DECIDED {
        return false;
    }
    let value = Value::ending_in(plies);
    if !value.is_win() {
        *cell = if *cell == 0 { count_moves() as u8 } else { *cell } - 1;
        if *cell > 0 {
            return false;
        }
    }
    *cell = DECIDED | value.0;
    true
}

fn value_of(cell: u8) -> Value {
    Value(cell.saturating_sub(DECIDED))
}

/// Solves the game. After each ply, `report` hears its number and the positions it decided.
pub fn solve(index: &Index, mut report: impl FnMut(u8, usize)) -> Result<Solution> {
    let rules = &index.rules;
    let mut blocks: Vec<Vec<u8>> = (0..index.blocks()).map(|at| vec![0; index.block(at).len()]).collect();
    let mut opening = Opening::default();
    let mut lines = armies(rules, 0);
    lines.retain(|&army| rules.has_line(army));

    let mut frontier = visit(index, &mut blocks, |block, cells| mark_finished(rules, block, cells, &lines));
    for plies in 1.. {
        report(plies - 1, frontier.len());
        if frontier.is_empty() && opening.frontier.is_empty() {
            break;
        }
        if Value::ending_in(plies).0 >= DECIDED {
            return Err(Error::Limit(format!("a win of {plies} plies is too long to store")));
        }
        opening.retreat(rules, &frontier, plies);
        frontier.par_sort_unstable_by_key(|position| position.mover);
        frontier = visit(index, &mut blocks, |block, cells| retreat(rules, block, cells, &frontier, plies));
    }
    blocks.par_iter_mut().for_each(|cells| cells.iter_mut().for_each(|cell| *cell = value_of(*cell).0));
    Ok(Solution { blocks, opening: opening.finish() })
}

/// Runs `decide` on all blocks. Returns the positions of the movers that it names, in both images.
fn visit(
    index: &Index,
    blocks: &mut [Vec<u8>],
    decide: impl Fn(&Block, &mut [u8]) -> Vec<Army> + Sync,
) -> Vec<Position> {
    let decided: Vec<Vec<Army>> =
        blocks.par_iter_mut().enumerate().map(|(at, cells)| decide(&index.block(at), cells)).collect();
    let mut positions = Vec::with_capacity(2 * decided.iter().map(Vec::len).sum::<usize>());
    for (at, movers) in decided.into_iter().enumerate().filter(|(_, movers)| !movers.is_empty()) {
        let block = index.block(at);
        positions.extend(movers.iter().map(|&mover| Position { mover, waiter: block.waiter }));
        if block.has_twin() {
            let waiter = index.rules.mirror(block.waiter);
            positions
                .extend(movers.iter().map(|&mover| Position { mover: index.rules.mirror(mover), waiter }));
        }
    }
    positions
}

/// Marks the positions in which either side has a line. Those where it is the mover's cannot
/// arise, and have no parent that is still in play; they count as lost like the others.
fn mark_finished(rules: &Rules, block: &Block, cells: &mut [u8], lines: &[Army]) -> Vec<Army> {
    let finished = if rules.has_line(block.waiter) {
        block.movers()
    } else {
        lines.iter().copied().filter(|line| line.squares() & block.obstacles == 0).collect()
    };
    for &mover in &finished {
        cells[block.entry(mover)] = DECIDED | Value::ending_in(0).0;
    }
    finished
}

/// Takes back every move from this block into the frontier. Returns the movers that this decides.
fn retreat(rules: &Rules, block: &Block, cells: &mut [u8], frontier: &[Position], plies: u8) -> Vec<Army> {
    let mut decided = Vec::new();
    let mut reach = |mover: Army| {
        let count_moves = || {
            let own = mover.squares();
            let targets = |piece| rules.targets(piece, mover.spot(piece), own, block.obstacles);
            Piece::ALL.into_iter().map(|piece| targets(piece).count_ones()).sum()
        };
        if settle(&mut cells[block.entry(mover)], plies, count_moves) {
            decided.push(mover);
        }
    };
    let facing = |army: Army| {
        let start = frontier.partition_point(|child| child.mover < army);
        frontier[start..].iter().take_while(move |child| child.mover == army).map(|child| child.waiter)
    };

    for moved in facing(block.waiter) {
        let occupied = moved.squares() | block.obstacles;
        for (piece, to) in moved.on_board() {
            if rules.can_place(piece, to) {
                reach(moved.with(piece, Spot::HAND));
            }
            each(rules.origins(piece, to, occupied, false)).for_each(|from| reach(moved.with(piece, from)));
        }
    }
    for (victim, spot) in block.waiter.on_board() {
        let square = rules.across(spot).square();
        for moved in facing(block.waiter.with(victim, Spot::HAND)) {
            if let Some((piece, to)) = moved.on_board().find(|(_, to)| to.square() == square) {
                let origins = rules.origins(piece, to, moved.squares() | block.obstacles, true);
                each(origins).for_each(|from| reach(moved.with(piece, from)));
            }
        }
    }
    decided
}

/// The first plies, in which pieces may only be placed. Few of its positions are ever touched.
#[derive(Default)]
struct Opening {
    cells: FxHashMap<Position, u8>,
    frontier: Vec<Position>,
}

impl Opening {
    /// Takes back the placements that lead to its own frontier or to that of the `later` game.
    fn retreat(&mut self, rules: &Rules, later: &[Position], plies: u8) {
        let is_just_placed = |army: Army| {
            army.men() == rules.size - 1 && army.on_board().all(|(piece, spot)| rules.can_place(piece, spot))
        };
        let exits = later.iter().filter(|child| is_just_placed(child.mover) && is_just_placed(child.waiter));
        for child in std::mem::take(&mut self.frontier).iter().chain(exits) {
            for (piece, _) in child.waiter.on_board() {
                let parent = Position { mover: child.waiter.with(piece, Spot::HAND), waiter: child.mover };
                let placements = || rules.moves(parent).filter(|turn| turn.from == Spot::HAND).count() as u32;
                if settle(self.cells.entry(parent).or_default(), plies, placements) {
                    self.frontier.push(parent);
                }
            }
        }
    }

    fn finish(self) -> Vec<(Position, Value)> {
        let values = self.cells.into_iter().map(|(position, cell)| (position, value_of(cell)));
        let mut decided: Vec<_> = values.filter(|&(_, value)| value != Value::DRAW).collect();
        decided.sort_unstable_by_key(|(position, _)| (position.mover, position.waiter));
        decided
    }
}

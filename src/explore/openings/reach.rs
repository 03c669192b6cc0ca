//! How many of all positions can arise from one by legal moves.
//!
//! Positions are counted as the tables count them: a position with Black to move is the same as its
//! colour-swapped twin, and mirror images are one.

use std::collections::BTreeMap;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::chess::{SquareSet, Symmetry};

use crate::index::PawnPlacements;
use crate::{
    Board, Color, Configuration, PawnRanks, Pieces, Position, Result, Role, Rules, Selection, count,
};

/// A position is packed into 64 bits, at four a square.
pub(super) const MOST_SQUARES: usize = 16;
/// How many positions of each pawn structure the estimate looks at.
const VISITS: u32 = 6;

/// Measures reach. It holds the sizes of a board's tables, and what packs a position into a key.
pub(super) struct ReachCounter {
    board: Board,
    rules: Rules,
    pieces: Pieces,
    pawn_ranks: PawnRanks,
    sizes: FxHashMap<Configuration, u128>,
    pub(super) total: u128,
    /// Where each square's four bits go: by the side to move, then by symmetry.
    shifts: [Vec<Vec<u32>>; 2],
}

impl ReachCounter {
    /// Takes in all material through so many men, whether or not its tables are there.
    pub(super) fn new(selection: &Selection, men: usize) -> Result<ReachCounter> {
        let Selection { board, pieces, pawn_ranks, .. } = *selection;
        let shifts = [Symmetry::IDENTITY, Symmetry::FLIP_RANKS].map(|view| {
            let shift =
                |symmetry, square| 4 * board.image(symmetry, board.image(view, square)).index() as u32;
            let all = |symmetry| board.squares().map(|square| shift(symmetry, square)).collect();
            board.symmetries(false).map(all).collect()
        });
        let tables: Vec<Configuration> =
            Selection { men: Some(men), ..selection.unlimited() }.configurations().collect();
        let sizes = count::legal_by_table(board, pawn_ranks, &tables)?;
        let (total, sizes) = (sizes.iter().sum(), tables.into_iter().zip(sizes).collect());
        Ok(ReachCounter {
            board,
            rules: selection.collection().rules,
            pieces,
            pawn_ranks,
            sizes,
            total,
            shifts,
        })
    }

    /// The share of the tables that captures and promotions could make of equal forces.
    pub(super) fn bound(&self, start: Configuration) -> f64 {
        let follows = |table: &Configuration| {
            table.white.can_come_from(start.white) && table.black.can_come_from(start.black)
        };
        let sizes = self.sizes.iter().filter(|(table, _)| follows(table)).map(|(_, size)| size);
        sizes.sum::<u128>() as f64 / self.total as f64
    }

    /// The share of the positions whose *structure*, the material with the squares of the pawns, a
    /// random search comes upon. It goes on from only a few positions of each structure.
    pub(super) fn estimate(&self, start: &Position, seed: u64) -> f64 {
        let mut random = Rng::with_seed(seed);
        let mut visits: FxHashMap<(Configuration, u64), u32> = FxHashMap::default();
        let mut seen = FxHashSet::default();
        let mut waiting = vec![*start];
        while !waiting.is_empty() {
            let position = waiting.swap_remove(random.u64(..waiting.len() as u64) as usize);
            let structure = (position.configuration(), self.key(&position, position.by_role(Role::Pawn)));
            let visits = visits.entry(structure).or_default();
            if *visits < VISITS
                && position.has_legal_move()
                && seen.insert(self.key(&position, SquareSet::ALL))
            {
                *visits += 1;
                waiting.extend(position.children(self.pieces));
            }
        }
        let mut structures: BTreeMap<Configuration, u32> = BTreeMap::new();
        visits.keys().for_each(|&(table, _)| *structures.entry(table).or_default() += 1);
        let share = |(table, found): (Configuration, u32)| {
            let &size = self.sizes.get(&table)?;
            Some(size as f64 * (f64::from(found) / self.structures(table)).min(1.0))
        };
        structures.into_iter().filter_map(share).sum::<f64>() / self.total as f64
    }

    /// About how many ways a table's pawns can stand, with mirror images as one.
    fn structures(&self, table: Configuration) -> f64 {
        let placements =
            PawnPlacements::new(self.board, [table.white.pawns(), table.black.pawns()], self.pawn_ranks);
        (placements.count() as f64 / 2.0).max(1.0)
    }

    /// The exact number of positions. Captures and promotions never lead back, so the search
    /// finishes one material after another, and forgets each when it is done.
    pub(super) fn count(&self, start: &Position) -> u64 {
        let stage = |position: &Position| {
            let table = position.configuration();
            (table.men(), table.pawns(), table.min(table.twin()))
        };
        let mut stages =
            BTreeMap::from([(stage(start), FxHashSet::from_iter([self.key(start, SquareSet::ALL)]))]);
        let mut count = 0;
        while let Some((_, mut seen)) = stages.pop_last() {
            let mut waiting: Vec<u64> = seen.iter().copied().collect();
            while let Some(position) = waiting.pop().map(|key| self.unpack(key)) {
                for played in position.legal_moves(self.pieces) {
                    let after = position.play(played);
                    let key = self.key(&after, SquareSet::ALL);
                    // A key has no room for the right.
                    for taken in after.after_en_passant() {
                        stages.entry(stage(&taken)).or_default().insert(self.key(&taken, SquareSet::ALL));
                    }
                    if played.is_conversion() {
                        stages.entry(stage(&after)).or_default().insert(key);
                    } else if seen.insert(key) {
                        waiting.push(key);
                    }
                }
            }
            count += seen.len() as u64;
        }
        count
    }

    /// Packs the men on some squares, so that all images of a position give the same number. A
    /// square has the type counted from 1, plus 8 for the side that is not to move.
    fn key(&self, position: &Position, wanted: SquareSet) -> u64 {
        let turn = position.turn();
        let symmetries = self.board.symmetries(position.has(Role::Pawn)).len();
        let shifts = &self.shifts[turn as usize][..symmetries];
        let mut keys = [0; 8];
        for (code, role) in (1..).zip(Role::ALL) {
            for square in (position.by_role(role) & wanted).iter() {
                let code: u64 = code + 8 * u64::from(position.by_color(!turn).contains(square));
                keys.iter_mut().zip(shifts).for_each(|(key, shifts)| *key |= code << shifts[square.index()]);
            }
        }
        keys[..symmetries].iter().copied().min().unwrap_or(0)
    }

    fn unpack(&self, key: u64) -> Position {
        let (mut by_color, mut by_role) = ([SquareSet::EMPTY; 2], [SquareSet::EMPTY; 6]);
        for square in self.board.squares() {
            if let code @ 1.. = (key >> (4 * square.index()) & 15) as usize {
                by_color[code / 8] |= square;
                by_role[code % 8 - 1] |= square;
            }
        }
        Position::from_legal_sets(self.rules, by_color, by_role, Color::White)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_errs_on_the_high_side() {
        // In the last one, locked pawns keep the kings from most of their squares.
        for (fen, most) in
            [("1Kp/P2/1k1 w", 3.0), ("1pk/3/3/KP1 w", 3.0), ("1nk/3/3/KN1 w", 3.0), ("2k/1p1/1P1/K2 w", 10.0)]
        {
            let start: Position = fen.parse().unwrap();
            let counter = ReachCounter::new(&Selection::through(start.board(), 4), 4).unwrap();
            let ratio = counter.estimate(&start, 1) * counter.total as f64 / counter.count(&start) as f64;
            assert!((1.0..most).contains(&ratio), "{fen}: {ratio}");
        }
    }
}

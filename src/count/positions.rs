//! Counts of positions, by configuration or by number of men.

use std::time::Duration;

use ethnum::U256;

use super::configurations::Configurations;
use super::legal::LegalCount;
use super::material_index::{MOST_MATERIALS, MaterialIndex, too_many};
use super::piece_set::PieceSet;
use super::terminal::{self, TerminalCount};
use crate::chess::{Army, Board, Color, Configuration, PawnRanks, Piece, Role, Rules, Selection};
use crate::error::Limit;
use crate::{Observer, Result};

/// Which unique positions to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Positions {
    /// All that are legal.
    Legal,
    /// Those in which the side to move is checkmated.
    Checkmates,
    /// Those in which the side to move is stalemated.
    Stalemates,
}

/// The selected configurations, unless they are too many to be counted apart.
pub(crate) fn listed(selection: &Selection) -> Result<Vec<Configuration>> {
    if Configurations::of(selection).count(|_| true) > MOST_MATERIALS as u128 {
        return Err(too_many());
    }
    Ok(selection.configurations().collect())
}

/// The unique legal positions of each of these configurations, in their order.
///
/// They share most of the work, so ask for all at once.
pub(crate) fn legal_by_table(
    board: Board,
    pawn_ranks: PawnRanks,
    tables: &[Configuration],
) -> Result<Vec<u128>> {
    Positions::Legal.by_table(Rules::plain(board), pawn_ranks, tables, &())?.into_iter().map(narrow).collect()
}

/// A count for callers that keep 128 bits. 256 always suffice: 8x8 has under 64² · 11⁶² arrangements.
pub(crate) fn narrow(count: U256) -> Result<u128> {
    count.try_into().map_err(|_| Limit::Count.into())
}

impl Positions {
    /// A rough guess at one core's time for all configurations of exactly this many men.
    pub(crate) fn cost(self, board: Board, men: usize, by_table: bool) -> Duration {
        // Fitted to runs on 3x4, 4x4, 5x5 and 8x8.
        let a_man_by_table: f64 = match self {
            Positions::Legal => return Duration::ZERO,
            Positions::Checkmates => 1.55,
            Positions::Stalemates => 1.3,
        };
        let Ok(occupancies) = terminal::occupancies(board, &[men]) else { return Duration::MAX };
        let others = (men - 2) as f64;
        let each = 5e-8 * others.powf(2.7) * if by_table { a_man_by_table.powf(others) } else { 1.0 };
        Duration::try_from_secs_f64(occupancies as f64 * each).unwrap_or(Duration::MAX)
    }

    /// The most men through which a selection should be counted within this much of one core's time.
    pub(crate) fn reach(self, selection: &Selection, by_table: bool, time: Duration) -> usize {
        let limited = selection.per_side.is_some() || selection.pawns.is_some_and(|pawns| pawns > 0);
        let by_table = by_table || limited || selection.tells_types_apart();
        let mut left = Some(time);
        let affordable = (3..=selection.most_men()).take_while(|&men| {
            left = left.and_then(|left| left.checked_sub(self.cost(selection.board, men, by_table)));
            left.is_some()
        });
        affordable.last().unwrap_or(2)
    }

    /// The count of each of these configurations, in their order.
    ///
    /// They share most of the work, so ask for all at once.
    pub(crate) fn by_table(
        self,
        rules: Rules,
        pawn_ranks: PawnRanks,
        tables: &[Configuration],
        observer: &dyn Observer,
    ) -> Result<Vec<U256>> {
        let (board, double_step) = (rules.board, rules.double_step_squares(Color::White));
        if self == Positions::Legal {
            return LegalCount { board, pawn_ranks, observer }.by_table(tables);
        }
        let levels: Vec<usize> =
            (2..=board.area()).filter(|&men| tables.iter().any(|table| table.men() == men)).collect();
        terminal::occupancies(board, &levels)?;
        let index = &MaterialIndex::new(tables.iter().copied(), |piece| piece)?;
        let (in_check, pieces) = (self == Positions::Checkmates, index.pieces());
        let counts = TerminalCount { in_check, board, double_step, pawn_ranks, pieces, index }
            .take(&levels, observer)?;
        Ok(tables.iter().map(|&table| index.place(table).map_or(U256::ZERO, |place| counts[place])).collect())
    }

    /// The count for each number of men, at that place in the list.
    pub(crate) fn by_men(self, selection: &Selection, observer: &dyn Observer) -> Result<Vec<U256>> {
        if !selection.tells_types_apart() {
            return self.by_level(selection, &Vec::from_iter(2..=selection.most_men()), observer);
        }
        let tables = listed(selection)?;
        let counts = self.by_table(selection.collection().rules, selection.pawn_ranks, &tables, observer)?;
        Ok(sum_by_men(selection, &tables, counts))
    }

    /// The count of all configurations of exactly this many men, in the standard game.
    #[cfg(feature = "cli")]
    pub(crate) fn with_men(self, board: Board, men: usize) -> Result<U256> {
        Ok(self.by_level(&Selection::through(board, men), &[men], &())?[men])
    }

    /// Counts these numbers of men without telling configurations apart, which is far quicker.
    fn by_level(self, selection: &Selection, levels: &[usize], observer: &dyn Observer) -> Result<Vec<U256>> {
        let Selection { board, pawn_ranks, .. } = *selection;
        let double_step = selection.collection().rules.double_step_squares(Color::White);
        let of = |color| PieceSet::matching(color, |role| selection.types().contains(role));
        let left_out = if selection.pawns == Some(0) { PieceSet::PAWNS } else { PieceSet::NONE };
        let pieces = (of(Color::White) | of(Color::Black)) - left_out;
        let (index, in_check) = (&coarsest_index(selection)?, self == Positions::Checkmates);
        let counts = match self {
            Positions::Legal => LegalCount { board, pawn_ranks, observer }.by_material(index, pieces)?,
            _ => TerminalCount { in_check, board, double_step, pawn_ranks, pieces, index }
                .take(levels, observer)?,
        };
        Ok(sum_by_men(selection, index.materials(), counts))
    }
}

fn sum_by_men(selection: &Selection, tables: &[Configuration], counts: Vec<U256>) -> Vec<U256> {
    let mut sums = vec![U256::ZERO; selection.most_men() + 1];
    tables.iter().zip(counts).for_each(|(table, count)| sums[table.men()] += count);
    sums
}

impl Selection {
    /// Whether officers of different types count differently towards a limit.
    fn tells_types_apart(&self) -> bool {
        self.possible.is_some() || !self.named.is_empty()
    }
}

/// A material index that tells men apart only as far as the limits do: all others are white queens.
fn coarsest_index(selection: &Selection) -> Result<MaterialIndex> {
    let others = selection.most_men() - 2;
    let a_side = selection.per_side.map(|men| men - 1).filter(|&men| men < others);
    let pawns = selection.pawns.filter(|pawns| (1..others).contains(pawns));
    let armies = |most: usize| {
        (0..=pawns.unwrap_or(0).min(most)).flat_map(move |pawns| {
            let army = Army::KING.with_count(Role::Pawn, pawns);
            (0..=most - pawns).map(move |queens| army.with_count(Role::Queen, queens))
        })
    };
    let wanted = armies(a_side.unwrap_or(others))
        .flat_map(|white| armies(a_side.unwrap_or(0)).map(move |black| Configuration { white, black }))
        .filter(|material| material.men() <= others + 2 && material.pawns() <= pawns.unwrap_or(0));
    MaterialIndex::new(wanted, |Piece { color, role }| Piece {
        color: if a_side.is_some() { color } else { Color::White },
        role: if pawns.is_some() && role == Role::Pawn { role } else { Role::Queen },
    })
}

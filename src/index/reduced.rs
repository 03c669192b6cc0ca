//! The symmetry-reduced index of one configuration: position to number and back.

use super::labels::arrangements;
use super::{Class, Entry, Index, Labels, Numbering};
use crate::Result;
use crate::chess::{Army, Board, Color, Configuration, PawnRanks, Position, Role};
use crate::error::Limit;

/// Numbers the positions of a configuration in the order in which tables hold them: by geometry,
/// then by the mover's label, then by the other side's. It gives them with White to move.
pub(crate) struct Reduced {
    configuration: Configuration,
    numbering: Numbering,
    size: u128,
}

impl Reduced {
    /// Fails if the numbers do not fit in 128 bits.
    pub(crate) fn new(board: Board, configuration: Configuration, pawn_ranks: PawnRanks) -> Result<Reduced> {
        let class = Class::of(configuration);
        let numbering = Numbering::new(board, class, class.turn(), pawn_ranks);
        let [white, black] = [configuration.white, configuration.black].map(Labels::count);
        let size = [numbering.per_placement(), white, black]
            .into_iter()
            .try_fold(numbering.placements(), u128::checked_mul);
        Ok(Reduced { configuration, numbering, size: size.ok_or(Limit::Index(board, configuration))? })
    }

    /// Like [`Index::position`], but `None` too for the higher of a position's two entries. So each unique
    /// position comes from just one number.
    pub(crate) fn unique_position(&self, number: u128) -> Option<Position> {
        let entry = self.entry(number)?;
        self.legal(&entry).filter(|_| self.numbering.is_lowest(&entry))
    }

    fn entry(&self, mut number: u128) -> Option<Entry> {
        if number >= self.size {
            return None;
        }
        let mut labels = [0; 2];
        for (color, army) in self.sides().into_iter().rev() {
            labels[color as usize] = label_of_rank(army, number % Labels::count(army));
            number /= Labels::count(army);
        }
        let per_placement = self.numbering.per_placement();
        let geometry = self
            .numbering
            .geometry(self.numbering.pawns_of(number / per_placement), number % per_placement)?;
        Some(Entry { geometry, labels })
    }

    fn legal(&self, entry: &Entry) -> Option<Position> {
        let position = self.numbering.position(crate::Rules::of(self.numbering.board), entry);
        position.attackers_of(position.king(Color::Black), Color::White).is_empty().then_some(position)
    }

    /// The mover's colour in the index and its army, then the other side's.
    fn sides(&self) -> [(Color, Army); 2] {
        [(self.numbering.turn, self.configuration.white), (!self.numbering.turn, self.configuration.black)]
    }
}

impl Index for Reduced {
    fn size(&self) -> u128 {
        self.size
    }

    fn number(&self, position: &Position) -> Option<u128> {
        if (position.board(), position.configuration()) != (self.numbering.board, self.configuration) {
            return None;
        }
        let (entry, offset) = self.numbering.locate(position);
        let pawns = Some(entry.geometry.frame.pawns).filter(|&pawns| self.numbering.has_pawns_on(pawns))?;
        let geometry = self.numbering.placement_of(pawns) * self.numbering.per_placement() + offset;
        Some(self.sides().into_iter().fold(geometry, |number, (color, army)| {
            number * Labels::count(army) + rank_of_label(army, entry.labels[color as usize])
        }))
    }

    fn position(&self, number: u128) -> Option<Position> {
        self.legal(&self.entry(number)?)
    }
}

/// How many labels of the officers that are left have this digit on top.
fn labels_with_top(mut left: [usize; 4], digit: usize) -> u128 {
    let Some(fewer) = left[digit].checked_sub(1) else { return 0 };
    left[digit] = fewer;
    arrangements(left)
}

/// The place of a label among its army's, in rising order.
fn rank_of_label(army: Army, label: u128) -> u128 {
    let mut left = Role::OFFICERS.map(|role| army.count(role));
    (0..army.officers()).rev().fold(0, |rank, place| {
        let digit = (label >> (2 * place)) as usize & 3;
        let lower: u128 = (0..digit).map(|lower| labels_with_top(left, lower)).sum();
        left[digit] -= 1;
        rank + lower
    })
}

fn label_of_rank(army: Army, mut rank: u128) -> u128 {
    let mut left = Role::OFFICERS.map(|role| army.count(role));
    (0..army.officers()).fold(0, |label, _| {
        let mut digit = 0;
        while let Some(rest) = rank.checked_sub(labels_with_top(left, digit)) {
            (rank, digit) = (rest, digit + 1);
        }
        left[digit] -= 1;
        label << 2 | digit as u128
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn index(board: &str, configuration: &str, ranks: PawnRanks) -> Reduced {
        Reduced::new(board.parse().unwrap(), configuration.parse().unwrap(), ranks).unwrap()
    }

    #[test]
    fn every_legal_entry_is_a_position_of_its_own() {
        // No king pair of 4x4 lies on the file mirror's axis, so with pawns nothing is entered twice.
        for (configuration, legal) in [("KPPvKP", 29_615), ("KPvKPP", 32_984), ("KvKPPP", 11_370)] {
            let index = index("4x4", configuration, PawnRanks::All);
            let round_trips =
                (0..index.size()).filter_map(|n| Some(index.number(&index.position(n)?) == Some(n)));
            assert_eq!(round_trips.map(u32::from).sum::<u32>(), legal);
        }
    }

    #[test]
    fn numbers_go_past_64_bits_and_stop_at_128() {
        assert!(index("8x8", "KQRRBBNNPPPPvKQRRPPPP", PawnRanks::All).size() > u128::from(u64::MAX));
        let crowded = format!("K{}vK{}", "QRBN".repeat(7), "QRBN".repeat(7)).parse().unwrap();
        assert!(matches!(
            Reduced::new("8x8".parse().unwrap(), crowded, PawnRanks::All),
            Err(crate::Error::Limit(_))
        ));
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn numbers_and_positions_are_inverses(
            board in "[4-8]x[3-8]",
            configuration in "K[QRBN]{0,3}P{0,2}vK[QRBN]{0,3}P{0,2}",
            middle: bool,
            draw: u128,
        ) {
            let index = index(&board, &configuration, if middle { PawnRanks::Middle } else { PawnRanks::All });
            let number = draw % index.size().max(1);
            if let Some(position) = index.position(number) {
                prop_assert_eq!(position.to_string().parse::<Position>().ok(), Some(position));
                prop_assert_eq!(index.number(&position), Some(number));
            }
        }
    }
}

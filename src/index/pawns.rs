//! Numbering the placements of both sides' pawns.

use super::subsets::{choose, unrank};
use crate::chess::SquareSet;
use crate::{Board, Color, PawnRanks};

/// The ways to place some pawns of each colour, each off its last rank and no two on one square.
///
/// How much room Black has depends on how many white pawns stand on the first rank, where no black
/// pawn can. So placements are grouped by that number.
#[derive(Clone, Debug)]
pub(crate) struct PawnPlacements {
    pawns: [usize; 2],
    /// The squares that only White may use.
    home: SquareSet,
    /// The squares that both may use.
    middle: SquareSet,
    black: SquareSet,
    /// The first number of each group, and then the number of placements.
    starts: Vec<u128>,
}

impl PawnPlacements {
    pub(crate) fn new(board: Board, pawns: [usize; 2], ranks: PawnRanks) -> PawnPlacements {
        let [white, black] = Color::BOTH.map(|color| ranks.squares(board, color));
        let mut placements =
            PawnPlacements { pawns, home: white - black, middle: white & black, black, starts: vec![0] };
        for at_home in 0..=pawns[0] {
            let size: u128 = placements.ways(at_home).iter().product();
            placements.starts.push(placements.count() + size);
        }
        placements
    }

    pub(crate) fn count(&self) -> u128 {
        self.starts[self.starts.len() - 1]
    }

    /// The ways to place White's pawns on their first rank, White's other pawns, and Black's.
    fn ways(&self, at_home: usize) -> [u128; 3] {
        let advanced = self.pawns[0] - at_home;
        [
            choose(self.home.len(), at_home),
            choose(self.middle.len(), advanced),
            choose(self.black.len().saturating_sub(advanced), self.pawns[1]),
        ]
        .map(u128::from)
    }

    /// Whether these pawns are on ranks that are numbered.
    pub(super) fn has(&self, [white, black]: [SquareSet; 2]) -> bool {
        white.is_subset(self.home | self.middle) && black.is_subset(self.black)
    }

    pub(super) fn number(&self, [white, black]: [SquareSet; 2]) -> u128 {
        if (white | black).is_empty() {
            return 0;
        }
        let among = |set: SquareSet, squares| u128::from(set.rank_among(squares));
        let at_home = (white & self.home).len();
        let [_, advanced_ways, black_ways] = self.ways(at_home);
        let whites = among(white, self.home) * advanced_ways + among(white, self.middle);
        self.starts[at_home] + whites * black_ways + among(black, self.black - white)
    }

    pub(super) fn placement(&self, number: u128) -> [SquareSet; 2] {
        let at_home = self.starts.partition_point(|&start| start <= number) - 1;
        let [_, advanced_ways, black_ways] = self.ways(at_home);
        let within = number - self.starts[at_home];
        let among = |rank: u128, size, zone: SquareSet| zone.select(unrank(rank as u64, size));
        let whites = within / black_ways;
        let white = among(whites / advanced_ways, at_home, self.home)
            | among(whites % advanced_ways, self.pawns[0] - at_home, self.middle);
        [white, among(within % black_ways, self.pawns[1], self.black - white)]
    }
}

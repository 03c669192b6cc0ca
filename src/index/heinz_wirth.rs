//! The index of Heinz and Wirth, as John Kominek laid it out for 4x4.
//!
//! A number is made of, from the most significant part down: the side to move, the king pair, the
//! squares of the pawns, and the squares of each type of officer among those still free. Pawns are
//! placed without regard to the kings, so some numbers stand for no position.

use super::pawns::PawnPlacements;
use super::subsets::{choose, unrank};
use super::{Frame, Index, KingPairs};
use crate::Result;
use crate::chess::{
    Board, Color, Configuration, PawnRanks, Piece, Position, PositionBuilder, Role, Square, SquareSet,
};
use crate::error::Limit;

/// The index of a combination: a configuration together with its twin. A position's images share its number.
pub(crate) struct HeinzWirth {
    board: Board,
    /// White has the larger army, whoever is to move.
    combination: Configuration,
    king_pairs: &'static [[Square; 2]],
    pawns: PawnPlacements,
    /// In the order of their digits.
    officers: Vec<LikeOfficers>,
    size: u128,
}

/// The officers of one colour and type.
struct LikeOfficers {
    piece: Piece,
    men: usize,
    /// The ways to place them on the squares that the earlier digits leave free.
    ways: u128,
}

impl HeinzWirth {
    /// Fails if the numbers do not fit in 128 bits.
    pub(crate) fn new(board: Board, configuration: Configuration, ranks: PawnRanks) -> Result<HeinzWirth> {
        let combination @ Configuration { white, black } = HeinzWirth::combination(configuration);
        let king_pairs = KingPairs::of(board, combination.pawns() > 0).all();
        let pawns = PawnPlacements::new(board, [white.pawns(), black.pawns()], ranks);
        let (mut officers, mut free) = (Vec::new(), board.area().saturating_sub(2 + combination.pawns()));
        for (color, army) in [(Color::White, white), (Color::Black, black)] {
            for (role, men) in Role::OFFICERS.map(|role| (role, army.count(role))) {
                officers.push(LikeOfficers {
                    piece: Piece { color, role },
                    men,
                    ways: choose(free, men).into(),
                });
                free = free.saturating_sub(men);
            }
        }
        let sides = if white == black { 1 } else { 2 };
        let mut digits = officers.iter().map(|like| like.ways).chain([sides * king_pairs.len() as u128]);
        let size =
            digits.try_fold(pawns.count(), u128::checked_mul).ok_or(Limit::Index(board, configuration))?;
        Ok(HeinzWirth { board, combination, king_pairs, pawns, officers, size })
    }

    /// Which of a configuration and its twin names their combination.
    pub(crate) fn combination(configuration: Configuration) -> Configuration {
        std::cmp::max_by_key(configuration, configuration.twin(), |named| (named.white.men(), named.white))
    }

    /// The number of these men with White to move, if the index has their kings and pawns where they stand.
    fn number_as_placed(&self, position: &Position) -> Option<u128> {
        let kings = Color::BOTH.map(|color| position.king(color));
        let pawns = Color::BOTH.map(|color| position.by_piece(color, Role::Pawn));
        let pair =
            self.king_pairs.iter().position(|&pair| pair == kings).filter(|_| self.pawns.has(pawns))?;
        let mut number = pair as u128 * self.pawns.count() + self.pawns.number(pawns);
        let mut free = self.board.full() - Frame { pawns, kings }.occupied();
        for like in &self.officers {
            let set = position.by_piece(like.piece.color, like.piece.role);
            number = number * like.ways + u128::from(set.rank_among(free));
            free -= set;
        }
        Some(number)
    }
}

impl Index for HeinzWirth {
    fn size(&self) -> u128 {
        self.size
    }

    fn number(&self, position: &Position) -> Option<u128> {
        let configuration = position.configuration();
        if position.board() != self.board || HeinzWirth::combination(configuration) != self.combination {
            return None;
        }
        let black_to_move = configuration != self.combination;
        let swapped = black_to_move != (position.turn() == Color::Black);
        let position = if swapped { position.with_colours_swapped() } else { *position };
        let symmetries = self.board.symmetries(self.combination.pawns() > 0);
        let numbers = symmetries.filter_map(|symmetry| self.number_as_placed(&position.image(symmetry)));
        Some(numbers.min()? + u128::from(black_to_move) * (self.size / 2))
    }

    fn position(&self, number: u128) -> Option<Position> {
        if number >= self.size {
            return None;
        }
        let mut unit: u128 = self.officers.iter().map(|like| like.ways).product();
        let (pair, placement) = (number / unit / self.pawns.count(), number / unit % self.pawns.count());
        let (pair, pairs) = (pair as usize, self.king_pairs.len());
        let frame = Frame { pawns: self.pawns.placement(placement), kings: self.king_pairs[pair % pairs] };
        if !frame.exists() {
            return None;
        }
        let mut builder = PositionBuilder::new(self.board);
        let mut put = |set: SquareSet, piece| set.iter().for_each(|square| _ = builder.put(square, piece));
        for color in Color::BOTH {
            put(frame.kings[color as usize].into(), Piece { color, role: Role::King });
            put(frame.pawns[color as usize], Piece { color, role: Role::Pawn });
        }
        let mut free = self.board.full() - frame.occupied();
        for like in &self.officers {
            unit /= like.ways;
            let set = free.select(unrank((number / unit % like.ways) as u64, like.men));
            put(set, like.piece);
            free -= set;
        }
        builder.turn(if pair < pairs { Color::White } else { Color::Black }).build().ok()
    }
}

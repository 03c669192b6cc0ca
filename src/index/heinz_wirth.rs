//! The index of Heinz and Wirth, as John Kominek laid it out for 4x4.
//!
//! A number is made of, from the most significant part down: the side to move, the king pair, the
//! squares of the pawns, and the squares of each type of officer among those still free. Pawns are
//! placed without regard to the kings, so some numbers stand for no position.

use super::{KingPairs, subsets};
use crate::Result;
use crate::chess::{
    Board, Color, Configuration, PawnRanks, Piece, Position, PositionBuilder, Role, Square, SquareSet,
};
use crate::error::Limit;

/// The index of a combination: a configuration together with its twin.
pub(crate) struct HeinzWirth {
    board: Board,
    /// White has the larger army, whoever is to move.
    combination: Configuration,
    pawn_ranks: PawnRanks,
    king_pairs: &'static [[Square; 2]],
    /// The arrangements around a king pair, by the number of white pawns on their first rank.
    placements: Vec<u128>,
    size: u128,
}

/// Like men, and where they may stand.
#[derive(Clone, Copy)]
struct Group {
    piece: Piece,
    men: usize,
    zone: SquareSet,
    /// How many squares of the zone the earlier groups leave free.
    room: usize,
}

impl Group {
    fn ways(self) -> u128 {
        subsets::choose(self.room, self.men).into()
    }
}

impl HeinzWirth {
    /// # Errors
    /// [`Error::Limit`](crate::Error::Limit) if the size passes 128 bits.
    pub(crate) fn new(
        board: Board,
        configuration: Configuration,
        pawn_ranks: PawnRanks,
    ) -> Result<HeinzWirth> {
        let combination = HeinzWirth::combination(configuration);
        let king_pairs = KingPairs::of(board, combination.pawns() > 0).all();
        let mut index =
            HeinzWirth { board, combination, pawn_ranks, king_pairs, placements: Vec::new(), size: 0 };
        index.measure().ok_or(Limit::Index(board, configuration))?;
        Ok(index)
    }

    /// Which of a configuration and its twin names their combination.
    pub(crate) fn combination(configuration: Configuration) -> Configuration {
        std::cmp::max_by_key(configuration, configuration.twin(), |named| (named.white.men(), named.white))
    }

    /// How many numbers there are.
    pub(crate) fn size(&self) -> u128 {
        self.size
    }

    /// The number of a position, which all its images share; `None` if it is not in this index.
    pub(crate) fn number(&self, position: &Position) -> Option<u128> {
        let configuration = position.configuration();
        if position.board() != self.board || HeinzWirth::combination(configuration) != self.combination {
            return None;
        }
        let black_to_move = configuration != self.combination;
        let swapped = black_to_move != (position.turn() == Color::Black);
        let position = if swapped { position.with_colours_swapped() } else { *position };
        let men = |Piece { color, role }: Piece| position.by_piece(color, role);
        let images = self.board.symmetries(self.combination.pawns() > 0);
        let numbers = images.filter_map(|symmetry| {
            self.number_as_placed(|piece| self.board.image_of_set(symmetry, men(piece)))
        });
        Some(numbers.min()? + u128::from(black_to_move) * (self.size / 2))
    }

    /// The position with a number, if that is below the size and stands for a legal one.
    pub(crate) fn position(&self, number: u128) -> Option<Position> {
        if number >= self.size {
            return None;
        }
        let per_pair: u128 = self.placements.iter().sum();
        let (pair, mut rest) = ((number / per_pair) as usize, number % per_pair);
        let mut builder = PositionBuilder::new(self.board);
        builder.turn(if pair < self.king_pairs.len() { Color::White } else { Color::Black });
        let [white_king, black_king] = self.king_pairs[pair % self.king_pairs.len()];
        builder.put(white_king, Piece { color: Color::White, role: Role::King });
        builder.put(black_king, Piece { color: Color::Black, role: Role::King });
        let kings = SquareSet::from_iter([white_king, black_king]);

        let mut at_home = 0;
        while rest >= self.placements[at_home] {
            rest -= self.placements[at_home];
            at_home += 1;
        }
        let (mut taken, mut unit) = (SquareSet::EMPTY, self.placements[at_home]);
        for group in self.groups(at_home, kings) {
            unit /= group.ways();
            let set = (group.zone - taken).select(subsets::unrank((rest / unit) as u64, group.men));
            if set.intersects(kings) {
                return None;
            }
            set.iter().for_each(|square| _ = builder.put(square, group.piece));
            (taken, rest) = (taken | set, rest % unit);
        }
        builder.build().ok()
    }

    fn measure(&mut self) -> Option<()> {
        for at_home in 0..=self.combination.white.pawns() {
            let mut ways = self.groups(at_home, SquareSet::EMPTY).map(|group| group.ways());
            self.placements.push(ways.try_fold(1, u128::checked_mul)?);
        }
        let sides = if self.combination == self.combination.twin() { 1 } else { 2 };
        let per_pair = self.placements.iter().copied().try_fold(0, u128::checked_add)?;
        self.size = per_pair.checked_mul(sides * self.king_pairs.len() as u128)?;
        Some(())
    }

    /// The number of these men with White to move, if the index has their kings where they stand.
    fn number_as_placed(&self, men: impl Fn(Piece) -> SquareSet) -> Option<u128> {
        let kings = Color::BOTH.map(|color| men(Piece { color, role: Role::King }));
        let pair = self.king_pairs.iter().position(|pair| pair.map(SquareSet::from) == kings)?;
        let white_pawns = men(Piece { color: Color::White, role: Role::Pawn });
        let at_home = (white_pawns & self.board.rank_set(0)).len();
        let (mut taken, mut number) = (SquareSet::EMPTY, 0);
        for group in self.groups(at_home, kings[0] | kings[1]) {
            let set = men(group.piece) & group.zone;
            if set.len() != group.men {
                return None;
            }
            number = number * group.ways() + u128::from(set.rank_among(group.zone - taken));
            taken |= set;
        }
        let before = |at_home: usize| self.placements[..at_home].iter().sum::<u128>();
        Some(pair as u128 * before(self.placements.len()) + before(at_home) + number)
    }

    /// The groups in the order of their digits. White pawns on their first rank, where no black
    /// pawn can be, are a group apart, so that the room for Black's is known.
    fn groups(&self, at_home: usize, kings: SquareSet) -> impl Iterator<Item = Group> + use<> {
        let (board, Configuration { white, black }) = (self.board, self.combination);
        let pawns = |color, men, zone: SquareSet, taken: usize| Group {
            piece: Piece { color, role: Role::Pawn },
            men,
            zone,
            room: zone.len().saturating_sub(taken),
        };
        let zone = |color| self.pawn_ranks.squares(board, color);
        let advanced = white.pawns() - at_home;
        let pawns = [
            pawns(Color::White, at_home, zone(Color::White) & board.rank_set(0), 0),
            pawns(Color::White, advanced, zone(Color::White) - board.rank_set(0), 0),
            pawns(Color::Black, black.pawns(), zone(Color::Black), advanced),
        ];
        let mut free = board.area().saturating_sub(2 + self.combination.pawns());
        let officers = [(Color::White, white), (Color::Black, black)]
            .into_iter()
            .flat_map(|(color, army)| Role::OFFICERS.map(|role| (Piece { color, role }, army.count(role))));
        pawns.into_iter().chain(officers.map(move |(piece, men)| {
            let group = Group { piece, men, zone: board.full() - kings, room: free };
            free = free.saturating_sub(men);
            group
        }))
    }
}

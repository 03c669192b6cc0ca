//! The Heinz/Wirth index and the counts share no code, so each checks the other.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Positions;
use crate::chess::{SquareSet, Symmetry};
use crate::index::{HeinzWirth, Index};
use crate::{Board, Color, Configuration, PawnRanks, Piece, Position, PositionBuilder, Role, Square};

/// The position with the board turned over, and with the colours swapped if asked.
fn image(position: &Position, symmetry: Symmetry, swap: bool) -> Position {
    let board = position.board();
    let side = |color: Color| if swap { !color } else { color };
    let mut builder = PositionBuilder::new(board);
    builder.turn(side(position.turn()));
    for square in board.squares() {
        let Some(piece) = position.piece_at(square) else { continue };
        let square = if swap { board.image(Symmetry::FLIP_RANKS, square) } else { square };
        builder.put(board.image(symmetry, square), Piece { color: side(piece.color), ..piece });
    }
    builder.build().unwrap()
}

fn images(position: &Position) -> Vec<Position> {
    let symmetries = position.board().symmetries(position.configuration().pawns() > 0);
    symmetries.flat_map(|symmetry| [false, true].map(|swap| image(position, symmetry, swap))).collect()
}

fn positions() -> impl Strategy<Value = Position> {
    let men = prop::collection::vec((0..64u8, any::<bool>(), 0..5usize), 2..20);
    (3..=8usize, 3..=8usize, any::<bool>(), men).prop_filter_map("illegal", |(files, ranks, white, men)| {
        let board = Board::new(files, ranks).unwrap();
        let (mut builder, mut taken) = (PositionBuilder::new(board), SquareSet::EMPTY);
        builder.turn(if white { Color::White } else { Color::Black });
        for (nth, (square, white, role)) in men.into_iter().enumerate() {
            let square = Square(square % board.area() as u8);
            let (white, role) = if nth < 2 { (nth == 0, Role::King) } else { (white, Role::MEN[role]) };
            let mut more = builder;
            more.put(square, Piece { color: if white { Color::White } else { Color::Black }, role });
            if !taken.contains(square) && (nth < 2 || more.build().is_ok()) {
                (builder, taken) = (more, taken | square);
            }
        }
        builder.build().ok()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_number_leads_back_to_an_image_of_its_position(position in positions()) {
        let index = HeinzWirth::new(position.board(), position.configuration(), PawnRanks::All).unwrap();
        let number = index.number(&position).unwrap();
        prop_assert!(images(&position).contains(&index.position(number).unwrap()));
        for image in images(&position) {
            prop_assert_eq!(index.number(&image), Some(number));
        }
    }
}

/// Checks the index and the counts against each other, on boards and pawn ranks without a reference.
#[test]
fn numbers_every_unique_position_once() {
    let cases = [
        ("4x4", "KRvKN"),
        ("3x4", "KPPvKP"),
        ("3x3", "KNPvKBB"),
        ("4x3", "KvK"),
        ("5x3", "KQPvKP"),
        ("5x5", "KQvKB"),
        ("3x6", "KRvKP"),
    ];
    for (board, name) in cases {
        let (board, configuration) = (board.parse().unwrap(), name.parse::<Configuration>().unwrap());
        let mut both = vec![configuration, configuration.twin()];
        both.dedup();
        for pawn_ranks in [PawnRanks::All, PawnRanks::Middle] {
            let index = HeinzWirth::new(board, configuration, pawn_ranks).unwrap();
            let own =
                |number| index.position(number).filter(|position| index.number(position) == Some(number));
            let unique: Vec<Position> = (0..=index.size()).filter_map(own).collect();
            let found = |test: fn(&Position) -> bool| unique.iter().copied().filter(test).count() as u128;
            let counted = |kind: Positions| -> u128 {
                kind.by_table(crate::Rules::of(board), pawn_ranks, &both, &())
                    .unwrap()
                    .iter()
                    .map(|count| count.as_u128())
                    .sum()
            };
            assert_eq!(
                [found(|_| true), found(Position::is_checkmate), found(Position::is_stalemate)],
                [Positions::Legal, Positions::Checkmates, Positions::Stalemates].map(counted),
                "{board} {name} {pawn_ranks:?}"
            );
        }
    }
}

//! Fingerprints against their definition in docs/internals/formats.md, and against the shipped ones.

use std::ops::ControlFlow;

use super::generated;
use crate::store::tamper;
use crate::verify::plain::grid::{distance, spots};
use crate::verify::plain::positions::TablePositions;
use crate::{Board, Color, Configuration, Generator, PawnRanks, Selection, Tablebase, Value, Verifier};

fn z(n: u64) -> u64 {
    let mut x = n.wrapping_mul(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d049bb133111eb);
    (x ^ (x >> 31)) | 1
}

/// Position by position, through probes.
fn by_definition(tablebase: &Tablebase, board: Board, configuration: Configuration) -> String {
    let (table, mut sum) =
        (TablePositions { rules: crate::Rules::of(board), configuration, pawn_ranks: PawnRanks::All }, 0u64);
    let square = |(file, rank): (i8, i8)| board.square(file as usize, rank as usize).unwrap();
    for kings in spots(board).flat_map(|white| spots(board).map(move |black| [white, black])) {
        let mut symmetries = board.symmetries(configuration.pawns() > 0);
        let is_lowest = symmetries
            .all(|symmetry| kings.map(square) <= kings.map(|king| board.image(symmetry, square(king))));
        if distance(kings[0], kings[1]) < 2 || !is_lowest {
            continue;
        }
        let _ = table.each(kings, |grid, _| {
            let position = grid.position(Color::White);
            let men = board.squares().filter_map(|at| Some((at.index() as u64, position.piece_at(at)?)));
            let key = men
                .map(|(at, man)| z(1 + 12 * at + 6 * man.color as u64 + man.role as u64))
                .fold(1, u64::wrapping_mul);
            let weight =
                z(tablebase.value(&position).unwrap().plies().map_or(1000, |plies| 1001 + u64::from(plies)));
            sum = sum.wrapping_add(key.wrapping_mul(weight));
            ControlFlow::<()>::Continue(())
        });
    }
    format!("{sum:016x}")
}

#[test]
fn fingerprints_are_as_defined_whether_read_or_proved() {
    // The first output of SplitMix64 from the seed 0, as its authors' code gives it.
    assert_eq!(z(1), 0xe220a8397b1dcdaf);
    for (board, name) in [("4x4", "KNPvK"), ("3x3", "KQNPvKR"), ("3x5", "KPvKB")] {
        let board = board.parse().unwrap();
        let (folder, all) = (
            generated(&Selection::named(board, [name.parse().unwrap()])),
            Selection { board, ..Selection::default() },
        );
        let tablebase = Tablebase::open(&folder);
        let verifier = Verifier::new(&tablebase, &all).state(folder.path());
        let read = verifier.manifest().unwrap();
        assert!(verifier.run().unwrap().is_ok());
        for (read, proved) in read.iter().zip(verifier.manifest().unwrap()) {
            assert_eq!(
                (read.is_proved, proved.is_proved, read.fingerprint),
                (false, true, proved.fingerprint)
            );
            assert_eq!(
                read.fingerprint.to_string().replace('-', ""),
                by_definition(&tablebase, board, read.configuration),
                "{board} {}",
                read.configuration
            );
        }
    }
}

#[test]
fn a_level_that_differs_from_the_shipped_one_fails_generating_and_verifying() {
    let selection = Selection::through(Board::default(), 3);
    let folder = generated(&selection);
    tamper(folder.path(), &"k3/4/1K2/3R w".parse().unwrap(), Value::Win(3));
    let tablebase = Tablebase::open(&folder);
    let says_so =
        |error: &crate::Error| error.to_string().contains("the tables of 3 men have the fingerprint");
    assert!(
        Generator::new(&tablebase, &selection).state(folder.path()).run().is_err_and(|error| says_so(&error))
    );
    let report = Verifier::new(&tablebase, &selection).state(folder.path()).run().unwrap();
    assert!(report.problems().iter().any(says_so));
}

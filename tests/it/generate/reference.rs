//! The tables against the figures of another solver, and against published longest mates.

use std::path::Path;

use minitb::{Board, Position, Selection, Tablebase};

use super::lanes::generate_with;
use crate::common::{Run, SHARED, command, data, minitb, rows, scratch, tables};

/// Each board of the reference, and the number of men that it goes through.
const REFERENCE: [(&str, usize); 3] = [("3x3", 9), ("3x4", 6), ("4x4", 5)];

/// Compares every row of a board's reference through this many men. WDL has the results of DTM.
pub fn agrees(folder: &Path, board: &str, men: usize, metric: &str) {
    let (_, most) = REFERENCE.into_iter().find(|&(name, _)| name == board).unwrap();
    let name = if ["dtc", "dtz"].contains(&metric) {
        format!("{board}-{most}.{metric}")
    } else {
        format!("{board}-{most}")
    };
    let reference = data(&format!("reference/{name}.tables.tsv"));
    let stats = ["stats", "--board", board, "--by", "table", "--format", "tsv", "--metric", metric];
    let stats = minitb(folder, &stats).ok();
    assert_eq!(stats.lines().next(), reference.lines().next());
    let (mut ours, mut theirs) = (rows(&stats), rows(&reference));
    theirs.retain(|row| row[1].parse::<usize>().unwrap() <= men);
    theirs.iter_mut().filter(|_| metric == "wdl").for_each(|row| row[8..].fill("0"));
    ours.sort();
    theirs.sort();
    assert_same(&ours, &theirs);

    let reference = data(&format!("reference/{name}.positions.tsv"));
    let mut theirs = rows(&reference);
    theirs.retain(|row| row[0].parse::<Position>().unwrap().men() <= men);
    theirs.iter_mut().filter(|_| metric == "wdl").for_each(|row| row[2] = "");
    let fens: Vec<&str> = theirs.iter().map(|row| row[0]).collect();
    let probe = ["probe", "--file", "-", "--format", "tsv", "--metric", metric];
    let answers = Run::of(command(folder).args(probe), fens.join("\n").as_bytes()).ok();
    assert_eq!(answers.lines().next(), reference.lines().next());
    assert_same(&rows(&answers), &theirs);
}

/// Row by row, so that a failure shows one row and not thousands.
#[track_caller]
fn assert_same(ours: &[Vec<&str>], theirs: &[Vec<&str>]) {
    ours.iter().zip(theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs));
    assert_eq!(ours.len(), theirs.len());
    assert!(!ours.is_empty());
}

#[test]
fn the_smaller_tables_agree_with_the_reference() {
    for (board, men) in SHARED {
        agrees(tables(), board, men, "dtm");
    }
}

fn every_row_agrees_with(lanes: &str) {
    for (board, men) in REFERENCE {
        let folder = scratch();
        generate_with(lanes, folder.path(), &format!("--board {board} --men {men}"));
        agrees(folder.path(), board, men, "dtm");
    }
}

#[test]
#[ignore = "solves all of 3x3; run with --release"]
fn every_row_agrees_with_the_reference_in_label_lanes() {
    every_row_agrees_with("labels");
}

#[test]
#[ignore = "solves all of 3x3; run with --release"]
fn every_row_agrees_with_the_reference_in_king_lanes() {
    every_row_agrees_with("king");
}

/// The longest mates in moves on boards from 3x3 to 8x8, from the OEIS; 0 where it lists none.
const LONGEST_MATES: [(&str, [u16; 6]); 5] = [
    ("KQvK", [1, 4, 6, 7, 8, 10]),       // A225551
    ("KRvK", [3, 7, 10, 12, 14, 16]),    // A225552
    ("KBBvK", [1, 9, 11, 13, 16, 19]),   // A225557
    ("KBNvK", [7, 14, 13, 22, 21, 33]),  // A225556
    ("KNNNvK", [0, 10, 10, 16, 18, 21]), // A227437
];

/// Checks the entries that pass a test on their number of men and the side of their board.
fn longest_mates_agree(is_wanted: impl Fn(usize, usize) -> bool) {
    for (name, mates) in LONGEST_MATES {
        let configuration: minitb::Configuration = name.parse().unwrap();
        for (side, moves) in (3..).zip(mates) {
            if moves > 0 && is_wanted(configuration.men(), side) {
                let (board, folder) = (Board::new(side, side).unwrap(), scratch());
                minitb::generate(&Selection::named(board, [configuration]), folder.path()).unwrap();
                let tables = Tablebase::open(folder.path()).tables(board).unwrap();
                let table = tables.iter().find(|table| table.configuration == configuration).unwrap();
                assert_eq!(table.stats.longest_win(), 2 * moves - 1, "{name} on {board}");
            }
        }
    }
}

fn is_cheap(men: usize, side: usize) -> bool {
    men == 3 || men + side <= 9
}

#[test]
fn the_cheaper_longest_mates_are_as_published() {
    longest_mates_agree(is_cheap);
}

#[test]
#[ignore = "solves KNNNvK on 8x8; run with --release"]
fn the_other_longest_mates_are_as_published() {
    longest_mates_agree(|men, side| !is_cheap(men, side));
}

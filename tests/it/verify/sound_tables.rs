//! `verify` on sound tables. Wrong values are in `src/verify/tests`, bad files in `files/damage.rs`.

use crate::common::{generated, minitb, scratch, tables};

#[test]
fn every_position_is_checked_and_published_figures_are_shown() {
    let text = minitb(tables(), &["verify"]).ok();
    assert!(text.contains("66 tables of 4x4") && text.contains("all 230,761 positions"), "{text}");
    let has_row = |words: [&str; 3]| text.lines().any(|row| words.iter().all(|word| row.contains(word)));
    assert!(has_row(["checkmates", "4,568", "agrees"]) && has_row(["227,362", "227,863", "known erratum"]));
    for board in ["3x3", "3x4"] {
        assert!(minitb(tables(), &["verify", "--board", board]).ok().contains("OK"));
    }
}

#[test]
fn the_lighter_checks_say_how_much_they_covered() {
    assert!(minitb(tables(), &["verify", "--quick"]).ok().contains("no values"));
    let text = minitb(tables(), &["verify", "--sample", "7", "--seed", "3", "KRvKB", "KPvKP"]).ok();
    assert!(text.contains("2 tables") && text.contains("14 positions (seed 3)"), "{text}");
}

#[test]
fn the_plain_method_finds_what_the_bulk_one_does() {
    let verify = ["verify", "--board", "3x4"];
    assert_eq!(minitb(tables(), &[&verify[..], &["--plain"]].concat()).ok(), minitb(tables(), &verify).ok());
}

#[test]
fn every_board_passes_with_pawns_and_without() {
    for board in ["3x7", "4x3", "4x5", "5x5", "6x4", "7x7", "8x3", "8x8"] {
        let small = ["3x7", "4x3", "4x5"].contains(&board);
        let folder = generated(&["--board", board, if small { "KPvKP" } else { "KPvK" }]);
        assert!(minitb(folder.path(), &["verify", "--board", board]).ok().contains("OK"), "{board}");
    }
}

#[test]
fn a_small_memory_changes_nothing() {
    let verify = |memory| minitb(tables(), &["verify", "--board", "3x4", "--memory", memory]).ok();
    assert_eq!(verify("3KB"), verify("1GiB"));
}

#[test]
fn other_games_boards_and_pawn_ranks_are_checked_as_they_are() {
    let choices: [&[&str]; 3] = [
        &["--pieces", "RNP", "--men", "4"],
        &["--pawn-ranks", "middle", "KPvKP"],
        &["--board", "5x3", "KPvKN"],
    ];
    for args in choices {
        let text = minitb(generated(args).path(), &[&["verify"], args].concat()).ok();
        assert!(text.contains("OK") && !text.contains("4,568"), "{text}");
    }
}

#[test]
fn shrunk_tables_pass_the_same_checks() {
    let folder = generated(&["--board", "3x4", "--men", "4"]);
    minitb(folder.path(), &["shrink", "--board", "3x4"]).ok();
    for depth in [&["verify", "--board", "3x4"][..], &["verify", "--board", "3x4", "--sample", "20"]] {
        assert_eq!(minitb(folder.path(), depth).ok(), minitb(tables(), depth).ok());
    }
}

#[test]
fn finding_no_tables_or_missing_one_is_a_failure() {
    minitb(scratch().path(), &["verify"]).fails(1, "no tables for 4x4");
    minitb(tables(), &["verify", "--pieces", "QP"]).fails(1, "no tables for 4x4");
    minitb(tables(), &["verify", "--quick", "--men", "5"]).fails(1, "no 4x4 table for");
    minitb(tables(), &["verify", "KRRvKB"]).fails(1, "no 4x4 table for KRRvKB");
}

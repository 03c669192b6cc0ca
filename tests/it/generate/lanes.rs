//! Label lanes and king lanes give the same files.

use std::path::Path;

#[cfg(target_os = "linux")]
use crate::common::peak;
use crate::common::{Run, assert_same_files, command, generated, minitb, scratch};

/// Generates a selection, given as words, with one kind of lanes wherever a batch can have it.
pub fn generate_with(lanes: &str, folder: &Path, selection: &str) {
    Run::of(command(folder).arg("generate").args(selection.split(' ')).env("MINITB_LANES", lanes), b"").ok();
}

fn assert_same_either_way(selections: &[&str]) {
    for selection in selections {
        let by_labels = scratch();
        generate_with("labels", by_labels.path(), selection);
        // Each selection has both kings in the lanes, and one or the other of them alone.
        for lanes in ["king", ["white", "black"][selection.len() % 2]] {
            let by_king = scratch();
            generate_with(lanes, by_king.path(), selection);
            assert_same_files(by_labels.path(), by_king.path());
        }
    }
}

/// The centre of an odd square has all eight symmetries, and on 3x3 no king can stand there.
#[test]
fn on_boards_with_odd_sides() {
    assert_same_either_way(&[
        "--board 3x3 --men 6",
        "--board 5x5 KQvKR KBNvK KPvKP",
        "--board 3x5 KRNvKR KBPvKP",
        "--board 5x3 KNNvKB KRPvKN",
        "--board 7x7 KRvK KPvK",
        "--board 7x4 KRvKN",
    ]);
}

/// Its king lanes fill a whole vector.
#[test]
fn on_the_largest_board() {
    assert_same_either_way(&["--board 8x8 --men 3"]);
}

#[test]
fn in_other_games_and_on_the_middle_ranks() {
    assert_same_either_way(&[
        "--board 4x4 --pieces KRNP KRPvKP",
        "--board 4x5 --pawn-ranks middle KPvKP",
        "--board 3x4 --order middle --men 5",
    ]);
}

#[test]
fn a_folder_made_with_one_kind_is_extended_with_the_other() {
    let whole = generated(&["--board", "3x4", "--men", "5"]);
    for [first, second] in [["labels", "king"], ["king", "labels"]] {
        let folder = scratch();
        generate_with(first, folder.path(), "--board 3x4 --men 4");
        generate_with(second, folder.path(), "--board 3x4 --men 5");
        assert_same_files(folder.path(), whole.path());
    }
}

#[test]
fn a_single_ending_with_king_lanes_is_proved() {
    let folder = scratch();
    generate_with("king", folder.path(), "--board 6x5 KRvKN");
    assert!(minitb(folder.path(), &["verify"]).ok().contains("OK"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_single_ending_keeps_to_a_small_budget() {
    assert!(peak(scratch().path(), "generate --board 5x5 KRPvKR --memory 80MiB") <= 80);
}

#[test]
fn an_unknown_kind_is_refused_with_those_that_there_are() {
    Run::of(command(scratch().path()).arg("generate").env("MINITB_LANES", "queen"), b"")
        .fails(2, "labels, king, white or black");
}

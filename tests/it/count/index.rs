//! `index`

use std::path::Path;

use crate::common::{Run, minitb, rows};

fn index(args: &[&str]) -> Run {
    minitb(Path::new("no tables"), &[&["index", "--format", "tsv"], args].concat())
}

#[test]
fn a_number_leads_back_to_its_position_in_either_scheme() {
    let sixteen_men = "nqkr/pppp/PPPP/NQKR w";
    let past_64_bits = "r1bqk2r/pp3ppp/2n5/8/8/5N2/PP3PPP/R1BQK2R b";
    for scheme in ["reduced", "heinz-wirth"] {
        for (board, fen) in [("4x4", "k3/4/1K2/3R b"), ("4x4", sixteen_men), ("8x8", past_64_bits)] {
            let there = index(&["--scheme", scheme, fen]).ok();
            let there = &rows(&there)[0];
            let back = index(&["--scheme", scheme, "--board", board, there[0], there[1]]).ok();
            let again = index(&["--scheme", scheme, rows(&back)[0][3]]).ok();
            assert_eq!(rows(&again)[0][..3], there[..3], "{scheme} {fen}");
        }
    }
}

#[test]
fn says_why_there_is_no_answer() {
    index(&["KvK", "21"]).fails(2, "KvK has 21 numbers on 4x4");
    index(&["KvK", "two"]).fails(2, "`two` is not in the index");
    index(&["KvK"]).fails(2, "give a number");
    index(&["--scheme", "heinz-wirth", "KQvK", "0"]).fails(2, "no legal position");
    index(&["--board", "3x3", "KQQQQvKQQQQ", "0"]).fails(2, "9 at most");
    index(&["--board", "3x4", "k3/4/1K2/3R w"]).fails(2, "leave out --board");
    index(&["k3/4/4/R2K", "w"]).fails(2, "in check");
    for scheme in ["reduced", "heinz-wirth"] {
        index(&["--scheme", scheme, "--pawn-ranks", "middle", "3k/4/4/KP2 w"]).fails(2, "first rank");
    }
}

//! What match runners, adapters and clients of ordinary chess rely on.

use std::path::Path;
use std::process::Command;

use super::{Answer, ask, dialogue};
use crate::common::{Run, command, scratch, tables};

#[test]
fn a_program_of_its_own_needs_no_arguments() {
    let mut engine = Command::new(env!("CARGO_BIN_EXE_minitb-uci"));
    let output = Run::of(engine.env("MINITB_DIR", tables()), b"uci\nposition fen 4/k1P1/2K1/4 w\ngo\n").ok();
    assert!(output.contains("uciok\n") && output.ends_with("bestmove c3c4r ponder a3a2\n"), "{output}");
}

#[test]
fn can_offer_one_variant_alone() {
    let mut engine = command(tables());
    let output =
        Run::of(engine.args(["uci", "--only", "mini3x4"]), b"uci\nposition startpos moves c4c3\n").ok();
    assert!(output.contains("type combo default mini3x4 var mini3x4\n"), "{output}");
    assert!(output.contains("not a legal move in 1pk/P2/3/KP1 w"), "{output}");
}

#[test]
fn describes_each_variant_that_is_set() {
    let commands = "setoption name clear hash value true\nsetoption name UCI_Variant value Mini3x4";
    assert_eq!(
        dialogue(tables(), commands),
        [
            "info string variant mini3x4 files 3 ranks 4 pocket 0 template fairy startpos 1pk/P2/3/KP1 w - - 0 1"
        ]
    );
}

#[test]
fn a_drawn_line_goes_on_and_holds_the_draw() {
    // In the second, c4=Q would stalemate at once.
    for start in ["fen k2r/4/4/1KR1 w moves", "fen 4/k1P1/2K1/4 w moves c2c1 a3b3", "fen k3/4/4/3K w moves"] {
        let Answer { score, pv } = ask(tables(), start);
        assert!(score == "cp 0" && pv.len() > 2, "{start}: {score} {pv:?}");
        assert_eq!(ask(tables(), &format!("{start} {}", pv.join(" "))).score, "cp 0");
    }
}

/// Plays a game as variantfishtest does, which knows no rules, and gives the last score.
fn play_out(folder: &Path, fen: &str) -> String {
    let mut position = format!("fen {fen} moves");
    for _ in 0..200 {
        match ask(folder, &position) {
            Answer { pv, .. } if pv.len() > 1 => position += &format!(" {}", pv[0]),
            Answer { score, .. } => return score,
        }
    }
    panic!("the game does not end: {position}");
}

#[test]
fn a_line_of_one_ply_tells_a_match_runner_that_the_game_is_over() {
    assert_eq!(play_out(tables(), "3k/4/4/KP2 w"), "mate 1");
    assert_eq!(play_out(tables(), "k2r/4/4/1KR1 w"), "cp 0");
    assert!(play_out(scratch().path(), "k3/p3/P3/K3 w").starts_with("cp 0"));
}

fn chess(position: &str) -> Vec<String> {
    dialogue(tables(), &format!("setoption name UCI_Variant value chess\nposition {position}\ngo"))
}

#[test]
fn plays_the_moves_that_only_chess_has() {
    let only_en_passant = chess("fen 8/8/8/8/4Pp2/5K2/5Q2/7k b - e3 0 1");
    assert_eq!(only_en_passant.last().unwrap().split(' ').nth(1), Some("f4e3"));
}

#[test]
fn follows_a_game_of_chess_through_those_moves() {
    // The refusal of one more move shows the position that was reached.
    for (moves, reached) in [
        ("e2e4 a7a6 e4e5 d7d5 e5d6", "rnbqkbnr/1pp1pppp/p2P4/8/8/8/PPPP1PPP/RNBQKBNR b KQkq -"),
        (
            "e2e4 d7d5 g1f3 c8e6 f1e2 b8c6 e1g1 d8d7 a2a3 e8c8",
            "2kr1bnr/pppqpppp/2n1b3/3p4/4P3/P4N2/1PPPBPPP/RNBQ1RK1 w",
        ),
    ] {
        let lines = chess(&format!("startpos moves {moves} h4h4"));
        assert!(lines[1].ends_with(reached), "{lines:?}");
    }
    for moves in ["e2e5", "e1g1", "g1f3 a7a6 f2f4", "e2e4 d7d5 e4e5 a7a6 e5d6"] {
        assert_eq!(chess(&format!("startpos moves {moves}")).last().unwrap(), "bestmove (none)", "{moves}");
    }
}

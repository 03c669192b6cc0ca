//! `minitb annotate`

mod again;
mod spellings;

use std::path::Path;

use crate::common::{Run, command, minitb, scratch, tables};

const PAWN: &str = "[FEN \"4/k1P1/2K1/4 w - - 0 1\"]\n\n";

fn annotate(folder: &Path, pgn: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    Run::of(command(folder).args(["annotate", "-"]).args(flags), pgn.as_ref())
}

/// The annotated movetext of a game from [`PAWN`], on one line.
fn noted(moves: &str) -> String {
    let text = annotate(tables(), format!("{PAWN}{moves}"), &[]).ok();
    text.strip_prefix(PAWN).unwrap().trim_end().replace('\n', " ")
}

#[test]
fn the_best_lines_of_probe_come_back_with_their_values_and_no_slip() {
    let fens = minitb(tables(), &["sample", "--count", "40", "--seed", "1", "--mirror"]).ok();
    let games = Run::of(command(tables()).args(["probe", "--file", "-", "--pgn"]), fens.as_bytes()).ok();
    let run = annotate(tables(), &games, &[]);
    assert!(run.stderr.contains("Found 0 slips in") && run.stderr.contains("of 40 games"), "{run:?}");
    let annotated = run.ok();
    let tags =
        |text: &str| Vec::from_iter(text.lines().filter(|line| line.starts_with('[')).map(String::from));
    assert_eq!(tags(&annotated), tags(&games));
    for game in annotated.split("[Event ").skip(1) {
        let plies: Vec<&str> =
            game.split("{tb: ").skip(1).map(|note| note.split(' ').nth(2).unwrap()).collect();
        assert_eq!(plies, Vec::from_iter((1..=plies.len()).rev().map(|left| left.to_string())), "{game}");
        assert_eq!(plies.is_empty(), game.contains("draws") || game.contains("is checkmated"), "{game}");
    }
}

#[test]
fn each_kind_of_slip_is_marked_with_the_better_move() {
    assert_eq!(
        noted("1. c4=Q *"),
        "1. c4=Q?? {tb: draws by stalemate; better is c4=R, which wins in 3 plies} *"
    );
    assert_eq!(noted("1. Kd3 *"), "1. Kd3?! {tb: wins in 11 plies; better is c4=R, which wins in 3 plies} *");
    let notes = |fen, moves| annotate(tables(), moves, &["--start", fen]).ok();
    assert!(
        notes("4/1k2/4/K2R b", "1... Kc4")
            .starts_with("1... Kc4?! {tb: loses in 4 plies; better is Kc2, which")
    );
    assert!(notes("4/4/1k2/R2K b", "1... Kb3").starts_with("1... Kb3?? {tb: loses in "));
}

#[test]
fn comments_glyphs_and_variations_stay_and_a_second_run_changes_nothing() {
    let moves =
        "{before} 1. c4=R! $14 {good (really)} (1. c4=Q?? ; a trap\n) Ka2 2. Kc3 (2. Ra4# (2. Rb4)) 1-0";
    let once = noted(moves);
    let expected = "{before} 1. c4=R $1 $14 {tb: wins in 3 plies} {good (really)} \
        (1. c4=Q?? $4 {tb: draws by stalemate; better is c4=R, which wins in 3 plies; already marked} ; a trap ) \
        1... Ka2 {tb: loses in 2 plies} 2. Kc3?! {tb: wins in 5 plies; better is Ra4#, which wins in 1 ply} \
        (2. Ra4# {tb: wins in 1 ply} (2. Rb4?! {tb: wins in 5 plies; better is Ra4#, which wins in 1 ply})) 1-0";
    assert_eq!(once, expected);
    let whole = annotate(tables(), format!("{PAWN}{moves}"), &[]).ok();
    assert_eq!(annotate(tables(), &whole, &[]).ok(), whole);
}

#[test]
fn every_spelling_of_a_game_gives_the_same() {
    let clean = noted("1. c4=R Ka2 2. Ra4# 1-0");
    for moves in
        ["1.c4R Ka2 2.Ra4 1-0", "c3c4r a3a2 c4a4 1-0", "1 c4=R\r\n1… Ka2\r2\u{a0}. Ra4#\t1-0\r\n\u{1a}"]
    {
        assert_eq!(noted(moves), clean, "{moves:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{PAWN}1. c4=R").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(annotate(tables(), utf16, &[]).ok().contains("{tb: wins in 3 plies}"));
    let later = annotate(tables(), "My games\n[ fen \"3r/1k2/4/K3 b - - 0 41\" ]\nRd1#", &[]).ok();
    assert!(
        later.starts_with("My games\n") && later.ends_with("41... Rd1# {tb: wins in 1 ply}\n\n"),
        "{later}"
    );
}

#[test]
fn names_keep_their_bytes() {
    let (folder, name) = (scratch(), b"[White \"M\xfcller [jr]\"]\n");
    std::fs::write(folder.path().join("games.pgn"), [&name[..], PAWN.as_bytes()].concat()).unwrap();
    let output = command(tables()).arg("annotate").arg(folder.path().join("games.pgn")).output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(name));
}

#[test]
fn a_fault_is_named_with_its_game_and_move_and_the_other_games_go_on() {
    let games = [
        format!("{PAWN}1. c4=R Kb3 2. Ra4# 1-0"),
        format!("{PAWN}1. c4=R (1. Kd3 Ka1 2. Kd2) Ka2 *"),
        "[Variant \"shogi\"]\n\n1. e4 e5 *".into(),
        "[FEN \"k3/4/4/R2K w\"]\n\n1. Ra2".into(),
        format!("{PAWN}1. c4=R {{never closed"),
        format!("{PAWN}1. c4=R (1. Kd3"),
        format!("{PAWN}1. c4=R Ka2 2. Ra4# 1-0"),
    ];
    let run = annotate(tables(), games.join("\n"), &[]);
    let faults = [
        "game 1 (line 1): Black's move 1: `Kb3` is not a legal move in 2R1/k3/2K1/4 b",
        "game 2 (line 4): Black's move 1 of a variation: `Ka1`",
        "game 3 (line 7): the variant `shogi` is unknown",
        "game 4 (line 10): illegal position",
        "game 5 (line 13): a comment is never closed",
        "game 6 (line 16): a variation is never closed",
    ];
    assert!(faults.iter().all(|fault| run.stderr.contains(fault)), "{run:?}");
    let text = run.fails(2, "6 of 7 games");
    let kept = [
        "1... Kb3 2. Ra4# 1-0",
        "1... Ka1 2. Kd2)\n1... Ka2 {tb: loses in 2 plies} *",
        "1. e4 e5 *",
        "{never closed}",
    ];
    assert!(
        kept.iter().all(|part| text.contains(part)) && text.ends_with("Ra4# {tb: wins in 1 ply} 1-0\n\n"),
        "{text}"
    );
    annotate(tables(), "just words\n", &[]).fails(2, "there is no game");
    annotate(tables(), "{".repeat(5 << 20), &[]).fails(2, "is this PGN?");
    minitb(tables(), &["annotate", "no such file"]).fails(2, "cannot read");
}

#[test]
fn it_searches_where_the_tables_end() {
    let (empty, game) = (scratch(), format!("{PAWN}1. c4=R Ka2 (1... Ka2 2. Rc3) 2. Ra4# 1-0"));
    assert_eq!(annotate(empty.path(), &game, &["--time", "1m"]).ok(), annotate(tables(), &game, &[]).ok());
    let unsearched =
        annotate(empty.path(), &game, &["--time", "0s"]).fails(1, "stayed unknown; give it more --time");
    assert!(unsearched.contains("1. c4=R {tb: unknown}") && unsearched.contains("Ra4# {tb: wins in 1 ply}"));
    let known = annotate(empty.path(), "[Variant \"Silverman 4x4\"]\n1. axb3+", &["--time", "1m"]).ok();
    assert!(known.contains("1. axb3+ {tb: wins in 7 plies}"), "{known}");
    let pieces = annotate(empty.path(), format!("{PAWN}1. c4=N"), &["--pieces", "QRP"]);
    pieces.fails(2, "White's move 1: KvKN has a type that the game KQRP lacks");
}

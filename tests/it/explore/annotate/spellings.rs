//! PGN as people and other programs write it, and the limits on it.

use super::{PAWN, annotate, noted};
use crate::common::{command, scratch, tables};

const MATE: &str = "1. c4=R Ka2 2. Ra4# 1-0";

#[test]
fn a_null_move_passes_the_turn() {
    for null in ["--", "Z0", "0000", "@@@@", "--!"] {
        let text = noted(&format!("1. c4=R (1. {null} {{waits}} Ka4 2. Kb2) Ka2 2. Ra4# 1-0"));
        assert!(text.contains(&format!("(1. {null} {{waits}} 1... Ka4")), "{text}");
        assert_eq!(text.matches("{tb: ").count(), 5, "{text}");
    }
    annotate(tables(), format!("{PAWN}1. c4=N+ -- 2. Kc3"), &[])
        .fails(2, "Black's move 1: a side that is in check");
}

#[test]
fn signs_are_kept_and_the_moves_around_them_valued() {
    let signs =
        ["+-", "-+", "+/-", "+=", "=+", "=", "±", "∓", "⩲", "∞", "□", "→", "Δ", "+−", "$18", "N", "D", "TN"];
    for sign in signs {
        for (typed, kept) in [(" ", ""), ("", ""), ("!", "$1 "), ("?! ", "$6 ")] {
            let expected = noted(MATE).replacen("c4=R", &format!("c4=R {kept}{sign}"), 1);
            assert_eq!(noted(&format!("1. c4=R{typed}{sign} Ka2 2. Ra4# 1-0")), expected);
        }
    }
    assert!(
        noted("1. c4=R ⌓Ka2N 2. Ra4#!!!")
            .ends_with("1... Ka2 N {tb: loses in 2 plies} 2. Ra4# !!! {tb: wins in 1 ply}")
    );
}

#[test]
fn a_result_ends_its_game_in_any_spelling_and_joined_to_a_move() {
    for result in ["*", "1-0", "0-1", "1/2-1/2", "1/2", "½", "½–½", "0.5-0.5", "1:0", "1 - 0"] {
        for last in ["Ka2", "Ka2 ", "Ka2 2. Ra4#", "Ka2 2. Ra4#!"] {
            let games = format!("1. c4=R {last}{result}\n").repeat(2);
            let text = annotate(tables(), games, &["--start", "4/k1P1/2K1/4 w"]).ok();
            assert_eq!(text.matches(&format!("}} {result}\n\n")).count(), 2, "{text}");
        }
    }
}

#[test]
fn figurines_and_older_spellings_give_the_same() {
    for moves in
        ["1. c4=♖ ♚a2 2. ♖a4# 1-0", "1. c4(R) Ka2 2. Ra4++ 1-0", "1.c3-c4/R 1. ... Ka3–a2\u{2009}2.R:a4 1-0"]
    {
        assert_eq!(noted(moves), noted(MATE), "{moves}");
    }
    let latin = [PAWN.as_bytes(), b"1.\xa0c4=R\xa0Ka2\xa02. Ra4#\xa01-0"].concat();
    assert_eq!(annotate(tables(), latin, &[]).ok(), annotate(tables(), format!("{PAWN}{MATE}"), &[]).ok());
}

#[test]
fn a_word_that_is_nearly_a_move_is_named_and_kept() {
    for word in ["Kd33", "Kd3x9", "Лc4", "¦c4", "Tc4", "O-O"] {
        let text = annotate(tables(), format!("{PAWN}1. {word} Ka2+- *"), &[]).fails(2, &format!("`{word}`"));
        assert!(text.ends_with(&format!("1. {word} Ka2+- *\n\n")), "{text}");
    }
    assert!(noted("1. c4=R 1984 *").ends_with("1984 *"));
}

#[test]
fn tags_in_a_closed_comment_belong_to_it() {
    let comment = format!("{{as in\n[Event \"x\"]\n\n{PAWN}1. Kd3 *\n}}");
    let run = annotate(tables(), format!("{PAWN}1. c4=R {comment} Ka2 2. Ra4# 1-0"), &[]);
    assert!(run.stderr.contains("3 moves of 1 game") && run.ok().contains(&comment));
    let forgotten =
        format!("{PAWN}1. c4=R {{oops\n\n{PAWN}1. c4=R {{fine}} *\n{PAWN}1. c4=R {{again\n{PAWN}{MATE}");
    let run = annotate(tables(), forgotten, &[]);
    assert!(
        run.stderr.contains("6 moves of 4 games") && run.stderr.contains("game 3 (line 8): a comment"),
        "{run:?}"
    );
    run.fails(2, "2 of 4 games");
}

#[test]
fn tags_may_have_escapes_and_several_lines() {
    let fen = "4/k1P1/2K1/4 w - - 0 1";
    let tags = [
        r#"[Event "a \"b\"] c"]"#,
        r#"[Event "a \\"]"#,
        r#"[Site "C:\"]"#,
        r#"[Event "the "Immortal" [sic]"]"#,
        "[Event \"two\nlines\"]",
        "[Event\n\"x\"\n]",
        "[Round 3]",
    ];
    let fens = [
        format!("[FEN\n\"{fen}\"]"),
        format!("[FEN \"{}\"]", fen.replace(" w", "\nw")),
        format!("[\nFEN \"{fen}\" ]"),
    ];
    for (tag, fen) in tags.iter().flat_map(|tag| fens.iter().map(move |fen| (tag, fen))) {
        for space in ["\n", " "] {
            let text = annotate(tables(), format!("{tag}{space}{fen}{space}1. c4=R *"), &[]).ok();
            assert_eq!(text, format!("{tag}\n{fen}\n\n1. c4=R {{tb: wins in 3 plies}} *\n\n"));
        }
    }
    let text = annotate(tables(), format!("[Event \"open\n{PAWN}{MATE}"), &[])
        .fails(2, "`[Event \"open` is never closed");
    assert!(text.contains("Ra4# {tb: wins in 1 ply}"));
}

#[test]
fn text_between_games_keeps_its_bytes() {
    let (folder, title) = (scratch(), b"Club games, part 1/2 (M\xfcller's)\n  second line\n\n");
    std::fs::write(folder.path().join("games"), [title, PAWN.as_bytes(), MATE.as_bytes()].concat()).unwrap();
    let output = command(tables()).arg("annotate").arg(folder.path().join("games")).output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(title), "{output:?}");
}

#[test]
fn nesting_has_a_limit_past_which_a_game_is_copied() {
    let nested = |depth| format!("{PAWN}1. c4=R {}{} *\n\n", "(1. Kd3 ".repeat(depth), ")".repeat(depth));
    assert_eq!(annotate(tables(), nested(1000), &[]).ok().matches("{tb: ").count(), 1001);
    let text = annotate(tables(), nested(1001) + &nested(1), &[]).fails(2, "nested more than 1,000 deep");
    assert!(text.starts_with(&nested(1001)) && text.matches("{tb: ").count() == 2);
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_each_limit_is_refused_in_little_memory() {
    let cases = [
        ("(".repeat(4_000_000), "nested more than 1,000 deep"),
        (")".repeat(1_000_000), "more faults, which are not listed"),
        ("(".repeat(20 << 20), "a game is over 4.0 MiB"),
        ("$1\n".repeat(1_500_000), "a game is over 4.0 MiB"),
        (format!("{{{}}}", "words\n".repeat(1 << 20)), "a game is over 4.0 MiB"),
        (format!("[Event \"{}\"]", "long\n".repeat(1000)), "is never closed"),
    ];
    for (text, cause) in cases {
        let mut limited = crate::common::limited(tables(), "-v 120000");
        crate::common::Run::of(limited.args(["annotate", "-"]), format!("{PAWN}{text}").as_bytes())
            .fails(2, cause);
    }
}

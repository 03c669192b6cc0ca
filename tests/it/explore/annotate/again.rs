//! Annotating again replaces what was written before, and nothing else.

use std::path::Path;

use fastrand::Rng;
use minitb::{Pieces, Position};

use super::{PAWN, annotate, noted};
use crate::common::{generated, scratch, tables};

const STALEMATE: &str = "tb: draws by stalemate; better is c4=R, which wins in 3 plies";

#[test]
fn the_authors_words_and_marks_stay_whatever_they_begin_with() {
    for words in [
        "tb: my own note",
        "tb: wins easily",
        "tb: draws, I thought",
        "tb: wins in style",
        "by the tb: wins",
        "tb:",
    ] {
        let once = noted(&format!("1. c4=R! {{{words}}} Ka2 {{{words}}} *"));
        assert_eq!(
            once,
            format!(
                "1. c4=R $1 {{tb: wins in 3 plies}} {{{words}}} 1... Ka2 {{tb: loses in 2 plies}} {{{words}}} *"
            )
        );
        assert_eq!(noted(&once), once);
    }
}

#[test]
fn a_note_is_found_among_other_words_and_however_it_is_spaced() {
    let expected = format!("1. c4=Q?? $1 {{{STALEMATE}}} {{mine}}");
    let wrapped = STALEMATE.replace(' ', "\r\n  ");
    for moves in [
        format!("1. c4=Q $1 $4 {{ {STALEMATE} mine }}"),
        format!("1. c4=Q! $4 {{mine {wrapped}}}"),
        format!("1. c4=Q?? $1 {{\n{wrapped}\n}} {{mine}}"),
        format!("1. c4=Q ! {{{STALEMATE}}} $4 {{mine}}"),
        format!("1. c4=Q $4 1... ! {{{STALEMATE} mine}}"),
        // What an earlier version made of a file that another program had saved.
        format!("1. c4=Q?? $1 $4 {{{STALEMATE}}} {{ {STALEMATE} mine }}"),
        "1. c4=Q $1 $6 {tb: wins, with a capture, pawn move or mate in 3 plies; better is Kd3, which wins mine}".into(),
    ] {
        assert_eq!(noted(&moves), expected, "{moves}");
    }
}

#[test]
fn only_the_mark_that_the_note_calls_for_is_replaced() {
    assert_eq!(noted("1. c4=R?? {tb: unknown}"), "1. c4=R $4 {tb: wins in 3 plies}");
    assert_eq!(noted(&format!("1. c4=Q?! {{{STALEMATE}}}")), format!("1. c4=Q?? $6 {{{STALEMATE}}}"));
    let both = format!("1. c4=Q?? $4 {{{STALEMATE}; already marked}}");
    assert_eq!(noted(&format!("1. c4=Q?? $4 {{{STALEMATE}}}")), both);
    assert_eq!(noted(&format!("1. c4=Q $4 {{ {STALEMATE}; already marked }}")), both);
}

/// Some moves with marks, comments and variations.
fn line(mut position: Position, plies: usize, random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..plies {
        let Some(played) = random.choice(Vec::from_iter(position.legal_moves(Pieces::ALL))) else { break };
        let mark = random.choice(["", "", "!", "??", "?!", " $4", " $6 $18"]).unwrap();
        let comment = random.choice(["", "", "{mine}", "{tb: mine}", "{by far (1-0)}", "{; so}"]).unwrap();
        text += &format!(" {}{mark} {comment}", position.san(played));
        if plies > 2 && random.u8(..4) == 0 {
            text += &format!("({})", line(position, plies / 2, random));
        }
        position = position.after(played).unwrap();
    }
    text
}

/// As a program saves it that has one comment and one set of glyphs for each move.
fn saved(pgn: &str) -> String {
    let text = pgn.replace("}\n{", " ").replace("} {", " ").replace('{', "{ ").replace('}', "\n}");
    let text = text.replace("??", " $4").replace("?!", " $6").replace(", which ", ",\nwhich  ");
    text.replace("$4 $4", "$4").replace("$6 $6", "$6")
}

#[test]
fn whatever_tables_and_programs_a_game_has_been_through_it_comes_out_as_the_first_time() {
    let (mut random, start) = (Rng::with_seed(1), "4/k1P1/2K1/4 w".parse().unwrap());
    let games: String = (0..60).map(|_| format!("{PAWN}{} *\n", line(start, 8, &mut random))).collect();
    let run = |folder: &Path, pgn: &str| annotate(folder, pgn, &["--time", "0s"]).stdout;
    let once = run(tables(), &games);
    assert_eq!(once.matches("mine}").count(), games.matches("mine}").count());
    assert!(once.contains("already marked") && !once.contains("unknown"));
    let others = ["wdl", "dtc", "dtz"].map(|metric| generated(&["--men", "3", "--metric", metric]));
    let empty = scratch();
    for folder in others.iter().map(|folder| folder.path()).chain([empty.path(), tables()]) {
        let first = run(folder, &games);
        assert_eq!(run(folder, &first), first);
        assert_eq!(run(folder, &saved(&once)), first);
        assert_eq!(run(tables(), &saved(&first)), once);
    }
}

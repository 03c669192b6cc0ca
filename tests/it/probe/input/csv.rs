//! Below a header, each row of CSV gives a row.

use super::probe_file;
use crate::common::{Run, command, rows, tables};

const ROOK: &str = "k3/4/1K2/3R w";

fn results(tsv: &str) -> Vec<&str> {
    rows(tsv).iter().map(|row| row[1]).collect()
}

#[test]
fn any_cell_is_data() {
    let cells = [
        "#2",
        "\"#4\"",
        " # x",
        "sep=;",
        "```",
        "fen",
        "position",
        "",
        "5\"",
        "\"a,;\t\"\"b\"\"\r\n\n#c\"",
        "=1",
    ];
    for separator in [",", ";", "\t", ", "] {
        for first in ["stipulation", "#", "#id", "w/d/l", "\"two\nlines\"", ""] {
            let cells = cells.iter().filter(|cell| separator != ";" || **cell != "sep=;");
            let body: String = cells.clone().map(|cell| format!("{cell}{separator}{ROOK}\n")).collect();
            let file = format!("{first}{separator}FEN\n{body}").repeat(2);
            assert_eq!(results(&probe_file(file.as_bytes()).ok()), vec!["win"; 2 * cells.count()], "{file}");
        }
    }
}

#[test]
fn a_header_may_begin_as_a_comment_does_unless_it_is_prose() {
    for separator in [",", ";", "\t"] {
        let file = format!("# mate in{separator}fen\n#1{separator}{ROOK}\n# 1{separator}{ROOK}\n");
        assert_eq!(results(&probe_file(file.as_bytes()).ok()), ["win"; 2], "{file}");
    }
    let commented = format!("# one a line, FEN\n# fen\n{ROOK}\n# the end\n");
    assert_eq!(results(&probe_file(commented.as_bytes()).ok()), ["win"]);
}

#[test]
fn a_row_without_a_position_is_an_error_of_its_own() {
    let run = probe_file(format!("id,fen\n# remark\n\"a\nb\",\nposition,\n3,#{ROOK}\n4,{ROOK}\n").as_bytes());
    assert!(
        [2, 3, 5, 6].iter().all(|line| run.stderr.contains(&format!("line {line}: the row has no position"))),
        "{run:?}"
    );
    assert_eq!(results(&run.fails(2, "4 of 5 lines")), ["error", "error", "error", "error", "win"]);
}

#[test]
fn a_quote_that_is_never_closed_is_an_error_of_its_line_alone() {
    for last in ["plain", "\"quoted\"", "\"two\nlines\"", "\"\""] {
        let file = format!("fen,note\n{ROOK},\"oops\n{ROOK},x\n{ROOK},{last}\n{ROOK},y\n");
        let tsv = probe_file(file.as_bytes()).fails(2, "line 2: a quote opens a cell and none closes it");
        assert_eq!(results(&tsv), ["error", "win", "win", "win"], "{file}");
    }
    let plain = format!("\"{ROOK}\n{ROOK}\n{ROOK}\"\n");
    assert_eq!(results(&probe_file(plain.as_bytes()).ok()), ["win"; 3]);
}

#[test]
fn lines_that_each_close_a_quote_and_open_another_are_each_an_error() {
    for header in ["", "fen,note\n"] {
        let file = header.to_owned() + &"a\",\"b\n".repeat(30_000);
        assert_eq!(results(&probe_file(file.as_bytes()).fails(2, "30000 of 30000")).len(), 30_000);
    }
}

#[test]
fn a_row_past_a_limit_is_an_error_and_one_within_it_is_read() {
    let file = |note: String| format!("fen,note\n{ROOK},\"{note}\"\n{ROOK},\n");
    for note in ["x".repeat(1_000_000), "\n".repeat(9999)] {
        assert_eq!(results(&probe_file(file(note).as_bytes()).ok()), ["win", "win"]);
    }
    for note in ["x".repeat(20 << 20), "\n".repeat(10_000)] {
        #[cfg(target_os = "linux")]
        let mut command = crate::common::limited(tables(), "-v 120000");
        #[cfg(not(target_os = "linux"))]
        let mut command = command(tables());
        let run = Run::of(command.args(["probe", "--file", "-"]), file(note).as_bytes());
        assert_eq!(
            results(&run.fails(2, "line 2: the row is longer than 1 MiB or 10,000 lines")),
            ["error", "win"]
        );
    }
}

#[test]
fn a_bad_line_is_text_in_a_spreadsheet() {
    let lines = "=1+1\n@SUM(A1)\n+A1\n-2+3\n\"=1+1\"\n \t=A1\n\u{1}=A1\n-inf\nx\t=A1\n-12\n-0.5\n";
    let echoes =
        ["'=1+1", "'@SUM(A1)", "'+A1", "'-2+3", "'=1+1", "'=A1", "' =A1", "'-inf", "x =A1", "-12", "-0.5"];
    for name in ["probe", "solve"] {
        let run = Run::of(command(tables()).args([name, "--file", "-", "--format", "tsv"]), lines.as_bytes());
        assert_eq!(Vec::from_iter(rows(&run.fails(2, "11 of 11")).iter().map(|row| row[0])), echoes);
        let typed = Run::of(command(tables()).args([name, "--format", "tsv", "=1+1"]), b"");
        assert_eq!(rows(&typed.fails(2, "not a position"))[0][0], "'=1+1");
    }
}

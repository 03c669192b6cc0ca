//! The command as a user runs it, on a reduced game.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// The exit status, and standard output followed by standard error.
fn run(file: &Path, args: &[&str], input: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tic-tac-chec"));
    command.args(args).arg("--file").arg(file);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_says((status, text): (i32, String), expected: i32, phrases: &[&str]) {
    assert!(status == expected && phrases.iter().all(|phrase| text.contains(phrase)), "{status}: {text}");
}

#[test]
fn solves_probes_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let file = &folder.path().join("Échecs 3x3/game.ttc");
    assert_says(run(file, &["probe"], ""), 1, &["no table", "tic-tac-chec solve"]);
    assert_says(run(file, &["solve", "--pieces", "rbp"], ""), 0, &["From the empty board"]);

    let threat = "rb1/3/RB1 b";
    assert_says(run(file, &["probe", threat], ""), 0, &["Black wins in 1 ply", "Best line: P@c3\n"]);
    assert_says(run(file, &["probe", "--moves", "R@a1 a1a2"], ""), 2, &["Black cannot play `a1a2`"]);
    assert_says(run(file, &["probe", "4/4/4/4"], ""), 2, &["needs 3 ranks"]);
    assert_says(run(file, &["play", threat, "--side", "none"], ""), 0, &["plays P@c3", "Black wins."]);
    let blunder = run(file, &["play", threat, "--side", "black"], "z9\nhint\nP@c2\n");
    assert_says(blunder, 0, &["cannot play `z9`", "wins in 1 ply: P@c3", "loses in 2 plies", "White wins."]);
    assert_says(run(file, &["play"], ""), 0, &["White to move"]);
}

#[test]
fn threads_do_not_change_the_file_and_other_files_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = &folder.path().join("game.ttc");
    let [one, three] = ["1", "3"].map(|threads| {
        assert_says(run(file, &["solve", "--pieces", "RNP", "--threads", threads], ""), 0, &[]);
        std::fs::read(file).unwrap()
    });
    assert!(one == three);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    std::fs::write(file, "my notes").unwrap();
    assert_says(run(file, &["solve", "--pieces", "RNP"], ""), 2, &["game.ttc is not a table"]);
    assert_eq!(std::fs::read_to_string(file).unwrap(), "my notes");
}

#[cfg(unix)]
#[test]
fn only_a_plain_file_is_ever_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let [empty, link, pipe] = ["empty", "link", "pipe"].map(|name| folder.path().join(name));
    std::fs::write(&empty, "").unwrap();
    std::os::unix::fs::symlink(&empty, &link).unwrap();
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for path in [&link, &pipe, folder.path()] {
        assert_says(run(path, &["solve", "--pieces", "RNP"], ""), 2, &["is not a table file"]);
        assert!(!path.symlink_metadata().unwrap().is_file());
    }
}

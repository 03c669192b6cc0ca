//! `solve --state`, `--goal` and `--share`: work is kept, and nothing that is kept can make a result wrong.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use minitb::{Certificate, Error};

use super::solve::solve;
use crate::common::{Run, command, generated, minitb, scratch, tables};

/// A draw that takes some thousands of nodes without tables.
const DRAW: &str = "1K1R/2r1/k3/1n1P w";

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut files =
        Vec::from_iter(fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()));
    files.sort();
    files
}

/// Works on White's defence with the state of a folder.
fn hold(tables: &Path, folder: &Path, flags: &[&str]) -> Run {
    let state = format!("--state={}", folder.join("state").display());
    solve(tables, &[&[DRAW, "--goal=white-holds", "--threads=1", &state], flags].concat())
}

fn visited(text: &str) -> u64 {
    text.split("Searched ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "").parse().unwrap()
}

/// Ends that work, and gives the positions that it visited and what its checked certificate says.
fn finish(tables: &Path, folder: &Path) -> (u64, String) {
    let proof = folder.join("it.proof");
    let text = hold(tables, folder, &["--time=10m", "--proof", proof.to_str().unwrap()]).ok();
    (visited(&text), minitb(tables, &["verify", "--proof", proof.to_str().unwrap()]).ok())
}

#[test]
fn a_search_goes_on_from_its_state_even_with_other_tables_or_a_torn_file() {
    let (folder, empty) = (scratch(), scratch());
    let (first, said) = finish(empty.path(), folder.path());
    assert!(said.starts_with("OK") && said.contains("White to move does not lose"), "{said}");
    let outcome = Certificate::read(fs::File::open(folder.path().join("it.proof")).unwrap());
    assert!(matches!(outcome, Err(Error::Usage(_))));
    assert!(finish(empty.path(), folder.path()).0 < first / 10);
    assert!(finish(tables(), folder.path()).1.contains("It rests on"));

    let [file] = &files(&folder.path().join("state"))[..] else {
        panic!("only the first run had anything to keep")
    };
    let mut bytes = fs::read(file).unwrap();
    fs::write(file, &bytes[..bytes.len() - 1]).unwrap();
    assert!(finish(empty.path(), folder.path()).1.starts_with("OK"));
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(file, bytes).unwrap();
    hold(empty.path(), folder.path(), &[]).fails(1, "is damaged; remove it");
    fs::remove_file(file).unwrap();
    assert!(finish(empty.path(), folder.path()).1.starts_with("OK"));
}

#[test]
fn lines_that_ended_in_tables_are_open_again_without_them() {
    let (folder, empty) = (scratch(), scratch());
    assert!(finish(tables(), folder.path()).1.starts_with("Not proved yet"));
    assert!(finish(empty.path(), folder.path()).1.contains("It rests on no table"));
}

#[test]
fn shares_that_run_out_of_work_say_so_and_add_up_to_a_proof() {
    let (folder, empty) = (scratch(), scratch());
    let runs =
        ["--share=1/2", "--share=2/2"].map(|share| hold(empty.path(), folder.path(), &[share, "--time=1us"]));
    assert!(runs.into_iter().all(|run| run.fails(1, "go on").contains("Unfinished: White's defence, ")));
    for share in ["--share=1/3", "--share=2/3", "--share=3/3"] {
        hold(empty.path(), folder.path(), &[share, "--time=10m"]);
    }
    assert!(finish(empty.path(), folder.path()).1.starts_with("OK"));
    hold(empty.path(), folder.path(), &["--share=4/3"]).fails(2, "there is no share 4 of 3");
}

#[test]
fn a_killed_search_has_kept_its_work_and_a_stopped_one_names_its_endings() {
    let folder = scratch();
    let flags =
        ["--game=gardner", "--goal=white-holds", "--threads=1", "--state", folder.path().to_str().unwrap()];
    let mut child =
        command(tables()).arg("solve").args(flags).arg("--time=10m").stderr(Stdio::null()).spawn().unwrap();
    while files(folder.path()).first().is_none_or(|file| file.metadata().unwrap().len() < 1000) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let text =
        solve(tables(), &[&flags[..], &["--time=200ms"]].concat()).fails(1, "run the same command again");
    assert!(text.contains("entries in all") && !text.contains("1 of 1 open"), "{text}");
}

#[test]
fn the_table_of_one_ending_does_not_pass_for_a_whole_level() {
    let folder = generated(&["--men=3"]);
    let visited = || {
        let flags = ["1K1R/2r1/k3/1n2 w", "--goal=black-holds", "--threads=1", "--time=10m"];
        visited(&solve(folder.path(), &flags).ok())
    };
    let before = visited();
    minitb(folder.path(), &["generate", "KBvKB"]).ok();
    assert_eq!(visited(), before);
}

#[test]
fn a_goal_is_proved_or_disproved() {
    let (empty, won) = (scratch(), "k3/4/4/1R1K w");
    let run = |goal| solve(empty.path(), &[won, "--time=10m", "--goal", goal]);
    assert!(run("White-Wins").ok().contains("White to move wins"));
    assert!(run("black-holds").fails(1, "Black's defence is disproved").contains("White to move wins"));
    run("black-wins").fails(1, "Black's win is disproved");
}

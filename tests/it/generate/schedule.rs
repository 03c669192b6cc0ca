//! What a run does when, as its log tells it.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::plan::{plan, sum};
use crate::common::{assert_same_files, generated, minitb, scratch, tables};

const SMALL: [&str; 2] = ["--board=3x3", "--men=5"];

/// The events of a run of [`SMALL`].
fn logged(folder: &Path, args: &[&str]) -> Vec<Value> {
    let elsewhere = scratch();
    let log = elsewhere.path().join("log");
    minitb(folder, &[&["generate", "--log", log.to_str().unwrap()], &SMALL[..], args].concat()).ok();
    fs::read_to_string(log).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn of_kind(events: &[Value], event: &str, kind: &str) -> Vec<Value> {
    events.iter().filter(|line| line["event"] == event && line["kind"] == kind).cloned().collect()
}

fn figures(folder: &Path) -> String {
    minitb(folder, &["stats", "--board=3x3", "--by=table", "--format=tsv"]).ok()
}

#[test]
fn the_log_has_every_job_and_the_progress_of_all_of_them() {
    let events = logged(scratch().path(), &["--verify", "--shrink"]);
    for (kind, jobs) in [("solve", 19), ("prove", 35), ("shrink", 35)] {
        assert_eq!(["job_begun", "job_ended"].map(|event| of_kind(&events, event, kind).len()), [jobs; 2]);
    }
    let last = events.iter().rfind(|line| line["unit"] == "positions").unwrap();
    assert_eq!([&last["done"], &last["total"]], [3 * 152_211; 2]);
    assert!(last["part"] == 1.0 && last["seconds_left"] == 0.0, "{last}");
    assert!(
        events.iter().any(|line| line["text"].as_str().is_some_and(|text| text.starts_with("5 men done")))
    );
    assert!(events.iter().all(|line| line.get("rounds").is_none()));
    assert!(events.last().is_some_and(|line| line["event"] == "run_ended" && line["error"].is_null()));
}

#[test]
fn a_log_that_cannot_be_opened_is_refused_before_any_work() {
    let folder = scratch();
    let log = folder.path().join("absent/log");
    minitb(folder.path(), &["generate", "--log", log.to_str().unwrap()]).fails(1, "absent");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn many_threads_write_what_one_does_while_they_prove_and_shrink() {
    let [one, many] = ["1", "24"].map(|threads| {
        let folder = generated(&[&SMALL[..], &["--verify", "--shrink", "--threads", threads]].concat());
        assert!(!minitb(folder.path(), &["manifest"]).ok().contains("\tno"));
        // The records hold the times of the files.
        fs::remove_dir_all(folder.path().join("3x3/proofs")).unwrap();
        folder
    });
    assert_same_files(one.path(), many.path());
}

#[test]
fn the_middle_ranks_come_first_and_leave_the_usual_files() {
    let folder = scratch();
    let solved = of_kind(&logged(folder.path(), &["--order=middle", "--threads=1"]), "job_begun", "solve");
    let armies = |middle: bool| {
        let with_pawns = solved.iter().filter(|job| job["armies"].as_str().unwrap().contains('P'));
        let mut armies = Vec::from_iter(
            with_pawns.filter(|job| job["middle"] == middle).map(|job| job["armies"].to_string()),
        );
        armies.sort();
        armies
    };
    assert!(armies(true) == armies(false) && solved[..10].iter().any(|job| job["middle"] == true));
    assert_same_files(folder.path(), generated(&SMALL).path());

    let jobs = plan(scratch().path(), &[&SMALL[..], &["--order=middle"]].concat());
    assert!(jobs.is_sorted_by_key(|job| !job["class"].as_str().unwrap().starts_with("early ")));
    let proved =
        generated(&[&SMALL[..], &["--order=middle", "--threads=8", "--verify", "--shrink"]].concat());
    assert!(!minitb(proved.path(), &["manifest"]).ok().contains("\tno"));
}

#[test]
fn the_possible_tables_come_first_and_then_all_others() {
    let (folder, order) = (scratch(), ["--order=possible", "--possible=KRP"]);
    let jobs = plan(folder.path(), &[&SMALL[..], &order].concat());
    let early = jobs.iter().take_while(|job| job["class"].as_str().unwrap().starts_with("early ")).count();
    let only = plan(folder.path(), &[&SMALL[..], &order[1..]].concat());
    assert!(jobs[..early].iter().map(|job| &job["args"]).eq(only.iter().map(|job| &job["args"])));

    let events = logged(folder.path(), &order);
    assert!(
        events.iter().any(|line| line["text"].as_str().is_some_and(|text| text.contains("4, 5 men agree")))
    );
    assert_eq!(figures(folder.path()), figures(tables()));
    minitb(folder.path(), &["generate", "--order=possible"]).fails(2, "--possible");
}

#[test]
fn a_wider_run_after_a_narrower_one_solves_little_twice() {
    let (folder, wide) = (scratch(), ["--board=3x3", "--men=6"]);
    let to_do = || {
        let jobs = plan(folder.path(), &wide).into_iter().filter(|job| job["done"] == false);
        sum(&Vec::from_iter(jobs), "positions")
    };
    let (all, narrow) = (to_do(), sum(&plan(folder.path(), &["--board=3x3", "--possible=KRP"]), "positions"));
    minitb(folder.path(), &["generate", "--board=3x3", "--possible=KRP"]).ok();
    let twice = narrow + to_do() - all;
    assert!(twice < narrow / 3, "{twice} of {narrow}");
    minitb(folder.path(), &["generate", "--board=3x3", "--men=6"]).fails(0, "5, 6 men agree");
}

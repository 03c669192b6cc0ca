//! The list of jobs, and running it job by job.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::common::{assert_same_files, files, generated, minitb, scratch};

pub fn plan(folder: &Path, args: &[&str]) -> Vec<Value> {
    let lines = minitb(folder, &[&["plan", "--format", "json"], args].concat()).ok();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn sum(jobs: &[Value], field: &str) -> u64 {
    jobs.iter().map(|job| job[field].as_u64().unwrap()).sum()
}

pub fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

#[test]
fn in_every_order_a_job_comes_after_those_it_needs() {
    let folder = scratch();
    for order in ["men", "pawns", "side"] {
        let jobs = plan(
            folder.path(),
            &["--board", "3x4", "--men", "12", "--memory", "4GiB", "--threads", "4", "--order", order],
        );
        assert_eq!((sum(&jobs, "tables"), sum(&jobs, "positions")), (184_756, 167_303_246_916));
        let mut later = HashSet::new();
        for job in jobs.iter().rev() {
            later.insert(job["class"].as_str().unwrap());
            assert!(strings(&job["needs"]).iter().all(|class| !later.contains(class)), "{job}");
            assert!(job["fits"] == true && job["memory"].as_u64() <= Some(4 << 30), "{job}");
        }
    }
    assert!(files(folder.path()).is_empty());
}

#[test]
fn the_jobs_one_by_one_write_the_files_of_a_whole_run() {
    let (folder, selection) = (scratch(), ["--board", "3x3", "--men", "4", "--pawn-ranks", "middle"]);
    let jobs = plan(folder.path(), &selection);
    minitb(folder.path(), &strings(&jobs.last().unwrap()["args"])).fails(1, "no 3x3 table for");
    for job in &jobs {
        assert_eq!(job["done"], false);
        minitb(folder.path(), &strings(&job["args"])).ok();
    }
    assert_same_files(folder.path(), generated(&selection).path());
    assert!(plan(folder.path(), &selection).iter().all(|job| job["done"] == true));
    minitb(folder.path(), &["generate", "--job", "KvKQ,KP"]).fails(2, "is not the name of a job");
}

#[test]
fn the_text_has_totals_and_says_what_does_not_fit() {
    let text =
        minitb(scratch().path(), &["plan", "KQRBNvKQRBN", "--memory", "1GiB", "--threads", "2", "--jobs"])
            .ok();
    assert!(
        text.lines().any(|line| line.contains("KQRBNvKQRBN") && line.ends_with("does not fit")),
        "{text}"
    );
    assert!(text.contains("peak memory") && text.contains("would refuse this run"), "{text}");
}

#[test]
fn the_text_ends_with_a_summary_by_men_and_lists_no_job_unasked() {
    let text = minitb(generated(&["--men", "3"]).path(), &["plan", "--men", "5"]).ok();
    let last =
        text.lines().rev().take(4).map(|line| Vec::from_iter(line.split_whitespace().take(4)).join(" "));
    assert_eq!(
        Vec::from_iter(last),
        ["all 16 275 9,031,000", "5 10 220 8,803,638", "4 6 55 227,362", "3 0 0 0"]
    );
    assert!(!text.contains("KXvKX"), "{text}");
}

#[test]
fn what_no_disk_could_hold_is_refused() {
    minitb(scratch().path(), &["plan", "--board", "8x8", "--men", "16"]).fails(2, "select less");
}

/// Tables of some armies against themselves are each other's twins, and a job may write those too.
#[test]
fn no_table_is_solved_twice_however_the_jobs_are_cut() {
    let folder = scratch();
    for (board, men, memory, tables) in
        [("4x4", "10", "18GiB", 43_758), ("4x4", "8", "300MiB", 8008), ("3x4", "10", "200MiB", 43_758)]
    {
        let jobs =
            plan(folder.path(), &["--board", board, "--men", men, "--memory", memory, "--threads", "2"]);
        assert_eq!(sum(&jobs, "tables"), tables, "{board} through {men} men in {memory}");
    }
}

#[test]
fn the_summary_counts_each_table_once_in_every_order() {
    let folder = scratch();
    for order in ["men", "pawns", "side", "middle", "possible --possible KQRP"] {
        let line = format!("plan --men 5 --order {order}");
        let text = minitb(folder.path(), &Vec::from_iter(line.split(' '))).ok();
        let all = Vec::from_iter(text.lines().last().unwrap().split_whitespace());
        assert_eq!(all[2..4], ["286", "9,034,399"], "{order}");
    }
}

#[test]
fn a_run_that_does_not_fit_the_disk_gets_a_warning() {
    for format in ["text", "json"] {
        let plan = |name| minitb(scratch().path(), &["plan", "--board", "8x8", name, "--format", format]);
        assert!(!plan("KQRBNvKQRB").fails(0, "does not fit the disk").is_empty());
        assert_eq!(plan("KRvK").stderr, "");
    }
}

#[test]
fn a_class_that_is_quartered_has_the_values_of_a_whole_one() {
    let selection = ["--board", "3x3", "--men", "8", "--pawns", "0", "--threads", "2", "--memory"];
    let [small, large] = ["30MiB", "1GiB"].map(|memory| {
        let args = [&selection[..], &[memory]].concat();
        assert_eq!(sum(&plan(scratch().path(), &args), "tables"), 3003);
        minitb(generated(&args).path(), &["stats", "--by", "table", "--format", "tsv"]).ok()
    });
    assert!(small == large && small.lines().count() == 1 + 3003);
}

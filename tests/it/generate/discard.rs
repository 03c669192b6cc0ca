//! A run that discards its last level tells of it what a run that keeps it does.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use minitb::{Error, Generator, Observer, Progress, Selection, Tablebase};
use serde_json::Value;

use crate::common::{
    Run, assert_fails, command, copied, files, generated, minitb, name, read, scratch, state,
};

const KEEP: [&str; 3] = ["--board=3x3", "--men=5", "--verify"];
const DISCARD: [&str; 3] = ["--board=3x3", "--men=5", "--discard"];
const WITH_FIVE_MEN: &str = "k2/2R/KRP w";

fn run(folder: &Path, words: &str) -> Run {
    minitb(folder, &Vec::from_iter(words.split(' ')))
}

/// The files of 3x3 with five men that end like this.
fn last_level(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let level = folder.join("3x3/5-men");
    let all = if level.exists() { files(&level) } else { Vec::new() };
    all.into_iter().filter(|file| name(file).ends_with(extension)).collect()
}

/// Runs `generate`, and gives the armies of each job that it solves.
fn solved(folder: &Path, args: &[&str]) -> Vec<String> {
    let elsewhere = scratch();
    let log = elsewhere.path().join("log");
    minitb(folder, &[&["generate", "--log", log.to_str().unwrap()], args].concat()).ok();
    let log = fs::read_to_string(log).unwrap();
    let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let begun = events.filter(|line| line["event"] == "job_begun" && line["kind"] == "solve");
    begun.map(|line| line["armies"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_same_answers(ours: &Path, theirs: &Path, commands: &[&str]) {
    for words in commands {
        assert_eq!(run(ours, words).ok(), run(theirs, words).ok(), "{words}");
    }
}

/// Asserts that all of five men is discarded, and proved with the values of a run that keeps it.
#[track_caller]
fn assert_finished(folder: &Path) {
    assert_eq!(last_level(folder, ""), last_level(folder, ".summary"));
    assert_same_answers(folder, generated(&KEEP).path(), &["manifest", "find --longest"]);
}

/// Watches the packs of five men, and stops the run once there are so many summaries.
struct Watch<'a> {
    folder: &'a Path,
    summaries: usize,
    most_bytes: AtomicU64,
}

impl Observer for Watch<'_> {
    fn progress(&self, _: &Progress) {
        let sizes = last_level(self.folder, ".mtb").into_iter().filter_map(|file| file.metadata().ok());
        self.most_bytes.fetch_max(sizes.map(|file| file.len()).sum(), Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        last_level(self.folder, ".summary").len() >= self.summaries
    }
}

/// Discards five men of 3x3 until there are so many summaries, and gives the most bytes that their packs took.
fn watched(folder: &Path, threads: usize, summaries: usize) -> minitb::Result<u64> {
    let (tablebase, selection) = (Tablebase::open(folder), Selection::through(read("3x3"), 5));
    let (watch, state) = (Watch { folder, summaries, most_bytes: 0.into() }, state());
    Generator::new(&tablebase, &selection).discard().threads(threads).state(&state).observer(&watch).run()?;
    Ok(watch.most_bytes.into_inner())
}

#[test]
fn the_answers_are_those_of_a_run_that_keeps_all() {
    let all =
        ["stats --by=table", "stats --histogram", "manifest", "find --longest", "find --longest --limit=3"];
    let named = ["find --longest --per-table --limit=900", "find --longest KRPvKN KNvKP", "stats KRPvKN"];
    for flags in ["--board=3x4 --men=4", "--board=3x3 --men=5", "--board=3x3 --men=5 --metric=dtz"] {
        let [kept, gone] = ["--verify", "--discard"]
            .map(|flag| generated(&[flags, flag].join(" ").split(' ').collect::<Vec<_>>()));
        let commands = all.iter().chain(named.iter().filter(|_| flags.contains("3x3")));
        let commands = Vec::from_iter(commands.map(|words| format!("{words} {flags}")));
        assert_same_answers(gone.path(), kept.path(), &Vec::from_iter(commands.iter().map(String::as_str)));
        assert!(last_level(gone.path(), ".mtb").is_empty());
    }
}

#[test]
fn a_list_that_is_cut_says_so_and_begins_like_the_whole() {
    let [kept, gone] = ["--verify", "--discard"].map(|flag| generated(&["KQQQRvK", flag]));
    let [whole, cut] = [kept, gone].map(|folder| run(folder.path(), "find --longest KQQQRvK"));
    assert!(cut.stderr.contains("the list is cut") && !whole.stderr.contains("cut"), "{cut:?}");
    assert!(cut.stdout.lines().count() == 1000 && whole.stdout.starts_with(&cut.stdout));
}

#[test]
fn what_needs_values_says_that_they_were_discarded() {
    let folder = generated(&DISCARD);
    let folder = folder.path();
    minitb(folder, &["probe", WITH_FIVE_MEN]).fails(1, "where it was discarded");
    run(folder, "find --longest --unique --men=5").fails(1, "where it was discarded");
    run(folder, "find --mate=1 --limit=1").fails(0, "cannot take in the 220 tables that were discarded");
    run(folder, "verify --men=5").fails(1, "where it was discarded");
    assert!(run(folder, "verify").fails(0, "220 tables were discarded").contains("OK: 66 tables"));
    minitb(folder, &["probe", WITH_FIVE_MEN, "--generate"]).ok();
}

#[test]
fn a_run_that_is_stopped_goes_on_without_solving_anything_twice() {
    let (folder, all) = (scratch(), solved(scratch().path(), &DISCARD));
    assert_fails!(watched(folder.path(), 1, 8), Error::Stopped);
    let there = run(folder.path(), "manifest --board=3x3").ok();
    let rest = solved(folder.path(), &DISCARD);
    assert!(!rest.is_empty() && rest.len() + 4 <= all.len());
    for (movers, others) in rest.iter().map(|armies| armies.split_once('v').unwrap()) {
        let [mover, other] = [movers, others].map(|armies| armies.split(',').next().unwrap());
        assert!(!there.contains(&format!("\n{mover}v{other}\t")));
    }
    assert_finished(folder.path());
    assert!(solved(folder.path(), &DISCARD).is_empty());
}

#[test]
fn kills_at_any_moment_leave_a_folder_to_go_on_from() {
    let folder = scratch();
    for summaries in 1..20 {
        let mut child = command(folder.path());
        let mut child =
            child.arg("generate").args(DISCARD).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && last_level(folder.path(), ".summary").len() < summaries {
            std::thread::sleep(std::time::Duration::from_micros(500));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    solved(folder.path(), &DISCARD);
    assert_finished(folder.path());
}

#[test]
fn few_packs_are_on_the_disk_at_once_however_many_threads_run() {
    let all: u64 =
        last_level(generated(&KEEP).path(), ".mtb").iter().map(|file| file.metadata().unwrap().len()).sum();
    for threads in [1, 24] {
        let most = watched(scratch().path(), threads, usize::MAX).unwrap();
        assert!(0 < most && 3 * most < 2 * all, "{most} of {all}");
    }
}

#[test]
fn nine_men_are_planned_in_under_three_tenths_of_their_size() {
    let (folder, selection) = (scratch(), Selection::through(read("4x4"), 9));
    let tablebase = Tablebase::open(&folder);
    let generator = Generator::new(&tablebase, &selection).threads(2).memory(16 << 30);
    let [kept, gone] = [generator.clone(), generator.discard()].map(|generator| generator.plan().unwrap());
    let stays: u128 = gone.jobs().map(|job| job.disk()).sum();
    let (passing, level) = (gone.peak_disk() - stays, kept.peak_disk() - stays);
    assert!(level / 10 < passing && passing < level * 3 / 10, "{passing} of {level}");
}

#[test]
fn tables_that_another_run_has_made_or_asked_for_stay() {
    let folder = generated(&["--board=3x3", "KRPvKN"]);
    let own = last_level(folder.path(), "");
    run(folder.path(), "generate --board=3x3 --men=5 --discard --shrink").fails(0, "note: keeping");
    assert_eq!(last_level(folder.path(), ".mtb"), own);
    assert_same_answers(folder.path(), generated(&KEEP).path(), &["manifest", "find --longest"]);

    let folder = scratch();
    assert_fails!(watched(folder.path(), 1, 3), Error::Stopped);
    solved(folder.path(), &KEEP[..2]);
    solved(folder.path(), &DISCARD);
    run(folder.path(), "verify --men=5").ok();
}

#[test]
fn a_damaged_summary_is_named_and_its_tables_are_solved_again() {
    let folder = generated(&DISCARD);
    let summary =
        last_level(folder.path(), ".summary").into_iter().find(|file| name(file).starts_with("KXPvKX."));
    let mut bytes = fs::read(summary.as_ref().unwrap()).unwrap();
    bytes[100] ^= 1;
    fs::write(summary.unwrap(), bytes).unwrap();
    for words in ["stats", "manifest", "find --longest"] {
        run(folder.path(), words).fails(1, "summary of discarded tables is damaged");
    }
    // Its own job and one whose proof rested on it, and for each the one that its promotions lead to.
    assert_eq!(solved(folder.path(), &DISCARD).len(), 4);
    assert_finished(folder.path());
}

#[test]
fn a_summary_is_proved_only_where_it_was_made_and_as_it_was_made() {
    let (folder, stranger) = (generated(&DISCARD), scratch());
    let copy = copied(folder.path());
    let elsewhere =
        |args: &[&str]| Run::of(command(copy.path()).env("MINITB_STATE", stranger.path()).args(args), b"");
    assert!(!elsewhere(&["manifest"]).fails(0, "286 tables have only someone else's word").contains("\tyes"));
    elsewhere(&[&["generate"], &DISCARD[..]].concat()).fails(0, "not proved here");
    assert!(!elsewhere(&["manifest"]).ok().contains("\tno"));

    let summary = &last_level(folder.path(), ".summary")[0];
    let mut bytes = fs::read(summary).unwrap();
    let (digit, end) =
        (bytes.windows(6).position(|text| text[0] == b'-' && text[5] == b'-').unwrap() + 1, bytes.len() - 4);
    bytes[digit] = if bytes[digit] == b'0' { b'1' } else { b'0' };
    fs::write(summary, [&bytes[..end], &crc32fast::hash(&bytes[..end]).to_le_bytes()].concat()).unwrap();
    assert!(run(folder.path(), "manifest").ok().contains("\tno"));
}

#[test]
fn flags_that_cannot_go_with_it_are_refused_by_name() {
    let folder = scratch();
    run(folder.path(), "generate --discard --job=KvK").fails(2, "--job");
    run(folder.path(), "generate --discard --order=pawns").fails(2, "--order");
}

//! What the jobs of a plan must do to share a folder between machines.

use std::fs;
use std::time::{Duration, SystemTime};

use super::plan::{plan, strings};
use crate::common::{Damage, assert_same_files, file_of, files, generated, minitb, name, scratch, snapshot};

#[test]
fn a_job_reads_no_other_file_of_its_class_but_checks_its_own() {
    for damage in Damage::ALL {
        let folder = generated(&["KRvK"]);
        let other = file_of(folder.path(), "KXvK");
        damage.apply(&other);
        let before = fs::read(&other).unwrap();
        assert_eq!(
            minitb(folder.path(), &["generate", "--job", "KQvK"]).stderr.matches("damaged").count(),
            0
        );
        assert_eq!(fs::read(&other).unwrap(), before, "{damage:?}");
        minitb(folder.path(), &["generate", "--job", "KRvK"]).fails(0, "which is damaged");
        minitb(folder.path(), &["verify"]).ok();
    }
}

#[test]
fn another_machines_temporary_file_stays_until_it_is_a_day_old() {
    let folder = generated(&["KRvK"]);
    let table = file_of(folder.path(), "KXvK");
    let theirs = table.with_file_name(format!(".{}.00000000-abcdef.partial", name(&table)));
    let file = fs::File::create(&theirs).unwrap();
    for (hours, stays) in [(0, true), (23, true), (25, false)] {
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours)).unwrap();
        for args in [&["generate", "--job", "KRvK"][..], &["generate", "KRvK"], &["shrink"]] {
            minitb(folder.path(), args).ok();
            assert_eq!(theirs.exists(), stays, "{args:?} after {hours} hours");
        }
    }
}

#[test]
fn the_head_finds_nothing_to_do_whatever_its_memory() {
    let selection = ["generate", "--board=3x4", "--men=6", "--pawns=0", "--threads=1", "--verify"];
    let written = |folder| {
        Vec::from_iter(files(folder).iter().map(|file| file.metadata().unwrap().modified().unwrap()))
    };
    let (small, large) = (scratch(), scratch());
    for (folder, workers, head) in [(&small, "28MiB", "1GiB"), (&large, "1GiB", "15MiB")] {
        minitb(folder.path(), &[&selection[..], &["--memory", workers]].concat()).ok();
        let before = written(folder.path());
        minitb(folder.path(), &[&selection[..], &["--memory", head]].concat()).ok();
        assert_eq!(written(folder.path()), before);
    }
    assert!(files(small.path()).len() > files(large.path()).len());
}

#[test]
fn shrinking_as_jobs_at_the_first_moment_allowed_gives_the_files_of_a_whole_run() {
    for order in ["men", "middle", "possible"] {
        let selection = ["--board=3x3", "--men=4", "--possible=KRP", "--shrink", "--order", order];
        let folder = scratch();
        let jobs = plan(folder.path(), &selection);
        let mut shrinking = Vec::from_iter(jobs.iter().filter_map(|job| job.get("shrink")));
        assert!(shrinking.len() > 5 && shrinking.iter().all(|job| job["done"] == false));
        for (place, job) in jobs.iter().enumerate() {
            minitb(folder.path(), &strings(&job["args"])).ok();
            let is_left = |class: &&str| jobs[place + 1..].iter().any(|later| later["class"] == *class);
            assert!(!strings(&job["needs"]).iter().any(is_left), "{job}");
            for job in shrinking.extract_if(.., |job| !strings(&job["needs"]).iter().any(is_left)) {
                minitb(folder.path(), &strings(&job["args"])).ok();
            }
        }
        assert_same_files(folder.path(), generated(&selection).path());
        let quick = plan(
            folder.path(),
            &selection.map(|flag| if flag == "--shrink" { "--shrink=quick" } else { flag }),
        );
        assert!(quick.iter().filter_map(|job| job.get("shrink")).all(|job| job["done"] == true));
    }
}

#[test]
fn a_job_drops_no_values_on_the_strength_of_a_damaged_file() {
    let folder = generated(&["KRvK"]);
    Damage::Pages.apply(&file_of(folder.path(), "KXvK"));
    let before = snapshot(folder.path());
    minitb(folder.path(), &["generate", "--job=KRvK", "--shrink=quick"]).fails(1, "damaged");
    minitb(folder.path(), &["generate", "--job=KQvK", "--shrink=quick"]).fails(1, "no 4x4 table");
    assert!(snapshot(folder.path()) == before);
}

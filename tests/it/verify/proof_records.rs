//! The record of what is proved, and manifests. Forged values and records are in `src/verify/tests`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{
    Damage, copied, file_of, files, generated, minitb, name, rows, scratch, snapshot, tables,
};

const SMALL: [&str; 4] = ["--board", "3x3", "--men", "5"];
const TABLES: usize = 286;

fn run(folder: &Path, words: &str) -> String {
    minitb(folder, &[&Vec::from_iter(words.split(' '))[..], &SMALL].concat()).ok()
}

fn proved_by_stats(folder: &Path) -> usize {
    let stats: Vec<Value> = serde_json::from_str(&run(folder, "stats --format json")).unwrap();
    stats.iter().map(|level| level["proved"].as_u64().unwrap() as usize).sum()
}

fn proved(folder: &Path) -> usize {
    let by_manifest = run(folder, "manifest").matches("\tyes").count();
    assert_eq!(proved_by_stats(folder), by_manifest);
    by_manifest
}

/// The manifest of the same tables, proved.
fn proved_manifest() -> String {
    run(tables(), "manifest").replace("\tno", "\tyes")
}

#[test]
fn only_a_full_check_proves_and_only_resume_trusts_the_record() {
    let folder = generated(&SMALL);
    let before = snapshot(folder.path());
    for lighter in ["verify --quick", "verify --sample 3", "manifest", "stats"] {
        run(folder.path(), lighter);
    }
    assert!(snapshot(folder.path()) == before && proved(folder.path()) == 0);

    assert!(!run(folder.path(), "verify --resume").contains("earlier runs"));
    assert_eq!(proved(folder.path()), TABLES);
    assert!(
        run(folder.path(), "verify --resume")
            .contains("all 152,211 positions, 152,211 of them in earlier runs")
    );
    assert!(!run(folder.path(), "verify").contains("earlier runs"));
    assert!(
        run(folder.path(), "stats --by table")
            .lines()
            .any(|row| row.starts_with("KRvK ") && row.ends_with("yes"))
    );
}

#[test]
fn resuming_still_checks_every_checksum() {
    let folder = generated(&[&SMALL[..], &["--verify"]].concat());
    let file = file_of(&folder.path().join("3x3/4-men"), "KXvKP");
    Damage::Pages.apply(&file);
    minitb(folder.path(), &["verify", "--board", "3x3", "--resume"]).fails(1, name(&file));
    assert!((11..TABLES).contains(&proved_by_stats(folder.path())));
    run(folder.path(), "generate --verify");
    assert_eq!(run(folder.path(), "manifest"), proved_manifest());
}

#[test]
fn a_table_is_proved_only_with_all_that_it_rests_on() {
    let folder = generated(&["--board", "3x3", "KRvKB"]);
    let unproved = || minitb(folder.path(), &["manifest", "--board", "3x3"]).ok().matches("\tno").count();
    let all = unproved();
    let run = minitb(folder.path(), &["verify", "--board", "3x3", "KRvKB", "KBvKR"]);
    assert!(run.stderr.contains("taken as right") && unproved() == all, "{run:?}");
    minitb(folder.path(), &["verify", "--board", "3x3", "--men", "2"]).ok();
    assert_eq!(unproved(), all - 1);
    assert!(minitb(folder.path(), &["verify", "--board", "3x3", "--resume"]).ok().contains("earlier runs"));
    assert_eq!(unproved(), 0);
}

#[test]
fn shrinking_copying_and_checking_a_part_again_keep_the_proof() {
    let folder = generated(&SMALL);
    run(folder.path(), "verify");
    for step in ["shrink --quick", "shrink", "verify --pawns 0"] {
        run(folder.path(), step);
        assert_eq!(run(folder.path(), "manifest"), proved_manifest(), "{step}");
    }
    let copy = copied(folder.path());
    assert_eq!(proved(copy.path()), TABLES);
    // Without the records the fingerprints are read from the shrunk values.
    fs::remove_dir_all(copy.path().join("3x3/proofs")).unwrap();
    assert_eq!(run(copy.path(), "manifest"), run(tables(), "manifest"));
}

#[test]
fn generating_proves_before_it_shrinks_in_any_order_and_budget() {
    for options in ["--shrink", "--shrink=quick --order pawns", "--threads 1 --memory 40MiB --order side"] {
        let folder = scratch();
        assert!(run(folder.path(), &format!("generate --verify {options}")).contains("is proved"));
        assert_eq!(run(folder.path(), "manifest"), proved_manifest(), "{options}");
    }
}

#[test]
fn generating_compares_with_the_shipped_fingerprints() {
    let folder = scratch();
    for options in [&["--men", "4"][..], &["--men", "5"], &["--men", "5", "--verify"]] {
        let run = minitb(folder.path(), &[&["generate", "--board", "3x3"], options].concat());
        assert!(run.stderr.contains(&format!("{} men agree with the shipped ones", options[1])), "{run:?}");
    }
    assert_eq!(
        run(folder.path(), "verify")
            .lines()
            .filter(|row| row.contains('-') && row.ends_with("agrees"))
            .count(),
        4
    );
}

#[test]
fn a_check_whose_time_is_up_has_not_passed() {
    let folder = generated(&SMALL);
    assert!(
        !minitb(folder.path(), &["verify", "--board", "3x3", "--time", "0s"])
            .fails(1, "--resume")
            .contains("OK")
    );
    assert_eq!(proved(folder.path()), 0);
}

#[cfg(unix)]
#[test]
fn a_check_goes_on_after_an_interrupt_or_a_kill() {
    use std::process::{Command, Stdio};

    let folder = generated(&["--board", "3x4", "--men", "6", "--pawns", "1"]);
    let records = || fs::read_dir(folder.path().join("3x4/proofs")).map_or(0, Iterator::count);
    for (signal, wanted) in [("-INT", 3), ("-KILL", 9)] {
        let mut command = crate::common::command(folder.path());
        let mut child = command
            .args(["verify", "--resume", "--threads", "1"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while records() < wanted {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    assert!(minitb(folder.path(), &["verify", "--resume"]).ok().contains("in earlier runs"));
    assert!(!minitb(folder.path(), &["manifest"]).ok().contains("\tno"));
}

#[test]
fn a_plan_has_proofs_as_jobs_with_a_price() {
    let folder = scratch();
    let plan = || -> Vec<Value> {
        let plan =
            minitb(folder.path(), &["plan", "--board", "3x3", "--men", "4", "--verify", "--format", "json"])
                .ok();
        plan.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let jobs = plan();
    assert_eq!(2 * jobs.iter().filter(|job| job["proves"] == true).count(), jobs.len());
    for job in &jobs {
        assert!(job["done"] == false && job["seconds"].as_f64() > Some(0.0), "{job}");
        minitb(
            folder.path(),
            &Vec::from_iter(job["args"].as_array().unwrap().iter().filter_map(Value::as_str)),
        )
        .ok();
    }
    assert!(plan().iter().all(|job| job["done"] == true));
    assert_eq!(minitb(folder.path(), &["manifest"]).ok().matches("\tyes").count(), 66);
}

#[test]
fn a_manifest_names_each_table_that_is_missing_or_differs() {
    let (folder, manifest) = (generated(&SMALL), run(tables(), "manifest"));
    assert!(manifest.starts_with("configuration\tfingerprint\tproved\nKvK\t"));
    let file = folder.path().join("manifest.tsv");
    let verify = |text: &str, flags: &[&str]| {
        fs::write(&file, text).unwrap();
        minitb(
            folder.path(),
            &[&["verify", "--board", "3x3", "--manifest", file.to_str().unwrap()], flags].concat(),
        )
    };
    let saved = format!(
        "\u{feff}My KRvK tables\r\n\r\n{}",
        manifest.to_uppercase().replace('\t', "\";\"").replace('\n', "\r\n")
    );
    for (text, flags) in [(&manifest, &[][..]), (&saved, &["--quick"]), (&manifest, &["--resume"])] {
        assert!(verify(text, flags).ok().contains("agree with the manifest"));
    }

    let fingerprint = rows(&manifest).iter().find(|row| row[0] == "KRvKB").unwrap()[1];
    let other = manifest.replace(fingerprint, "0000-0000-0000-0001");
    for flags in [&[][..], &["--quick"], &["--resume"]] {
        let run = verify(&other, flags);
        assert!(run.stderr.contains("1 problem"), "{run:?}");
        run.fails(1, "KRvKB differs from the manifest");
    }
    verify(&manifest.replace(fingerprint, "1.2E+15"), &[]).fails(2, "has no fingerprint");
    verify("", &[]).fails(2, "no row has");

    // The last files of a copy leave no gap that a move leads into.
    let last: Vec<_> = files(&folder.path().join("3x3/5-men"));
    last.iter().for_each(|file| fs::remove_file(file).unwrap());
    minitb(folder.path(), &["verify", "--board", "3x3"]).ok();
    let run = verify(&manifest, &["--quick"]);
    assert!(
        rows(&manifest)[66..].iter().all(|row| run.stderr.split([' ', ',', '\n']).any(|word| word == row[0])),
        "{run:?}"
    );
    run.fails(1, "220 problems");
}

//! Whatever cuts a run short, running it again leaves the files of a clean run.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::thread::sleep;
use std::time::Duration;

use crate::common::{Run, assert_same_files, command, files, limited, minitb, scratch};

const GENERATE: [&str; 5] = ["generate", "--board", "3x4", "--men", "5"];

/// The files of a run that nothing disturbed.
fn clean() -> &'static Path {
    static FOLDER: LazyLock<std::path::PathBuf> = LazyLock::new(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
        minitb(&folder, &GENERATE).ok();
        folder
    });
    &FOLDER
}

fn start(folder: &Path) -> Child {
    command(folder).args(GENERATE).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn is_pack(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "mtb")
}

/// Waits until a run has written this many packs, or has ended.
fn wait_for(child: &mut Child, folder: &Path, packs: usize) {
    while child.try_wait().unwrap().is_none()
        && files(folder).iter().filter(|file| is_pack(file)).count() < packs
    {
        sleep(Duration::from_micros(500));
    }
}

fn finish(folder: &Path) {
    minitb(folder, &GENERATE).ok();
    assert_same_files(folder, clean());
}

#[test]
fn kills_at_random_moments() {
    let (folder, mut random, all) = (scratch(), fastrand::Rng::with_seed(4), files(clean()).len());
    let (mut packs, mut left_orphans) = (0, false);
    while packs < all {
        packs += random.usize(1..8);
        let mut child = start(folder.path());
        wait_for(&mut child, folder.path(), packs);
        sleep(Duration::from_micros(random.u64(..4000)));
        child.kill().unwrap();
        child.wait().unwrap();
        left_orphans |= !files(folder.path()).iter().all(|file| is_pack(file));
    }
    assert!(left_orphans, "no kill met a job in flight");
    finish(folder.path());
}

#[test]
fn each_signal_stops_a_run_and_leaves_no_temporary_file() {
    for signal in ["INT", "TERM"].into_iter().chain(cfg!(target_os = "linux").then_some("HUP")) {
        let folder = scratch();
        // `env` undoes a `nohup` around the tests, which the command would respect.
        let mut launcher = Command::new("env");
        launcher.args(cfg!(target_os = "linux").then_some("--default-signal")).arg(crate::common::BINARY);
        launcher.env("MINITB_DIR", folder.path()).args(["generate", "--men", "6"]);
        let mut child = launcher.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        wait_for(&mut child, folder.path(), 5);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{signal}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("run the same command again"));
        assert!(files(folder.path()).iter().all(|file| is_pack(file)));
    }
}

#[test]
fn a_run_stops_cleanly_when_its_time_is_up() {
    let folder = scratch();
    minitb(folder.path(), &["generate", "--board", "3x4", "--men", "8", "--time", "50ms"])
        .fails(1, "the time is up");
    assert!(files(folder.path()).iter().all(|file| is_pack(file)));
    (6..=8).for_each(|men| drop(fs::remove_dir_all(folder.path().join(format!("3x4/{men}-men")))));
    finish(folder.path());
}

#[test]
fn a_disk_that_takes_no_more() {
    let folder = scratch();
    Run::of(limited(folder.path(), "-f 40").args(GENERATE), b"").fails(1, "free some disk space");
    let written = files(folder.path());
    assert!(!written.is_empty() && written.iter().all(|file| is_pack(file)));
    finish(folder.path());
}

#[test]
fn damaged_files_are_rebuilt_and_the_others_left_alone() {
    let folder = scratch();
    minitb(folder.path(), &GENERATE).ok();
    let all = files(folder.path());
    let damages: [fn(&mut Vec<u8>); 4] =
        [|bytes| bytes[9] ^= 1, |bytes| bytes[150] ^= 1, |bytes| bytes.truncate(100), |bytes| bytes.clear()];
    for (file, damage) in all[1..].iter().step_by(7).zip(damages) {
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
    }
    let written = || fs::metadata(&all[0]).unwrap().modified().unwrap();
    let before = written();
    assert_eq!(minitb(folder.path(), &GENERATE).stderr.matches("is damaged").count(), damages.len());
    assert_same_files(folder.path(), clean());
    assert_eq!(written(), before);
}

#[test]
fn two_runs_on_one_folder() {
    let folder = scratch();
    let mut first = start(folder.path());
    wait_for(&mut first, folder.path(), 8);
    for child in [start(folder.path()), first] {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    assert_same_files(folder.path(), clean());
}

//! Nothing sound is ever removed or replaced, and a sound copy is used wherever it is.

use std::fs;
use std::process::Stdio;

use crate::common::{
    Damage, command, file_of, files, generated, list, minitb, name, scratch, snapshot, tables,
};

const ROOK_MATES: &str = "k3/4/1K2/3R w";

#[test]
fn the_files_of_another_board_or_game_are_left_alone_and_told_where_they_belong() {
    let cases = [(["--board", "3x4"], "3x4", "4x3"), (["--pieces", "QRBP"], "4x4-KQRBP", "4x4")];
    for (flags, proper, wrong) in cases {
        let folder = generated(&[&flags[..], &["--men", "3"]].concat());
        fs::rename(folder.path().join(proper), folder.path().join(wrong)).unwrap();
        let (before, place) = (snapshot(folder.path()), folder.path().join(proper).display().to_string());
        for reader in ["stats", "verify", "shrink"] {
            let run = minitb(folder.path(), &[reader, "--board", wrong]);
            assert!(!run.stderr.contains("damaged") && !run.stderr.contains("minitb generate"), "{run:?}");
            run.fails(1, &format!("belongs at {place}"));
        }
        minitb(folder.path(), &["generate", "--board", wrong, "--men", "3"]).fails(0, &place);
        let after = snapshot(folder.path());
        assert!(before.iter().all(|(name, bytes)| after.get(name) == Some(bytes)));
        minitb(folder.path(), &["stats", "--board", wrong]).ok();
    }
}

#[test]
fn a_sound_file_under_the_name_of_another_is_not_overwritten() {
    let folder = generated(&["--men", "3"]);
    let (pawn, officer) = (file_of(folder.path(), "KPvK"), file_of(folder.path(), "KXvK"));
    fs::rename(&pawn, &officer).unwrap();
    let before = snapshot(folder.path());
    for args in [&["generate", "--men", "3"][..], &["generate", "--job", "KN,KB,KR,KQvK"], &["shrink"]] {
        minitb(folder.path(), args).fails(1, &format!("belongs at {}", pawn.display()));
        assert!(snapshot(folder.path()) == before, "{args:?}");
    }
}

#[test]
fn whatever_is_removed_is_named() {
    let folder = generated(&["--men", "3", "--pawn-ranks", "middle"]);
    let (middle, damaged) = (file_of(folder.path(), "KPvK"), file_of(folder.path(), "KXvK"));
    let orphan = damaged.with_file_name(format!(".{}.abcdef.partial", name(&damaged)));
    fs::write(&orphan, "").unwrap();
    Damage::Pages.apply(&damaged);
    let run = minitb(folder.path(), &["generate", "--men", "3"]);
    for file in [middle, damaged, orphan] {
        assert!(run.stderr.contains(&format!("removed {}", file.display())), "{run:?}");
    }
}

#[test]
fn a_damaged_file_in_a_later_folder_is_made_up_for_in_the_first() {
    for damage in Damage::ALL {
        let (first, second) = (scratch(), generated(&["--men", "3"]));
        damage.apply(&file_of(second.path(), "KXvK"));
        let (both, before) = (list(&[first.path(), second.path()]), snapshot(second.path()));
        minitb(&both, &["generate", "--men", "3"]).fails(0, "is passed over");
        let stats = ["stats", "--men", "3", "--format", "tsv"];
        assert_eq!(minitb(&both, &stats).ok(), minitb(tables(), &stats).ok());
        assert!(snapshot(second.path()) == before);
    }
}

#[test]
fn every_reader_takes_the_sound_copy_whichever_comes_first() {
    let shrunk = generated(&["--men", "3", "--shrink"]);
    let readers: [&[&str]; 5] = [
        &["probe", ROOK_MATES],
        &["probe", "k3/4/1K2/3R b", "--format", "json"],
        &["stats", "--men", "3", "--format", "tsv"],
        &["stats", "--men", "3", "--format", "tsv", "--pawn-ranks", "middle"],
        &["find", "--men", "3", "--mate", "2", "--format", "epd"],
    ];
    let right = readers.map(|args| minitb(tables(), args).ok());
    for damage in Damage::ALL {
        let fast = generated(&["--men", "3"]);
        ["KXvK", "KPvK", "KvKX"].into_iter().for_each(|class| damage.apply(&file_of(fast.path(), class)));
        for both in [list(&[shrunk.path(), fast.path()]), list(&[fast.path(), shrunk.path()])] {
            assert_eq!(readers.map(|args| minitb(&both, args).ok()), right, "{damage:?}");
            minitb(&both, &["verify", "--quick"]).fails(0, "a sound copy serves");
        }
        minitb(&list(&[shrunk.path(), fast.path()]), &["shrink", "--quick"]).ok();
    }
}

#[test]
fn the_engine_takes_its_subtables_from_the_sound_copy() {
    let (new, damaged, sound) = (scratch(), generated(&["KRvK"]), generated(&["KRvK"]));
    Damage::Pages.apply(&file_of(damaged.path(), "KXvK"));
    let all = list(&[new.path(), damaged.path(), sound.path()]);
    minitb(&all, &["generate", "KRvKR"]).ok();
    assert_eq!(files(new.path()), [file_of(new.path(), "KXvKX")]);
    minitb(&list(&[new.path(), sound.path()]), &["verify"]).ok();
}

#[test]
fn shrinking_and_reading_go_on_while_a_run_replaces_files() {
    let selection = ["--board", "3x3", "--men", "4"];
    for _ in 0..6 {
        let folder = generated(&[&selection[..], &["--pawn-ranks", "middle"]].concat());
        let mut generate = command(folder.path());
        let mut child = generate
            .arg("generate")
            .args(selection)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none() {
            minitb(folder.path(), &[&["shrink", "--quick"], &selection[..]].concat()).ok();
            minitb(folder.path(), &[&["stats"], &selection[..]].concat()).ok();
        }
        assert!(child.wait().unwrap().success());
        minitb(folder.path(), &[&["verify", "--pawn-ranks", "all"], &selection[..]].concat()).ok();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_process_is_a_limit_on_the_budget() {
    use crate::common::{Run, limited};

    for limit in ["-v 150000", "-d 50000"] {
        let folder = scratch();
        let generate = |args: &[&str]| {
            Run::of(limited(folder.path(), limit).args(["generate", "--threads=2"]).args(args), b"")
        };
        let run = generate(&["--board", "8x8", "KRBvKB"]);
        assert!(run.stderr.contains("MiB of memory, but the budget is"), "{run:?}");
        run.fails(2, "needs");
        generate(&["--board", "8x8", "KRRvKB"]).fails(2, "ulimit");
        generate(&["--memory", "1GiB"]).fails(2, "the limits on this process leave only");
        assert!(files(folder.path()).is_empty());
        generate(&["--men", "4"]).ok();
    }
}

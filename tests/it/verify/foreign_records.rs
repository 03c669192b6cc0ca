//! Whose word a record is, as the commands tell it. Forged values are in `src/verify/tests`.

use std::fs;
use std::path::Path;

use crate::common::{
    Damage, Run, command, copied, file_of, files, generated, list, minitb, name, scratch, set_writable,
    snapshot, state,
};

const SMALL: [&str; 4] = ["--board", "3x3", "--men", "4"];

fn run(folder: &Path, words: &str) -> Run {
    minitb(folder, &Vec::from_iter(words.split(' ')))
}

fn proved(folder: &Path) -> usize {
    run(folder, "manifest").ok().matches("\tyes").count()
}

/// A folder that another installation has made and proved.
fn theirs() -> tempfile::TempDir {
    let (folder, state) = (scratch(), scratch());
    let mut generate = command(folder.path());
    Run::of(generate.env("MINITB_STATE", state.path()).args(["generate", "--verify"]).args(SMALL), b"").ok();
    folder
}

#[test]
fn a_record_that_came_with_a_folder_is_someone_elses_word_until_one_check() {
    for check in ["verify", "verify --resume", "generate --verify --board 3x3 --men 4"] {
        let folder = theirs();
        let manifest = run(folder.path(), "manifest");
        assert!(manifest.stderr.contains("66 tables have only someone else's word"), "{manifest:?}");
        assert!(proved(folder.path()) == 0 && run(folder.path(), "stats").ok().contains("claimed"));
        assert!(!run(folder.path(), check).ok().contains("earlier runs"));
        assert!(proved(folder.path()) == 66 && !run(folder.path(), "stats").ok().contains("claimed"));
    }
}

#[test]
fn a_record_of_an_earlier_release_is_someone_elses_word() {
    let folder = generated(&["--board", "3x3", "--men", "2"]);
    let kings = file_of(folder.path(), "KvK");
    let record = folder.path().join("3x3/proofs").join(name(&kings)).with_extension("proof");
    fs::create_dir(record.parent().unwrap()).unwrap();
    let length = fs::metadata(&kings).unwrap().len();
    fs::write(record, format!("minitb proof 1\nform\t{:032x}\t{length} 1 2.3 4\nend\t00000000\n", 7))
        .unwrap();
    assert!(run(folder.path(), "manifest").stderr.contains("1 table has only someone else's word"));
    run(folder.path(), "verify").ok();
    assert_eq!(proved(folder.path()), 1);
}

#[cfg(unix)]
#[test]
fn a_folder_that_is_not_written_to_is_proved_and_loses_its_proof_all_the_same() {
    let (folder, empty) = (theirs(), scratch());
    let (before, both) = (snapshot(folder.path()), list(&[empty.path(), folder.path()]));
    set_writable(folder.path(), false);
    let manifest = empty.path().join("manifest.tsv");
    fs::write(&manifest, "KPvKP\t0000-0000-0000-0001\n").unwrap();
    for folders in [folder.path(), &both] {
        run(folders, "verify").ok();
        assert_eq!([proved(&both), proved(folder.path())], [66, 66]);
        minitb(folders, &["verify", "--quick", "--manifest", manifest.to_str().unwrap()]).fails(1, "differs");
        assert_eq!([proved(&both), proved(folder.path())], [65, 65]);
    }
    set_writable(folder.path(), true);
    assert!(snapshot(folder.path()) == before);
}

#[test]
fn a_failure_outranks_the_record_of_every_copy_until_a_full_check() {
    let folder = generated(&[&SMALL[..], &["--verify"]].concat());
    let (copy, manifest) = (copied(folder.path()), folder.path().join("manifest.tsv"));
    fs::write(&manifest, "KPvK\t0000-0000-0000-0001\n").unwrap();
    minitb(folder.path(), &["verify", "--quick", "--manifest", manifest.to_str().unwrap()])
        .fails(1, "differs");
    assert_eq!([proved(folder.path()), proved(copy.path())], [45, 45]);
    assert!(run(copy.path(), "stats").ok().contains("failed"));
    run(copy.path(), "verify --resume KPvKP").fails(1, "an earlier check has failed");
    run(copy.path(), "verify --resume").ok();
    assert_eq!(proved(copy.path()), 66);
}

#[test]
fn wdl_is_proved_by_itself() {
    let folder = generated(&["--metric=wdl", "--board=3x3", "--men=3"]);
    assert!(!run(folder.path(), "manifest --metric wdl").ok().contains("yes"));
    assert!(!run(folder.path(), "verify --metric wdl").ok().contains("not proved"));
    assert_eq!(run(folder.path(), "manifest --metric wdl").ok().matches("yes").count(), 11);
}

#[test]
fn a_certificate_proves_its_result_only_with_its_tables() {
    let folder = generated(&SMALL);
    let (proof, manifest) = (folder.path().join("it.proof"), folder.path().join("manifest.tsv"));
    minitb(folder.path(), &["solve", "2k/Rn1/KR1 w", "--proof", proof.to_str().unwrap()]).ok();
    let check = || minitb(folder.path(), &["verify", "--proof", proof.to_str().unwrap()]);
    let text = check().ok();
    assert!(text.starts_with("Not proved") && text.contains(", not proved here: K"), "{text}");
    run(folder.path(), "verify").ok();
    let text = check().ok();
    assert!(text.starts_with("OK") && text.contains(", proved here: K"), "{text}");
    fs::write(&manifest, "KvK\t0000-0000-0000-0001\n").unwrap();
    minitb(folder.path(), &["verify", "--quick", "--manifest", manifest.to_str().unwrap()])
        .fails(1, "differs");
    check().fails(1, "has failed a check");
}

#[test]
fn a_damaged_copy_is_only_noted_where_a_sound_one_serves() {
    let sound = generated(&SMALL);
    for damage in Damage::ALL {
        let spare = copied(sound.path());
        let file = file_of(spare.path(), "KXvKP");
        damage.apply(&file);
        for both in [list(&[sound.path(), spare.path()]), list(&[spare.path(), sound.path()])] {
            let check = run(&both, "verify");
            assert!(
                check.stderr.contains(name(&file)) && check.stderr.contains("a sound copy serves"),
                "{check:?}"
            );
            check.ok();
            assert_eq!(proved(&both), 66, "{damage:?}");
        }
        run(spare.path(), "verify").fails(1, name(&file));
    }
}

#[test]
fn a_check_removes_the_records_that_a_killed_one_left_unfinished() {
    let folder = generated(&[&SMALL[..], &["--verify"]].concat());
    let records = folder.path().join("3x3/proofs");
    let before = files(&records);
    for check in ["verify --resume", "generate --verify --board 3x3 --men 4", "shrink"] {
        fs::write(records.join(format!(".{}.abc123.partial", name(&before[0]))), "minitb").unwrap();
        run(folder.path(), check).ok();
        assert_eq!(files(&records), before);
    }
}

#[test]
fn without_a_place_for_state_a_check_passes_and_is_not_kept() {
    let folder = generated(&SMALL);
    let blocked = folder.path().join("a file");
    fs::write(&blocked, "").unwrap();
    let stateless = |word| Run::of(command(folder.path()).env("MINITB_STATE", &blocked).arg(word), b"");
    let check = stateless("verify");
    assert!(check.stderr.contains("MINITB_STATE") && !check.ok().contains("not proved"));
    assert!(!stateless("manifest").ok().contains("yes"));
    stateless("state").fails(1, "MINITB_STATE");
    assert_eq!(Path::new(run(folder.path(), "state").ok().trim_end()), state());
}

#[test]
fn deriving_leans_on_no_other_folder_and_what_it_lacks_is_named() {
    let (small, large) = (generated(&["--board", "3x3", "--men", "3"]), scratch());
    let both = list(&[large.path(), small.path()]);
    run(&both, "generate --board 3x3 --men 4 --shrink").ok();
    let probe = ["probe", "--format=tsv", "1Kr/3/n1k w"];
    assert_eq!(minitb(large.path(), &probe).ok(), minitb(&both, &probe).ok());

    let whole = generated(&[&SMALL[..], &["--shrink"]].concat());
    fs::remove_dir_all(whole.path().join("3x3/3-men")).unwrap();
    assert!(run(whole.path(), "stats KvKRN").stderr.contains("cannot answer without KNvK, KRvK"));
    run(whole.path(), "verify --quick KvKRN").fails(1, "no 3x3 table for KRvK");
}

//! A shrunk folder is smaller, and in every other way the same.

use std::fs;
use std::path::{Path, PathBuf};

use minitb::{Error, Position, Tablebase};
use tempfile::TempDir;

use crate::common::{Run, command, data, files, generated, minitb, rows, scratch, tables};

/// A copy of the shared 4x4 tables, which go through four men.
fn copied() -> TempDir {
    let folder = scratch();
    for file in files(&tables().join("4x4")) {
        let copy = folder.path().join(file.strip_prefix(tables()).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
    folder
}

/// The name and bytes of each file.
fn snapshot(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let read = |file: PathBuf| (file.strip_prefix(folder).unwrap().to_owned(), fs::read(&file).unwrap());
    files(folder).into_iter().map(read).collect()
}

fn size(folder: &Path) -> usize {
    snapshot(folder).iter().map(|(_, bytes)| bytes.len()).sum()
}

fn file_of(folder: &Path, class: &str) -> PathBuf {
    files(folder).into_iter().find(|file| file.to_string_lossy().contains(&format!("{class}."))).unwrap()
}

/// The reference's 4x4 positions through four men.
fn positions() -> Vec<Position> {
    let reference = data("reference/4x4-5.positions.tsv");
    let all = rows(&reference).into_iter().map(|row| row[0].parse::<Position>().unwrap());
    all.filter(|position| position.men() <= 4).collect()
}

/// What some commands that read tables print.
fn answers(folder: &Path) -> [String; 3] {
    let fens = positions().iter().map(Position::to_string).collect::<Vec<_>>().join("\n");
    [
        Run::of(command(folder).args(["probe", "--file", "-", "--format", "json"]), fens.as_bytes()).ok(),
        minitb(folder, &["stats", "--by", "table", "--format", "tsv", "--pawn-ranks", "middle"]).ok(),
        minitb(folder, &["find", "--zugzwang", "KvKRP", "KRvKP", "KPvKP"]).ok(),
    ]
}

#[test]
fn each_depth_is_smaller_and_gives_the_same_answers() {
    let (folder, right) = (copied(), answers(tables()));
    for args in [&["shrink", "--quick"][..], &["shrink"]] {
        let before = size(folder.path());
        let report = minitb(folder.path(), args).ok();
        assert!(size(folder.path()) < before * 19 / 20, "{report}");
        assert!(report.lines().any(|line| line.starts_with("4 ") && line.contains(" 44,591 ")), "{report}");
        assert!(answers(folder.path()) == right);
    }
    minitb(folder.path(), &["verify"]).ok();
}

#[test]
fn every_way_to_the_smallest_form_gives_the_same_files() {
    let (at_once, by_steps) = (generated(&["--men", "4", "--shrink"]), copied());
    let steps: [&[&str]; 4] = [&["KPvKP", "KvKRR"], &["--quick"], &["--threads", "1"], &[]];
    for args in steps {
        minitb(by_steps.path(), &[&["shrink"], args].concat()).ok();
    }
    minitb(by_steps.path(), &["generate", "--men", "4"]).ok();
    assert!(snapshot(at_once.path()) == snapshot(by_steps.path()));
}

#[test]
fn a_shrunk_folder_can_be_extended_by_a_man() {
    let folder = generated(&["--board", "3x4", "--men", "3", "--shrink"]);
    minitb(folder.path(), &["generate", "--board", "3x4", "--men", "4", "--shrink=quick"]).ok();
    let at_once = generated(&["--board", "3x4", "--men", "4", "--shrink=quick"]);
    assert!(snapshot(folder.path()) == snapshot(at_once.path()));

    let folder = generated(&["KPPvK", "--shrink"]);
    minitb(folder.path(), &["generate", "KPPvKN"]).ok();
    minitb(folder.path(), &["verify", "--sample", "100"]).ok();
}

#[test]
fn values_are_kept_while_a_table_that_they_would_come_from_is_missing_or_damaged() {
    let folder = copied();
    let (rooks, position) = (file_of(folder.path(), "KXvK"), "k3/4/1K2/3R b".parse().unwrap());
    let mut bytes = fs::read(&rooks).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&rooks, bytes).unwrap();
    let before = snapshot(folder.path());
    minitb(folder.path(), &["shrink", "--quick"]).fails(1, "damaged");
    assert!(snapshot(folder.path()) == before);

    fs::remove_file(rooks).unwrap();
    minitb(folder.path(), &["shrink", "--quick"]).ok();
    assert_eq!(
        Tablebase::open(&folder).value(&position).unwrap(),
        Tablebase::open(tables()).value(&position).unwrap()
    );
}

#[test]
fn only_the_first_folder_is_shrunk_and_an_empty_one_is_an_error() {
    let (first, second) = (scratch(), copied());
    minitb(first.path(), &["shrink"]).fails(1, "no tables for 4x4");
    let (list, before) =
        (std::env::join_paths([first.path(), second.path()]).unwrap(), snapshot(second.path()));
    minitb(Path::new(&list), &["shrink"]).ok();
    assert!(snapshot(second.path()) == before && files(first.path()).is_empty());
}

#[test]
fn a_shrunk_table_of_the_middle_ranks_answers_for_no_others() {
    let folder = generated(&["KPvK", "--pawn-ranks", "middle", "--shrink"]);
    let (tablebase, whole) = (Tablebase::open(&folder), Tablebase::open(tables()));
    let [middle, first] = ["k3/4/3P/2K1 b", "k3/4/4/2KP b"].map(|fen| fen.parse::<Position>().unwrap());
    assert_eq!(tablebase.value(&middle).unwrap(), whole.value(&middle).unwrap());
    let error = tablebase.value(&first).unwrap_err();
    assert!(matches!(error, Error::Missing { configuration, .. } if configuration == first.configuration()));
}

#[test]
fn an_open_tablebase_goes_on_answering_when_its_files_are_shrunk() {
    let (folder, positions) = (copied(), positions());
    let readers = [Tablebase::open(&folder), Tablebase::open(&folder).with_cache(8 << 20)];
    let values = |tablebase: &Tablebase, step| {
        positions.iter().step_by(step).map(|position| tablebase.value(position).unwrap()).collect::<Vec<_>>()
    };
    readers.iter().for_each(|tablebase| drop(values(tablebase, 7)));
    minitb(folder.path(), &["shrink"]).ok();
    let right = values(&Tablebase::open(tables()), 1);
    assert!(readers.iter().all(|tablebase| values(tablebase, 1) == right));
}

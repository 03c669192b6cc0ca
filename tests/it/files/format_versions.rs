//! Files of every format version so far stay readable, and files of later versions stay untouched.
//!
//! `tests/data/format-N` has the same tables in the codecs that came with version N, as a release wrote
//! them. Never replace them. Version 3 has its long distances tested in `long_distances`, and its
//! planes here.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use minitb::{Error, Position, Tablebase};

use crate::common::{Run, command, data, files, generated, list, minitb, name, rows, scratch, tables};

const VERSION_AT: usize = 8;
const CODEC_AT: usize = 20;

fn fixtures() -> [PathBuf; 2] {
    [1, 2].map(|version| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/format-{version}")))
}

/// The version and the codec of each file.
fn forms(folder: &Path) -> BTreeSet<(u8, u8)> {
    let all = files(folder).into_iter().map(|file| fs::read(file).unwrap());
    all.map(|bytes| (bytes[VERSION_AT], bytes[CODEC_AT])).collect()
}

#[test]
fn the_fixtures_have_every_codec_that_was_or_is_written() {
    let [first, second] = fixtures().map(|folder| forms(&folder));
    let all = &first | &second;
    assert_eq!(all, [(1, 0), (1, 1), (1, 2), (2, 3)].into());
    let shrunk = generated(&["--board", "3x4", "KPvKP", "--shrink"]);
    assert!((&forms(tables()) | &forms(shrunk.path())).is_subset(&all));
}

#[test]
fn packs_of_every_codec_give_the_values_of_the_reference() {
    fixtures().iter().for_each(|folder| assert_values_of_the_reference(folder));
}

fn assert_values_of_the_reference(folder: &Path) {
    let tablebase = Tablebase::open(folder);
    for (board, name, count) in [("3x3", "3x3-9", 11 + 80), ("4x4", "4x4-5", 4)] {
        let held = tablebase.tables(board.parse().unwrap()).unwrap();
        assert_eq!(held.len(), count);
        let reference = data(&format!("reference/{name}.positions.tsv"));
        let mut known = rows(&reference);
        known.retain(|row| {
            let table = row[0].parse::<Position>().unwrap().configuration();
            held.iter().any(|info| info.configuration == table)
        });
        assert!(known.len() >= count);
        let fens = known.iter().map(|row| row[0]).collect::<Vec<_>>().join("\n");
        let probe = ["probe", "--file", "-", "--format", "tsv"];
        assert_eq!(rows(&Run::of(command(folder).args(probe), fens.as_bytes()).ok()), known);
    }
}

#[test]
fn packs_of_every_codec_decode_whole() {
    let rest = generated(&["--board", "3x3", "KRBNvKN"]);
    let selections: [&[&str]; 3] = [
        &["--board", "3x3", "--men", "3"],
        &["--board", "3x3", "KRBNvKN"],
        &["KQvKP", "KRvKP", "KBvKP", "KNvKP"],
    ];
    for fixture in fixtures() {
        // The first folder gets the record of what is proved.
        let record = scratch();
        let folders = list(&[record.path(), &fixture, rest.path(), tables()]);
        for selection in selections {
            minitb(&folders, &[&["verify"], selection].concat()).ok();
        }
    }
}

#[test]
fn planes_have_the_values_that_are_solved_today_and_can_be_extended() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-3-planes");
    assert_eq!(forms(&fixture), [(3, 4)].into());
    let (new, wdl) = (scratch(), ["--board=3x3", "--metric=wdl", "--men=7", "--pawns=1"]);
    let folders = list(&[new.path(), &fixture.join("small"), &fixture.join("wide")]);
    let manifest = |folder: &Path| minitb(folder, &[&["manifest"], &wdl[..]].concat()).ok();
    minitb(&folders, &[&["generate", "--verify"], &wdl[..]].concat()).ok();
    let made = Vec::from_iter(files(new.path()).into_iter().filter(|file| name(file).ends_with(".mtb")));
    for given in ["KXXXXvK.", "KXXXXXvK."] {
        assert!(!made.iter().any(|file| name(file).starts_with(given)), "{given} was solved again");
    }
    assert_eq!(manifest(&folders), manifest(generated(&[&wdl[..], &["--verify"]].concat()).path()));
}

#[test]
fn a_sound_file_of_a_later_version_asks_for_an_upgrade_and_is_kept() {
    let folder = generated(&["--board", "3x3", "KRvK"]);
    let is_rooks = |file: &PathBuf| file.to_string_lossy().contains("KXvK.");
    let file = files(folder.path()).into_iter().find(is_rooks).unwrap();
    let body = b"whatever version 4 will say";
    let start = [b"minitb\r\n".as_slice(), &4u32.to_le_bytes(), &(body.len() as u32).to_le_bytes()].concat();
    let checksum = crc32fast::hash(&[&start, body.as_slice()].concat());
    let later = [&start, checksum.to_le_bytes().as_slice(), body].concat();
    fs::write(&file, &later).unwrap();

    let error = Tablebase::open(&folder).value(&"k2/3/1KR w".parse().unwrap()).unwrap_err();
    assert!(matches!(error, Error::LaterFormat { path, version: 4, .. } if path == file));
    for command in ["generate", "shrink", "stats", "verify"] {
        let run = minitb(folder.path(), &[command, "--board", "3x3", "KRvK"]);
        assert!(run.stderr.contains(file.to_str().unwrap()), "{run:?}");
        run.fails(1, "upgrade minitb");
    }
    assert_eq!(fs::read(&file).unwrap(), later);
}

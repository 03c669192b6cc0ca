//! Files of version 3, which have distances that are too long for a byte.
//!
//! Real tables with such distances have some 100 KB. So `tests/data/format-3` has 4x4 KRvK and KvKR in DTZ, one in the fast codec
//! and one under a model, with 122 plies added to every distance but checkmate. Never replace them.

use std::fs;
use std::path::{Path, PathBuf};

use minitb::{Error, Finder, Metric, Position, Selection, Tablebase};

use crate::common::{copied, file_of, files, generated, minitb, read, rows};

const ADDED: u16 = 122;
const VERSION_AT: usize = 8;

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-3")
}

fn plies(tablebase: &Tablebase, position: &Position) -> minitb::Result<Option<u16>> {
    Ok(tablebase.evaluate_in(position, Metric::Dtz)?.distance.map(|distance| distance.plies))
}

/// Each position that is long in the fixture, with its plies there.
fn long_positions() -> Vec<(Position, u16)> {
    let real = generated(&["--metric", "dtz", "KRvK", "KvKR"]);
    assert!(files(real.path()).iter().all(|file| fs::read(file).unwrap()[VERSION_AT] == 2));
    let mut selection = Selection::named(read("4x4"), [read("KRvK"), read("KvKR")]);
    selection.metric = Metric::Dtz;
    let finds = Finder::new(&Tablebase::open(&real), &selection).collect().unwrap();
    let all = finds.iter().filter_map(|find| Some((find.position, find.evaluation.distance?.plies + ADDED)));
    let long = Vec::from_iter(all.filter(|&(_, plies)| plies > 125));
    assert!(long.len() > 100);
    long
}

#[test]
fn a_real_ending_of_over_125_plies_is_solved_and_proved_in_every_form() {
    let selection = ["--board", "3x7", "--metric", "dtz", "KNNvKN", "KNvKNN"];
    let folder = generated(&selection);
    let run = |words: &[&str]| minitb(folder.path(), &[words, &selection].concat()).ok();
    let fingerprints = || Vec::from_iter(rows(&run(&["manifest"])).iter().map(|row| row[..2].join(" ")));
    let as_read = fingerprints();
    assert_eq!(as_read, ["KNNvKN c9be-d489-e4ff-e71a", "KNvKNN 6204-00c7-a177-6876"]);
    assert!(rows(&run(&["stats", "--histogram", "--format", "tsv"])).contains(&vec!["loss", "132", "3"]));
    run(&["verify"]);
    assert_eq!(fingerprints(), as_read);

    run(&["shrink"]);
    fs::remove_dir_all(folder.path().join("3x7-dtz/proofs")).unwrap();
    assert_eq!(fingerprints(), as_read);
    run(&["verify"]);
}

#[test]
fn long_distances_are_read_before_and_after_shrinking() {
    let (long, shrunk) = (long_positions(), copied(&fixture()));
    minitb(shrunk.path(), &["shrink", "--metric", "dtz"]).ok();
    for folder in [&fixture(), shrunk.path()] {
        assert_eq!(
            ["KXvK", "KvKX"].map(|class| fs::read(file_of(folder, class)).unwrap()[VERSION_AT]),
            [3, 3]
        );
        let tablebase = Tablebase::open(folder);
        long.iter()
            .for_each(|(position, right)| assert_eq!(plies(&tablebase, position).unwrap(), Some(*right)));

        let longest = long.iter().map(|&(_, plies)| plies).max().unwrap().to_string();
        let histogram = minitb(folder, &["stats", "--metric", "dtz", "--histogram", "--format", "tsv"]).ok();
        assert!(rows(&histogram).iter().any(|row| row.contains(&longest.as_str())), "{histogram}");
    }
}

#[test]
fn no_changed_byte_changes_a_long_distance() {
    let (mut long, folder) = (long_positions(), copied(&fixture()));
    long.retain(|(position, _)| position.configuration() == read("KRvK"));
    let file = file_of(folder.path(), "KXvK");
    let (sound, mut refusals) = (fs::read(&file).unwrap(), 0);
    for at in (0..sound.len()).step_by(7) {
        let mut bytes = sound.clone();
        bytes[at] ^= 1;
        fs::write(&file, bytes).unwrap();
        let tablebase = Tablebase::open(&folder).with_cache(0);
        for (position, right) in long.iter().step_by(5) {
            match plies(&tablebase, position) {
                Err(Error::Damaged { .. }) => refusals += 1,
                found => assert_eq!(found.unwrap(), Some(*right), "byte {at}"),
            }
        }
    }
    assert!(refusals > 100);
}

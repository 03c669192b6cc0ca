//! `minitb publish`

use std::fs;

use super::run;
use crate::common::{Damage, copied, file_of, files, generated, minitb, rows, scratch, snapshot, tables};

#[test]
fn the_index_has_every_file_with_its_size_and_the_fingerprints_of_the_manifest() {
    let folder = copied(tables());
    run(folder.path(), "generate --board 3x3 --men 3 --metric wdl --shrink").ok();
    run(folder.path(), "generate --game gardner --pieces QP KPvK").ok();
    let before = snapshot(folder.path());
    run(folder.path(), "publish").ok();
    let shards = files(&folder.path().join("minitb-index"));
    let index = String::from_iter(shards.iter().map(|shard| fs::read_to_string(shard).unwrap()));
    for (file, bytes) in &before {
        let name = file.to_str().unwrap().replace('\\', "/");
        assert!(index.contains(&format!("{name}\t{}\t", bytes.len())), "{name}");
        assert!(fs::read(folder.path().join(file)).unwrap() == *bytes);
    }
    for selection in ["--board 3x4", "--board 3x3 --metric wdl", "--game gardner --pieces QP"] {
        let manifest = run(folder.path(), &format!("manifest {selection}")).ok();
        assert!(rows(&manifest).iter().all(|row| index.contains(&format!("{}={}", row[0], row[1]))));
    }
}

#[test]
fn a_second_run_reads_only_what_is_new_and_ends_as_a_first_would() {
    let folder = generated(&["--men", "3"]);
    run(folder.path(), "publish").ok();
    run(folder.path(), "generate --men 4").ok();
    let told = run(folder.path(), "publish").ok();
    let new = |men| told.lines().find(|line| line.contains(men)).unwrap().split_whitespace().nth(2).unwrap();
    assert!(new("3-men") == "0" && new("4-men") != "0", "{told}");

    let fresh = generated(&["--men", "4"]);
    for folder in [folder.path(), fresh.path()] {
        run(folder, "shrink").ok();
        run(folder, "publish").ok();
    }
    assert!(snapshot(folder.path()) == snapshot(fresh.path()));
}

#[test]
fn a_damaged_file_or_an_empty_folder_is_not_published() {
    let folder = generated(&["--men", "3"]);
    Damage::Pages.apply(&file_of(folder.path(), "KXvK"));
    run(folder.path(), "publish").fails(1, "rebuild it with");
    run(scratch().path(), "publish").fails(1, "there are no tables");
}

#[test]
fn the_page_says_how_to_build_it_and_replaces_only_its_own_files() {
    let (folder, built) = (generated(&["--men", "2"]), scratch());
    let page = || minitb(folder.path(), &["publish", &format!("--page={}", built.path().display())]);
    page().fails(2, "cargo run -p minitb-page");
    ["minitb.js", "minitb_bg.wasm"].iter().for_each(|name| fs::write(built.path().join(name), name).unwrap());
    page().ok();
    page().ok();
    fs::write(folder.path().join("index.html"), "mine").unwrap();
    page().fails(2, "is not minitb's");
    assert_eq!(fs::read_to_string(folder.path().join("index.html")).unwrap(), "mine");
}

//! `minitb fetch`

use super::{hosted, run};
use crate::common::{Damage, file_of, generated, rows, scratch, snapshot};

#[test]
fn a_named_table_comes_with_what_it_needs_and_can_be_proved() {
    let (theirs, ours) = (generated(&["--board", "3x4", "--men", "4", "--shrink", "--verify"]), scratch());
    let address = hosted(theirs.path());
    run(ours.path(), &format!("fetch {address} KPvKR")).ok();
    let (all, some) = (snapshot(theirs.path()), snapshot(ours.path()));
    assert!(some.iter().all(|(file, bytes)| all[file] == *bytes));
    let manifest = run(ours.path(), "manifest").ok();
    assert!(manifest.contains("KRvKQ") && !manifest.contains("KQRvK"), "{manifest}");
    assert!(rows(&manifest).iter().all(|row| row[2] == "no"));
    run(ours.path(), "verify").ok();
    run(ours.path(), &format!("fetch {address} KRRvKR")).fails(1, "no 3x4 table for KRRvKR");
}

#[test]
fn only_what_is_missing_or_damaged_is_fetched() {
    let (theirs, ours) = (generated(&["--men", "3"]), generated(&["--men", "3", "--pawns", "0"]));
    let (fetch, whole) = (format!("fetch {}", hosted(theirs.path())), snapshot(&theirs.path().join("4x4")));
    assert!(run(ours.path(), &fetch).ok().contains("2 files"));
    assert!(run(ours.path(), &fetch).ok().contains("nothing new"));
    Damage::Pages.apply(&file_of(ours.path(), "KXvK"));
    assert!(run(ours.path(), &fetch).ok().contains("1 file "));
    assert!(snapshot(&ours.path().join("4x4")) == whole);
    run(ours.path(), &format!("{fetch} --metric dtz")).fails(1, "no tables for 4x4 DTZ");
    run(ours.path(), "fetch KRvK").fails(2, "give the address first");
}

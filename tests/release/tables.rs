//! Folders that the release wrote open whole, verify, and can be extended.

use std::path::Path;

use crate::common::{generated, minitb, scratch, snapshot};
use crate::fixture::{DTZ, FAST, FAST_2, LARGE, MIDDLE, SHRUNK, WDL};

#[track_caller]
fn run(folder: &Path, command: &[&str], flags: &[&str]) -> String {
    minitb(folder, &[command, flags].concat()).ok()
}

#[track_caller]
fn figures(folder: &Path, flags: &[&str]) -> String {
    run(folder, &["stats", "--by=table", "--format=tsv"], flags)
}

/// Extends a folder to five men, and asserts that it is as good as one made from nothing.
#[track_caller]
fn extend(folder: &Path, flags: &[&str]) {
    run(folder, &["generate", "--men=5"], flags);
    let fresh = generated(&[&["--men=5"], flags].concat());
    assert_eq!(figures(folder, flags), figures(fresh.path(), flags));
    run(folder, &["verify", "--men=5"], flags);
}

#[test]
fn every_form_opens_whole_and_verifies() {
    for fixture in [FAST, FAST_2, MIDDLE, SHRUNK, WDL, DTZ] {
        let folder = fixture.copy();
        assert_eq!(figures(folder.path(), fixture.flags), fixture.figures());
        run(folder.path(), &["verify", "--men=4"], fixture.flags);
    }
}

#[test]
fn those_of_8x8_open_whole_as_mini8x8_and_serve_chess_where_they_are_right() {
    let folder = LARGE.copy();
    assert_eq!(figures(folder.path(), LARGE.flags), LARGE.figures());
    run(folder.path(), &["verify", "--men=3"], LARGE.flags);
    let in_chess = |fen| minitb(folder.path(), &["probe", "--pieces=QP", "--format=tsv", fen]);
    assert!(in_chess("8/8/Q7/8/8/7K/3k4/8 w").ok().ends_with("\twin\t9\n"));
    assert!(in_chess("8/8/P7/8/8/7K/3k4/8 w").ok().ends_with("\twin\t19\n"));
    let at_home = "8/8/8/8/8/7K/P2k4/8 w";
    assert!(!in_chess(at_home).fails(1, "--game mini8x8").contains("draw"));
    run(folder.path(), &["generate", "--board=8x8", "--men=3"], &["--pieces=QP"]);
    assert!(in_chess(at_home).ok().contains("\twin\t"));
    assert_eq!(figures(folder.path(), LARGE.flags), LARGE.figures());
}

#[test]
fn the_fast_form_is_extended_without_being_replaced() {
    for fixture in [FAST, FAST_2, MIDDLE, DTZ] {
        let folder = fixture.copy();
        let before = snapshot(folder.path());
        extend(folder.path(), fixture.flags);
        let after = snapshot(folder.path());
        for (name, bytes) in before {
            assert!(after.get(&name) == Some(&bytes), "{} was not kept", name.display());
        }
    }
}

#[test]
fn the_shrunk_form_is_extended() {
    for fixture in [SHRUNK, WDL] {
        extend(fixture.copy().path(), fixture.flags);
    }
}

#[test]
fn the_middle_ranks_are_extended_to_all() {
    extend(MIDDLE.copy().path(), FAST.flags);
}

#[test]
fn a_later_folder_of_a_list_supplies_the_subtables() {
    let (new, old) = (scratch(), FAST.copy());
    let before = snapshot(old.path());
    extend(Path::new(&std::env::join_paths([new.path(), old.path()]).unwrap()), FAST.flags);
    assert!(snapshot(old.path()) == before);
    // They were read where they are, not solved again.
    assert_eq!(minitb(new.path(), &["stats", "--board=3x3", "KRvKB"]).code, Some(1));
}

#[test]
fn every_form_can_be_shrunk() {
    for fixture in [FAST, FAST_2, MIDDLE, SHRUNK] {
        let folder = fixture.copy();
        run(folder.path(), &["shrink"], fixture.flags);
        assert_eq!(figures(folder.path(), fixture.flags), fixture.figures());
        run(folder.path(), &["verify", "--men=4"], fixture.flags);
    }
}

//! `minitb prune`

use super::run;
use crate::common::{assert_same_files, copied, files, generated, list};

#[test]
fn the_last_level_goes_with_its_records_and_leaves_a_sound_folder() {
    let folder = generated(&["--men", "4", "--verify"]);
    let before = copied(folder.path());
    assert!(run(folder.path(), "prune --least-men 4 --dry-run").ok().contains("KXvKX."));
    assert_same_files(folder.path(), before.path());
    run(folder.path(), "prune --least-men 4").ok();
    let lower = generated(&["--men", "3", "--verify"]);
    assert_eq!(files(folder.path()).len(), files(lower.path()).len());
    assert_eq!(run(folder.path(), "manifest").ok(), run(lower.path(), "manifest").ok());
    run(folder.path(), "prune --board 4x4").ok();
    assert!(files(folder.path()).is_empty());
}

#[test]
fn what_stays_keeps_all_that_it_needs() {
    let folder = generated(&["--men", "4"]);
    let before = copied(folder.path());
    run(folder.path(), "prune").fails(2, "say what to remove");
    run(folder.path(), "prune --men 3").fails(2, "stays, and needs");
    run(folder.path(), "prune --pawns 0 --least-men 4").fails(2, "stays, and needs");
    run(folder.path(), "prune KRvKN").fails(2, "a file goes only whole");
    assert_same_files(folder.path(), before.path());
    assert!(run(folder.path(), "prune KPvKP").ok().contains("1 file "));
    run(folder.path(), "verify").ok();
}

#[test]
fn a_copy_in_another_folder_will_do_but_not_for_a_shrunk_table() {
    let (ours, theirs) = (generated(&["--men", "4"]), generated(&["--men", "3"]));
    let (shrunk, whole) = (copied(ours.path()), copied(theirs.path()));
    run(&list(&[ours.path(), theirs.path()]), "prune --men 3").ok();
    assert!(files(ours.path()).iter().all(|file| file.parent().unwrap().ends_with("4-men")));
    run(shrunk.path(), "shrink --quick").ok();
    run(&list(&[shrunk.path(), theirs.path()]), "prune --men 3").fails(2, "stays, and needs");
    assert_same_files(theirs.path(), whole.path());
}

#[test]
fn another_game_keeps_the_tables_that_it_shares() {
    let folder = generated(&["--game", "silverman-4x5", "KPvK"]);
    run(folder.path(), "prune --game mini4x5 --men 3").fails(2, "KPvK in ");
    run(folder.path(), "prune --game silverman-4x5").ok();
    assert!(files(folder.path()).is_empty());
}

//! Which tables are called proved when files change under valid checksums, or come with someone's word.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{generated, positions, vouch_for_all};
use crate::store::{forge, tamper};
use crate::{
    Board, Color, Depth, Error, Generator, Metric, Observer, Pieces, Position, Progress, Selection, Standing,
    Tablebase, Value, Verifier,
};

fn with(verifier: &Verifier, wanted: impl Fn(Standing) -> bool) -> Vec<String> {
    let manifest = verifier.manifest().unwrap();
    assert!(manifest.iter().all(|entry| entry.is_proved == (entry.standing == Standing::Proved)));
    manifest
        .iter()
        .filter(|entry| wanted(entry.standing))
        .map(|entry| entry.configuration.to_string())
        .collect()
}

fn unproved(verifier: &Verifier) -> Vec<String> {
    with(verifier, |standing| standing != Standing::Proved)
}

fn four_men() -> Selection {
    Selection::through(Board::new(3, 3).unwrap(), 4)
}

/// Swaps two values of KPvK, which keeps its statistics true, and has another installation vouch for every file.
fn theirs() -> tempfile::TempDir {
    let folder = generated(&four_men());
    let tablebase = Tablebase::open(&folder);
    let mut valued = positions(four_men().board, "KPvK".parse().unwrap())
        .into_iter()
        .map(|at| (at, tablebase.value(&at).unwrap()));
    let is_lopsided = |(at, _): &(Position, Value)| at.king(Color::White).index() == 0;
    let first = valued.find(is_lopsided).unwrap();
    let second = valued.filter(is_lopsided).find(|other| other.1 != first.1).unwrap();
    forge(folder.path(), Metric::Dtm, &[(first.0, second.1), (second.0, first.1)], None);
    vouch_for_all(folder.path(), four_men().board, &folder.path().join("their state"));
    folder
}

/// Does something once, when a check comes to the values of four men. It cancels if that says so.
struct AtFourMen<F>(AtomicBool, F);

impl<F: Fn() -> bool + Sync> Observer for AtFourMen<F> {
    fn progress(&self, progress: &Progress) {
        if progress.stage == "4 men" && progress.unit == "positions" {
            self.0.fetch_or((self.1)(), Relaxed);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[test]
fn a_changed_file_loses_its_proof_and_so_does_just_what_rests_on_it() {
    let selection = four_men();
    let folder = generated(&selection);
    let tablebase = Tablebase::open(&folder);
    let verifier = Verifier::new(&tablebase, &selection).state(folder.path());
    assert_eq!(unproved(&verifier).len(), 66);
    assert!(verifier.run().unwrap().is_proved());
    assert_eq!(unproved(&verifier), [""; 0]);

    let position: Position = "1k1/1P1/1K1 w".parse().unwrap();
    let right = tablebase.value(&position).unwrap();
    tamper(folder.path(), &position, Value::Draw);
    let lost = unproved(&verifier);
    assert!(lost.len() == 21 && lost.iter().all(|table| table.contains('P')), "{lost:?}");
    assert!(!verifier.clone().resume().run().unwrap().is_ok());
    assert_eq!(with(&verifier, |standing| standing == Standing::Failed), lost);

    tamper(folder.path(), &position, right);
    let report = verifier.clone().resume().run().unwrap();
    assert!(report.is_proved() && 0 < report.resumed && report.resumed < report.positions());
    assert_eq!(unproved(&verifier), [""; 0]);
}

#[test]
fn a_wrong_table_with_someone_elses_record_fails_in_every_list_and_check() {
    let (selection, theirs) = (four_men(), theirs());
    let sound = generated(&selection);
    let manifest = Verifier::new(&Tablebase::open(&sound), &selection).manifest().unwrap();
    let manifest = Vec::from_iter(manifest.iter().map(|entry| (entry.configuration, entry.fingerprint)));
    for depth in [Depth::Full, Depth::Plain, Depth::Quick] {
        let (empty, state) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let tablebase = Tablebase::open_all([&empty, &theirs], Pieces::ALL);
        let verifier = Verifier::new(&tablebase, &selection).state(state.path());
        assert_eq!(with(&verifier, |standing| standing == Standing::Claimed).len(), 66);
        assert!(!verifier.clone().depth(depth).expect(&manifest).run().unwrap().is_ok());

        let failed = with(&verifier, |standing| standing == Standing::Failed);
        assert!(
            failed.len() == 21 && failed.iter().all(|table| table.contains('P')),
            "{depth:?}: {failed:?}"
        );
        let alone = Tablebase::open(&theirs);
        let of_alone = Verifier::new(&alone, &selection).state(state.path());
        assert_eq!(with(&of_alone, |standing| standing == Standing::Failed), failed);
        assert!(!verifier.clone().resume().run().unwrap().is_ok());
        assert!(Generator::new(&tablebase, &selection).state(state.path()).verify().run().is_err());
        assert_eq!(unproved(&verifier), failed);
        let above = Selection::named(selection.board, ["KNPvK".parse().unwrap()]);
        assert!(!Verifier::new(&tablebase, &above).state(state.path()).resume().run().unwrap().is_ok());
    }
}

#[test]
fn a_check_that_is_cut_short_proves_only_what_it_has_finished() {
    let (selection, theirs, state) = (four_men(), theirs(), tempfile::tempdir().unwrap());
    let tablebase = Tablebase::open(&theirs);
    let verifier = Verifier::new(&tablebase, &selection).state(state.path());
    assert!(matches!(verifier.clone().observer(&AtomicBool::new(true)).run(), Err(Error::Stopped)));
    assert_eq!(unproved(&verifier).len(), 66);
    assert!(!verifier.clone().observer(&AtFourMen(false.into(), || true)).run().unwrap().is_ok());
    let proved = with(&verifier, |standing| standing == Standing::Proved);
    assert!(proved.len() == 9 && proved.iter().all(|table| !table.contains('P')), "{proved:?}");
}

#[test]
fn a_check_passes_while_its_files_are_shrunk() {
    let selection = four_men();
    let folder = generated(&selection);
    let (tablebase, has_shrunk) = (Tablebase::open(&folder), AtomicBool::new(false));
    let shrink = || {
        let run = || {
            Generator::new(&Tablebase::open(&folder), &selection)
                .state(folder.path())
                .threads(1)
                .shrink_existing()
        };
        if !has_shrunk.swap(true, Relaxed) {
            std::thread::scope(|scope| scope.spawn(run).join().unwrap().unwrap());
        }
        false
    };
    let observer = AtFourMen(false.into(), shrink);
    let report =
        Verifier::new(&tablebase, &selection).state(folder.path()).observer(&observer).run().unwrap();
    assert!(has_shrunk.load(Relaxed) && report.is_proved(), "{:?}", report.problems());
}

#[test]
fn a_damaged_copy_is_not_passed_over_while_it_gives_wrong_values() {
    let (selection, theirs) = (four_men(), theirs());
    let ours = generated(&selection);
    let holder = |pack: &std::sync::Arc<crate::store::Pack>| Ok(pack.path().to_owned());
    let file = Tablebase::open(&theirs).with_pack(selection.board, "KPvK".parse().unwrap(), holder).unwrap();
    let mut bytes = std::fs::read(&file).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(file, bytes).unwrap();
    assert!(Verifier::new(&Tablebase::open(&ours), &selection).state(ours.path()).run().unwrap().is_proved());
    for (list, is_ours_read) in [([&ours, &theirs], true), ([&theirs, &ours], false)] {
        let tablebase = Tablebase::open_all(list, Pieces::ALL);
        let verifier = Verifier::new(&tablebase, &selection).state(ours.path());
        assert!(!verifier.run().unwrap().is_ok());
        assert_eq!(unproved(&verifier).contains(&"KPvK".into()), !is_ours_read);
    }
}

#[test]
fn shrinking_does_not_hide_a_failure() {
    let (selection, theirs) = (four_men(), theirs());
    let tablebase = Tablebase::open(&theirs);
    let verifier = Verifier::new(&tablebase, &selection).state(theirs.path());
    assert!(!verifier.run().unwrap().is_ok());
    let failed = || with(&verifier, |standing| standing == Standing::Failed);
    let before = failed();
    let shrunk = Generator::new(&tablebase, &selection).state(theirs.path()).shrink_existing();
    assert!(shrunk.is_err_and(|error| error.to_string().contains("has failed a check")));
    assert_eq!(failed(), before);
}

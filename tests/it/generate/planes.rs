//! WDL, which is solved in planes of bits, has the results of DTM however its tables are made.

use std::path::Path;

#[cfg(target_os = "linux")]
use crate::common::peak;
use crate::common::{assert_same_files, files, minitb, rows, scratch};

fn run(folder: &Path, words: &str) -> String {
    minitb(folder, &Vec::from_iter(words.split(' '))).ok()
}

/// Each table's counts, without its distances.
fn counts(folder: &Path, selection: &str) -> Vec<String> {
    let all = run(folder, &format!("stats --by table --format tsv {selection}"));
    assert!(
        all.starts_with("configuration\tmen\tlegal\tcheckmates\tstalemates\twins\tdraws\tlosses\t"),
        "{all}"
    );
    rows(&all).iter().map(|row| row[..8].join(" ")).collect()
}

#[test]
fn every_table_is_proved_with_the_counts_of_dtm() {
    let selections = [
        // Lineups with many labels, and a slice that is its own mirror image.
        ("--board 3x3", "KQRRBNPvK KRBvKRB KPPvKPP"),
        // Families of all sizes, and a full board.
        ("--board 3x4 --pieces RN", "KRRRRRRRNNvKN"),
        ("--board 3x3", "KQRBBNPvKN"),
        ("--board 4x3", "KRPvKRP KQRBvKN"),
        ("--board 5x3 --pieces RNP", "KNPvKP"),
        ("--board 4x5 --pawn-ranks middle", "KPvKP"),
        // A bare king with more than 16 lanes.
        ("--board 5x5", "KBNvK"),
        ("--board 8x7", "KPvK"),
    ];
    for (game, names) in selections {
        let folder = scratch();
        // WDL goes first, or it would be taken from DTM.
        let proved = run(folder.path(), &format!("generate {game} {names} --metric wdl --verify"));
        run(folder.path(), &format!("generate {game} {names}"));
        assert!(proved.contains("Every position of these tables is proved"), "{proved}");
        assert_eq!(counts(folder.path(), &format!("{game} --metric wdl")), counts(folder.path(), game));
    }
}

#[test]
fn a_folder_grows_by_any_path_to_the_same_values() {
    let (whole, grown, ordered) = (scratch(), scratch(), scratch());
    let all = "--board 3x3 --men 5 --metric wdl";
    run(whole.path(), &format!("generate {all}"));
    run(ordered.path(), &format!("generate {all} --order middle"));
    assert_same_files(ordered.path(), whole.path());
    for step in ["KQPvKN KRvKB", "--possible KRP --shrink", "--pawns 0", "--pawn-ranks middle", "--verify"] {
        run(grown.path(), &format!("generate {all} {step}"));
    }
    run(whole.path(), &format!("verify {all}"));
    let manifest = |folder: &Path| run(folder, &format!("manifest {all}"));
    assert_eq!(manifest(grown.path()), manifest(whole.path()));
}

#[test]
fn the_last_level_is_proved_and_discarded() {
    let (kept, discarded, all) = (scratch(), scratch(), "--board 3x3 --men 5 --metric wdl");
    run(kept.path(), &format!("generate {all} --verify"));
    run(discarded.path(), &format!("generate {all} --discard"));
    assert!(
        !files(&discarded.path().join("3x3-wdl/5-men")).iter().any(|file| file.extension().unwrap() == "mtb")
    );
    assert_eq!(
        run(discarded.path(), &format!("manifest {all}")),
        run(kept.path(), &format!("manifest {all}"))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_tight_memory_budget_holds_and_gives_the_same_values() {
    let selection = "--board 4x4 --men 6 --pawns 0 --per-side 4 --pieces RBN --metric wdl";
    let (roomy, tight, generate) =
        (scratch(), scratch(), format!("generate {selection} --threads 2 --verify"));
    let [unbounded, bounded] =
        [peak(roomy.path(), &generate), peak(tight.path(), &format!("{generate} --memory 56MiB"))];
    assert!(0 < bounded && bounded < 56, "{bounded} MiB with the budget, {unbounded} without");
    assert!(files(tight.path()).len() > files(roomy.path()).len());
    let manifest = |folder: &Path| run(folder, &format!("manifest {selection}"));
    assert_eq!(manifest(tight.path()), manifest(roomy.path()));
}

#[test]
fn a_family_is_one_job_against_all_armies_of_the_other_side() {
    let jobs = run(scratch().path(), "plan --board 3x4 --men 9 --pawns 0 --metric wdl --format json");
    let with_rooks =
        Vec::from_iter(jobs.split('"').filter(|word| word.contains("KRRRBBB,") && word.contains("vKN,")));
    let [job] = with_rooks[..] else { panic!("{with_rooks:?}") };
    assert!(
        job.ends_with("vKN,KB,KR,KQ") && job.contains("KQQQNNN") && job.matches('K').count() == 16 + 4,
        "{job}"
    );
}

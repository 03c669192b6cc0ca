//! Tables that are there in another form are not solved again.

use std::fs;
use std::path::Path;

use crate::common::{Damage, copied, file_of, files, minitb, scratch, snapshot};

fn run(folder: &Path, words: &str) -> String {
    minitb(folder, &Vec::from_iter(words.split(' '))).ok()
}

#[test]
fn a_shrunk_folder_is_extended_by_the_same_files_and_stays_as_it_is() {
    for (game, old, new) in [
        ("--board 3x3", "--men 5", "--men 6"),
        ("--board 3x3 --metric dtc --pawn-ranks middle", "--men 4", "--men 5"),
        ("--board 4x4 --metric dtz", "--men 4", "KRPvKN KQNvKR"),
        ("--board 5x5", "KRvK KPvK KNvK", "KRvKP"),
        ("--game silverman-4x5", "KPPvK KPvKP", "KPPvKP"),
    ] {
        let fast = scratch();
        run(fast.path(), &format!("generate {game} {old}"));
        let (shrunk, log) = (copied(fast.path()), scratch());
        run(shrunk.path(), &format!("shrink {game}"));
        let (before, log) = (snapshot(shrunk.path()), log.path().join("log"));
        let solved = |folder| {
            run(folder, &format!("generate {game} {new} --log {}", log.display()));
            fs::read_to_string(&log).unwrap().matches("job_begun").count()
        };
        assert_eq!(2 * solved(fast.path()), solved(shrunk.path()), "{game}");
        let mut right = snapshot(fast.path());
        right.extend(before);
        assert!(snapshot(shrunk.path()) == right, "{game}");
    }
}

#[test]
fn results_are_taken_from_distances_and_are_those_that_solving_gives() {
    for (game, metric) in [
        ("--board 3x3 --men 6", "dtm"),
        ("--board 4x4 --men 4", "dtc"),
        ("--board 3x4 --men 5 --pawn-ranks middle", "dtz"),
        ("--board 3x3 KQRRBBNvK KRBNNvKRBN", "dtm"),
        ("--game silverman-4x5 KPPvKP", "dtm"),
    ] {
        let (solved, taken, wdl) = (scratch(), scratch(), format!("{game} --metric wdl"));
        run(solved.path(), &format!("generate {wdl}"));
        run(taken.path(), &format!("generate {game} --metric {metric}"));
        let log = solved.path().join("log");
        run(taken.path(), &format!("generate {wdl} --verify --log {}", log.display()));
        assert!(fs::read_to_string(log).unwrap().contains("from another metric"), "{game}");
        let sizes = |folder: &Path| {
            let own = files(folder)
                .into_iter()
                .filter(|it| it.to_str().unwrap().contains("wdl") && it.extension().unwrap() == "mtb");
            Vec::from_iter(own.map(|file| file.metadata().unwrap().len()))
        };
        assert_eq!(sizes(taken.path()), sizes(solved.path()), "{game}");
        let manifest = |folder| run(folder, &format!("manifest {wdl}")).replace("yes", "no");
        assert_eq!(manifest(taken.path()), manifest(solved.path()));
    }
}

#[test]
fn results_are_solved_where_the_distances_are_damaged() {
    let folder = scratch();
    run(folder.path(), "generate --men 3");
    Damage::Pages.apply(&file_of(folder.path(), "KXvK"));
    run(folder.path(), "generate --men 3 --metric wdl --verify");
}

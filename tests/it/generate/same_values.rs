//! However tables are made, they have the same values.

use std::fs;
use std::path::Path;

use minitb::{Board, Position, Selection, Tablebase, Value};

#[cfg(target_os = "linux")]
use crate::common::peak;
use crate::common::{Run, assert_same_files, command, files, generated, minitb, rows, scratch, tables};

const SMALL: [&str; 4] = ["--board", "3x3", "--men", "5"];

/// The figures of each table of a board.
fn figures(folder: &Path, board: &str) -> String {
    minitb(folder, &["stats", "--board", board, "--by", "table", "--format", "tsv"]).ok()
}

fn generate(folder: &Path, options: &[&str]) -> String {
    minitb(folder, &[&["generate"][..], &SMALL, options].concat()).ok()
}

#[test]
fn counts_are_shown_beside_the_published_ones() {
    let text = minitb(scratch().path(), &["generate", "--men", "4"]).ok();
    let row = text.lines().find(|line| line.starts_with("4  ")).unwrap();
    assert_eq!(
        row.split_whitespace().take(6).collect::<Vec<_>>(),
        ["4", "55", "227,362", "227,362", "4,568", "4,568"]
    );
    assert!(text.contains("published 227,863 (thread): known erratum"), "{text}");
}

/// Asserts that a kernel on three threads writes the bytes that the portable one does on one.
fn assert_same_as_portable(kernel: &str) {
    // The first has flat blocks, matrices, and armies that are split over tiles. The others have king lanes of
    // either width, or planes.
    for selection in [
        "--board 3x3 --men 7 --pawns 1",
        "--board 5x5 KBNvK KPvK",
        "--board 6x6 KRvKN",
        "--board 3x3 --men 6 --metric wdl",
        "--board 5x5 KRvKP --metric wdl",
    ] {
        let folders = [("portable", "1"), (kernel, "3")].map(|(kernel, threads)| {
            let (folder, words) = (scratch(), format!("generate {selection} --threads {threads}"));
            Run::of(command(folder.path()).args(words.split(' ')).env("MINITB_KERNEL", kernel), b"").ok();
            folder
        });
        assert_same_files(folders[0].path(), folders[1].path());
    }
}

#[test]
fn the_default_kernel_writes_the_same_bytes_on_any_number_of_threads() {
    assert_same_as_portable("");
    Run::of(command(scratch().path()).arg("generate").env("MINITB_KERNEL", "mmx"), b"").fails(2, "portable");
}

#[test]
#[ignore = "needs AVX2"]
fn the_avx2_kernel_writes_the_same_bytes() {
    assert_same_as_portable("avx2");
}

#[test]
#[ignore = "needs AVX-512 with VBMI"]
fn the_avx512_kernel_writes_the_same_bytes() {
    assert_same_as_portable("avx512");
}

#[test]
fn every_order_writes_the_same_bytes() {
    let by_men = generated(&SMALL);
    for order in ["pawns", "side"] {
        assert_same_files(generated(&[&SMALL[..], &["--order", order]].concat()).path(), by_men.path());
    }
}

#[test]
fn a_folder_grows_by_any_path_to_the_same_values() {
    let folder = generated(&["--board", "3x3", "KQPvKN", "KRvKB"]);
    assert!(rows(&figures(folder.path(), "3x3")).iter().any(|row| row[0] == "KBvKR"));
    for step in [
        &["--possible", "KRP"][..],
        &["--per-side", "2"],
        &["--pawns", "0"],
        &["--pawn-ranks", "middle"],
        &[],
    ] {
        generate(folder.path(), step);
    }
    assert_eq!(figures(folder.path(), "3x3"), figures(tables(), "3x3"));
    minitb(folder.path(), &["verify", "--board", "3x3"]).ok();
}

#[test]
fn pawns_on_the_middle_ranks_come_first_and_the_rest_later() {
    let folder = generated(&["--men", "3", "--pawn-ranks", "middle"]);
    let (middle, first_rank): (Position, Position) =
        ("3k/4/1P2/K3 w".parse().unwrap(), "3k/4/4/KP2 w".parse().unwrap());
    let tablebase = Tablebase::open(&folder);
    assert_eq!(tablebase.value(&middle).unwrap(), Tablebase::open(tables()).value(&middle).unwrap());
    assert!(matches!(tablebase.value(&first_rank), Err(minitb::Error::Missing { .. })));

    minitb(folder.path(), &["generate", "--men", "3"]).ok();
    assert_eq!(tablebase.value(&first_rank).unwrap(), Value::Win(17));
    assert_same_files(folder.path(), generated(&["--men", "3"]).path());
}

#[test]
fn another_game_is_never_taken_for_the_standard_one() {
    // Only a rook wins here at once: a queen stalemates.
    let probe = ["probe", "4/k1P1/2K1/4 w", "--format", "tsv"];
    let folder = generated(&["--men", "3", "--pieces", "QP"]);
    let plies = |run: Run| rows(&run.ok())[0][2].to_owned();
    assert_eq!(plies(minitb(tables(), &probe)), "3");
    assert_ne!(plies(minitb(folder.path(), &[&probe[..], &["--pieces", "QP"]].concat())), "3");
    minitb(folder.path(), &probe).fails(1, "no 4x4 table");

    fs::rename(folder.path().join("4x4-KQP"), folder.path().join("4x4")).unwrap();
    minitb(folder.path(), &probe).fails(1, "4x4-KQP");
}

#[test]
fn what_cannot_fit_is_refused_with_both_figures() {
    let folder = scratch();
    let run = minitb(folder.path(), &["generate", "--men", "10", "--memory", "1GiB"]);
    assert!(run.stderr.contains("GiB of memory, but the budget is 1.0 GiB"), "{run:?}");
    run.fails(2, "needs");
    minitb(folder.path(), &["generate", "--memory", "1000TiB"]).fails(2, "this machine has only");
    minitb(folder.path(), &["generate", "--board", "8x8", "--men", "16"]).fails(2, "of memory");
    minitb(folder.path(), &["generate", "--board", "8x8", "--men", "32"]).fails(2, "16 men at most");
    assert!(files(folder.path()).is_empty());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "solves 3x4 through 7 men"]
fn memory_that_earlier_jobs_have_freed_does_not_add_up_past_the_budget() {
    let peak = peak(scratch().path(), "generate --board 3x4 --men 7 --threads 2 --memory 100MiB");
    assert!((50..100).contains(&peak), "{peak} MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tight_memory_budget_holds_and_gives_the_same_values() {
    let selection = "generate --board 3x4 --men 7 --pawns 0 --per-side 4 --pieces RBN --threads 2";
    let (roomy, tight) = (scratch(), scratch());
    let (unbounded, bounded) =
        (peak(roomy.path(), selection), peak(tight.path(), &format!("{selection} --memory 44MiB")));
    assert!(
        0 < bounded && bounded < 44 && 44 < unbounded,
        "{bounded} MiB with the budget, {unbounded} without"
    );
    assert!(files(tight.path()).len() > files(roomy.path()).len());

    let stats = ["stats", "--board", "3x4", "--pieces", "RBN", "--by", "table", "--format", "tsv"];
    assert_eq!(minitb(tight.path(), &stats).ok(), minitb(roomy.path(), &stats).ok());
    minitb(tight.path(), &["verify", "--board", "3x4", "--pieces", "RBN", "--sample", "20"]).ok();

    // The tables are several times the budget of their check, and in files of other shapes.
    let verify = "verify --board 3x4 --pieces RBN --threads 2 --memory 32MiB";
    let peaks = [&roomy, &tight].map(|folder| peak(folder.path(), verify));
    assert!(peaks.iter().all(|peak| (1..32).contains(peak)), "{peaks:?} MiB");
    let manifest = ["manifest", "--board", "3x4", "--pieces", "RBN"];
    assert_eq!(minitb(tight.path(), &manifest).ok(), minitb(roomy.path(), &manifest).ok());
}

#[cfg(unix)]
#[test]
#[ignore = "solves all of 3x3"]
fn all_of_3x3_takes_no_more_than_64_descriptors() {
    use crate::common::{data, limited};

    let folder = scratch();
    Run::of(
        limited(folder.path(), "-n 64").args(["generate", "--board", "3x3", "--men", "9", "--threads", "16"]),
        b"",
    )
    .ok();
    let reference = data("reference/3x3-9.positions.tsv");
    let fens: Vec<&str> = rows(&reference).iter().map(|row| row[0]).collect();
    let answers =
        Run::of(limited(folder.path(), "-n 64").args(["probe", "--file", "-"]), fens.join("\n").as_bytes())
            .ok();
    assert!(rows(&answers) == rows(&reference));
}

#[test]
fn the_library_generates_from_inside_a_pool_of_one_thread() {
    let (folder, selection) = (scratch(), Selection::through(Board::default(), 3));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| minitb::generate(&selection, &folder)).unwrap();
    assert_same_files(folder.path(), generated(&["--men", "3"]).path());
}

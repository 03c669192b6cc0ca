//! An answer from a part of the data says so or is refused, and what is known is never unknown.

use std::fs;

use minitb::{Finder, Observer, Progress, Selection, Tablebase};
use serde_json::Value as Json;

use crate::common::{Damage, Run, command, file_of, generated, minitb, name, rows, scratch, tables};

const LACKS_RANK: &str = "lacks the positions with a pawn on its first rank";

#[test]
fn tables_without_the_first_rank_are_not_taken_for_whole_ones() {
    let folder = generated(&["--board", "3x3", "--men", "4", "--pawn-ranks", "middle"]);
    let run = |args: &[&str], more: &[&str]| minitb(folder.path(), &[args, more].concat());
    for search in [&["find", "--longest"][..], &["find", "--men", "4", "--zugzwang"], &["openings"]] {
        assert_eq!(run(search, &[]).fails(1, LACKS_RANK), "");
        run(search, &[]).fails(1, "--pawn-ranks middle");
        assert!(!run(search, &["--pawn-ranks", "middle"]).stderr.contains(LACKS_RANK));
    }
    run(&["find", "--longest", "--pawn-ranks", "middle"], &[]).ok();
    run(&["find", "--longest", "--pawns", "0"], &[]).ok();
    for (figures, note) in
        [("stats", "no pawns on their first rank"), ("verify", "only pawns on the middle ranks")]
    {
        run(&[figures], &[]).fails(0, note);
        assert_eq!(run(&[figures], &["--pawn-ranks", "all"]).fails(1, LACKS_RANK), "");
    }
    for format in ["text", "json", "tsv", "pgn"] {
        run(&["probe", "k2/3/1KP w", "--format", format], &[])
            .fails(1, &format!("table for KPvK {LACKS_RANK}"));
    }
}

#[test]
fn an_incomplete_level_is_marked() {
    let folder = generated(&["KRvK"]);
    let text = minitb(folder.path(), &["stats"]).fails(0, "3 men are incomplete: 2 of 10 tables");
    assert!(text.contains("incomplete") && text.contains("2 of 10 tables"), "{text}");
    let levels: Json =
        serde_json::from_str(&minitb(folder.path(), &["stats", "--format=json"]).ok()).unwrap();
    assert!(levels[0]["incomplete"].is_null() && levels[1]["incomplete"] == "2 of 10 tables");
    minitb(folder.path(), &["find", "--longest"]).fails(0, "3 men is incomplete: 2 of 10 tables");
    for whole in [minitb(folder.path(), &["stats", "KRvK"]), minitb(tables(), &["stats"])] {
        assert!(!format!("{whole:?}").contains("incomplete"), "{whole:?}");
    }
    fs::remove_file(file_of(folder.path(), "KvK")).unwrap();
    minitb(folder.path(), &["stats"]).fails(0, "2 men are incomplete: no tables");
}

#[test]
fn a_mate_in_one_is_a_win_without_any_table() {
    let (empty, fen) = (scratch(), "r3k/1p1pp/5/1P1PP/R3K w");
    let probe = |format| minitb(empty.path(), &["probe", fen, "--format", format]).fails(1, "no 5x5 table");
    assert!(probe("text").contains("White to move wins in 1 ply") && probe("text").ends_with("1. Rxa5#\n"));
    assert_eq!(rows(&probe("tsv")), [[fen, "win", "1"]]);
    assert!(probe("pgn").contains("1. Rxa5# 1-0"));
    assert_eq!(serde_json::from_str::<Json>(&probe("json")).unwrap()["dtm"], 1);
}

#[test]
fn a_win_whose_distance_is_open_has_none() {
    let (folder, fen) = (generated(&["KRvK"]), "2k1/4/r3/R1K1 w");
    let probe = |format| minitb(folder.path(), &["probe", fen, "--format", format]).fails(1, "for KRvKR");
    assert!(probe("text").contains("White to move wins, with mate in at most"));
    assert_eq!(rows(&probe("tsv")), [[fen, "win", ""]]);
    let answer: Json = serde_json::from_str(&probe("json")).unwrap();
    assert!(answer["category"] == "win" && answer["dtm"].is_null());
}

#[test]
fn too_little_to_mate_with_is_a_draw_without_any_table() {
    let tsv = minitb(scratch().path(), &["probe", "k4/5/1K3/5/4N w", "--format", "tsv"]).ok();
    assert_eq!(rows(&tsv)[0][1], "draw");
}

#[test]
fn a_damaged_file_does_not_hide_the_rest() {
    let stats = ["stats", "--board=3x3", "--men=4", "--by=table", "--format=tsv"];
    let find = ["find", "--board=3x3", "--men=4", "--mate=2"];
    for damage in Damage::ALL {
        let folder = generated(&["--board=3x3", "--men=4"]);
        let file = file_of(folder.path(), "KXXvK");
        damage.apply(&file);
        // The figures do not lie in the pages.
        for args in [&find[..], &stats].into_iter().take(if matches!(damage, Damage::Pages) { 1 } else { 2 })
        {
            let run = minitb(folder.path(), args);
            assert!(run.stderr.contains("incomplete"), "{run:?}");
            let (part, whole) = (run.fails(1, name(&file)), minitb(tables(), args).ok());
            assert!(part.lines().all(|line| whole.contains(line)), "{damage:?}");
            assert!((whole.len() / 2..whole.len()).contains(&part.len()), "{damage:?}");
        }
        minitb(folder.path(), &["stats", "--men=3"]).ok();
        minitb(folder.path(), &["find", "--longest", "KRvKB"]).ok();
    }
}

#[test]
fn a_search_stops_when_it_has_enough() {
    struct Scanned(std::sync::Mutex<u64>);

    impl Observer for Scanned {
        fn progress(&self, progress: &Progress) {
            *self.0.lock().unwrap() = progress.done;
        }
    }

    let (tablebase, selection) = (Tablebase::open(tables()), Selection::through("4x4".parse().unwrap(), 4));
    let (finder, scanned) = (Finder::new(&tablebase, &selection).mate_in(3).unique(), Scanned(0.into()));
    assert_eq!(finder.clone().limit(5).observer(&scanned).collect().unwrap(), finder.collect().unwrap()[..5]);
    assert!((1..=3378).contains(&*scanned.0.lock().unwrap()), "it read past the tables of three men");
}

#[test]
fn a_quoted_line_break_is_part_of_its_row_and_a_stray_quote_swallows_nothing() {
    let files = [
        "note,fen\r\n\"two\r\nlines, \"\"quoted\"\"\",A\r\nplain,B\r\n",
        "fen;note\nA;\"one\n\n# not a comment\nB\"\nB;\n",
        "\"a long\ntitle\"\tfen\n\"x\ny\"\tA\n5\" board\tB\n",
        "fen\n\"A\n\"\nB\n",
        "\"A\n\"B\"\n",
        "A - - id \"open\nB - - id \"x\";\n",
    ];
    let (a, b) = ("k3/4/1K2/3R w", "3r/1k2/4/K3 b");
    let probe = |file: &str| {
        Run::of(
            command(tables()).args(["probe", "--file", "-"]),
            file.replace('A', a).replace('B', b).as_bytes(),
        )
    };
    for file in files {
        assert_eq!(rows(&probe(file).ok()), [[a, "win", "1"], [b, "win", "1"]], "{file:?}");
    }
    probe("fen,note\nA,\"x\ny\"\nnonsense,z\n").fails(2, "line 4: ");
    for file in ["\"A\",\"no\nheader\"\n\"B\",none\n", "fen,note\nA,\"never closed\nB,\"closed\"\n"] {
        assert_eq!(rows(&probe(file).fails(2, "line 2: ")).last().unwrap(), &[b, "win", "1"], "{file:?}");
    }
}

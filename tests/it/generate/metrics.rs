//! WDL, DTC and DTZ: making them, and every way to read them.

use std::fs;
use std::path::Path;

use minitb::{Metric, Position, Tablebase, Wdl};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::lanes::generate_with;
use super::reference::agrees;
use crate::common::{Run, assert_same_files, command, data, file_of, generated, minitb, rows, scratch};
use crate::serve::client::Server;

const OTHERS: [&str; 3] = ["dtc", "dtz", "wdl"];
/// White mates in 17 plies, and begins with the pawn.
const PAWN: &str = "3k/4/4/KP2 w";

fn run(folder: &Path, words: &str) -> Run {
    minitb(folder, &Vec::from_iter(words.split(' ')))
}

/// 4x4 through 3 men in some metrics.
fn small(metrics: &[&str]) -> TempDir {
    let folder = scratch();
    metrics
        .iter()
        .for_each(|metric| _ = run(folder.path(), &format!("generate --men 3 --metric {metric}")).ok());
    folder
}

#[test]
fn each_agrees_with_the_reference_and_passes_every_check_in_every_form() {
    let folder = scratch();
    for metric in OTHERS {
        run(folder.path(), &format!("generate --men 5 --metric {metric}")).ok();
        agrees(folder.path(), "4x4", 5, metric);
        run(folder.path(), &format!("verify --metric {metric}")).ok();
        let manifest = run(folder.path(), &format!("manifest --men 4 --metric {metric}")).ok();
        run(folder.path(), &format!("shrink --men 4 --metric {metric}")).ok();
        agrees(folder.path(), "4x4", 5, metric);
        for depth in ["--men 4", "--men 3 --plain"] {
            run(folder.path(), &format!("verify {depth} --metric {metric}")).ok();
        }
        assert_eq!(run(folder.path(), &format!("manifest --men 4 --metric {metric}")).ok(), manifest);
    }
}

#[test]
fn the_files_are_the_same_with_either_kind_of_lanes_and_in_another_order() {
    for metric in ["dtc", "dtz"] {
        let (by_labels, by_king) = (scratch(), scratch());
        let selection = format!("--board 3x5 --men 4 --metric {metric}");
        generate_with("labels", by_labels.path(), &format!("{selection} --verify"));
        generate_with("king", by_king.path(), &format!("{selection} --order middle"));
        fs::remove_dir_all(by_labels.path().join(format!("3x5-{metric}/proofs"))).unwrap();
        assert_same_files(by_labels.path(), by_king.path());
    }
}

#[test]
fn none_is_mistaken_for_another() {
    let (dtc, dtz) = (small(&["dtc"]), small(&["dtz"]));
    run(dtc.path(), "stats").fails(1, "those there are in another metric, --metric dtc");
    minitb(dtc.path(), &["probe", PAWN, "--metric=DTZ"]).fails(1, "--metric dtz KPvK");
    fs::copy(file_of(dtc.path(), "KPvK"), file_of(dtz.path(), "KPvK")).unwrap();
    minitb(dtz.path(), &["probe", PAWN]).fails(1, "4x4-dtc");
    fs::write(file_of(dtc.path(), "KPvK"), "damaged").unwrap();
    minitb(dtc.path(), &["probe", PAWN]).fails(1, "generate --board 4x4 --metric dtc KPvK");
}

#[test]
fn a_plans_jobs_make_its_metric() {
    let (folder, whole) = (scratch(), small(&["dtz"]));
    for line in run(folder.path(), "plan --men 3 --metric dtz --format json").ok().lines() {
        let job: Json = serde_json::from_str(line).unwrap();
        let args = job["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        minitb(folder.path(), &Vec::from_iter(args)).ok();
    }
    assert_same_files(folder.path(), whole.path());
}

#[test]
fn the_api_has_each_distance_of_which_there_are_tables_in_lichesss_units() {
    let distances =
        |status: &Json| json!([status["dtm"], status["dtz"], status["precise_dtz"], status["dtc"]]);
    let (all, results) = (small(&["dtm", "dtc", "dtz"]), small(&["wdl"]));
    let server = Server::start(all.path());
    let answer = server.json("/4x4?fen=k3/4/4/1R1K_w");
    assert_eq!(
        [distances(&answer), distances(&answer["moves"][0])],
        [json!([7, 7, 7, 4]), json!([-6, -6, -6, -3])]
    );
    assert_eq!(distances(&server.json("/4x4?fen=4/k1P1/2K1/4_w")), json!([3, 1, 1, 1]));
    assert_eq!(distances(&server.json("/4x4?fen=k2R/4/1K2/4_b")), json!([null, -1, -1, -1]));
    assert_eq!(distances(&server.json("/4x4?fen=k3/4/4/3K_w")), json!([0, 0, 0, 0]));
    assert_eq!(server.json("/4x4/mainline?fen=4/k1P1/2K1/4_w")["mainline"][0]["dtz"], -2);

    let server = Server::start(results.path());
    let answer = server.json("/4x4?fen=3k/4/4/KP2_w");
    assert_eq!(
        json!([answer["category"], answer["moves"][0]["category"], answer["missing"]]),
        json!(["win", "loss", null])
    );
    assert_eq!(distances(&answer), json!([null, null, null, null]));
    assert_eq!(server.json("/4x4/mainline?fen=3k/4/4/KP2_w")["mainline"].as_array().unwrap().len(), 17);
    assert_eq!(server.json("/page/boards"), json!(["4x4"]));
    assert_eq!(server.json("/page/position?fen=3k/4/4/KP2_w")["result"], "win");
}

#[test]
fn a_best_line_reaches_mate_with_distances_of_any_kind() {
    let reference = data("reference/4x4-5.positions.tsv");
    let decided = rows(&reference).into_iter().filter(|row| row[1] != "draw");
    let positions: Vec<Position> = decided
        .map(|row| row[0].parse().unwrap())
        .filter(|position: &Position| position.men() <= 4)
        .collect();
    // The second folder has distances to mate only after a capture.
    for (metric, dtm_men) in [("dtz", 2), ("dtc", 3)] {
        let folder = generated(&["--men", "4", "--metric", metric]);
        run(folder.path(), &format!("generate --men {dtm_men}")).ok();
        let tablebase = Tablebase::open(&folder);
        for start in &positions {
            let line = tablebase.best_line(start).unwrap();
            let end = line.iter().fold(*start, |position, &played| position.after(played).unwrap());
            let analysis = tablebase.analyse(start).unwrap();
            assert!(
                end.is_checkmate()
                    && (end.turn() == start.turn()) == (analysis.evaluation().unwrap().result == Wdl::Loss),
                "{start}"
            );
            assert!(line.is_empty() || analysis.best_moves().any(|best| best.played == line[0]), "{start}");
            assert_eq!(
                analysis.best_moves().next().map(|best| best.played),
                analysis.moves.first().map(|first| first.played)
            );
        }
    }
    assert!(positions.len() > 100);
}

#[test]
fn probe_and_the_library_say_what_a_distance_runs_up_to_and_invent_none() {
    let folder = small(&["wdl"]);
    let text = minitb(folder.path(), &["generate", "--men=3", "--metric=wdl"]).ok();
    let sums = text.lines().find(|line| line.starts_with("all")).unwrap();
    assert!(!sums.contains(" 0 "), "{text}");
    let text = minitb(folder.path(), &["probe", PAWN]).ok();
    assert!(text.contains("White to move wins.\n") && !text.contains("plies"), "{text}");
    assert!(minitb(folder.path(), &["probe", PAWN, "--pgn"]).ok().contains("# 1-0"));
    let text = minitb(folder.path(), &["probe", PAWN, "--metric=dtz", "--generate"]).ok();
    assert!(
        text.contains("wins, with a capture, pawn move or mate in 1 ply.") && text.contains('#'),
        "{text}"
    );
    assert_eq!(rows(&minitb(folder.path(), &["probe", PAWN, "--format=tsv"]).ok()), [[PAWN, "win", ""]]);

    let (tablebase, position) = (Tablebase::open(&folder), PAWN.parse().unwrap());
    assert!(tablebase.value(&position).is_err());
    assert_eq!(tablebase.evaluate(&position).unwrap().distance.unwrap().metric, Metric::Dtz);
    assert_eq!(tablebase.evaluate_in(&position, Metric::Wdl).unwrap(), Wdl::Win.into());
    assert_eq!(tablebase.tables_in(position.board(), Metric::Wdl).unwrap().len(), 11);
}

#[test]
fn the_engine_mates_and_the_search_ends_in_them() {
    for metric in ["dtz", "wdl"] {
        let (folder, mut position, mut moves) =
            (small(&[metric]), PAWN.parse::<Position>().unwrap(), String::new());
        while !position.is_checkmate() {
            let commands =
                format!("position fen {PAWN} moves{moves}\ngo depth 30 nodes 100000 movetime 600000\n");
            let replies = Run::of(command(folder.path()).arg("uci"), commands.as_bytes()).ok();
            let played = replies.rsplit("bestmove ").next().unwrap().split_whitespace().next().unwrap();
            assert!(!replies.contains("score cp 0") && moves.len() < 500, "{metric}{moves}: {replies}");
            (position, moves) =
                (position.after(position.parse_move(played).unwrap()).unwrap(), format!("{moves} {played}"));
        }
        let solved = minitb(folder.path(), &["solve", PAWN, "--time=0s", "--format=tsv"]).ok();
        assert_eq!(rows(&solved), [[PAWN, "win", "", "no"]]);
        let solved = minitb(folder.path(), &["solve", PAWN, "--time=10m", "--format=tsv"]).ok();
        assert_eq!(rows(&solved), [[PAWN, "win", "17", "yes"]]);
    }
}

#[test]
fn find_goes_by_the_metric() {
    let folder = small(&["dtm", "dtc", "wdl"]);
    let found = |words: &str| run(folder.path(), &format!("find {words}"));
    let longest = found("KPvK --longest --limit 1 --metric dtc").ok();
    let probed = minitb(folder.path(), &["probe", longest.trim(), "--metric=dtc", "--format=tsv"]).ok();
    let stats = run(folder.path(), "stats KPvK --metric dtc --format tsv").ok();
    assert_eq!(rows(&probed)[0][2], rows(&stats)[0][8]);
    for condition in ["--zugzwang", "--result loss", "--underpromotion"] {
        let [by_dtm, by_wdl] = ["dtm", "wdl"].map(|metric| {
            let mut fens = Vec::from_iter(
                found(&format!("{condition} --metric {metric}")).ok().lines().map(String::from),
            );
            fens.sort();
            fens
        });
        assert!(by_dtm == by_wdl && !by_dtm.is_empty(), "{condition}");
    }
    found("--longest --metric wdl").fails(2, "WDL has no distances");
    found("--mate 2 --metric dtc").fails(2, "choose DTM");
}

//! What the page is told, above all when it is less than the whole.

use std::fs;

use serde_json::{Value as Json, json};

use super::client::{Server, each};
use crate::common::{command, file_of, generated, minitb, name, scratch, tables};

fn position(server: &Server, fen: &str) -> Json {
    server.json(&format!("/page/position?fen={}", fen.replace(' ', "_")))
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_else(|| panic!("{json} is no text"))
}

#[test]
fn whole_levels_are_not_marked() {
    let server = Server::start(tables());
    let summary = server.json("/page/summary?board=3x3");
    assert_eq!(each(&summary["by_men"], "incomplete"), json!([null, null, null, null]));
    assert_eq!(json!([summary["total"]["incomplete"], summary["faults"]]), json!([null, []]));
    assert_eq!(json!([summary["has_small_set"], summary["pieces"]]), json!([true, "KQRBNP"]));
    let row = &server.json("/page/tables?board=4x4&search=KvKR")["rows"][0];
    assert_eq!(json!([row["name"], row["longest_win"], row["incomplete"]]), json!(["KvKR", 0, null]));
    assert!(row["longest_loss"].as_u64() > Some(0));
}

#[test]
fn a_run_that_was_stopped_leaves_its_level_marked_and_the_offer_open() {
    let folder = generated(&["--men", "4"]);
    let server = Server::start(folder.path());
    fs::remove_file(file_of(folder.path(), "KPvKP")).unwrap();
    let summary = server.json("/page/summary?board=4x4");
    assert_eq!(each(&summary["by_men"], "incomplete"), json!([null, null, "54 of 55 tables"]));
    assert!(text(&summary["total"]["incomplete"]).contains("54 of 55"));
    assert_eq!(json!([summary["has_small_set"], summary["generates"]]), json!([false, true]));

    fs::remove_dir_all(folder.path().join("4x4/3-men")).unwrap();
    assert_eq!(server.json("/page/summary?board=4x4")["total"]["incomplete"], "no tables of 3 men");
}

#[test]
fn tables_without_first_rank_pawns_are_marked() {
    let folder = generated(&["--board", "3x3", "--men", "5", "--pawn-ranks", "middle", "--pieces", "QP"]);
    let server = Server::with(command(folder.path()), &["--pieces", "QP"]);
    let summary = server.json("/page/summary?board=3x3");
    assert_eq!(json!([summary["has_small_set"], summary["pieces"]]), json!([false, "KQP"]));
    let row = |name| server.json(&format!("/page/tables?board=3x3&table={name}"))["rows"][0].clone();
    for figures in [&summary["total"], &summary["by_men"][1], &row("KPvK")] {
        assert!(text(&figures["incomplete"]).contains("first rank"));
    }
    assert_eq!(row("KQvK")["incomplete"], json!(null));
}

#[test]
fn a_damaged_file_stops_neither_the_figures_nor_the_problems() {
    let folder = generated(&["--men", "4"]);
    let server = Server::start(folder.path());
    let solves = |seed| {
        let fen = server.json(&format!("/page/example?board=4x4&plies=5&seed={seed}"));
        assert_eq!(each(&position(&server, text(&fen))["line"], "uci").as_array().unwrap().len(), 5);
    };
    let cut = file_of(folder.path(), "KXvKX");
    fs::write(&cut, &fs::read(&cut).unwrap()[..100]).unwrap();
    let summary = server.json("/page/summary?board=4x4");
    assert!(text(&summary["faults"][0]).contains(name(&cut)) && summary["faults"].get(1).is_none());
    assert!(text(&summary["total"]["incomplete"]).contains("1 damaged file"));
    assert_eq!(summary["by_men"][2]["incomplete"], "39 of 55 tables");
    assert_eq!(server.json("/page/tables?board=4x4&men=4")["matches"], 39);
    (0..6).for_each(solves);

    // Damage among the values shows only when they are read.
    let scratched = file_of(folder.path(), "KXXvK");
    let mut bytes = fs::read(&scratched).unwrap();
    let length = bytes.len();
    bytes[length / 4..length / 2].fill(0xff);
    fs::write(scratched, bytes).unwrap();
    (6..18).for_each(solves);
}

#[test]
fn figures_and_examples_are_in_the_metric_that_is_there() {
    let folder = generated(&["--men", "3", "--metric", "wdl"]);
    let server = Server::start(folder.path());
    let (results, dtm) = (server.json("/page/summary?board=4x4"), Server::start(tables()));
    assert_eq!(json!([results["metric"], results["total"]["histogram"]]), json!(["wdl", []]));
    assert_eq!(results["by_men"][1]["wins"], dtm.json("/page/summary?board=4x4")["by_men"][1]["wins"]);

    minitb(folder.path(), &["generate", "KPvKP", "--metric", "dtz"]).ok();
    assert_eq!(server.json("/page/summary?board=4x4")["metrics"], json!(["dtz", "wdl"]));
    assert_eq!(server.json("/page/summary?board=4x4&metric=wdl")["metric"], "wdl");
    let row = &server.json("/page/tables?board=4x4&metric=dtz&table=KPvKP")["rows"][0];
    // In DTZ one distance can have both wins and losses.
    let bars: Vec<_> = row["histogram"].as_array().unwrap().iter().filter(|bar| bar["plies"] == 1).collect();
    assert_eq!(bars.len(), 2);
    for wins in bars.iter().map(|bar| &bar["wins"]) {
        let fen = server.json(&format!("/page/example?board=4x4&metric=dtz&table=KPvKP&plies=1&wins={wins}"));
        assert_eq!(position(&server, text(&fen))["result"], if *wins == true { "win" } else { "loss" });
    }
    server.refuses("/page/summary?board=4x4&metric=dtq", 400, "dtm, dtc, dtz and wdl");
}

#[test]
fn a_table_that_cannot_be_made_is_not_offered() {
    let server = Server::start(tables());
    for key in ["", &server.key] {
        let refusal = server.send("GET /5x5/mainline?fen=kqbnr/ppppp/5/PPPPP/KQBNR_w", key);
        refusal.assert_refusal(404, "with 20 men, is too large to make here");
        assert!(!refusal.body.contains("generate") && !refusal.body.contains("years"));
    }
}

#[test]
fn problems_offer_a_choice_of_moves() {
    let server = Server::start(tables());
    for (plies, seed) in [1, 3, 4, 7].into_iter().flat_map(|plies| (0..6).map(move |seed| (plies, seed))) {
        let fen = server.json(&format!("/page/example?board=3x3&plies={plies}&seed={seed}"));
        let report = position(&server, text(&fen));
        assert!(report["plies"] == plies && report["moves"].get(1).is_some(), "{report}");
    }
    server.refuses("/page/example?board=3x3&plies=999", 400, "no position");
}

#[test]
fn what_is_certain_without_a_table_is_shown() {
    let folder = scratch();
    let server = Server::start(folder.path());
    let mate = position(&server, "r3k/1p1pp/5/1P1PP/R3K w");
    assert_eq!(
        json!([mate["result"], mate["plies"], each(&mate["line"], "san")]),
        json!(["win", 1, ["Rxa5#"]])
    );
    let knight = position(&server, "k4/5/1K3/5/4N w");
    assert_eq!(json!([knight["result"], knight["ending"]]), json!(["draw", "insufficient material"]));
    assert_eq!(json!([knight["missing"], knight["moves"][0]["result"]]), json!([null, "draw"]));
}

#[test]
fn a_win_may_lack_its_distance_or_its_line() {
    let folder = generated(&["--men", "3"]);
    let server = Server::start(folder.path());
    let capture = position(&server, "k3/4/2n1/K1R1 w");
    assert_eq!(json!([capture["result"], capture["plies"], capture["line"]]), json!(["win", null, []]));
    assert!(text(&capture["missing"]).contains("KRvKN"));

    // Only the line, and none of the moves, goes as far as a promotion.
    fs::remove_file(file_of(folder.path(), "KvKX")).unwrap();
    let broken = position(&Server::start(folder.path()), "3k/4/4/KP2 w");
    assert_eq!(json!([broken["plies"], broken["line"]]), json!([17, []]));
    assert!(text(&broken["missing"]).contains("KvK"));
}

#[test]
fn a_search_adds_what_it_proves_and_changes_no_other_answer() {
    let (server, silverman) = (Server::start(tables()), "rqkr/pppp/PPPP/RQKR_w");
    let found = server.json(&format!("/page/search?fen={silverman}"));
    assert_eq!(json!([found["result"], found["plies"], found["searched"]]), json!(["win", 7, true]));
    assert_eq!(
        json!([found["moves"][0]["plies"], found["moves"][0]["uci"]]),
        json!([7, found["line"][0]["uci"]])
    );
    assert_eq!(found["line"].as_array().unwrap().len(), 7);
    assert_eq!(position(&server, silverman)["result"], "unknown");
    assert_eq!(server.json(&format!("/4x4?fen={silverman}"))["category"], "unknown");
}

//! What the other front ends get from the player, and call best, where tables have only results.

use minitb::{Position, Tablebase};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::common::{Run, command, generated, minitb, rows, tables};
use crate::serve::client::Server;

/// Three moves win, of which c4=R is the fastest.
const PROMOTION: &str = "4/k1P1/2K1/4_w";

fn results() -> TempDir {
    generated(&["--men", "3", "--metric", "wdl"])
}

fn best(view: &Json) -> Vec<&str> {
    let moves = view["moves"].as_array().unwrap().iter();
    moves.filter(|each| each["best"] == true).map(|each| each["san"].as_str().unwrap()).collect()
}

#[test]
fn no_move_is_called_best_unless_it_is_known_to_be() {
    let folder = results();
    let probe = |fen, format| minitb(folder.path(), &["probe", fen, "--best-moves", "--format", format]).ok();
    assert_eq!(rows(&probe(PROMOTION, "tsv"))[0][3], "");
    assert!(!probe(PROMOTION, "text").contains("best first"));
    assert!(!probe(PROMOTION, "svg").contains("rotate("));

    let (dtm, wdl, mut named) = (Tablebase::open(tables()), Tablebase::open(&folder), 0);
    for fen in minitb(tables(), &["sample", "--board=4x4", "--men=3", "--count=500"]).ok().lines() {
        let position: Position = fen.parse().unwrap();
        let [truly, called] = [&dtm, &wdl].map(|tables| {
            Vec::from_iter(tables.analyse(&position).unwrap().best_moves().map(|best| best.played))
        });
        assert!(called.is_empty() || called == truly, "{fen}");
        named += called.len();
    }
    assert!(named > 100);
}

#[test]
fn the_best_line_is_the_same_from_results_as_from_distances() {
    let folder = results();
    let fens = minitb(tables(), &["sample", "--board=4x4", "--men=3", "--count=40", "--seed=1"]).ok();
    let [ours, theirs] = [folder.path(), tables()].map(|folder| {
        let games = Run::of(command(folder).args(["probe", "--pgn", "--file", "-"]), fens.as_bytes()).ok();
        Vec::from_iter(games.lines().filter(|line| !line.starts_with("[Event")).map(String::from))
    });
    assert!(ours == theirs && ours.concat().contains('#'));
    assert!(minitb(folder.path(), &["probe", PROMOTION]).ok().contains("Best line: 1. c4=R Ka2 2. Ra4#"));
    assert_eq!(Tablebase::open(&folder).best_line(&"3k/4/4/KP2 w".parse().unwrap()).unwrap().len(), 17);
}

#[test]
fn the_page_is_told_which_moves_are_best_and_where_the_distance_comes_from() {
    let folder = results();
    let server = Server::start(folder.path());
    let sources =
        |view: &Json| json!([view["plies"], view["searched"], view["distance_searched"], view["gave_up"]]);
    let plain = server.json(&format!("/page/position?fen={PROMOTION}"));
    assert!(best(&plain).is_empty() && plain["missing"].is_null() && plain["line"] == json!([]));
    assert_eq!(sources(&plain), json!([null, false, false, false]));
    let solved = server.json(&format!("/page/search?fen={PROMOTION}"));
    assert_eq!((best(&solved), solved["line"][2]["san"].as_str()), (vec!["c4=R"], Some("Ra4#")));
    assert_eq!(sources(&solved), json!([3, false, true, false]));
    assert_eq!(
        sources(&server.json("/page/search?fen=rqkr/pppp/PPPP/RQKR_w")),
        json!([7, true, false, false])
    );
    assert_eq!(
        sources(&server.json("/page/search?fen=kqbnr/ppppp/5/PPPPP/KQBNR_w")),
        json!([0, false, false, true])
    );
}

#[test]
fn the_page_gets_the_players_move_for_a_game() {
    let server = Server::start(tables());
    let chosen = server.json("/page/move?fen=k3/4/1K2/3R_b&moves=a4b4,b2c2,b4a4,c2b2,a4b4,b2c2,b4a4");
    assert_eq!(json!([chosen["san"], chosen["result"], chosen["best"]]), json!(["Kc3", "win", true]));
    assert_ne!(server.json("/page/move?fen=3k/4/p3/2K1_w&moves=c1b2")["san"], "a1=B+");
    server.refuses("/page/move?fen=k3/4/1K2/3R_w&moves=d1a4", 400, "not a legal move");
    server.refuses("/page/move?fen=k3/4/1K2/3R_w&moves=d1d4", 400, "the game is over");
    server.refuses(
        &format!("/page/move?fen=k3/4/4/3K_w&moves={}", "d1d2,a4a3,d2d1,a3a4,".repeat(126)),
        400,
        "500",
    );

    let (folder, mut moves) = (results(), String::new());
    let server = Server::start(folder.path());
    while !moves.ends_with('#') {
        let chosen = server.json(&format!("/page/move?fen=3k/4/4/KQ2_w&moves={}", moves.replace('+', "")));
        moves += &format!(",{}", chosen["san"].as_str().unwrap());
        assert!(chosen["result"] != "draw", "{moves}");
    }
}

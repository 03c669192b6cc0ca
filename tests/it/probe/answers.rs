//! What `probe` and `stats` answer.

use minitb::{Position, Tablebase, Value};
use serde_json::{Value as Json, json};

use crate::common::{data, generated, minitb, rows, scratch, tables};

fn answer(fen: &str) -> Json {
    serde_json::from_str(&minitb(tables(), &["probe", fen, "--format", "json"]).ok()).unwrap()
}

fn of_moves(answer: &Json, field: &str) -> Vec<Json> {
    answer["moves"].as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn the_best_line_is_the_shortest_and_may_underpromote() {
    let text = minitb(tables(), &["probe", "4/k1P1/2K1/4 w"]).ok();
    assert!(text.contains("White to move wins in 3 plies") && text.contains("c3c4q  draws by stalemate"));
    assert!(text.ends_with("Best line: 1. c4=R Ka2 2. Ra4#\n"), "{text}");
    let game = minitb(tables(), &["probe", "4/k1P1/2K1/4 w", "--pgn"]).ok();
    assert!(game.contains("[FEN \"4/k1P1/2K1/4 w - - 0 1\"]\n\n1. c4=R Ka2 2. Ra4# 1-0\n"), "{game}");
}

#[test]
fn json_has_the_fields_of_the_lichess_api() {
    let mut answer = answer("4/k1P1/2K1/4 w");
    let best = answer.as_object_mut().unwrap().remove("moves").unwrap()[0].take();
    let mut expected = json!({
        "checkmate": false, "stalemate": false, "insufficient_material": false, "variant_win": false,
        "variant_loss": false, "category": "win", "dtm": 3, "dtz": null, "precise_dtz": null, "dtc": null,
        "dtw": null,
    });
    assert_eq!(answer, expected);
    let of_move = json!({
        "uci": "c3c4r", "san": "c4=R", "zeroing": true, "conversion": true, "category": "loss", "dtm": -2,
    });
    expected.as_object_mut().unwrap().extend(of_move.as_object().unwrap().clone());
    assert_eq!(best, expected);
}

#[test]
fn the_longest_defence_comes_first() {
    let answer = answer("4/1k2/4/K2R b");
    let lengths: Vec<i64> = of_moves(&answer, "dtm").iter().map(|dtm| dtm.as_i64().unwrap()).collect();
    assert_eq!((&answer["category"], &answer["dtm"]), (&json!("loss"), &json!(-1 - lengths[0])));
    assert!(lengths.is_sorted_by(|a, b| a >= b) && lengths.first() > lengths.last(), "{lengths:?}");
}

#[test]
fn black_to_move_keeps_its_squares_and_its_sign() {
    let answer = answer("3r/1k2/4/K3 b");
    let best = &answer["moves"][0];
    assert_eq!((&answer["dtm"], &best["uci"], &best["san"]), (&json!(1), &json!("d4d1"), &json!("Rd1#")));
    assert_eq!(
        (&best["checkmate"], &best["category"], &best["dtm"]),
        (&json!(true), &json!("loss"), &Json::Null)
    );
}

#[test]
fn a_position_outside_the_tables_is_unknown_with_its_moves_listed() {
    let remedy = "minitb generate --board 5x5 KRvK";
    let stdout = minitb(tables(), &["probe", "k4/5/5/5/3RK w", "--format", "json"]).fails(1, remedy);
    let answer: Json = serde_json::from_str(&stdout).unwrap();
    assert_eq!((&answer["category"], &answer["dtm"]), (&json!("unknown"), &Json::Null));
    assert_eq!(of_moves(&answer, "category"), vec![json!("unknown"); 9]);
    assert!(minitb(tables(), &["probe", "k4/5/5/5/3RK w"]).fails(1, remedy).contains("Rd5+"));
    assert_eq!(minitb(tables(), &["probe", "k4/5/5/5/3RK w", "--pgn"]).fails(1, remedy), "");
}

#[test]
fn generate_makes_what_is_missing_and_goes_on() {
    let folder = scratch();
    let made = minitb(folder.path(), &["probe", "4/k1P1/2K1/4 w", "--generate"]).ok();
    assert_eq!(made, minitb(tables(), &["probe", "4/k1P1/2K1/4 w"]).ok());
    assert_eq!(made, minitb(folder.path(), &["probe", "4/k1P1/2K1/4 w"]).ok());
}

#[test]
fn checkmate_stalemate_and_bare_kings_need_no_table() {
    let empty = scratch();
    let cases = [
        ("k2R/4/1K2/4 b", "Black to move is checkmated.", "checkmate"),
        ("2Q1/k3/2K1/4 b", "Black to move is stalemated: a draw.", "stalemate"),
        ("k7/8/8/8/8/8/8/7K w", "White to move draws.", "insufficient_material"),
    ];
    for (fen, words, flag) in cases {
        assert!(minitb(empty.path(), &["probe", fen]).ok().contains(words), "{fen}");
        assert!(minitb(empty.path(), &["probe", fen, "--format=json"]).ok().starts_with('{'));
        assert_eq!(answer(fen)[flag], true);
    }
}

#[test]
fn best_lines_mate_in_exactly_the_stated_distance() {
    let tablebase = Tablebase::open(tables());
    let reference = data("reference/4x4-5.positions.tsv");
    let positions = rows(&reference).into_iter().map(|row| row[0].parse::<Position>().unwrap());
    for start in positions.filter(|position| position.men() <= 4) {
        let (analysis, line) = (tablebase.analyse(&start).unwrap(), tablebase.best_line(&start).unwrap());
        let value = analysis.value.unwrap();
        assert!(analysis.moves.is_sorted_by(|a, b| a.value() >= b.value()), "{start}");
        assert_eq!(line.len(), usize::from(value.plies().unwrap_or(0)), "{start}");
        let end = line.iter().fold(start, |position, &played| position.after(played).unwrap());
        assert_eq!(end.is_checkmate(), value != Value::Draw, "{start}");
    }
}

#[test]
fn stats_by_men_add_up_the_tables() {
    let tsv = minitb(tables(), &["stats", "--men", "3", "--format", "tsv"]).ok();
    assert!(tsv.starts_with(
        "men\tlegal\tcheckmates\tstalemates\twins\tdraws\tlosses\tlongest_win\tlongest_loss\tply_sum\n"
    ));
    let firsts: Vec<_> = rows(&tsv).iter().map(|row| row[..3].join(" ")).collect();
    assert_eq!(firsts, ["2 21 0", "3 3378 19"]);
    let levels: Json = serde_json::from_str(&minitb(tables(), &["stats", "--format", "json"]).ok()).unwrap();
    assert_eq!((&levels[2]["legal"], &levels[2]["tables"]), (&json!(227_362), &json!(55)));
    assert!(levels[2]["bytes"].as_u64().unwrap() > 0);
    assert!(minitb(tables(), &["stats"]).ok().contains("are in plies"));
    minitb(tables(), &["stats", "--men", "5"]).fails(1, "no 4x4 table for");
    minitb(tables(), &["stats", "--board", "5x5"]).fails(1, "choose one of 3x3, 3x4, 4x4");
}

#[test]
fn stats_for_the_middle_ranks_are_the_same_from_whole_and_partial_tables() {
    let partial = generated(&["--men", "4", "--pawn-ranks", "middle"]);
    let args = ["stats", "--pawn-ranks", "middle", "--by", "table", "--format", "tsv"];
    let narrowed = minitb(tables(), &args).ok();
    assert_eq!(narrowed, minitb(partial.path(), &args).ok());
    assert_ne!(narrowed, minitb(tables(), &["stats", "--by", "table", "--format", "tsv"]).ok());
}

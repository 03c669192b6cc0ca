//! Where clients of the lichess API rely on more than the results.

use serde_json::Value as Json;

use super::client::{Server, each};
use crate::common::{command, generated, minitb, tables};

#[test]
fn only_a_draw_has_a_dtc_of_zero_and_dtw_is_there() {
    let folder = generated(&["--men", "4", "--metric", "dtc", "--pieces", "QP"]);
    let server = Server::with(command(folder.path()), &["--pieces", "QP"]);
    for (fen, dtc) in
        [("k2Q/4/1K2/4_b", -1), ("4/4/p1kp/K3_w", -1), ("k3/4/1K2/2Q1_w", 1), ("k3/4/4/3K_w", 0)]
    {
        let answer = server.json(&format!("/4x4?fen={fen}"));
        assert_eq!(answer["dtc"], dtc, "{fen}");
        for status in answer["moves"].as_array().unwrap().iter().chain([&answer]) {
            let sign = ["loss", "draw", "win"].iter().position(|&name| status["category"] == name).unwrap();
            assert_eq!(status["dtc"].as_i64().unwrap().signum() + 1, sign as i64, "{status}");
            assert_eq!(status.get("dtw"), Some(&Json::Null));
        }
    }
}

#[test]
fn among_equal_moves_conversion_and_zeroing_come_first_unless_they_lose() {
    let server = Server::start(tables());
    let sample = minitb(tables(), &["sample", "--men", "4", "--count", "300", "--seed", "1"]).ok();
    let mut ties = [0, 0];
    for fen in sample.lines() {
        let answer = server.json(&format!("/4x4?fen={}", fen.replace(' ', "_")));
        for pair in answer["moves"].as_array().unwrap().windows(2) {
            let are_equal = |field: &str| pair[0][field] == pair[1][field];
            let is_tie = ["category", "dtm", "stalemate", "insufficient_material"].into_iter().all(are_equal);
            let Some(field) = ["conversion", "zeroing"].into_iter().find(|field| is_tie && !are_equal(field))
            else {
                continue;
            };
            let loses = pair[0]["category"] == "win";
            assert_eq!(pair[0][field], !loses, "{answer}");
            ties[usize::from(loses)] += 1;
        }
    }
    assert!(ties.iter().all(|&ties| ties > 0), "{ties:?}");
    // Both draw, and the stronger piece comes first.
    let promotions = server.json("/4x4?fen=k3/2P1/4/3K_w");
    let minors = each(&promotions["moves"], "san").to_string();
    assert!(minors.contains(r#""c4=B","c4=N""#), "{minors}");
}

#[test]
fn a_main_line_reaches_mate_from_tables_that_have_only_results() {
    let folder = generated(&["--men", "3", "--metric", "wdl"]);
    let line = Server::start(folder.path()).json("/4x4/mainline?fen=4/k1P1/2K1/4_w");
    assert_eq!(each(&line["mainline"], "san").to_string(), r#"["c4=R","Ka2","Ra4#"]"#);
}
